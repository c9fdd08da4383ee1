"""Written marks against the labels of four sets, through HTTP, and the time that they take."""

import random
import statistics
import time
from collections import defaultdict
from pathlib import Path

import psutil

from bench.common import in_half, json_lines, memory_mb, parser, report, service, timed
from ragq.inference.judge import IDLE_SECONDS
from tests.support.service import NO_OLLAMA

OVERRIDES = 5
FAR_OFF = 0.4


def sample(options, name, count, keep=lambda row: True):
    """Return `count` answers from one half of a set's questions, and five more for each question."""
    rows = [
        {"max_score": 10} | row
        for row in json_lines(options.data / "grading" / name / "answers.jsonl")
        if in_half(row["question_id"], options.part) and keep(row)
    ]
    random.Random(0).shuffle(rows)
    chosen = sorted(rows[:count], key=lambda row: row["question_id"])
    spare = defaultdict(list)
    for row in rows[count:]:
        spare[row["question_id"]].append(row)
    question_ids = sorted({row["question_id"] for row in chosen})
    return chosen, [row for id_ in question_ids for row in spare[id_][:OVERRIDES]]


def grade(server, rows):
    answers = [
        {
            "question_type": "subjective",
            "question_content": {"stem": row["question"], "answer": row["reference"]},
            "student_answer": row["answer"],
            "max_score": row["max_score"],
        }
        for row in rows
    ]
    return server.finish(server.post("/exam/grade", answers=answers))


def is_reviewed(result):
    return result["grading_status"] != "success"


def agreement(name, rows, results):
    ours, theirs = [each["score"] for each in results], [row["score"] for row in rows]
    errors = [abs(our - their) for our, their in zip(ours, theirs, strict=True)]
    far_off_unreviewed = sum(
        error >= FAR_OFF * result["max_score"] and not is_reviewed(result)
        for error, result in zip(errors, results, strict=True)
    )
    report(
        name,
        answers=len(rows),
        pearson=statistics.correlation(ours, theirs),
        rmse=statistics.fmean(error**2 for error in errors) ** 0.5,
        review=statistics.fmean(map(is_reviewed, results)),
        far_off_unreviewed=far_off_unreviewed,
    )


def workplace(options, server):
    rows, _ = sample(options, "workplace", options.count)
    results = grade(server, rows)["results"]
    agreement("workplace", rows, results)
    by_kind = defaultdict(list)
    for row, result in zip(rows, results, strict=True):
        by_kind[row["kind"]].append(result)
    for kind, found in sorted(by_kind.items()):
        mean = statistics.fmean(each["score"] for each in found)
        report(f"  {kind}", answers=len(found), mean=mean, review=sum(map(is_reviewed, found)))


def mohler(options, server):
    rows, marked = sample(options, "mohler", options.count)
    agreement("mohler", rows, grade(server, rows)["results"])
    grading_id = grade(server, marked)["grading_id"]
    for position, row in enumerate(marked):
        server.call("PUT", f"/gradings/{grading_id}/marks/{position}", json={"score": row["score"]})
    agreement("mohler, five overrides a question", rows, grade(server, rows)["results"])
    server.call("DELETE", f"/gradings/{grading_id}")


def le_zh(options, server):
    rows, _ = sample(options, "le-zh", options.count // 2)
    agreement("le-zh", rows, grade(server, rows)["results"])


def beetle(options, server):
    rows, _ = sample(
        options, "beetle", options.count // 2, lambda row: row["label"] == "contradictory"
    )
    results = grade(server, rows)["results"]
    report(
        "beetle, contradictory",
        answers=len(rows),
        full_marks_unreviewed=sum(each["score"] == 1 and not is_reviewed(each) for each in results),
        review=statistics.fmean(map(is_reviewed, results)),
    )


def cpu_seconds(server):
    """Return the processor time that ragq has used. Ollama's is not in it."""
    processes = [psutil.Process(server.process.pid), *server.family()]
    return sum(each.cpu_times().user + each.cpu_times().system for each in processes)


def speed(options, server):
    """Time the workplace answers, with the models loaded and the chat model's skill measured."""
    rows, _ = sample(options, "workplace", options.count)

    def renamed(label):
        """No judgement is stored for a question that has a new label."""
        return [row | {"question": f"{label}. {row['question']}"} for row in rows]

    stamp = int(time.time()) % 100_000
    warming = renamed(f"A{stamp}")[::2]
    report("warming up", answers=len(warming), seconds=timed(grade, server, warming))
    cpu_before = cpu_seconds(server)
    seconds = timed(grade, server, renamed(f"B{stamp}"))
    report(
        "a written answer",
        answers=len(rows),
        seconds_each=seconds / len(rows),
        cpu_seconds_each=(cpu_seconds(server) - cpu_before) / len(rows),
    )


def memory(options, server):
    grade(server, sample(options, "workplace", 10)[0])
    marking = memory_mb(server)
    time.sleep(IDLE_SECONDS + 5)
    report("the whole service", marking_mb=marking, idle_mb=memory_mb(server))


PARTS = {each.__name__: each for each in (workplace, mohler, le_zh, beetle, speed, memory)}

if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--model", help="a chat model that Ollama has; by default, none")
    arguments.add_argument("--count", type=int, default=300)
    arguments.add_argument(
        "--keep", type=Path, help="keep the chat model's judgements here for the next run"
    )
    arguments.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    options = arguments.parse_args()
    chat = {"ollama_url": options.ollama, "chat_model": options.model}
    with service(options.keep, **(chat if options.model else {"ollama_url": NO_OLLAMA})) as running:
        for name in options.only:
            PARTS[name](options, running)
