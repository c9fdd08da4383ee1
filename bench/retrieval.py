"""Retrieval, refusal and intent quality on public sets, through HTTP, scored by `ragq eval`."""

import random
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import yaml

from bench.common import half, json_lines, parser, report, service, spread, write_corpus
from ragq.app import App
from ragq.config import Settings
from ragq.language import subject_terms
from ragq.pipelines.evaluation import metrics, runner
from ragq.pipelines.evaluation.records import Record
from ragq.pipelines.evaluation.sets import Query, load_set
from ragq.pipelines.evaluation.targets import HttpTarget
from ragq.store import chunks, database

# Corpus: the questions to rank on it, and questions that it cannot answer.
SETS = {
    "capretrieval-zh": (["capretrieval-zh"], "cmrc2018-dev"),
    "stard-pooled": (["stard-pooled"], "xquad-zh"),
    "cmrc2018-dev": (["cmrc2018-dev"], "stard-pooled"),
    "scifact": (["scifact"], "xquad-en"),
    "xquad-en": (["xquad-zh", "xquad-en"], "scifact"),
}


def overall(server, queries):
    with tempfile.TemporaryDirectory() as out:
        return runner.run(HttpTarget(server), queries, Path(out), answers=False).overall


def keywords_alone(server, queries):
    settings = Settings(data=server.data)
    database.connect(settings.state)
    index, records = App(settings).index, []
    for query in queries:
        scores = index.by_terms(subject_terms(query.query), chunks.Filter(), 10)
        ranked = sorted(chunks.by_ids(scores), key=lambda chunk: -scores[chunk.id])
        records.append(Record(**dict(query), retrieved_doc_ids=[chunk.doc_id for chunk in ranked]))
    return metrics.summarise(records)["ndcg@10"]


def search_alone(server, queries):
    """The ranking of /search, which reads no candidate again."""
    records = []
    for query in queries:
        ranked = [result["doc_id"] for result in server.search(query.query, top_k=10)]
        records.append(Record(**dict(query), retrieved_doc_ids=ranked))
    return metrics.summarise(records)["ndcg@10"]


def retrieval(options, corpus):
    def queries(name, most=options.queries):
        every = load_set(options.data / "retrieval" / name, App(Settings()).limits)
        listed = half(every, options.part)
        return random.Random(0).sample(listed, min(most, len(listed)))

    with service(options.keep and options.keep / corpus, **dict(options.set)) as server:
        if not (server.documents / corpus).exists():
            write_corpus(options.data / "retrieval" / corpus, server.documents / corpus)
        server.settle()
        time.sleep(4)  # for the index to be compacted
        for name in SETS[corpus][0]:
            found = overall(server, queries(name))
            report(
                f"{name} on {corpus}",
                queries=int(found["queries"]),
                ndcg=found["ndcg@10"],
                search=search_alone(server, queries(name)),
                bm25=keywords_alone(server, queries(name)),
                refused=found["false_refusal_rate"],
            )
        found = overall(server, queries(off_topic := SETS[corpus][1], options.queries // 4))
        report(f"{off_topic} on {corpus}", off_topic_refused=found["false_refusal_rate"])


def intents(options, name):
    folder, examples = options.data / "intent" / name, defaultdict(list)
    for row in json_lines(folder / "train_5shot.jsonl"):
        examples[row["intent"]].append(row["text"])
    tree = [
        {"intentCode": code, "name": code, "examples": texts} for code, texts in examples.items()
    ]
    rows = json_lines(folder / ("dev.jsonl" if options.part == "tune" else "test.jsonl"))
    queries = [
        Query(query_id=str(n), query=r["text"], intent_l2=r["intent"]) for n, r in enumerate(rows)
    ]
    with service(**dict(options.set)) as server:
        server.call("POST", "/intent-tree/import", content=yaml.safe_dump(tree))
        records = [runner.ask(HttpTarget(server), query, answers=False) for query in queries]
        answers = (server.ask(query.query) for query in queries[:: len(queries) // 100])
        traces = [
            server.get(f"/conversations/messages/{each['messageId']}/trace") for each in answers
        ]
    top1 = metrics.summarise([each for each in records if each.intent_l2 != "oos"])["intent_top1"]
    outside = [each.intent is None for each in records if each.intent_l2 == "oos"]
    abstains = {"abstains_out_of_scope": sum(outside) / len(outside)} if outside else {}
    report(
        name,
        top1=top1,
        **abstains,
        **spread([each["milliseconds"]["intent"] / 1000 for each in traces]),
    )


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--only", nargs="+", default=[*SETS, "smp2017", "clinc150"])
    arguments.add_argument(
        "--keep", type=Path, help="keep the indexed corpora here for the next run"
    )
    arguments.add_argument(
        "--set", nargs=2, action="append", default=[], metavar=("SETTING", "VALUE")
    )
    arguments.add_argument("--queries", type=int, default=120, help="how many of each set to ask")
    options = arguments.parse_args()
    for name in options.only:
        (retrieval if name in SETS else intents)(options, name)
