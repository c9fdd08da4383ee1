"""A seeded fault campaign: kills, a full disk, a misbehaving Ollama, a damaged index, lost clients.

During the kills a folder is renamed again and again, and backups are taken. The last archive is
restored and checked. The full-disk step mounts a small tmpfs, so it runs only as root.
"""

import argparse
import os
import random
import signal
import socket
import sqlite3
import subprocess
import tempfile
import threading
import time
from collections import Counter
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil

from bench.common import report
from ragq.app import App
from ragq.config import Settings
from ragq.errors import RagqError
from ragq.store import chunks, database
from tests.support.double import OllamaDouble
from tests.support.files import ENGLISH, prose, written_answer
from tests.support.service import Service, eventually, ragq

QUESTION = "How long is probation?"
SHELF = [f"The walrus in crate {number} needs ice." for number in range(15)]
SHELF_PLACES = ("north/shelf", "north/rack", "south/shelf", "south/store/shelf")


class Repeating(threading.Thread):
    """Calls `step` again and again, with a pause before each call, until it is stopped."""

    def __init__(self, pause):
        super().__init__(daemon=True)
        self.pause = pause
        self.error = None
        self._done = threading.Event()

    def run(self):
        try:
            while not self._done.wait(self.pause):
                self.step()
        except Exception as error:
            self.error = error

    def stop(self):
        self._done.set()
        self.join()
        if self.error:
            raise self.error


class Renames(Repeating):
    """Moves a folder within and between collections, and searches for its documents meanwhile."""

    def __init__(self, service, seed):
        super().__init__(pause=0.2)
        self.service = service
        self.chance = random.Random(seed)
        self.renames = self.searches = self.short_searches = 0
        for place in SHELF_PLACES:
            (service.documents / place).parent.mkdir(parents=True, exist_ok=True)
        self.shelf = service.documents / SHELF_PLACES[0]
        self.shelf.mkdir()
        for number, text in enumerate(SHELF):
            (self.shelf / f"{number}.txt").write_text(text)

    def step(self):
        if self.chance.random() < 0.25:
            places = [self.service.documents / place for place in SHELF_PLACES]
            places.remove(self.shelf)
            self.shelf = self.shelf.rename(self.chance.choice(places))
            self.renames += 1
        with suppress(RagqError, OSError):  # the web server has been killed
            self.short_searches += len(self.service.finds("walrus")) < len(SHELF)
            self.searches += 1


class Backups(Repeating):
    """Takes one backup after another. Each must succeed."""

    def __init__(self, service, archive):
        super().__init__(pause=1)
        self.service = service
        self.archive = archive
        self.count = 0

    def step(self):
        done = ragq("backup", self.archive, "--data", self.service.data)
        assert done.returncode == 0, done.stderr
        self.count += 1


class Load(Repeating):
    """Uploads, edits, deletes, chats, exams and gradings, noting each task that was accepted."""

    def __init__(self, service, seed):
        super().__init__(pause=0.25)
        self.service = service
        self.chance = random.Random(seed)
        self.accepted = []

    def step(self):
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
    """Kill one of the service's processes or, one time in ten, all of them."""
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
    chat = "GET /rag/v3/chat?question=probation HTTP/1.1\r\nHost: localhost\r\n\r\n"
    for request in (upload, chat) * 10:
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
    """Mount a small disk at `folder` if that is allowed, and yield whether it was."""
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=400m", "tmpfs", folder]
    mounted = subprocess.run(mount, capture_output=True).returncode == 0
    try:
        yield mounted
    finally:
        if mounted:
            subprocess.run(["umount", "--lazy", folder], check=True)


def wait_for_recovery(service):
    """Wait until the service answers with the model and indexes an upload."""

    def works():
        with suppress(RagqError):
            answers = service.ask(QUESTION)["mode"] == "model"
            return answers and service.add("probe.md", f"Probe {time.time()}.")

    eventually(works, 120)


