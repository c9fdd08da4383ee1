"""Turn what was found for a question's parts into the numbered sources of its answer."""

from dataclasses import dataclass, field
from urllib import parse

from ragq.inference.chat import estimate_tokens
from ragq.pipelines.answer import evidence
from ragq.pipelines.answer.openings import version_of
from ragq.pipelines.answer.segments import Segment
from ragq.pipelines.answer.understand import Part, Understanding
from ragq.store.chunks import Chunk
from ragq.store.conversations import Source

MOST_EVIDENCE_TOKENS = 2000
FEWEST_EVIDENCE_TOKENS = 400


@dataclass
class Gathered:
    """The sources of one answer."""

    sources: list[Source] = field(default_factory=list)
    leaders: list[tuple[Source, Segment | None]] = field(default_factory=list)
    """The best source for each part or side of the question, and the best segment in it."""
    is_partial: bool = False
    """Whether a list was too long to give whole."""

    def add(self, source: Source) -> Source:
        """Number a source and add it, unless another from its document already holds its text."""
        for known in self.sources:
            if known.path == source.path and source.excerpt in known.excerpt:
                return known
        self.sources.append(source.model_copy(update={"index": len(self.sources) + 1}))
        return self.sources[-1]


def room_for_evidence(context_tokens: int, question: str, depth: int = 1) -> int:
    """Give the tokens that the sources of one prompt may take, leaving room for the answer."""
    room = context_tokens * 3 // 5 - estimate_tokens(question)
    return max(min(room, MOST_EVIDENCE_TOKENS * depth), FEWEST_EVIDENCE_TOKENS)


def gather(understood: Understanding, budget: int, depth: int) -> Gathered:
    """Choose the evidence for all the parts of a question together."""
    gathered = Gathered()
    for part in understood.parts:
        if part.tool_output is not None:
            gathered.leaders.append((gathered.add(_tool_source(part, part.tool_output)), None))
    sides = [side for part in understood.parts for side in part.research.sides]
    chosen = evidence.select(sides, budget, depth=depth, count=understood.top_k)
    best = [side[0].segment for side in sides]
    for excerpt in chosen.excerpts:
        source = gathered.add(source_of(excerpt.chunk, excerpt.text))
        gathered.leaders += (
            (source, each) for each in excerpt.segments if any(b.holds(each) for b in best)
        )
    gathered.is_partial = chosen.is_partial
    return gathered


def source_of(chunk: Chunk, text: str, index: int = 0) -> Source:
    page = f"#page={chunk.page}" if chunk.page else ""
    return Source(
        index=index,
        doc_id=chunk.doc_id,
        doc_name=chunk.doc_name,
        path=chunk.path,
        section=chunk.section,
        version=version_of(chunk.document_id),
        page=chunk.page,
        chunk_id=chunk.public_id,
        excerpt=text,
        url=f"/documents/{parse.quote(chunk.path)}{page}",
    )


def _tool_source(part: Part, output: str) -> Source:
    tool = part.leaf.mcp_tool_id if part.leaf else ""
    return Source(
        index=0,
        doc_id=tool,
        doc_name=tool,
        path="",
        section="",
        page=None,
        chunk_id="",
        excerpt=output,
        url="",
    )
