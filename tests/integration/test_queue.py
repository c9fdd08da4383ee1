import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ragq import queue, readers
from ragq.errors import Conflict, Overloaded, TaskRunning, Unavailable
from ragq.pipelines.ingest.job import IngestJob
from ragq.queue import RequestKey
from ragq.store import chunks, database, jobs, tasks
from ragq.store.index_writer import IndexWriter
from ragq.store.tables import Job, Row, Task
from ragq.task_types import REINDEX, SYNC, UPLOAD, WATCH
from tests.support.files import prose, written_answer
from tests.support.judges import skilled
from tests.support.trouble import troubled_parse

EVERYTHING = IngestJob(scopes=[""])


class Killed(BaseException):
    """Stands for a SIGKILL at an exact place: nothing catches it, so nothing is acknowledged."""


def die(*_):
    raise Killed


def test_a_task_and_its_job_are_accepted_together_or_not_at_all(box, monkeypatch):
    monkeypatch.setattr(jobs.LeaseStorage, "enqueue", die)
    with pytest.raises(Killed):
        box.queue.submit(WATCH, EVERYTHING, "")
    assert Task.select().count() == Job.select().count() == 0


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        (IndexWriter, "add"),
        (chunks, "save_embeddings"),
        (chunks, "strike_off"),
        (tasks, "complete"),
    ],
    ids=["after parsing", "while embedding", "between the two stores", "at the end"],
)
def test_a_job_killed_anywhere_ends_as_a_clean_run_does(box, monkeypatch, owner, name):
    box.write("a/x.md", prose(1, 12))
    task = box.queue.submit(WATCH, EVERYTHING, "")
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(owner, name, die)
        box.drain()
    jobs.release(os.getpid())
    box.restart()
    box.drain()
    assert tasks.result(task.id)["documents_added"] == 1
    assert box.listing()["a/x.md"].status == "ready"
    box.assert_index_matches_database()


def test_the_item_that_kills_its_worker_is_given_up_and_not_the_task(box, monkeypatch):
    box.write("a/x.md", "# One\nFine.\n# Two\nDeadly.\n# Three\nGood.")
    real = box.app.embedder.passages
    monkeypatch.setattr(
        box.app.embedder,
        "passages",
        lambda some: die() if any("Deadly" in p.body for p in some) else real(some),
    )
    task = box.queue.submit(WATCH, EVERYTHING, "")
    for _ in range(8):
        try:
            box.drain()
        except Killed:
            jobs.release(os.getpid())
    assert "Deadly" in tasks.result(task.id)["errors"][0]
    assert len(box.app.index.ids("vectors")) == 2


@pytest.mark.parametrize(("dead_worker", "status"), [(os.getpid(), "failed"), (None, "completed")])
def test_attempts_are_bounded_but_a_stop_of_the_service_is_not_one(box, dead_worker, status):
    task = box.queue.submit(WATCH, EVERYTHING, "")
    for _ in range(11):
        box.queue.hueys["ingest"].dequeue()
        jobs.release(dead_worker)
    box.drain()
    assert tasks.get(task.id).status == status


