"""What is being measured: any server with the chat protocol, or this one from the inside."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import PurePosixPath
from typing import Any, Protocol

from ragq.client import Client
from ragq.pipelines.answer.bypass import bypass
from ragq.pipelines.answer.respond import Responder
from ragq.pipelines.answer.understand import Interpreter, Understanding
from ragq.store import documents, intents
from ragq.store.chunks import Filter
from ragq.store.conversations import Turn
from ragq.store.tables import Allowed

Events = Iterator[tuple[str, Any]]


class Target(Protocol):
    def bypass(self, question: str) -> dict[str, Any]: ...

    def chat(self, question: str, history: Sequence[str]) -> Events:
        """Ask the earlier questions now, and this one when its events are read."""

    def document_names(self) -> list[str]: ...

    def intent_examples(self) -> list[str]: ...


class HttpTarget:
    def __init__(
        self, client: Client, top_k: int | None = None, collections: tuple[str, ...] = ()
    ) -> None:
        self.client, self.collections = client, collections
        self._options: dict[str, Any] = {"topK": top_k} if top_k else {}
        self._options |= {"collections": collections} if collections else {}

    def bypass(self, question: str) -> dict[str, Any]:
        return dict(self.client.get("/rag/eval", question=question, **self._options) or {})

    def chat(self, question: str, history: Sequence[str]) -> Events:
        conversation: dict[str, str] = {}
        for earlier in history:
            for name, data in self._ask(earlier, conversation):
                if name == "meta":
                    conversation = {"conversationId": data["conversationId"]}
        return self._ask(question, conversation)

    def _ask(self, question: str, conversation: dict[str, str]) -> Events:
        query = {"question": question, **conversation, **self._options}
        return self.client.events("GET", "/rag/v3/chat", params=query)

    def document_names(self) -> list[str]:
        bases = self.collections or [base["id"] for base in self._records("/knowledge-base")]
        return [
            doc["docName"]
            for base in bases
            for doc in self._records(f"/knowledge-base/{base}/docs")
        ]

    def intent_examples(self) -> list[str]:
        nodes = list(self.client.get("/intent-tree/trees"))
        examples = list[str]()
        while nodes:
            node = nodes.pop()
            nodes += node.get("children") or []
            examples += node["examples"] if isinstance(node.get("examples"), list) else []
        return examples

    def _records(self, path: str) -> Iterator[Any]:
        seen = 0
        for page in count(1):
            found = self.client.get(path, current=page, size=500)
            yield from found["records"]
            seen += len(found["records"])
            if not found["records"] or seen >= int(found["total"]):
                return


def file_names(collections: Allowed) -> list[str]:
    """List the names of this server's documents."""
    return [PurePosixPath(each.path).name for each in documents.listing(collections)[0]]


class LocalTarget:
    """The functions that the routes call, so a task needs no key and leaves no conversations."""

    def __init__(
        self,
        interpreter: Interpreter,
        responder: Responder,
        only: Filter,
        top_k: int | None,
        limited: bool,
    ) -> None:
        self.interpreter, self.responder = interpreter, responder
        self.only, self.top_k, self.limited = only, top_k, limited

    def bypass(self, question: str) -> dict[str, Any]:
        return bypass(self._understand(question)).model_dump()

    def chat(self, question: str, history: Sequence[str]) -> Events:
        turns: list[Turn] = []
        for earlier in history:
            turn = Turn(message_id="", question=earlier)
            list(self._ask(turn, turns))
            turns.append(turn)
        return self._ask(Turn(message_id="", question=question), turns)

    def _ask(self, turn: Turn, history: list[Turn]) -> Events:
        response = self.responder.respond(
            self._understand(turn.question, history), turn, deep=False
        )
        yield "evidence", {"sources": [source.model_dump() for source in turn.evidence]}
        for piece in response.pieces():
            yield "message", piece._asdict()
        yield "finish", turn.model_dump()

    def document_names(self) -> list[str]:
        return file_names(self.only.collections)

    def intent_examples(self) -> list[str]:
        return [example for node in intents.nodes().values() for example in node.examples]

    def _understand(self, question: str, history: Sequence[Turn] = ()) -> Understanding:
        return self.interpreter.understand(
            question, self.only, self.top_k, history, limited=self.limited
        )
