"""Calculations over tables: how often they are right, and how long 200,000 rows take.

Only an answer's figures are scored, without the sentence on how they were reached, whose row
counts could match by chance. So could a whole row, which does not count in tables-en.
An answer that says it could not calculate is counted as declined.
"""

import json
import random
import re
import shutil
import tempfile
import uuid
from collections import Counter
from pathlib import Path

from bench import table_questions
from bench.common import EMBED_MODEL, half, json_lines, parser, report, run_parts, service
from bench.questions import ask
from ragq.inference.chat import ChatModel
from ragq.inference.embedder import LocalEmbedder
from ragq.inference.thinking import Piece
from ragq.pipelines.evaluation.labels import is_right
from ragq.pipelines.ingest.indexing import Indexer
from tests.support.box import Box

_FIGURE = re.compile(r"\d[\d,]*(?:\.\d+)?")
_WHOLE_ROW = re.compile(r"(?m)^\|.*")
_METHOD = re.compile(r"\n\n(?:Calculated from|根据 )")


def figures_of(answer):
    return _METHOD.split(answer)[0]


def has_all(answer, wanted):
    """Figures must be there to two places. Names must lead the list, and be all that it is asked for."""
    said = figures_of(answer)
    if isinstance(wanted[0], str):
        items = re.findall(r"^(?:- |\| ).*", re.sub(r"(?m)^\|.*\n\| ---.*", "", said), re.MULTILINE)
        return all(any(name in item for item in items[: len(wanted)]) for name in wanted)
    found = [float(each.replace(",", "")) for each in _FIGURE.findall(said)]
    return all(any(abs(figure - each) < 0.0051 for each in found) for figure in wanted)


def verdict(options, question, outcome, is_correct):
    if _METHOD.search(outcome.answer):
        name = "right" if is_correct else "wrong"
    else:
        name = "declined" if outcome.is_refused else "from_passages"
    if options.verbose:
        print(f"{name}: {question}\n{outcome.answer}\n", flush=True)
    return name


def with_model(options):
    return service(options.keep, ollama_url=options.ollama, chat_model=options.model)


def business(options):
    sheets(options, options.part)


def fresh(options):
    sheets(options, "fresh")


def sheets(options, part):
    """All the sheets of a part are in one collection, and no question says which to use."""
    verdicts = Counter()
    with with_model(options) as server:
        name = f"sheets-{part}"
        questions = table_questions.write(server.documents / name, part)
        server.settle()
        for turns, wanted in questions:
            conversation = uuid.uuid4().hex
            for question in turns:
                outcome = ask(server, question, conversation, collections=[name])
            verdicts[
                verdict(options, (turns, wanted), outcome, has_all(outcome.answer, wanted))
            ] += 1
    report(f"business sheets, {part}", questions=len(questions), **verdicts)


def wikipedia(options):
    folder = options.data / "questions/tables-en"
    rows = half(json_lines(folder / "questions.jsonl"), options.part)[options.skip :: options.every]
    verdicts = Counter()
    with with_model(options) as server:
        (server.documents / "wiki").mkdir(exist_ok=True)
        for row in rows:
            shutil.copyfile(
                folder / "documents" / row["only"], server.documents / "wiki" / row["only"]
            )
        server.settle()
        for row in rows:
            # A calculation is one message. An answer from passages is not scored, and is stopped.
            paths = [f"wiki/{row['only']}"]
            outcome = ask(server, row["question"], uuid.uuid4().hex, "message", paths=paths)
            is_correct = is_right(_WHOLE_ROW.sub("", figures_of(outcome.answer)), row["answers"])
            verdicts[verdict(options, (row["question"], row["answers"]), outcome, is_correct)] += 1
    report(f"tables-en, {options.part}", questions=len(rows), **verdicts)


class Scripted(ChatModel):
    """Gives a set reply at once, so that what is timed is all but the model."""

    def __init__(self, reply):
        self.model, self.context_tokens, self.reply = "scripted", 8192, json.dumps(reply)

    def version(self):
        return "1"

    def can_think(self):
        return False

    def choose(self, messages, choices):
        raise NotImplementedError

    def stream(self, *arguments, **options):
        yield Piece("response", self.reply)


def speed(options):
    """Time the first and a later calculation over a sheet whose rows are not embedded yet."""
    dice, shops = random.Random(1), ["Assembly", "Welding", "Paint", "Stores"]
    rows = [
        [f"V{n}", table_questions.a_day(dice), dice.choice(shops), f"Firm {dice.randrange(900)}",
         dice.randint(1, 500), f"${dice.randint(100, 9_000_000) / 100:,.2f}"]
        for n in range(200_000)
    ]  # fmt: skip
    question = f"Which supplier did Welding spend the most with in {table_questions.YEAR}?"
    conditions = [["Shop", "=", "Welding"], ["Date", "=", str(table_questions.YEAR)]]
    reply = {"select": "Supplier", "where": conditions, "rank_by": "sum(Amount)", "want": "highest"}
    Indexer.index_vectors = lambda *arguments: None
    with tempfile.TemporaryDirectory() as scratch:
        box = Box(Path(scratch), LocalEmbedder(EMBED_MODEL))
        header = ["Voucher", "Date", "Shop", "Supplier", "Units", "Amount"]
        table_questions.save(box.write("kb/ledger.csv", ""), [header, *rows])
        box.sync()
        box.app.interpreter = box.app._interpreter(Scripted(reply))
        box.app.calculation_requests.read("warm up")
        for name in ("first question", "later question"):
            understood = box.understand(question)
            assert "200,000 rows" in understood.parts[0].calculated.text
            report(f"200,000 rows, {name}", seconds=understood.milliseconds["calculation"] / 1000)
        box.close()


if __name__ == "__main__":
    arguments = parser(__doc__)
    option = arguments.add_argument
    option("--model", default="granite2b", help="a chat model that Ollama has")
    option("--every", type=int, default=1, help="ask every Nth question of tables-en")
    option("--skip", type=int, default=0, help="leave out its first N questions")
    option("--keep", type=Path, help="keep the indexed documents here for the next run")
    option("--verbose", action="store_true", help="print each answer")
    run_parts(arguments, business, fresh, wikipedia, speed)