def indexed(service):
    """Return the chunks, and how many rows each has in each of the index's tables."""
    settings = Settings(data=service.data)
    database.connect(settings.state)
    index, row_counts = App(settings).index, {}
    for kind in chunks.KINDS:
        every_row = index.table(kind).search().select(["id", "collection"]).limit(None).to_list()
        counts = Counter((row["id"], row["collection"]) for row in every_row)
        names = {chunk.id: chunk.public_id for chunk in chunks.by_ids(id_ for id_, _ in counts)}
        row_counts[kind] = {
            (names.get(id_, "dead"), collection): count
            for (id_, collection), count in counts.items()
        }
    database.db.close_all()
    return service.contents(), row_counts


def check_tasks(service, accepted):
    """Every accepted task must complete, and leave its result exactly once."""
    ended = [service.ended(each, 300) for each in accepted]
    failed = [(each["description"], each["error"]) for each in ended if "error" in each]
    assert not failed, failed
    for task_type, results in (("exam_generate", "/exams"), ("exam_grade", "/gradings")):
        task_count = service.get("/tasks", type=task_type)["total"]
        assert service.get(results)["total"] == task_count, "a result is lost or doubled"


def check_index(service, folder):
    """The index must equal that of a new service which is given the same documents."""
    service.settle()
    time.sleep(2)  # for dead rows to be collected
    subprocess.run(["cp", "-r", service.documents, folder / "documents"], check=True)
    with Service(folder) as clean:
        clean.settle()
        assert indexed(service) == indexed(clean), "the index differs from a clean run's"


def check_restore(archive, data):
    """The archive must hold all that it lists, and the renamed folder once. Return its document count."""
    done = ragq("restore", archive, "--data", data)
    assert done.returncode == 0, done.stderr
    with closing(sqlite3.connect(data / "state" / database.DATABASE_FILE)) as restored:
        listed = [path for (path,) in restored.execute("SELECT path FROM document")]
    missing = [path for path in listed if not (data / "documents" / path).exists()]
    assert not missing, missing
    assert sorted(file.read_text() for file in data.rglob("documents/**/*.txt")) == sorted(SHELF)
    with Service(data) as service:
        service.finish(service.post("/sync"))
        eventually(lambda: len(service.finds("walrus")) == len(SHELF))
        assert service.finds("probation")
        return len(service.listing())


def campaign(folder, kills, seed):
    chance, double = random.Random(seed), OllamaDouble()
    settings = double.settings | {"model_timeout_seconds": 1, "log_level": "warning"}
    with small_disk(folder / "data") as can_fill, Service(folder / "data", **settings) as service:
        service.add("handbook.md", ENGLISH, "hr")
        load, renames = Load(service, seed), Renames(service, seed)
        backups = Backups(service, folder / "backup.tar.gz")
        service.settle()
        wait_for_recovery(service)

        for thread in (load, renames, backups):
            thread.start()
        for _ in range(kills):
            time.sleep(chance.uniform(0.2, 1.6))
            kill(service, double, chance)
        renames.stop()
        backups.stop()
        report("renames", renames=renames.renames, searches=renames.searches)
        assert not renames.short_searches, f"{renames.short_searches} searches missed documents"

        for name, fault in FAULTS.items():
            fault(service, double, chance)
            wait_for_recovery(service)
            report(name, recovered=True if can_fill or fault is not fill_disk else "not run")
        load.stop()
        check_tasks(service, load.accepted)
        check_index(service, folder)
    double.stop()
    restored = check_restore(backups.archive, folder / "restored")
    report("backups", taken=backups.count, documents_restored=restored, missing="none")
    report(
        "campaign", kills=kills, tasks_completed=len(load.accepted), index="equal to a clean run's"
    )


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--kills", type=int, default=200)
    arguments.add_argument("--seed", type=int, default=0)
    with tempfile.TemporaryDirectory() as scratch:
        campaign(Path(scratch), **vars(arguments.parse_args()))
