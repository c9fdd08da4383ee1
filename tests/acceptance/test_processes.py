"""The supervisor and the watcher, with real signals."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bench import faults
from tests.conftest import program
from tests.support.files import ENGLISH, prose
from tests.support.service import Service, environment, eventually, is_alive, ragq

pytestmark = pytest.mark.usefixtures("embedder")


@pytest.mark.parametrize("by", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_supervisor(tmp_path, by):
    with Service(tmp_path) as service:
        assert "already in use" in ragq("serve", "--data", tmp_path, "--port", 0).stderr
        family = service.family()
        service.process.send_signal(by)
        assert service.process.wait() == (0 if by == signal.SIGINT else -by)
        eventually(lambda: not any(map(is_alive, family)), 10)
        assert len(family) >= 4 and "Traceback" not in service.log.read_text()


def test_it_will_not_listen_beyond_loopback_without_a_guard(tmp_path):
    refused = ragq("serve", "--data", tmp_path, "--host", "0.0.0.0", "--port", 0)
    assert refused.returncode == 1 and "RAGQ_API_KEY" in refused.stderr


def test_a_processor_without_avx2_is_named(tmp_path):
    (tmp_path / "lancedb.py").write_text("import os, signal; os.kill(os.getpid(), signal.SIGILL)")
    command = [sys.executable, "-m", "ragq", "serve", "--data", tmp_path / "data", "--port", "0"]
    done = subprocess.run(
        command,
        env=environment() | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode == 3 and "AVX2" in done.stderr


def test_kills_in_mid_ingest_end_as_a_clean_run_does(tmp_path):
    with Service(tmp_path / "clean") as clean, Service(tmp_path / "killed") as killed:
        for service in (clean, killed):
            started = [service.upload(f"{n}.md", prose(n, 150)) for n in range(2)]
            if service is killed:
                eventually(lambda: killed.task(started[0])["stage"] == "向量化")  # noqa: B023
                killed.child("indexer").kill()
                eventually(lambda: killed.task(started[1])["stage"] == "向量化")  # noqa: B023
                killed.stop(signal.SIGKILL)
                killed.start()
            for each in started:
                service.finish(each)
        assert killed.contents() == clean.contents()
        assert killed.search("copper valley") == clean.search("copper valley")


def test_the_watcher_follows_the_folder_and_tasks_expire(tmp_path):
    (share := tmp_path / "share").mkdir()
    (tmp_path / "ragq.toml").write_text('task_keep_seconds = 3\n[folders]\nnas = "share"')
    with Service(tmp_path) as service:
        (folder := service.documents / "new/deep").mkdir(parents=True)
        with open(folder / "a.txt", "w", buffering=1) as file:
            for word in ("Alpha", "Bravo", "Charlie"):
                file.write(f"{word} burst.\n")
                time.sleep(0.4)
        eventually(lambda: service.finds("Charlie") == ["new/deep/a.txt"])
        folder.rename(folder.with_name("moved"))
        eventually(lambda: service.finds("Alpha") == ["new/moved/a.txt"])
        shutil.move(service.documents / "new", tmp_path / "elsewhere")
        eventually(lambda: not service.listing())
        (share / "b.txt").write_text("Delta shared.")
        eventually(lambda: service.finds("Delta") == ["nas/b.txt"])
        assert service.http.delete("/documents/nas/b.txt").status_code == 403
        before = service.get("/tasks/stats")["total"]
        (service.documents / "many").mkdir()
        for number in range(300):
            (service.documents / f"many/{number}.txt").write_text("The same words.")
        eventually(lambda: service.get("/documents/list", status="ready")["total"] == 301)
        assert service.get("/tasks/stats")["total"] <= before + 3
        eventually(lambda: service.get("/tasks/stats")["total"] == 0)


def test_a_short_fault_campaign(tmp_path):
    faults.campaign(tmp_path, kills=6, seed=1)


OFFLINE = """
import os, sys
from pathlib import Path
from tests.support.files import picture_of, saved
from tests.support.service import Service, eventually, is_alive
own = {"RAGQ_OLLAMA_URL": "", "OLLAMA_MODELS": sys.argv[1] + "/models"}
with Service(Path(sys.argv[1]), own) as service:
    service.add("scan.png", saved(picture_of("Turbines need oil weekly.").crop((0, 100, 800, 300)), format="png"))
    assert service.ask("Do turbines need oil?")["sources"] and b"ragq" in service.raw("GET", "/").content
    first = service.child("ollama serve")
    assert service.get("/health")["ollama"]["status"] == "no_model"
    first.kill()
    second = eventually(lambda: (found := service.child("ollama serve")) != first and found)
    service.process.kill()
    eventually(lambda: not is_alive(second))
