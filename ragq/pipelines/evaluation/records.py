"""What is kept of each query in a run."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from ragq.errors import BadRequest
from ragq.language import message
from ragq.pipelines.evaluation.sets import Query

RECORDS, SCORES, REPORT = "records.jsonl", "scores.json", "report.html"


class Excerpt(BaseModel):
    doc_id: str
    text: str


class Record(Query):
    retrieved_doc_ids: list[str] = []
    retrieved_chunk_ids: list[str] = []
    retrieved_contexts: list[str] = []
    retrieved_context_doc_ids: list[str | None] = []
    sub_intents: list[str] = []
    intent_leaf_ids: list[str | None] = []
    has_kb: bool = False
    has_mcp: bool = False
    retrieval_ms: float | None = None

    answer: str | None = None
    excerpts: list[Excerpt] = []
    """The evidence that the model was given."""
    refused: bool = False
    """Whether the server says that it refused."""
    final_status: str = "success"
    """Or how it failed: `reject`, `error`, `cancel`, `dropped`."""
    error: str | None = None
    ttft_ms: float | None = None
    total_ms: float | None = None
    drift: bool | None = None
    """Whether chat ranked other chunks than the bypass did."""
    judged: dict[str, float] = {}

    @property
    def intent(self) -> str | None:
        return next(iter(self.intent_leaf_ids), None)


def write_whole(file: Path, text: str) -> None:
    """Write a file so that a reader finds all of it or none."""
    partial = file.with_name(f"{file.name}.part")
    partial.write_text(text, encoding="utf-8")
    partial.replace(file)


def read_records(folder: Path) -> dict[str, Record]:
    """Read the last record of each query. A line that a crash cut short is passed over."""
    file = folder / RECORDS if folder.is_dir() else folder
    if not file.is_file():
        raise BadRequest(message("run_has_no_records", folder=folder, file=RECORDS))
    records = {}
    for line in file.read_bytes().splitlines():
        try:
            record = Record.model_validate_json(line)
        except ValidationError:
            continue
        records[record.query_id] = record
    return records