def test_a_file_that_hangs_or_crashes_its_reader_fails_alone(box, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    monkeypatch.setattr(readers, "parse", troubled_parse)
    box.restart(read_seconds=4, read_memory_mb=300)
    for name in ("hangs", "crashes", "swells", *range(20)):
        box.write(f"a/{name}.txt", f"About {name}.")
    crashes, hangs, swells = box.sync()["errors"]
    assert (
        "crashes its reader" in crashes and "read_seconds" in hangs and "read_memory_mb" in swells
    )
    assert [each.status for each in box.listing().values()].count("ready") == 20


def test_a_model_task_waits_for_ollama_says_so_and_resumes(box, double, monkeypatch):
    monkeypatch.setattr(queue, "RETRY_SECONDS", 0)
    box.restart(**double.settings)
    answers = [
        written_answer(f"Receipts must be kept for years, note {word}.")
        for word in ("first", "second", "third")
    ]

    def stop_after_the_first(prompt):
        if "first" in prompt and "Receipts" in prompt:
            double.stop()
        return 0.5

    double.yes = skilled(stop_after_the_first)
    task = tasks.get(box.start_grading(*answers))
    for lane in ("quick", "model", "model", "model"):
        box.queue.run_one(lane)
    waiting = tasks.get(task.id)
    assert (waiting.status, "Ollama" in waiting.stage, "ollama serve" in waiting.message) == (
        "running",
        True,
        True,
    )
    double.start()
    box.drain()
    assert len(tasks.result(task.id)["results"]) == 3
    assert sum("note first" in prompt for prompt in double.prompts) == 1


def test_past_the_deadline_it_fails_with_the_remedy_and_can_be_retried(box, double, monkeypatch):
    monkeypatch.setattr(queue, "RETRY_SECONDS", 0)
    box.restart(**double.settings, model_wait_seconds=0.2)
    assert box.app.turns.has_model()
    double.stop()
    task = tasks.get(box.start_grading(written_answer("Receipts must be kept for years.")))
    box.drain()
    assert "ollama serve" in tasks.get(task.id).error
    double.start()
    box.queue.retry(task.id)
    box.drain()
    assert tasks.result(task.id)["mode"] == "model"


def test_cancelling_a_queued_task_is_immediate(box):
    task = box.queue.submit(SYNC, EVERYTHING, "")
    box.queue.cancel(task.id)
    assert (tasks.get(task.id).status, jobs.count()) == ("failed", 0)
    assert "cancelled" in tasks.get(task.id).error
    with pytest.raises(Conflict):
        box.queue.cancel(task.id)


def test_an_upload_overtakes_a_bulk_load_whose_progress_never_falls(box, monkeypatch):
    monkeypatch.setattr("ragq.pipelines.progress.REPORT_SECONDS", 0)
    monkeypatch.setattr("ragq.pipelines.ingest.indexing.cores", lambda: 1)
    for number in range(100):
        box.write(f"bulk/{number}.txt", f"Bulk note {number}.")
    bulk = box.queue.submit(SYNC, IngestJob(scopes=["bulk"]), "")
    seen = []
    uploads = []
    real = tasks.update

    def watch(task_id, **fields):
        if fields.get("stage") == "向量化" and not uploads:
            assert box.finds("Bulk note 77")  # by keywords, before any vector exists
            box.write("a/late.md", "".join(f"# {n}\nLate {n}.\n" for n in range(40)))
            uploads.append(box.queue.submit(UPLOAD, IngestJob(scopes=["a"]), ""))
            box.queue.run_one("ingest")
        changed = real(task_id, **fields)
        seen.append((tasks.get(bulk.id).progress, tasks.get(bulk.id).status))
        return changed

    monkeypatch.setattr(tasks, "update", watch)
    box.drain()
    assert tasks.get(uploads[0].id).completed_at < tasks.get(bulk.id).completed_at
    percents = [percent for percent, _ in seen]
    assert percents == sorted(percents) and len(set(percents)) > 5
    assert all((percent == 100) == (status == "completed") for percent, status in seen)


def test_one_sync_at_a_time_repeats_and_the_queue_limit(box):
    box.restart(max_queued_tasks=3)
    first = box.queue.submit(SYNC, EVERYTHING, "", request=RequestKey("k", ""))
    assert box.queue.submit(SYNC, EVERYTHING, "", request=RequestKey("k", "")).id == first.id
    with pytest.raises(TaskRunning, match=first.id):
        box.queue.submit(SYNC, EVERYTHING, "")
    box.queue.submit(REINDEX, EVERYTHING, "")
    box.queue.submit(WATCH, EVERYTHING, "")
    with pytest.raises(Overloaded):
        box.queue.submit(WATCH, EVERYTHING, "")


def test_the_models_match_the_migrated_schema(box):
    for model in Row.__subclasses__():
        assert {c.name for c in database.db.get_columns(model._meta.table_name)} == set(
            model._meta.columns
        )


def test_a_folder_from_a_newer_version_is_refused_untouched(box):
    database.rows(
        "INSERT INTO schema_migration (name, applied) VALUES ('9999_later', '2030-01-01')"
    )
    database.db.close_all()
    file = box.data / "state" / database.DATABASE_FILE
    before = file.read_bytes()
    with pytest.raises(Unavailable, match="newer"):
        box.restart()
    assert file.read_bytes() == before


def test_a_burst_of_writers_queues_however_long_it_lasts(box):
    def submit(number):
        database.rows("PRAGMA busy_timeout = 20")  # far shorter than the burst
        with database.db.atomic():
            task = box.queue.submit(WATCH, EVERYTHING, "")
            time.sleep(0.005)
        tasks.update(task.id, message=str(number))

    with ThreadPoolExecutor(30) as threads:
        list(threads.map(submit, range(60)))
    assert sorted(int(task.message) for task in Task.select()) == list(range(60))
