"""The help desk: the questions that got no good answer, and the answers that trainers write."""

import hashlib
import io
import logging
import re
import time
from collections import Counter
from contextlib import suppress
from typing import Annotated

from pydantic import BaseModel, StringConstraints

from ragq.errors import ModelError, NotFound
from ragq.language import message
from ragq.operations.access import Caller
from ragq.operations.uploads import IncomingFile, Uploads
from ragq.pipelines.grouping import Grouping
from ragq.queue import RequestKey
from ragq.shapes import Limit, Name, Page, QuestionText, Submission, timestamp
from ragq.store import unanswered
from ragq.store.database import STORAGE_ERRORS, db
from ragq.store.unanswered import Asking

log = logging.getLogger(__name__)
WORDINGS_SHOWN = 50
GROUPING_SECONDS = 5
TITLE_LENGTH = 55  # in Chinese too, a file's name then stays under 255 bytes
_MARKUP = re.compile(r"[\\`*_<>\[&~$#]")

AnswerText = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20000)
]


class UnansweredQuery(Page):
    limit: Limit = 50


class Group(BaseModel):
    """Questions that mean the same."""

    group_id: str
    questions: list[str]
    """The different wordings, most asked first."""
    count: int
    """How many times they were asked in all."""
    refused: int
    voted_down: int
    last_asked: str
    collections: list[str] | None
    """Those in which an answer would reach every asker. Null means any."""


class GroupList(BaseModel):
    groups: list[Group]
    total: int


class Answer(Submission):
    collection: Name
    question: QuestionText
    answer: AnswerText
    group_id: str | None = None
    """The group that this answers. Without it, the group is found from `question`."""
    keep: list[str] = []
    """Wordings in the group that this does not answer. They stay on the list."""


class SavedAnswer(BaseModel):
    path: str
    task_id: str
    """The task that indexes the document."""
    answered: int
    """How many of the group's questions left the list."""
    still_listed: int


class HelpDesk:
    def __init__(self, grouping: Grouping, uploads: Uploads) -> None:
        self._grouping = grouping
        self._uploads = uploads

    def listing(self, caller: Caller, page: UnansweredQuery) -> GroupList:
        """List the groups, counting only questions asked wholly within the caller's collections."""
        self._group_new_questions()
        ids, total = unanswered.group_ids(caller.collections, page.limit, page.offset)
        found = {id_: unanswered.askings(id_, caller.collections) for id_ in ids}
        groups = [_group(id_, askings) for id_, askings in found.items() if askings]
        return GroupList(groups=groups, total=total)

    def answer(self, caller: Caller, answer: Answer, request: RequestKey | None) -> SavedAnswer:
        """Save an answer as a document, and take the questions that it answers off the list."""
        uploaded = self._uploads.one(caller, answer.collection, _as_document(answer), request)
        group_id = answer.group_id or self._group_of(caller, answer.question)
        askings = unanswered.askings(group_id, caller.collections) if group_id else []
        answered = [each.message_id for each in askings if _is_answered(each, answer)]
        unanswered.remove(answered)
        return SavedAnswer(
            path=uploaded.file.path,
            task_id=uploaded.task_id,
            answered=len(answered),
            still_listed=len(askings) - len(answered),
        )

    def dismiss(self, caller: Caller, group_id: str) -> None:
        """Take a group off the list with no answer. Questions that the caller cannot see stay."""
        askings = unanswered.askings(group_id, caller.collections)
        if not askings:
            raise NotFound(message("group_missing", group_id=group_id))
        unanswered.remove([each.message_id for each in askings])

    def run_forever(self) -> None:
        """Group questions as they come, so that no trainer waits for thousands to be embedded."""
        while True:
            has_more = False
            try:
                has_more = self._group_new_questions()
            except STORAGE_ERRORS as error:
                log.warning("unanswered questions could not be grouped: %s", error)
            db.close()
            time.sleep(0.1 if has_more else GROUPING_SECONDS)

    def _group_new_questions(self) -> bool:
        """While an embedder in Ollama is down, each new question stays in a group of its own."""
        with suppress(ModelError):
            return self._grouping.place_some()
        return False

    def _group_of(self, caller: Caller, question: str) -> str | None:
        self._group_new_questions()
        with suppress(ModelError):
            return self._grouping.group_of(question, caller.collections)
        return None


def _group(group_id: str, askings: list[Asking]) -> Group:
    wordings = Counter(each.question for each in askings)
    scopes = [set(each.collections) for each in askings if each.collections is not None]
    return Group(
        group_id=group_id,
        questions=[question for question, _ in wordings.most_common(WORDINGS_SHOWN)],
        count=len(askings),
        refused=sum(each.refused for each in askings),
        voted_down=sum(each.voted_down for each in askings),
        last_asked=timestamp(askings[0].asked_at),
        collections=sorted(set.intersection(*scopes)) if scopes else None,
    )


def _is_answered(asking: Asking, answer: Answer) -> bool:
    """An answer in a collection that a question did not search is of no use to its asker."""
    is_in_reach = asking.collections is None or answer.collection in asking.collections
    return is_in_reach and asking.question not in answer.keep


def _as_document(answer: Answer) -> IncomingFile:
    """Write Markdown with the question as its heading, in a file that is named after the question.

    The digest keeps it from replacing any document but an earlier answer to the same question.
    """
    question = " ".join(answer.question.split())
    content = f"# {_as_text(question)}\n\n{_as_text(answer.answer)}\n".encode()
    title = " ".join(re.findall(r"[^\W_]+", question))[:TITLE_LENGTH].strip()
    digest = hashlib.sha256(question.encode()).hexdigest()[:6]
    return IncomingFile(f"{title} ({digest}).md".strip(), len(content), io.BytesIO(content))


def _as_text(typed: str) -> str:
    """Escape what Markdown would swallow, as it does the sign of a line such as ">5 days".

    Indents are dropped, since an indented line is code, where the escapes would show.
    """
    unindented = "\n".join(line.lstrip() for line in typed.splitlines())
    return _MARKUP.sub(r"\\\g<0>", unindented)
