"""Each feature at a usual size, and at ten times that."""

import random
import statistics
import time
from contextlib import contextmanager

from bench.common import OBJECTIVE, json_lines, memory_mb, parser, report, run_parts, service, timed
from ragq.store import database
from tests.support.files import prose
from tests.support.service import eventually

LISTINGS = (
    "/documents/list?limit=100",
    "/documents/list?limit=100&status=failed",
    "/tasks",
    "/tasks/stats",
    "/collections",
)


def edit(options):
    paragraphs = [
        row["text"] for row in json_lines(options.data / "retrieval/scifact/corpus.jsonl")[:430]
    ]
    with service() as server:
        database.connect(server.data / "state")
        counts, seconds = [], []
        for word in ("firstword", "secondword"):
            paragraphs[200] = f"The {word} is here. {prose(word, 1)}"
            seconds.append(timed(server.add, "book.txt", text := "\n\n".join(paragraphs)))
            assert server.finds(word)
            counts.append(database.rows("SELECT count(*) FROM embedding")[0][0])
        report(
            f"one edit in {len(text) // 3000} pages",
            first_s=seconds[0],
            edit_s=seconds[1],
            ratio=seconds[0] / seconds[1],
            embedded_again=counts[1] / counts[0] - 1,
        )


def many_files(options):
    for count in (1000, 10_000):
        with service() as server:

            def load():
                (folder := server.documents / "many").mkdir()
                for number in range(count):
                    (folder / f"{number}.txt").write_text(prose(number, 1, 1))
                eventually(
                    lambda: (
                        not time.sleep(0.2)
                        and server.get("/documents/list", status="ready", limit=1)["total"] == count
                    ),
                    3600,
                )

            seconds = timed(load)
            memory = memory_mb(server)
            made = server.get("/tasks/stats")["total"]
            sync = timed(lambda: server.finish(server.post("/sync")))
            reindex = timed(lambda: server.finish(server.post("/collections/many/reindex")))
            report(
                f"{count} files",
                seconds=seconds,
                memory_mb=memory,
                tasks=made,
                sync_unchanged_s=sync,
                reindex_s=reindex,
            )


@contextmanager
def lap(name, times):
    started = time.perf_counter()
    yield
    report(f"{name} x{times}", seconds=time.perf_counter() - started)


def records(options):
    """Grading, exams, exports and evaluation."""
    texts = json_lines(options.data / "retrieval/xquad-en/corpus.jsonl")
    with service() as server:
        server.add("book.txt", "\n\n".join(row["text"] for row in texts))

        def finish(path, **body):
            return server.finish(server.post(path, **body))

        for times in (1, 10):
            count = 20 * times
            with lap("1,000 objective answers", times):
                finish("/exam/grade", answers=[OBJECTIVE] * 1000 * times)
            with lap("up to 20 questions by rule", times):
                types = {"single_choice": count}
                exam = finish("/exam/generate", file_path="book.txt", question_types=types)
            count = exam["total"]
            exam_path = f"exams/{exam['exam_id']}"
            with lap("their three exports", times):
                for form in ("paper", "moodle", "xlsx"):
                    server.raw("GET", f"/{exam_path}/export", params={"format": form})
            rows = [["name", *map(str, range(1, count + 1))]]
            rows += ([f"s{n}", *random.choices("ABCD", k=count)] for n in range(50))
            sheet = {"file": ("class.csv", "\n".join(map(",".join, rows)))}
            with lap("a class of 50 on them", times):
                started = server.call("POST", f"/{exam_path}/grade-sheet", files=sheet)
                grading_id = server.finish(started)["grading_id"]
            with lap("its spreadsheet", times):
                server.raw("GET", f"/gradings/{grading_id}/export")
            queries = [
                {"query_id": n, "query": f"Who won in {1900 + n}?"} for n in range(50 * times)
            ]
            with lap("evaluating 50 queries", times):
                finish("/eval/runs", answers=False, queries=queries)


def listings(options):
    with service() as server:
        database.connect(server.data / "state")
        server.child("watcher").suspend()  # the rows below have no files
        for count in (10_000, 100_000):
            numbers = (
                f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {count})"
            )
            database.rows(
                f"{numbers} INSERT OR IGNORE INTO document (collection, path, location, size, "
                "modified_at, signature, device, unread, missing, chunk_count) "
                "SELECT 'c', 'c/' || i, 'c/' || i, 1, 0, '', '', 0, 0, 0 FROM n"
            )
            database.rows(
                f"{numbers} INSERT OR IGNORE INTO task (id, type, description, status, progress, "
                "current, total, stage, message, lane, priority, deaths, created_at) "
                "SELECT i, 'upload', '', 'completed', 100, 1, 1, '', '', '', 0, 0, i FROM n"
            )
            calls = {path: median_ms(server.call, "GET", path) for path in LISTINGS}
            report(f"listings of {count}, ms", **calls)
        server.child("watcher").resume()


def median_ms(*call):
    return 1000 * statistics.median(timed(*call) for _ in range(5))


if __name__ == "__main__":
    run_parts(parser(__doc__), edit, many_files, records, listings)
