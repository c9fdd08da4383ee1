"""Measure how well the faithfulness score tells a true answer from one with a fact altered."""

import random
import statistics
import tempfile
from pathlib import Path

from bench.common import half, json_lines, parser, report
from ragq.app import App
from ragq.config import Settings
from ragq.language import sentences
from ragq.store import database


def faithfulness(options):
    folder = options.data / "retrieval/xquad-en"
    passages = {row["_id"]: row["text"] for row in json_lines(folder / "corpus.jsonl")}
    owners = dict(line.split("\t")[:2] for line in (folder / "qrels.tsv").read_text().splitlines())
    rows = [
        row
        for row in half(json_lines(folder / "queries.jsonl"), options.part)
        if len(row["answers"][0].split()) < 4
    ]
    chance, scores = random.Random(0), []
    with tempfile.TemporaryDirectory() as scratch:
        app = App(Settings(data=Path(scratch), ollama_url=options.ollama, chat_model=options.model))
        database.migrate(app.settings.state)
        judge = app.answer_judge(app.ollama)
        for row in chance.sample(rows, 30):
            gold, context = row["answers"][0], passages[owners[row["_id"]]]
            true = next((each for each in sentences(context) if gold in each), gold)
            others = [
                each["answers"][0]
                for each in rows
                if each["answers"][0][0].isdigit() == gold[0].isdigit()
            ]
            altered = true.replace(
                gold, chance.choice([each for each in others if each not in context])
            )
            scores.append([judge.supported_share(answer, [context]) for answer in (true, altered)])
    true, altered = map(statistics.fmean, zip(*scores, strict=True))
    report("faithfulness", pairs=len(scores), true=true, altered=altered, separation=true - altered)


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--model", required=True, help="a chat model that Ollama has")
    faithfulness(arguments.parse_args())
