"""The input and the result of a summary task."""

from pydantic import BaseModel

from ragq.store.conversations import Source


class SummaryJob(BaseModel):
    question: str
    chunk_ids: list[int]
    collections: list[str]
    message_id: str
    """The answer in a conversation that the summary is to replace."""


class SummaryResult(BaseModel):
    summary: str
    sources: list[Source]
