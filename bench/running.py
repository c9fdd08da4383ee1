"""The running service: at rest, under a bulk load, and as its input grows."""

import random
import shutil
import statistics
import threading
import time
from collections import Counter
from contextlib import suppress

import psutil

from bench.common import (
    json_lines,
    memory_mb,
    parser,
    report,
    run_parts,
    service,
    spread,
    timed,
    write_corpus,
)
from ragq.client import Client
from ragq.errors import RagqError
from ragq.store import database, tasks
from tests.support.files import ENGLISH, prose
from tests.support.service import eventually, ragq

OBJECTIVE = {
    "question_type": "true_false",
    "question_content": {"answer": True},
    "student_answer": "对",
}


def paced(work, count=100):
    return [timed(work, number) for number in range(count) if not time.sleep(0.03)]


def drop_and_find(server, number):
    (server.documents / f"note{number}.txt").write_text(f"The word is w{number}x.")
    eventually(lambda: server.finds(f"w{number}x"))


def idle(options):
    with service() as server:
        server.add("handbook.md", ENGLISH)
        server.stop()
        server.start()
        server.search("sick leave")
        report("ready after a warm start", seconds=server.seconds_to_ready)
        drops = [
            timed(drop_and_find, server, number) for number in range(10) if not time.sleep(0.5)
        ]
        report("dropped file to searchable", **spread(drops))
        database.connect(server.data / "state")
        started = [
            server.post("/exam/grade", answers=[OBJECTIVE])
            for _ in range(60)
            if not time.sleep(0.053)
        ]
        server.finish(started[-1])
        rows = [tasks.get(each["task_id"]) for each in started]
        report(
            "enqueue to start of work", **spread([row.started_at - row.created_at for row in rows])
        )
        time.sleep(5)
        processes = [psutil.Process(server.process.pid), *server.family()]
        before = sum(sum(each.cpu_times()[:2]) for each in processes)
        time.sleep(20)
        spent = sum(sum(each.cpu_times()[:2]) for each in processes) - before
        report("idle", memory_mb=memory_mb(server), percent_of_a_core=100 * spent / 20)
        dead = server.child("examiner")
        dead.kill()
        report(
            "a dead worker replaced",
            seconds=timed(lambda: server.finish(server.post("/exam/grade", answers=[OBJECTIVE]))),
        )
        report("ragq --help", **spread([timed(ragq, "--help") for _ in range(10)]))
        report(
            "ragq search", **spread([timed(server.cli, "search", "sick leave") for _ in range(5)])
        )


def busy(options):
    queries = [
        row["text"] for row in json_lines(options.data / "retrieval/cmrc2018-dev/queries.jsonl")
    ]
    with service() as server:
        write_corpus(options.data / "retrieval/xquad-zh", server.documents / "base")
        server.settle()
        time.sleep(4)
        task = server.post("/sync")
        work = {
            "search": lambda number: server.search(queries[7 * number]),
            "poll": lambda number: server.task(task),
            "submit": lambda number: server.post("/exam/grade", answers=[OBJECTIVE]),
        }
        quiet = {name: spread(paced(each)) for name, each in work.items()}
        write_corpus(options.data / "retrieval/scifact", server.documents / "bulk")
        eventually(lambda: server.get("/tasks", status="running")["total"])
        for name, each in work.items():
            loaded = spread(paced(each))
            report(
                f"{name} during a bulk load",
                **loaded,
                idle_p95_ms=quiet[name]["p95_ms"],
                ratio=loaded["p95_ms"] / quiet[name]["p95_ms"],
            )
        report(
            "upload's reply during it",
            **spread(paced(lambda number: server.upload(f"{number}.txt", f"Note {number}."), 30)),
        )
        time.sleep(3)
        report(
            "dropped file during it",
            **spread([timed(drop_and_find, server, number) for number in range(5)]),
        )
        assert server.get("/documents/list", status="indexing")["total"], "the load ended too soon"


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


def formats(options):
    """Each sample file, dropped into the folder, must yield its phrases and be found by them."""
    with service() as server:
        for expected in json_lines(options.data / "files/expected.jsonl"):
            path = f"public_kb/{expected['file']}"
            shutil.copyfile(
                options.data / "files" / expected["file"], server.documents / expected["file"]
            )
            seconds = timed(
                eventually,
                lambda: server.listing().get(path, {}).get("status") in ("ready", "failed"),
                600,
            )
            texts = [
                "".join(chunk["text"].split())
                for chunk in server.get(f"/documents/{path}/chunks")["chunks"]
            ]
            yielded = [
                any("".join(phrase.split()) in text for text in texts)
                for phrase in expected["phrases"]
            ]
            found = [
                path in [hit["path"] for hit in server.search(phrase)]
                for phrase in expected["phrases"]
            ]
            report(
                expected["file"],
                seconds=seconds,
                chunks=len(texts),
                phrases=len(found),
                yielded=sum(yielded),
                found=sum(found),
                error=server.listing()[path]["error"],
            )


