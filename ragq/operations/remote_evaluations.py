"""Evaluation from the command line: of any server with the chat protocol, into a folder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ragq.client import Client
from ragq.pipelines.evaluation import report, runner
from ragq.pipelines.evaluation.compare import Comparison, compare
from ragq.pipelines.evaluation.judged import AnswerJudge
from ragq.pipelines.evaluation.make import queries_from
from ragq.pipelines.evaluation.measures import Measure, described
from ragq.pipelines.evaluation.metrics import Scores
from ragq.pipelines.evaluation.records import REPORT, SCORES, read_records, write_whole
from ragq.pipelines.evaluation.sets import is_sheet, load_set
from ragq.pipelines.evaluation.targets import HttpTarget
from ragq.questions import Question
from ragq.readers.blocks import Limits


@dataclass(frozen=True)
class RemoteRun:
    set_path: Path
    out: Path
    """The folder for the run's files. A run that is already there is resumed."""
    answers: bool
    judge: bool
    top_k: int | None
    collections: tuple[str, ...]


@dataclass(frozen=True)
class FinishedRun:
    scores: Scores
    measures: list[Measure]
    report: Path


class RemoteEvaluations:
    """`make_judge` is called only for a run that is judged, since it needs this machine's models."""

    def __init__(self, limits: Limits, make_judge: Callable[[], AnswerJudge]) -> None:
        self._limits = limits
        self._make_judge = make_judge

    def run(
        self, client: Client, run: RemoteRun, on_progress: Callable[[int, int], None]
    ) -> FinishedRun:
        """Ask a set's queries, and write the records, the scores and the report."""
        queries = load_set(run.set_path, self._limits)
        judge = self._make_judge() if run.judge else None
        if judge:
            judge.check()
        scores = runner.run(
            HttpTarget(client, run.top_k, run.collections),
            queries,
            run.out,
            answers=run.answers,
            judge=judge,
            needs_documents=is_sheet(run.set_path.name),
            before_each=lambda done: on_progress(done, len(queries)),
        )
        write_whole(run.out / SCORES, scores.model_dump_json(indent=2))
        write_whole(run.out / REPORT, report.render(scores, list(read_records(run.out).values())))
        return FinishedRun(scores, described(scores.overall), run.out / REPORT)


def draft_set(
    client: Client,
    out: Path,
    collections: Sequence[str],
    count: int,
    seed: int | None,
    wait_for: Callable[[Client, str], Any],
) -> int:
    """Write a set from the questions of an exam that is made for the purpose. Gives their number."""
    names = collections or [each["name"] for each in client.get("/collections")["collections"]]
    started = client.post(
        "/exam/generate", collection=names, question_types={"single_choice": count}, seed=seed
    )
    exam = wait_for(client, started["task_id"])
    client.call("DELETE", f"/exams/{exam['exam_id']}")
    queries = queries_from(map(Question.model_validate, exam["questions"]), exam["mode"])
    lines = (query.model_dump_json(exclude_defaults=True) + "\n" for query in queries)
    write_whole(out, "".join(lines))
    return len(queries)


def compare_folders(before: Path, after: Path) -> Comparison:
    return compare(read_records(before), read_records(after))
