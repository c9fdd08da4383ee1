"""What the benchmarks share: a running service, public data, and printing."""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ragq.client import Client
from ragq.pipelines.evaluation.metrics import percentile

NO_OLLAMA = "http://127.0.0.1:9"


def parser(description):
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=Path, help="the folder of public data sets")
    arguments.add_argument("--ollama", default="http://127.0.0.1:11434")
    arguments.add_argument("--part", choices=("tune", "report", "all"), default="report")
    return arguments


def in_part(key, part):
    """Settings were chosen on one half of each set; figures are reported on the other."""
    return part == "all" or zlib.crc32(key.encode()) % 2 == (part == "report")


def json_lines(file):
    return [json.loads(line) for line in file.read_text().split("\n") if line]


def write_corpus(beir, folder, limit=None):
    folder.mkdir(parents=True, exist_ok=True)
    for passage in json_lines(beir / "corpus.jsonl")[:limit]:
        title = f"# {passage['title']}\n\n" if passage["title"] else ""
        (folder / f"{passage['_id']}.md").write_text(title + passage["text"])


class Service(Client):
    """`ragq serve` on a free port."""

    def __init__(self, data, **settings):
        self.data, self.documents = data, data / "documents"
        self.settings = {"ollama_url": NO_OLLAMA, "log_level": "warning"} | settings
        self.start()

    def start(self):
        own = {f"RAGQ_{name.upper()}": str(value) for name, value in self.settings.items()}
        command = [sys.executable, "-m", "ragq", "serve", "--data", self.data, "--port", "0"]
        started = time.perf_counter()
        self.process = subprocess.Popen(
            command, env=os.environ | own, stdout=subprocess.PIPE, text=True, start_new_session=True
        )
        url = next(line.split()[1] for line in self.process.stdout if line.split()[0] == "Open")
        self.seconds_to_ready = time.perf_counter() - started
        super().__init__(url)

    def stop(self, by=signal.SIGTERM):
        os.killpg(self.process.pid, by)
        self.process.wait()

    def finish(self, started):
        while (task := self.get(f"/tasks/{started['task_id']}"))["status"] in (
            "pending",
            "running",
        ):
            time.sleep(0.02)
        assert task["status"] == "completed", task
        return task["result"]

    def busy(self):
        return any(
            self.get("/tasks", status=each, limit=1)["total"] for each in ("pending", "running")
        )

    def settle(self):
        self.finish(self.post("/sync"))
        while self.busy():
            time.sleep(0.1)


@contextmanager
def service(data=None, **settings) -> Iterator[Service]:
    with tempfile.TemporaryDirectory() as scratch:
        running = Service(data or Path(scratch), **settings)
        try:
            yield running
        finally:
            running.stop()


def timed(work, *arguments, **options):
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def spread(seconds):
    return {f"p{p}_ms": 1000 * percentile(seconds, p) for p in (50, 95)}


def report(name, **figures):
    shown = (f"{k}={v:.4g}" if isinstance(v, float) else f"{k}={v}" for k, v in figures.items())
    print(f"{name:36}", *shown, flush=True)
