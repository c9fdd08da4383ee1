"""Marks against human graders', through HTTP, and speed against one JSON prompt for each answer."""

import random
import statistics
import time
from collections import defaultdict
from pathlib import Path

from pydantic import BaseModel

from bench.common import in_half, json_lines, parser, report, service, timed
from ragq.config import Settings
from ragq.inference.chat import dialogue
from ragq.inference.ollama import Ollama


class JsonMark(BaseModel):
    score: float
    feedback: str


def sample(options, name, count, keep=lambda row: True):
    """Whole questions are on one side. Gives `count` answers, and five more for each question."""
    rows = [
        r
        for r in json_lines(options.data / "grading" / name / "answers.jsonl")
        if in_half(r["question_id"], options.part) and keep(r)
    ]
    random.Random(0).shuffle(rows)
    chosen = sorted(rows[:count], key=lambda row: row["question_id"])
    spare = defaultdict(list)
    for row in rows[count:]:
        spare[row["question_id"]].append(row)
    return chosen, [
        row for id_ in sorted({r["question_id"] for r in chosen}) for row in spare[id_][:5]
    ]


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


def agreement(name, rows, graded):
    ours, theirs = [each["score"] for each in graded["results"]], [row["score"] for row in rows]
    rmse = statistics.fmean((a - b) ** 2 for a, b in zip(ours, theirs, strict=True)) ** 0.5
    review = graded["needs_review_count"] / len(rows)
    report(
        name,
        answers=len(rows),
        pearson=statistics.correlation(ours, theirs),
        rmse=rmse,
        review=review,
    )


def mohler(options, server):
    rows, marked = sample(options, "mohler", options.count)
    agreement("mohler", rows, grade(server, rows))
    grading_id = grade(server, marked)["grading_id"]
    for position, row in enumerate(marked):
        server.call("PUT", f"/gradings/{grading_id}/marks/{position}", json={"score": row["score"]})
    agreement("mohler, five marked a question", rows, grade(server, rows))
    server.call("DELETE", f"/gradings/{grading_id}")


def le_zh(options, server):
    rows, _ = sample(options, "le-zh", options.count)
    agreement("le-zh", rows, grade(server, rows))


def beetle(options, server):
    rows, _ = sample(
        options, "beetle", options.count // 2, lambda row: row["label"] == "contradictory"
    )
    full = [
        r["score"] == 1 and r["grading_status"] == "success" for r in grade(server, rows)["results"]
    ]
    report("beetle, contradictory", answers=len(rows), full_marks_unreviewed=statistics.fmean(full))


def speed(options, server):
    everything = json_lines(options.data / "grading/mohler/answers.jsonl")
    # The class's name is new each time, so that no stored judgement is reused.
    rows = [row | {"question": f"{time.time():.0f}. {row['question']}"} for row in everything[:20]]
    grade(server, rows[:1])
    ours = timed(grade, server, rows[1:])
    ollama = Ollama(Settings(ollama_url=options.ollama, chat_model=options.model))
    system = "Grade the student's answer from 0 to 5. Reply in JSON with score and one sentence of feedback."
    prompts = [
        dialogue(
            system,
            f"Question: {r['question']}\nReference: {r['reference']}\nStudent: {r['answer']}",
        )
        for r in rows[1:]
    ]
    theirs = timed(
        lambda: [next(ollama.json(each, 100, JsonMark.model_json_schema())) for each in prompts]
    )
    report(
        "a class",
        seconds_each=ours / len(prompts),
        json_prompt=theirs / len(prompts),
        ratio=theirs / ours,
    )


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--model", required=True, help="a chat model that Ollama has")
    arguments.add_argument("--count", type=int, default=300)
    arguments.add_argument(
        "--keep", type=Path, help="keep the model's judgements here for the next run"
    )
    arguments.add_argument("--only", nargs="+", default=["mohler", "le_zh", "beetle", "speed"])
    options = arguments.parse_args()
    with service(options.keep, ollama_url=options.ollama, chat_model=options.model) as running:
        for name in options.only:
            globals()[name](options, running)
