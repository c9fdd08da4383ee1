"""Retrieval without an answer."""

from ragq.operations.access import Role
from ragq.operations.search import Asking, Results, SearchRequest
from ragq.pipelines.answer.bypass import Bypass
from ragq.routing.call import Call
from ragq.routing.route import route


@route("POST /search", Role.READER)
def search(call: Call, body: SearchRequest) -> Results:
    """The best chunks, by keywords and vectors together."""
    return call.app.search.best_chunks(call.caller, body)


@route("GET /rag/eval", Role.READER)
def evaluation_bypass(call: Call, query: Asking) -> Bypass:
    """All that chat does with a question before it generates."""
    return call.app.search.as_chat_would(call.caller, query)