def soak(options):
    """200 progress streams, 20 pollers and 8 searchers during a bulk load that outlasts them."""
    with service() as server:
        (folder := server.data / "bulk").mkdir()
        for number in range(60 * options.minutes):
            (folder / f"{number}.md").write_text(prose(number, 200))
        folder.rename(server.documents / "bulk")
        task = eventually(lambda: server.get("/tasks", status="running")["tasks"])[-1]
        statuses, deadline = Counter(), time.monotonic() + 60 * options.minutes

        def repeat(request, pause):
            client = Client(server.url)
            client.http.event_hooks["response"] = [
                lambda response: statuses.update([response.status_code])
            ]
            while time.monotonic() < deadline:
                with suppress(RagqError):
                    request(client)
                time.sleep(pause)

        def follow(client):
            any(
                time.monotonic() > deadline
                for _ in client.events("GET", f"/tasks/{task['task_id']}/progress")
            )

        def poll(client):
            client.get(f"/tasks/{task['task_id']}")

        def search(client):
            client.post("/search", query=prose(random.random(), 1, 1))

        for each in [(follow, 1)] * 200 + [(poll, 0.2)] * 20 + [(search, 0.2)] * 8:
            threading.Thread(target=repeat, args=each, daemon=True).start()
        for minute in range(1, options.minutes + 1):
            time.sleep(max(deadline - 60 * (options.minutes - minute) - time.monotonic(), 0))
            family = server.family()
            threads = sum(each.num_threads() for each in family)
            files = sum(each.num_fds() for each in family)
            report(
                f"minute {minute}",
                memory_mb=memory_mb(server),
                threads=threads,
                files=files,
                load=server.task(task)["progress"],
                statuses=dict(statuses),
            )
        assert max(statuses) < 500


def records(options):
    """Listings, grading, exports and evaluation, at a usual size and at ten times that."""
    with service() as server:
        server.add("handbook.md", ENGLISH)
        server.add(
            "book.txt",
            "\n\n".join(
                row["text"] for row in json_lines(options.data / "retrieval/xquad-en/corpus.jsonl")
            ),
        )
        database.connect(server.data / "state")
        for times in (1, 10):
            seconds, start = {}, time.perf_counter()

            def lap(name):
                nonlocal start
                seconds[name], start = time.perf_counter() - start, time.perf_counter()

            server.finish(server.post("/exam/grade", answers=[OBJECTIVE] * 1000 * times))
            lap("1,000 objective answers")
            exam = server.finish(
                server.post(
                    "/exam/generate",
                    file_path="book.txt",
                    question_types={"single_choice": 20 * times},
                )
            )
            lap("20 questions by rule")
            for form in ("paper", "moodle", "xlsx"):
                server.raw("GET", f"/exams/{exam['exam_id']}/export", params={"format": form})
            lap("their three exports")
            rows = [
                ["name", *map(str, range(1, exam["total"] + 1))],
                *([f"s{n}", *random.choices("ABCD", k=exam["total"])] for n in range(50)),
            ]
            sheet = {"file": ("class.csv", "\n".join(map(",".join, rows)))}
            grading = server.finish(
                server.call("POST", f"/exams/{exam['exam_id']}/grade-sheet", files=sheet)
            )
            lap("a class of 50 on them")
            server.raw("GET", f"/gradings/{grading['grading_id']}/export")
            lap("its spreadsheet")
            server.finish(
                server.post(
                    "/eval/runs",
                    answers=False,
                    queries=[
                        {"query_id": n, "query": f"Who won in {1900 + n}?"}
                        for n in range(50 * times)
                    ],
                )
            )
            lap("evaluating 50 queries")
            for name, value in seconds.items():
                report(f"{name} x{times}", seconds=value)
        server.child("watcher").suspend()  # the rows below have no files
        for count in (10_000, 100_000):
            numbers = (
                f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {count})"
            )
            database.rows(
                f"{numbers} INSERT OR IGNORE INTO document "
                "SELECT NULL, 'c', 'c/' || i, 'c/' || i, 1, 0, '', '', 0, NULL, 0, '', 0, 0 FROM n"
            )
            database.rows(
                f"{numbers} INSERT OR IGNORE INTO task (id, type, description, status, progress, "
                "current, total, stage, message, lane, priority, deaths, created_at) "
                "SELECT i, 'upload', '', 'completed', 100, 1, 1, '', '', '', 0, 0, i FROM n"
            )
            paths = (
                "/documents/list?limit=100",
                "/documents/list?limit=100&status=failed",
                "/tasks",
                "/tasks/stats",
                "/collections",
            )
            report(
                f"listings of {count}, ms",
                **{
                    path: 1000
                    * statistics.median(timed(server.call, "GET", path) for _ in range(5))
                    for path in paths
                },
            )
        server.child("watcher").resume()


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--minutes", type=int, default=10, help="the length of the soak")
    run_parts(arguments, idle, busy, edit, many_files, formats, records, soak)
