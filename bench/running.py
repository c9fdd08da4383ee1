"""The running service: at rest, and under a bulk load."""

import random
import threading
import time
from collections import Counter
from contextlib import suppress

import psutil

from bench.common import (
    OBJECTIVE,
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

SOAK_FILES = 20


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


def soak(options):
    """200 progress streams, 20 pollers and 8 searchers, while a library is rewritten without end.

    The library keeps its size, so memory that goes on rising is a leak.
    """
    with service() as server:
        (folder := server.documents / "bulk").mkdir()
        statuses, deadline = Counter(), time.monotonic() + 60 * options.minutes
        loads = []

        def rewrite(client):
            for number in range(SOAK_FILES):
                (folder / f"{number}.md").write_text(prose(len(loads) * SOAK_FILES + number, 200))
            loads.append(client.post("/sync"))
            eventually(lambda: time.sleep(0.5) or not server.is_busy(), 3600)

        def repeat(request, pause):
            client = Client(server.url)
            client.http.event_hooks["response"] = [
                lambda response: statuses.update([response.status_code])
            ]
            while time.monotonic() < deadline:
                with suppress(RagqError):
                    request(client)
                time.sleep(pause)

        def newest_task():
            return loads[-1]["task_id"]

        def follow(client):
            any(
                time.monotonic() > deadline
                for _ in client.events("GET", f"/tasks/{newest_task()}/progress")
            )

        def poll(client):
            client.get(f"/tasks/{newest_task()}")

        def search(client):
            client.post("/search", query=prose(random.random(), 1, 1))

        threading.Thread(target=repeat, args=(rewrite, 0), daemon=True).start()
        eventually(lambda: loads)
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
                web_mb=server.child("web").memory_full_info().pss >> 20,
                indexer_mb=server.child("indexer").memory_full_info().pss >> 20,
                threads=threads,
                files=files,
                rounds=len(loads),
                statuses=dict(statuses),
            )
        assert max(statuses) < 500


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--minutes", type=int, default=10, help="the length of the soak")
    run_parts(arguments, idle, busy, soak)
