"""Write exams for reading against their sources, and time one JSON prompt for each question.

Also measures how well the judge's faithfulness tells a true answer from one with a fact altered.
"""

import json
import random
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from bench.common import half, json_lines, parser, report, run_parts, service
from ragq.app import App
from ragq.config import Settings
from ragq.inference.chat import dialogue
from ragq.inference.ollama import Ollama
from ragq.language import sentences
from ragq.pipelines.exam.examiner import Authored
from ragq.store import database

MIX = {"single_choice": 4, "multiple_choice": 1, "true_false": 2, "fill_blank": 2, "subjective": 1}


def articles(options):
    found = defaultdict(list)
    for passage in json_lines(options.data / f"retrieval/xquad-{options.language}/corpus.jsonl"):
        found[passage["_id"].partition("-")[0]].append(passage["text"])
    return half(list(found.items()), options.part)[options.skip :][: options.documents]


def generate(options):
    model = {"ollama_url": options.ollama, "chat_model": options.model} if options.model else {}
    with service(options.keep, **model) as server, open(options.out, "w") as out:
        seconds, delivered, verbatim = 0, 0, []
        for name, paragraphs in (chosen := articles(options)):
            server.add(f"{name}.txt", text := "\n\n".join(paragraphs))
            task = server.ended(
                server.post(
                    "/exam/generate", file_path=f"{name}.txt", question_types=MIX, seed=int(name)
                )
            )
            seconds += task["duration_ms"] / 1000
            for number, question in enumerate(task["result"]["questions"], 1):
                snippets = [source["snippet"] for source in question["source_trace"]["sources"]]
                verbatim += ["".join(each.split()) in "".join(text.split()) for each in snippets]
                delivered += 1
                row = {
                    "id": f"{name}.{number}",
                    "type": question["question_type"],
                    **question["content"],
                    "snippets": snippets,
                }
                print(json.dumps(row, ensure_ascii=False), file=out, flush=True)
        asked = sum(MIX.values()) * len(chosen)
        report(
            "exams",
            asked=asked,
            delivered=delivered,
            verbatim=statistics.fmean(verbatim),
            per_minute=60 * delivered / seconds,
        )


def one_prompt(options):
    """The usual way. A question counts as usable if its quote is real and holds its key: a generous test."""
    ollama = Ollama(Settings(ollama_url=options.ollama, chat_model=options.model))
    system = (
        "Write one single-choice exam question from the text, as JSON. "
        "`quote` is the sentence of the text that proves the right option."
    )
    texts = [text for _, paragraphs in articles(options) for text in paragraphs[:2]]
    usable = 0
    started = time.perf_counter()
    for text in texts:
        try:
            made = Authored.model_validate_json(
                next(ollama.json(dialogue(system, text), 300, Authored.model_json_schema()))
            )
        except ValueError:
            continue
        usable += (
            made.quote in text
            and made.right.lower() in made.quote.lower()
            and len({made.right, *made.wrong}) == 4
        )
    minutes = (time.perf_counter() - started) / 60
    report(
        "one JSON prompt each",
        asked=len(texts),
        usable=usable,
        per_minute=len(texts) / minutes,
        usable_per_minute=usable / minutes,
    )


def faithfulness(options):
    folder = options.data / "retrieval/xquad-en"
    passages = {row["_id"]: row["text"] for row in json_lines(folder / "corpus.jsonl")}
    owners = dict(line.split("\t")[:2] for line in (folder / "qrels.tsv").read_text().splitlines())
    rows = [
        row
        for row in half(json_lines(folder / "queries.jsonl"), options.part)
        if len(row["answers"][0].split()) < 4
    ]
    chance, scores = random.Random(0), []
    with tempfile.TemporaryDirectory() as scratch:
        app = App(Settings(data=Path(scratch), ollama_url=options.ollama, chat_model=options.model))
        database.migrate(app.settings.state)
        judge = app.answer_judge()
        for row in chance.sample(rows, 30):
            gold, context = row["answers"][0], passages[owners[row["_id"]]]
            true = next((each for each in sentences(context) if gold in each), gold)
            others = [
                each["answers"][0]
                for each in rows
                if each["answers"][0][0].isdigit() == gold[0].isdigit()
            ]
            altered = true.replace(
                gold, chance.choice([each for each in others if each not in context])
            )
            scores.append([judge.supported_share(answer, [context]) for answer in (true, altered)])
    true, altered = map(statistics.fmean, zip(*scores, strict=True))
    report("faithfulness", pairs=len(scores), true=true, altered=altered, separation=true - altered)


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument(
        "--model", help="a chat model that Ollama has; without it, exams are made by rule"
    )
    arguments.add_argument("--language", choices=("en", "zh"), default="en")
    arguments.add_argument("--documents", type=int, default=7)
    arguments.add_argument("--skip", type=int, default=0, help="documents to pass over first")
    arguments.add_argument("--out", type=Path, default=Path("questions.jsonl"))
    arguments.add_argument(
        "--keep", type=Path, help="keep the data folder, with the model's measured skill"
    )
    run_parts(arguments, generate, one_prompt, faithfulness)
