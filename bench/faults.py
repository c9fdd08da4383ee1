"""A seeded fault campaign: kills, a full disk, a misbehaving Ollama, a damaged index, lost clients.

The full-disk step mounts a small tmpfs, so it runs only as root.
"""

import argparse
import os
import random
import signal
import socket
import subprocess
import tempfile
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from ragq.services import Services

from bench.common import report
from ragq.config import Settings
from ragq.errors import RagqError
from ragq.store import chunks, database
from tests.support.double import OllamaDouble
from tests.support.files import ENGLISH, prose, written_answer
from tests.support.service import Service, eventually

QUESTION = "How long is probation?"


class Load(threading.Thread):
    """Uploads, edits, deletes, chats, exams and gradings, noting each task that was accepted."""

    def __init__(self, service, seed):
        super().__init__(daemon=True)
        self.service = service
        self.chance = random.Random(seed)
        self.accepted = []
        self.done = threading.Event()

    def run(self):
        while not self.done.wait(0.25):
            with suppress(RagqError, OSError):
                if started := self.act(self.service, self.chance):
                    self.accepted.append(started)

    def act(self, service, chance):
        name = f"{chance.randrange(30)}.md"
        text = prose(chance.random(), chance.choice((1, 1, 3, 40)))
        match chance.choice(("upload", "upload", "edit", "delete", "chat", "exam", "grade")):
            case "upload":
                return service.upload(name, text)
            case "edit":
                (draft := service.documents / ".draft").write_text(text)
                draft.replace(service.documents / "public_kb" / name)
            case "delete":
                return service.call("DELETE", f"/documents/public_kb/{name}")
            case "chat":
                service.ask(QUESTION)
            case "exam":
                return service.post(
                    "/exam/generate", file_path="handbook.md", question_types={"single_choice": 3}
                )
            case "grade":
                return service.post("/exam/grade", answers=[written_answer(text[:80])] * 2)
        return None


def kill(service, double, chance):
    if chance.random() < 0.1:
        service.stop(signal.SIGKILL)
        service.start()
    else:
        with suppress(psutil.NoSuchProcess, IndexError):
            chance.choice(service.family()).kill()


def misbehave(fault):
    def apply(service, double, chance):
        double.fault = fault
        time.sleep(2)
        double.fault = None

    return apply


def stop_ollama(service, double, chance):
    double.stop()
    time.sleep(2)
    double.start()


def damage_index(service, double, chance):
    for file in list((service.data / "state/index").rglob("*.manifest")):
        with suppress(FileNotFoundError):
            file.write_bytes(b"")


def lose_clients(service, double, chance):
    upload = (
        "POST /documents/upload HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999\r\n\r\nhalf"
    )
    for request in (
        upload,
        "GET /rag/v3/chat?question=probation HTTP/1.1\r\nHost: localhost\r\n\r\n",
    ) * 10:
        with socket.create_connection(("127.0.0.1", service.http.base_url.port)) as connection:
            connection.sendall(request.encode())
            time.sleep(chance.random() / 20)


def fill_disk(service, double, chance):
    if os.path.ismount(service.data):
        with open(service.data / "filler", "wb", buffering=0) as filler:
            for _ in range(40):
                with suppress(OSError):
                    while filler.write(b"x" * (1 << 16)):
                        pass
                time.sleep(0.1)
        (service.data / "filler").unlink()


FAULTS = {
    "Ollama hangs": misbehave("hang"),
    "Ollama sends nonsense": misbehave("nonsense"),
    "Ollama dies": stop_ollama,
    "damaged index": damage_index,
    "clients vanish": lose_clients,
    "full disk": fill_disk,
}


@contextmanager
def small_disk(folder):
    folder.mkdir()
    mounted = not subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=400m", "tmpfs", folder], capture_output=True
    ).returncode
    try:
        yield mounted
    finally:
        if mounted:
            subprocess.run(["umount", "--lazy", folder], check=True)


def recovers(service):
    def works():
        with suppress(RagqError):
            return service.ask(QUESTION)["mode"] == "model" and service.add(
                "probe.md", f"Probe {time.time()}."
            )

    return eventually(works, 120)


def indexed(service):
    """The chunks, and how many rows each has in each table."""
    settings = Settings(data=service.data)
    database.connect(settings.state)
    index, found = Services(settings).index, {}
    for kind in chunks.KINDS:
        counts = Counter(
            index.table(kind).search().select(["id"]).limit(None).to_arrow()["id"].to_pylist()
        )
        names = {chunk.id: chunk.public_id for chunk in chunks.by_ids(counts)}
        found[kind] = {names.get(id_, "dead"): count for id_, count in counts.items()}
    database.db.close_all()
    return service.contents(), found


def campaign(folder, kills, seed):
    chance, double = random.Random(seed), OllamaDouble()
    settings = double.settings | {"model_timeout_seconds": 1, "log_level": "warning"}
    with small_disk(folder / "data") as can_fill, Service(folder / "data", **settings) as service:
        service.add("handbook.md", ENGLISH, "hr")
        recovers(service)
        (load := Load(service, seed)).start()
        for _ in range(kills):
            time.sleep(chance.uniform(0.2, 1.6))
            kill(service, double, chance)
        for name, fault in FAULTS.items():
            fault(service, double, chance)
            recovers(service)
            report(name, recovered=True if can_fill or fault is not fill_disk else "not run")
        load.done.set()
        load.join()
        ended = [service.ended(each, 300) for each in load.accepted]
        failed = [(each["description"], each["error"]) for each in ended if "error" in each]
        assert not failed, failed
        for type_, name in (("exam_generate", "exams"), ("exam_grade", "gradings")):
            assert service.get(f"/{name}")["total"] == service.get("/tasks", type=type_)["total"], (
                "a result is lost or doubled"
            )
        service.settle()
        time.sleep(2)  # for dead rows to be collected
        subprocess.run(["cp", "-r", service.documents, folder / "documents"], check=True)
        with Service(folder) as clean:
            clean.settle()
            assert indexed(service) == indexed(clean), "the index differs from a clean run's"
    double.stop()
    report(
        "campaign",
        kills=kills,
        accepted_tasks=len(ended),
        completed=len(ended),
        index="equal to a clean run's",
    )


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--kills", type=int, default=200)
    arguments.add_argument("--seed", type=int, default=0)
    with tempfile.TemporaryDirectory() as scratch:
        campaign(Path(scratch), **vars(arguments.parse_args()))
