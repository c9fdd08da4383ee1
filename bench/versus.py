"""ragq and LlamaIndex side by side, on the same input and models."""

import json
import random
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from bench import scale
from bench.common import (
    EMBED_MODEL,
    half,
    json_lines,
    parser,
    peer,
    report,
    run_parts,
    service,
    spread,
    timed,
)
from ragq import readers
from ragq.app import App
from ragq.config import Settings
from ragq.inference.embedder import LocalEmbedder
from ragq.language import sentences
from ragq.passage import Passage
from ragq.pipelines.evaluation import runner
from ragq.pipelines.evaluation.sets import Query
from ragq.pipelines.evaluation.targets import HttpTarget
from tests.support.service import eventually

PDFS = ("zh_quarterly_report.pdf", "en_two_column_paper.pdf", "en_warn_tables.pdf")
SMALL_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


@contextmanager
def mixed_folder(options, times):
    """300 Chinese texts and 3 PDFs, `times` over. Later rounds reorder each text's sentences."""
    passages = json_lines(options.data / "retrieval/cmrc2018-dev/corpus.jsonl")
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "load")).mkdir()
        for number in range(300 * times):
            parts = sentences(passages[number % len(passages)]["text"])
            if number >= len(passages):
                random.Random(number).shuffle(parts)
            (folder / f"{number}.txt").write_text("".join(parts))
        for number in range(3 * times):
            shutil.copyfile(options.data / "files" / PDFS[number % 3], folder / f"{number}.pdf")
        yield folder


def drop(folder, until, **settings):
    """Seconds from the copy's start until every document is ready, or searchable by keyword."""
    count = len(list(folder.iterdir()))
    with service(**settings) as server:

        def is_done():
            time.sleep(0.05)
            stages = [task["stage"] for task in server.get("/tasks")["tasks"]]
            past_reading = stages and set(stages) <= (
                {"完成"} if until == "ready" else {"完成", "向量化"}
            )
            return past_reading and server.get("/documents/list", limit=1)["total"] == count

        started = time.perf_counter()
        shutil.copytree(folder, server.documents / "load")
        eventually(is_done, 3600)
        return time.perf_counter() - started


def peer_ingest(
    options, folder, kind="torch", model=EMBED_MODEL, tokenizer=EMBED_MODEL, window=128
):
    return peer(
        options,
        "ingest",
        folder=folder,
        embed=(kind, model, options.ollama),
        tokenizer=tokenizer,
        window=window,
    )


def ingest(options):
    with mixed_folder(options, 1) as folder:
        ours, theirs = drop(folder, "ready"), peer_ingest(options, folder)
        embedder = LocalEmbedder(EMBED_MODEL)
        limits = App(Settings()).limits
        bare = timed(
            lambda: embedder.passages(
                [p for file in folder.iterdir() for p in readers.parse(file, limits, {}).passages]
            )
        )
        report(
            "ingest",
            ragq_s=ours,
            peer_s=theirs,
            ratio=theirs / ours,
            bare_s=bare,
            share_of_bare_rate=bare / ours,
        )


def other_embedders(options):
    """With the small English model, since the default has no Ollama or ONNX build to give the peer."""
    with mixed_folder(options, 1) as folder:
        ours = drop(folder, "ready", embed_model=SMALL_MODEL)
        for kind, model in (
            ("onnx", "Xenova/all-MiniLM-L6-v2"),
            ("ollama", options.ollama_embedder),
        ):
            theirs = peer_ingest(options, folder, kind, model, SMALL_MODEL, 256)
            report(f"ingest, peer on {kind}", ragq_s=ours, peer_s=theirs, ratio=theirs / ours)


def searchable(options):
    with mixed_folder(options, 10) as folder:
        ours, theirs = drop(folder, "keywords"), peer_ingest(options, folder)
        report("ten times that, searchable", ragq_s=ours, peer_s=theirs, ratio=theirs / ours)