counters = [line.split() for line in Path("/proc/net/snmp").read_text().splitlines() if line.startswith("Ip:")]
assert dict(zip(*counters))["OutNoRoutes"] == "0", "a process tried to connect out"
"""


def test_with_only_loopback_it_works_starts_its_own_ollama_and_never_calls_out(tmp_path):
    program("ollama")
    isolate = [program("unshare"), "--net", *(["--map-root-user"] if os.geteuid() else [])]
    if subprocess.run([*isolate, "true"]).returncode:
        pytest.skip("network namespaces are not allowed here")
    script = f'{program("ip")} link set lo up && exec "$@"'
    command = [*isolate, "sh", "-c", script, "sh", sys.executable, "-c", OFFLINE, tmp_path]
    subprocess.run(command, check=True, cwd=Path(__file__).parents[2], timeout=180)


def test_a_backup_under_load_restores_the_same_service(tmp_path):
    archive, copy = tmp_path / "backup.tar.gz", tmp_path / "copy"
    with Service(tmp_path / "data") as service:
        service.add("handbook.md", ENGLISH)
        exam = service.finish(service.post("/exam/generate-smart", file_path="handbook.md"))
        grading = service.finish(service.post(f"/exams/{exam['exam_id']}/submissions", answers={}))
        load = service.upload("long.md", prose(1, 600))
        assert ragq("backup", archive, "--data", service.data).returncode == 0

        def state(server):
            server.finish(load)
            server.settle()
            stored = (
                server.get(f"/exams/{exam['exam_id']}"),
                server.get(f"/gradings/{grading['grading_id']}"),
            )
            return server.contents(), server.search("sick leave"), stored

        expected = state(service)
        assert ragq("doctor", "--data", service.data).returncode == 0
    (broken := tmp_path / "broken.tar.gz").write_bytes(archive.read_bytes()[:-20])
    assert "nothing was changed" in ragq("restore", broken, "--data", copy).stderr
    assert "not empty" in ragq("restore", archive, "--data", service.data).stderr
    assert ragq("restore", archive, "--data", copy).returncode == 0
    assert (
        "ragq" in (diagnosis := ragq("doctor", "--data", copy)).stdout and diagnosis.returncode == 1
    )
    with Service(copy) as restored:
        assert state(restored) == expected


def test_after_a_purge_deleted_text_is_nowhere_and_state_is_private(tmp_path):
    def holders():
        return [
            file.name
            for file in tmp_path.rglob("*")
            if file.is_file() and b"xqzzyv" in file.read_bytes()
        ]

    with Service(tmp_path) as service:
        service.add("keep.md", ENGLISH)
        service.add("secret.md", "The vault word is xqzzyv.")
        conversation = service.ask("What is the vault word?")["conversationId"]
        service.call("DELETE", f"/conversations/{conversation}")
        service.call("DELETE", "/documents/public_kb/secret.md")
        assert holders()
        service.finish(service.call("DELETE", "/trash"))
        assert holders() == [] and service.finds("probation")
        assert (tmp_path / "state").stat().st_mode & 0o077 == 0
