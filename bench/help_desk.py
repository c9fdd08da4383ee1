"""How well the help desk groups questions, and how quickly it lists thousands.

`help-desk-questions.tsv` has forty workplace questions, each worded twice in each language by a
model. Many come in pairs that are near in subject and need different answers.
"""

import csv
import random
import tempfile
import time
from itertools import combinations
from pathlib import Path

from bench.common import HERE, json_lines, parser, report, run_parts, spread, timed
from ragq.app import App
from ragq.config import Settings
from ragq.operations.access import LOCAL_ADMIN, Caller, Role
from ragq.operations.help_desk import UnansweredQuery
from ragq.pipelines.grouping import Grouping, Groups
from ragq.store import conversations
from ragq.store.conversations import Turn
from ragq.store.database import db, new_id

ORDERS = 5
REFUSED_QUESTIONS = 5000


def grouping(options):
    """Count pairs of questions, over several orders of asking."""
    lines = (HERE / "help-desk-questions.tsv").read_text().splitlines()
    rows = csv.DictReader(lines, delimiter="\t")
    truth = {row["question"]: row["group"] for row in rows if options.part in (row["part"], "all")}
    embedder = App(Settings()).embedder
    together = belonging = rightly = 0
    for seed in range(ORDERS):
        groups = Groups(embedder, [])
        asked = random.Random(seed).sample(list(truth), len(truth))
        made = {question: groups.add(question).group_id for question in asked}
        for one, other in combinations(asked, 2):
            is_together, belongs = made[one] == made[other], truth[one] == truth[other]
            together += is_together
            belonging += belongs
            rightly += is_together and belongs
    report(
        "grouping", questions=len(truth), precision=rightly / together, recall=rightly / belonging
    )


def listing(options):
    """Store different questions as refused, group them, and list the first page."""
    rows = json_lines(options.data / "intent/clinc150/train.jsonl")
    with tempfile.TemporaryDirectory() as folder:
        app = App(Settings(data=Path(folder)))
        app.open_database()
        with db.atomic():
            for row in random.Random(0).sample(rows, REFUSED_QUESTIONS):
                turn = Turn(message_id=new_id(), question=row["text"], searched=["hr"])
                conversations.add(new_id(), "reader", turn)
                conversations.save_answer(turn.model_copy(update={"refused": True}), None)
        started, background = time.process_time(), Grouping(app.embedder)
        while background.place_some():
            pass
        each_ms = 1000 * (time.process_time() - started) / REFUSED_QUESTIONS
        report("placing a question", processor_ms=each_ms)
        for caller in (LOCAL_ADMIN, Caller("an editor of one collection", Role.EDITOR, ["hr"])):
            page, started = UnansweredQuery(limit=25), time.process_time()
            seconds = [timed(app.help_desk.listing, caller, page) for _ in range(20)]
            each_ms = 1000 * (time.process_time() - started) / len(seconds)
            total = app.help_desk.listing(caller, page).total
            report(f"listing, {caller.name}", groups=total, processor_ms=each_ms, **spread(seconds))


if __name__ == "__main__":
    run_parts(parser(__doc__), grouping, listing)
