"""What an evaluation needs to know of a question, and chat does not show."""

from ragq.pipelines.answer.understand import Understanding
from ragq.shapes import Camel


class Bypass(Camel):
    retrieved_doc_ids: list[str]
    retrieved_chunk_ids: list[str]
    retrieved_contexts: list[str]
    retrieved_context_doc_ids: list[str | None]
    sub_intents: list[str] = []
    intent_leaf_ids: list[str | None] = []
    has_kb: bool = False
    has_mcp: bool = False
    mcp_context: str | None = None
    latency_ms: int = 0


def bypass(understood: Understanding) -> Bypass:
    chunks = [hit.chunk for hit in understood.hits]
    outputs = [part.tool_output for part in understood.parts if part.tool_output is not None]
    return Bypass(
        retrieved_doc_ids=list(dict.fromkeys(chunk.doc_id for chunk in chunks)),
        retrieved_chunk_ids=[chunk.public_id for chunk in chunks],
        retrieved_contexts=[chunk.text for chunk in chunks],
        retrieved_context_doc_ids=[chunk.doc_id for chunk in chunks],
        sub_intents=[part.question for part in understood.parts],
        intent_leaf_ids=[part.leaf.intent_code if part.leaf else None for part in understood.parts],
        has_kb=any(part.has_evidence for part in understood.parts),
        has_mcp=bool(outputs),
        mcp_context="\n".join(outputs) if outputs else None,
        latency_ms=round(sum(understood.milliseconds.values())),
    )
