"""Questions as people ask them: does the evidence reach the answer, and is the answer right?

Without --model, only the evidence is scored. Each question is asked over HTTP, after its earlier
turns and in the same conversation.
"""

import json
import shutil
import statistics
import time
import uuid
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path

from bench.common import EMBED_MODEL, half, json_lines, parser, peer, report, service
from ragq.pipelines.evaluation.labels import is_right, reaches

SETS = ("laws-zh", "reports-en", "conversations-en")
IN_CHINESE = "请用中文回答。"


@dataclass
class Outcome:
    answer: str = ""
    evidence: list = field(default_factory=list)
    is_refused: bool = False
    evidence_seconds: float | None = None
    first_token_seconds: float | None = None


def ask(server, question, conversation, stop_at=None, **fields):
    """Ask one question. `stop_at` names an event after which the answer is stopped."""
    outcome, started = Outcome(), time.perf_counter()
    request = {"question": question, "conversationId": conversation, **fields}
    for name, data in server.events("POST", "/rag/v3/chat", json=request):
        if name == "meta":
            task_id = data["taskId"]
        elif name == "evidence":
            outcome.evidence = data["sources"]
            outcome.evidence_seconds = time.perf_counter() - started
        elif name == "message":
            outcome.answer += data["delta"]
            if outcome.first_token_seconds is None:
                outcome.first_token_seconds = time.perf_counter() - started
        elif name == "finish":
            outcome.is_refused = not data["sources"]
            outcome.evidence = outcome.evidence or data["sources"]
        elif name in ("error", "reject"):
            raise RuntimeError(f"{question}: {data}")
        if name == stop_at:
            stop_at = None
            server.http.post("/rag/v3/stop", params={"taskId": task_id})
    return outcome


def ask_ragq(options, name, rows):
    settings = dict(options.set)
    if options.model:
        settings |= {"ollama_url": options.ollama, "chat_model": options.model}
    with service(options.keep and options.keep / name, **settings) as server:
        if not (server.documents / name).exists():
            source = options.data / "questions" / name / "documents"
            shutil.copytree(source, server.documents / name, copy_function=shutil.copyfile)
            (server.documents / name).chmod(0o755)
        server.settle()
        ask(server, rows[0]["question"][::-1], "warm-up", "message")
        for row in rows:
            conversation = uuid.uuid4().hex
            only = {"paths": [f"{name}/{row['only']}"]} if "only" in row else {}
            # Only the earlier questions bear on the next, so their answers need not be finished.
            for earlier in row["history"]:
                ask(server, earlier, conversation, options.model and "message", **only)
            stop_at = "message" if options.first_token_only else None
            yield ask(server, row["question"], conversation, stop_at, **only)


def ask_peer(options, name, rows):
    """LlamaIndex, plainly tuned: 256-token chunks, the best three, and the answer's language."""
    results = peer(
        options,
        "chat",
        folder=options.data / "questions" / name / "documents",
        embed=("torch", EMBED_MODEL),
        ollama=options.ollama,
        model=options.model,
        questions=[
            [*(row["history"] if row["kind"] == "follow_up" else []), row["question"]]
            for row in rows
        ],
        chunk_size=256,
        top_k=3,
        system=IN_CHINESE if name.endswith("-zh") else None,
        tokens=4 if options.first_token_only else 400,
    )
    return [Outcome(answer, first_token_seconds=wait) for wait, answer in results]


def has_reach(row, outcome):
    return reaches(
        [source["excerpt"] for source in outcome.evidence],
        [source["docId"] for source in outcome.evidence],
        quotations=row["evidence"],
        all_of=row["documents"],
        any_of=row.get("any_of", []),
    )


def figures(options, pairs):
    def share(name, verdicts):
        return {name: f"{sum(verdicts)}/{len(verdicts)}"} if verdicts else {}

    def median(name, values):
        given = [value for value in values if value is not None]
        return {name: float(statistics.median(given))} if given else {}

    answerable = [(row, outcome) for row, outcome in pairs if row["kind"] != "unanswerable"]
    unanswerable = [outcome for row, outcome in pairs if row["kind"] == "unanswerable"]
    found = {}
    if not options.peer_answers:
        sizes = [sum(len(s["excerpt"].encode()) for s in each.evidence) for _, each in answerable]
        found |= share("reach", [has_reach(*pair) for pair in answerable])
        found |= median("evidence_bytes", sizes)
        found |= share("refused", [outcome.is_refused for _, outcome in answerable])
        found |= share("unanswerable_refused", [outcome.is_refused for outcome in unanswerable])
    if options.model and not options.first_token_only:
        labelled = [(row, outcome) for row, outcome in answerable if row["answers"]]
        found |= share("right", [is_right(each.answer, row["answers"]) for row, each in labelled])
    found |= median("evidence_s", [outcome.evidence_seconds for _, outcome in pairs])
    if options.model:
        found |= median("first_token_s", [outcome.first_token_seconds for _, outcome in pairs])
    return found


def measure(options, name):
    rows = half(json_lines(options.data / "questions" / name / "questions.jsonl"), options.part)
    rows = [row for row in rows if not options.kinds or row["kind"] in options.kinds]
    rows = rows[options.skip :: options.every]
    outcomes = (ask_peer if options.peer_answers else ask_ragq)(options, name, rows)
    pairs, by_kind = [], defaultdict(list)
    for row, outcome in zip(rows, outcomes, strict=True):
        pairs.append((row, outcome))
        by_kind[row["kind"]].append((row, outcome))
        if options.log:
            with open(options.log, "a") as log:
                log.write(json.dumps(row | {"got": asdict(outcome)}, ensure_ascii=False) + "\n")
    report(f"{name}, {options.part}", **figures(options, pairs))
    for kind, group in by_kind.items():
        report(f"  {kind}", **figures(options, group))


if __name__ == "__main__":
    arguments = parser(__doc__)
    option = arguments.add_argument
    option("--only", nargs="+", default=SETS, help="the sets to ask")
    option("--kinds", nargs="+", help="the kinds of question to ask")
    option("--every", type=int, default=1, help="ask every Nth question")
    option("--skip", type=int, default=0, help="leave out the first N questions")
    option("--model", help="a chat model that Ollama has")
    option("--peer-answers", action="store_true", help="ask LlamaIndex in place of ragq")
    option("--first-token-only", action="store_true", help="stop each answer at its first token")
    option("--keep", type=Path, help="keep the indexed documents here for the next run")
    option("--log", type=Path, help="add each question and its outcome to this file")
    option("--set", nargs=2, action="append", default=[], metavar=("SETTING", "VALUE"))
    options = arguments.parse_args()
    for name in options.only:
        measure(options, name)