def first_token(options):
    xquad, articles = options.data / "retrieval/xquad-en", defaultdict(list)
    for passage in json_lines(xquad / "corpus.jsonl"):
        articles[passage["_id"].partition("-")[0]].append(passage["text"])
    rows = random.Random(0).sample(
        half(json_lines(xquad / "queries.jsonl"), options.part), options.questions
    )

    def figures(results):
        right = [
            any(gold.lower() in answer.lower() for gold in row["answers"])
            for row, (_, answer) in zip(rows, results, strict=False)
        ]
        words = statistics.median(len(answer.split()) for _, answer in results)
        return {
            "questions": len(results),
            **spread([wait for wait, _ in results]),
            "right": statistics.fmean(right),
            "words": words,
        }

    with service(ollama_url=options.ollama, chat_model=options.model) as server:
        for name, paragraphs in articles.items():
            (server.documents / f"{name}.txt").write_text("\n\n".join(paragraphs))
        server.settle()
        server.ask("Who won the Super Bowl?")
        records = [
            runner.ask(HttpTarget(server), Query(query_id="q", query=row["text"]), answers=True)
            for row in rows
        ]
        ours = figures([(record.ttft_ms / 1000, record.answer) for record in records])
        turns = [
            server.get(f"/conversations/{each['conversationId']}")["messages"][0]
            for each in server.get("/conversations", limit=len(rows))["conversations"]
        ]
        tokens = [
            server.get(f"/conversations/messages/{turn['messageId']}/trace")["promptTokens"]
            for turn in turns
        ]
        report(
            "first token, ragq",
            **ours,
            prompt_tokens=statistics.median(tokens),
            by_model=sum(turn["mode"] == "model" for turn in turns),
        )
        common = {
            "folder": server.documents,
            "embed": ("torch", EMBED_MODEL),
            "ollama": options.ollama,
            "model": options.model,
        }
        for name, size, count in (
            ("defaults", None, options.peer_questions),
            ("128-token chunks", 128, options.peer_questions // 2),
        ):
            if count:
                theirs = figures(
                    peer(
                        options,
                        "chat",
                        **common,
                        chunk_size=size,
                        questions=[row["text"] for row in rows[:count]],
                    )
                )
                report(
                    f"first token, peer, {name}",
                    **theirs,
                    **{f"ratio_p{p}": theirs[f"p{p}_ms"] / ours[f"p{p}_ms"] for p in (50, 95)},
                )


def search(options):
    texts, vectors, queries = scale.corpus(options, 100_000)
    ours = scale.measure(texts, vectors, queries)
    with tempfile.TemporaryDirectory() as scratch:
        (listed := Path(scratch, "texts.json")).write_text(json.dumps(list(texts)))
        np.save(saved := Path(scratch, "vectors.npy"), vectors.astype(np.float32))
        theirs = spread(
            peer(
                options,
                "search",
                embed=("torch", EMBED_MODEL),
                texts=listed,
                vectors=saved,
                queries=queries,
            )
        )
    report("search, peer", **theirs, ratio=theirs["p50_ms"] / ours["p50_ms"])


def parity(options):
    """How near the int8 vectors are to sentence-transformers' own."""
    for model, prefix, sets in (
        (EMBED_MODEL, "", ("xquad-en", "xquad-zh")),
        ("intfloat/e5-small-v2", "passage: ", ("xquad-en",)),
    ):
        embedder = LocalEmbedder(model)
        texts = [
            sentences(row["text"])[0][:250]
            for name in sets
            for row in json_lines(options.data / "retrieval" / name / "corpus.jsonl")
        ]
        pairs = [
            (text, each[0])
            for text, each in zip(texts, embedder.passages(list(map(Passage, texts))), strict=True)
            if len(each) == 1
        ]
        questions = [
            row["text"]
            for row in json_lines(options.data / "retrieval/xquad-en/queries.jsonl")[:200]
        ]
        asked = [prefix + text for text, _ in pairs] + [
            (prefix and "query: ") + text for text in questions
        ]
        ours = np.vstack([*(vector for _, vector in pairs), embedder.queries(questions)])
        cosines = (ours * np.array(peer(options, "vectors", model=model, texts=asked))).sum(axis=1)
        report(
            Path(model).name,
            texts=len(asked),
            mean_cosine=float(cosines.mean()),
            least=float(cosines.min()),
        )


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--model", default="smollm2-360m", help="a chat model that Ollama has")
    arguments.add_argument(
        "--ollama-embedder", default="minilm", help=f"Ollama's name for {SMALL_MODEL}"
    )
    arguments.add_argument("--questions", type=int, default=100)
    arguments.add_argument("--peer-questions", type=int, default=100)
    run_parts(arguments, ingest, other_embedders, searchable, first_token, search, parity)
