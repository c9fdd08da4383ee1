"""What the benchmarks share: a running service, public data, and printing."""

import argparse
import json
import platform
import subprocess
import sys
import tempfile
import time
import zlib
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import psutil

from ragq.config import Settings, cache_folder
from ragq.pipelines.evaluation.metrics import percentile
from ragq.process import cores
from tests.support.service import Service

HERE = Path(__file__).parent
EMBED_MODEL = Settings().embed_model
FEATURES_THAT_MATTER = ("avx2", "avx_vnni", "avx512f", "avx512_vnni", "amx_int8", "asimddp", "i8mm")
OBJECTIVE = {
    "question_type": "true_false",
    "question_content": {"answer": True},
    "student_answer": "对",
}


@cache
def print_processor_once():
    """Name the processor, and those of its features that the models' speed depends on."""
    lines = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
    fields = {name.strip(): value.strip() for name, _, value in lines}
    held = (fields.get("flags") or fields.get("Features", "")).split()
    features = " ".join(feature for feature in FEATURES_THAT_MATTER if feature in held)
    print(f"{fields.get('model name', platform.machine())}, {cores()} cores: {features}")


def parser(description):
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=Path, help="the folder of public data sets")
    arguments.add_argument("--ollama", default="http://127.0.0.1:11434")
    arguments.add_argument("--part", choices=("tune", "report", "all"), default="report")
    arguments.add_argument(
        "--peer", type=Path, default=cache_folder() / "peer", help="the peer's environment"
    )
    return arguments


def half(items, part):
    """Settings were chosen on one half of each set; figures are reported on the other."""
    return items if part == "all" else items[part == "report" :: 2]


def in_half(key, part):
    """The same by key, so that all the answers to one question fall on one side."""
    return part == "all" or zlib.crc32(key.encode()) % 2 == (part == "report")


def json_lines(file):
    return [json.loads(line) for line in file.read_text().split("\n") if line]


def write_corpus(beir, folder, limit=None):
    folder.mkdir(parents=True, exist_ok=True)
    for passage in json_lines(beir / "corpus.jsonl")[:limit]:
        title = f"# {passage['title']}\n\n" if passage["title"] else ""
        (folder / f"{passage['_id']}.md").write_text(title + passage["text"])


@contextmanager
def service(data=None, **settings):
    with (
        tempfile.TemporaryDirectory() as scratch,
        Service(data or Path(scratch), **settings) as running,
    ):
        yield running


def timed(work, *arguments, **options):
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def spread(seconds):
    return {f"p{p}_ms": 1000 * percentile(seconds, p) for p in (50, 95)}


def report(name, **figures):
    print_processor_once()
    shown = (f"{k}={v:.4g}" if isinstance(v, float) else f"{k}={v}" for k, v in figures.items())
    print(f"{name:36}", *shown, flush=True)


def peer(options, work, **request):
    """Have LlamaIndex do some work. It is installed apart from ragq, the first time."""
    python = options.peer / "bin/python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", options.peer], check=True)
        subprocess.run(
            [python, "-m", "pip", "install", "-r", HERE / "peer-requirements.txt"], check=True
        )
    done = subprocess.run(
        [python, "-P", HERE / "peer.py"],
        input=json.dumps(request | {"work": work}, default=str),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout.splitlines()[-1])


def memory_mb(server):
    processes = [psutil.Process(server.process.pid), *server.family()]
    return sum(each.memory_full_info().pss for each in processes) >> 20


def run_parts(arguments, *parts):
    """The command line of a benchmark that has several parts."""
    named = {part.__name__: part for part in parts}
    arguments.add_argument("--only", nargs="+", choices=named, default=list(named))
    options = arguments.parse_args()
    for name in options.only:
        named[name](options)
