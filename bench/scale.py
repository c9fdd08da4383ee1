"""/search on a large index.

Each chunk joins two real sentences. Its vector is the sum of theirs, which keeps the shape of
real embeddings without the hours that embedding a million chunks would take.
"""

import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from bench.common import EMBED_MODEL, json_lines, memory_mb, parser, report, service, spread, timed
from ragq.app import App
from ragq.config import Settings
from ragq.inference.embedder import LocalEmbedder
from ragq.language import sentences
from ragq.passage import Passage
from ragq.pipelines.ingest import mirror
from ragq.store import chunks, database, documents, readings

PER_DOCUMENT = 100


def corpus(options, count):
    def texts(file, step):
        sets = ("cmrc2018-dev", "scifact")
        return [
            row["text"]
            for name in sets
            for row in json_lines(options.data / "retrieval" / name / file)[:step]
        ]

    pool = list(
        dict.fromkeys(each for text in texts("corpus.jsonl", 500) for each in sentences(text))
    )
    embedded = LocalEmbedder(EMBED_MODEL).queries(pool).astype(np.float16)
    pairs = np.random.default_rng(0).integers(len(pool), size=(count, 2))
    vectors = np.empty((count, embedded.shape[1]), np.float16)
    for start in range(0, count, 50_000):
        sums = embedded[pairs[start : start + 50_000]].sum(axis=1, dtype=np.float32)
        vectors[start : start + 50_000] = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    return [f"{pool[a]} {pool[b]}" for a, b in pairs], vectors, texts("queries.jsonl", 150)


def fill(app, texts, vectors):
    (folder := app.settings.documents / "big").mkdir(parents=True)
    for start in range(0, len(texts), PER_DOCUMENT):
        (folder / f"{start}.txt").touch()
    mirror.apply(app.folders, mirror.compare(app.folders, [""]))
    for document in sorted(documents.known([""]), key=lambda each: int(Path(each.path).stem)):
        start = int(Path(document.path).stem)
        passages = list(map(Passage, texts[start : start + PER_DOCUMENT]))
        readings.save_reading(document, "", passages)
        chunks.save_embeddings(
            app.embedder.name,
            {p.digest: v.tobytes() for p, v in zip(passages, vectors[start:], strict=False)},
        )
    return timed(app.indexer.writer.check)


def recall(app, vectors, queries):
    """The share of the exact ten nearest that are among the candidates that a search rescores."""
    asked = app.embedder.queries(queries)
    exact = np.hstack(
        [
            asked @ vectors[at : at + 50_000].astype(np.float32).T
            for at in range(0, len(vectors), 50_000)
        ]
    )
    found = (app.index.by_vector(each, app.embedder.name, chunks.Filter(), 50) for each in asked)
    return float(
        np.mean(
            [
                np.isin(np.argpartition(-row, 10)[:10] + 1, ids).mean()
                for row, ids in zip(exact, found, strict=True)
            ]
        )
    )


def measure(texts, vectors, queries, keep=None):
    with tempfile.TemporaryDirectory() as scratch:
        app = App(Settings(data=keep or Path(scratch)))
        database.migrate(app.settings.state)
        built = 0 if chunks.count() else fill(app, texts, vectors)
        found = recall(app, vectors, queries[::3])
        with service(app.settings.data) as server:
            time.sleep(2)
            for query in queries[1::2]:  # other queries than those timed
                server.search(query)
            times = spread([timed(server.search, query) for query in queries[::2]])
            disk = int(subprocess.check_output(["du", "-sm", server.data]).split()[0])
            report(
                f"search, {len(texts):,} chunks",
                **times,
                recall=found,
                memory_mb=memory_mb(server),
                disk_mb=disk,
                index_built_s=built,
            )
    return times


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--chunks", type=int, default=1_000_000)
    arguments.add_argument("--keep", type=Path, help="keep the data folder here for the next run")
    options = arguments.parse_args()
    measure(*corpus(options, options.chunks), options.keep)
