"""`ragq serve` as a real process, for the acceptance tests and the benchmarks."""

import os
import signal
import subprocess
import sys
import time

import psutil

from ragq.client import Client

NO_OLLAMA = "http://127.0.0.1:9"


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def environment(**settings):
    """The caller's own ragq settings must not leak in."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("RAGQ_", "OLLAMA_HOST"))}
    own = {"ollama_url": NO_OLLAMA} | settings
    return kept | {f"RAGQ_{name.upper()}": str(value) for name, value in own.items()}


def ragq(*arguments, **settings):
    command = [sys.executable, "-m", "ragq", *map(str, arguments)]
    return subprocess.run(command, env=environment(**settings), capture_output=True, text=True)


class Service(Client):
    def __init__(self, data, env=None, **settings):
        self.data, self.documents, self.log = data, data / "documents", data / "serve.log"
        self.settings, self.env = {"port": 0} | settings, env or {}
        data.mkdir(parents=True, exist_ok=True)
        self.start()

    def start(self):
        command = [sys.executable, "-m", "ragq", "serve", "--data", self.data]
        started = time.perf_counter()
        with open(self.log, "a") as log:
            self.process = subprocess.Popen(
                command,
                env=environment(**self.settings) | self.env,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                start_new_session=True,
            )
        url = next((line.split()[1] for line in self.process.stdout if "Open " in line), None)
        assert url, self.log.read_text()
        self.seconds_to_ready = time.perf_counter() - started
        super().__init__(url, self.settings.get("api_key", ""))

    def stop(self, by=signal.SIGTERM):
        if self.process.poll() is None:
            family = self.family()
            os.killpg(self.process.pid, by)
            self.process.wait()
            eventually(lambda: not any(map(is_alive, family)))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def family(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def child(self, word):
        children = psutil.Process(self.process.pid).children()
        return next((c for c in children if is_alive(c) and word in " ".join(c.cmdline())), None)

    def cli(self, *arguments):
        return ragq(*arguments, url=self.url, api_key=self.settings.get("api_key", ""))

    def task(self, started):
        return self.get(f"/tasks/{started['task_id']}")

    def ended(self, started, seconds=3600):
        return eventually(lambda: "completed_at" in (task := self.task(started)) and task, seconds)

    def finish(self, started):
        task = self.ended(started)
        assert task["status"] == "completed", task
        return task["result"]

    def is_busy(self):
        by_status = self.get("/tasks/stats")["by_status"]
        return "pending" in by_status or "running" in by_status

    def settle(self):
        self.finish(self.post("/sync"))
        eventually(lambda: not self.is_busy(), 3600)

    def upload(self, name, content, collection="public_kb"):
        files, fields = {"file": (name, content)}, {"collection": collection}
        return self.call("POST", "/documents/upload", files=files, data=fields)

    def add(self, name, content, collection="public_kb"):
        return self.finish(self.upload(name, content, collection))

    def search(self, query, **fields):
        return self.post("/search", query=query, **fields)["results"]

    def finds(self, word):
        return [each["path"] for each in self.search(word, top_k=20) if word in each["text"]]

    def listing(self):
        offsets = range(0, self.get("/documents/list", limit=1)["total"], 1000)
        pages = (self.get("/documents/list", offset=each)["documents"] for each in offsets)
        return {each["path"]: each for page in pages for each in page}

    def contents(self):
        return {path: self.get(f"/documents/{path}/chunks")["chunks"] for path in self.listing()}


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
