"""Write exams for a reader to judge, count the reader's labels, and time a Chinese exam.

docs/quality-exams.md has the figures, and the commands that gave them.
"""

import argparse
import csv
import shutil
import time
from collections import Counter, defaultdict
from pathlib import Path

import httpx

from bench.common import HERE, report, service
from ragq.config import Settings
from ragq.questions import BLANK

MIX = {"single_choice": 4, "multiple_choice": 1, "true_false": 2, "fill_blank": 2, "subjective": 1}


def model_settings(options):
    return {"ollama_url": options.ollama, "chat_model": options.model} if options.model else {}


def sample(options):
    """Write an exam for each NAME:DIFFICULTY[:TYPE=COUNT,...], from that subfolder's documents."""
    questions = []
    with service(**model_settings(options)) as server, open(options.out, "w") as out:
        for name in {exam.split(":")[0] for exam in options.exams}:
            shutil.copytree(options.folder / name, server.documents / name)
        server.settle()
        for exam in options.exams:
            name, difficulty, *counts = exam.split(":")
            mix = dict(pair.split("=") for pair in counts[0].split(",")) if counts else MIX
            started = server.post(
                "/exam/generate",
                collection=name,
                question_types=mix,
                difficulty=difficulty,
                seed=options.seed,
            )
            task = server.ended(started)
            written = (task.get("result") or {}).get("questions", [])
            report(exam, status=task["status"], delivered=len(written))
            for number, question in enumerate(written, 1):
                label = f"{(options.model and 'model') or 'rules'}.{name}.d{difficulty}.{number}"
                print(for_reading(server, label, question), file=out, flush=True)
            questions += written
    report_keys([question["content"] for question in questions])


def for_reading(server, label, question):
    """Lay out a question in Markdown, with the whole of each passage that it came from."""
    content = question["content"]
    options = (content["data"] or {}).get("options", [])
    lines = [f"## {label} ({question['question_type']})", "", content["stem"], ""]
    lines += [f"- {option['key']}. {option['content']}" for option in options]
    lines += ["", f"Key: {content['answer']}", "", f"Explanation: {content['explanation']}"]
    for source in {each["chunk_id"]: each for each in question["source_trace"]["sources"]}.values():
        chunks = server.get(f"/documents/{source['path']}/chunks")["chunks"]
        passage = next(each["text"] for each in chunks if source["snippet"] in each["text"])
        lines += ["", f"Passage ({source['path']}, {source['section']}):"]
        lines += [f"> {line}" for line in passage.split("\n")]
    return "\n".join(lines) + "\n"


def report_keys(contents):
    """Show what a trainee could learn from the form of the questions alone."""
    choices = [each for each in contents if (each["data"] or {}).get("options")]
    singles = [each for each in choices if isinstance(each["answer"], str)]
    report(
        "keys",
        choices=len(choices),
        blank_stems=sum(BLANK in each["stem"] for each in choices),
        single_choices=len(singles),
        key_is_longest=sum(map(key_is_longest, singles)),
        **Counter(sorted(each["answer"] for each in singles)),
        **Counter(str(each["answer"]) for each in contents if isinstance(each["answer"], bool)),
    )


def key_is_longest(content):
    lengths = {option["key"]: len(option["content"]) for option in content["data"]["options"]}
    return lengths.pop(content["answer"]) > max(lengths.values())


def labels(options):
    """Count the labels of each sample. A question's id starts with its sample's name."""
    lines = [line for line in options.file.read_text().splitlines() if not line.startswith("#")]
    samples = defaultdict(list)
    for row in csv.DictReader(lines, delimiter="\t"):
        samples[row["id"].split(".")[0]].append(row)
    for name, rows in samples.items():
        applied = [row for row in rows if ".d4." in row["id"] and row["type"].endswith("choice")]
        report(
            name,
            questions=len(rows),
            usable=sum(row["usable"] == "yes" for row in rows),
            right_key=sum(row["right_key"] == "yes" for row in rows),
            choices_at_4=len(applied),
            situations=sum(row["situation"] == "yes" for row in applied),
        )


def timing(options):
    """Time ten mixed questions from one document, as a client that polls would see it."""
    text = options.document.read_text()
    with service(**model_settings(options)) as server:
        server.add(options.document.name, text)
        server.settle()
        started = time.perf_counter()
        exam = server.finish(
            server.post(
                "/exam/generate",
                file_path=options.document.name,
                question_types=MIX,
                difficulty=options.difficulty,
                seed=options.seed,
            )
        )
        seconds = time.perf_counter() - started
    report("ten mixed questions", mode=exam["mode"], delivered=exam["total"], seconds=seconds)
    if options.model:
        report_token_rates(options, text[:400])


def report_token_rates(options, prompt):
    request = {
        "model": options.model,
        "messages": [{"role": "user", "content": f"请详细解释：{prompt}"}],
        "stream": False,
        "think": False,
        "options": {"num_ctx": Settings().context_tokens, "num_predict": 100},
    }
    url = f"{options.ollama}/api/chat"
    reply = httpx.post(url, json=request, timeout=600, trust_env=False).json()
    report(
        "tokens a second",
        reading=1e9 * reply["prompt_eval_count"] / reply["prompt_eval_duration"],
        writing=1e9 * reply["eval_count"] / reply["eval_duration"],
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    parts = {}
    for part in (sample, labels, timing):
        parts[part] = commands.add_parser(part.__name__, help=part.__doc__.replace("%", "%%"))
        parts[part].set_defaults(run=part)
    for part in (sample, timing):
        parts[part].add_argument("--ollama", default="http://127.0.0.1:11434")
        parts[part].add_argument("--model", help="a chat model; without it, rules write the exams")
        parts[part].add_argument("--seed", type=int, default=1)
    parts[sample].add_argument("folder", type=Path)
    parts[sample].add_argument("exams", nargs="+")
    parts[sample].add_argument("--out", type=Path, default=Path("sample.md"))
    parts[labels].add_argument("file", type=Path, nargs="?", default=HERE / "exam-labels.tsv")
    parts[timing].add_argument("document", type=Path)
    parts[timing].add_argument("--difficulty", type=int, default=3)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
