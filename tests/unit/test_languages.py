"""Messages keep both their languages through errors, records and storage."""

import json
import pickle
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field, ValidationError

from ragq.errors import Conflict, RagqError, as_invalid
from ragq.language import CHINESE, ENGLISH, han_count, message
from ragq.language.catalog import joined, pack, translate, unpack
from ragq.language.translatable import FOR_STORAGE, Translatable, for_reader
from ragq.routing.envelope import failure, language_asked


@pytest.mark.parametrize(
    ("header", "code"),
    [
        ("zh-CN,zh;q=0.9,en;q=0.8", "zh"),
        ("en-GB, zh", "en"),
        ("fr, en;q=0.3, ZH-Hant-TW ; q=0.7", "zh"),
        ("zh;q=0, en;q=0.1", "en"),
        ("zh;q=0", None),
        ("fr", None),
        ("*", None),
        (";;q=,,zh;q=x", None),
        ("", None),
    ],
)
def test_the_header_chooses_the_best_liked_language_that_there_is(header, code):
    assert language_asked(header) == code


@given(st.text())
def test_storing_gives_back_a_message_in_each_language_and_other_text_as_it_was(name):
    made = message("collection_missing", name=name)
    stored = unpack(pack(made))
    assert (stored, stored.key, stored.wordings) == (made, made.key, made.wordings)
    assert unpack(pack(name)) == name


def test_a_quoted_error_and_joined_messages_are_translated_whole():
    inner = Conflict(message("task_already_finished", task_id="7"))
    outer = joined(" ", ["a.md:", message("task_gave_up", seconds=2, remedy=inner)])
    assert translate(outer, "zh") == "a.md: 等待 2 秒后放弃。任务 7 已经结束。 之后请重试任务。"
    assert han_count(translate(outer, "en")) == 0


def test_a_record_is_stored_in_every_language_and_sent_in_one():
    class Outcome(BaseModel):
        errors: list[Translatable]

    made = Outcome(errors=[message("stage_failed"), "plain"])
    stored = Outcome.model_validate_json(made.model_dump_json(context=FOR_STORAGE))
    assert stored.model_dump(context=for_reader("en"))["errors"] == ["Failed", "plain"]
    assert stored.model_dump_json() == '{"errors":["失败","plain"]}'


def test_an_error_reply_has_the_same_codes_in_every_language():
    error = Conflict(message("task_not_failed", task_id="7"))
    for language in (CHINESE, ENGLISH):
        reply = json.loads(failure(error, language.code).body)
        assert (reply["error"], reply["reason"]) == ("CONFLICT", "task_not_failed")
        assert reply["message"] == language.message("task_not_failed", task_id="7")
    assert json.loads(failure(RagqError("a library's words")).body)["reason"] == "internal"


def test_invalid_input_names_each_field_and_its_fault():
    class Form(BaseModel):
        name: str = Field(min_length=1)
        minutes: int = Field(le=60)
        tags: list[int]
        mode: Literal["a", "b"]
        size: float

    with pytest.raises(ValidationError) as caught:
        Form(name="", minutes=61, tags=["x"], mode="c")
    error = pickle.loads(pickle.dumps(as_invalid(caught.value)))
    reply = json.loads(failure(error, "zh").body)
    assert reply["reason"] == "invalid_input"
    assert [tuple(fault.values()) for fault in reply["faults"]] == [
        ("name", "field_empty", "此项不能为空。"),
        ("minutes", "field_too_large", "不能大于 60。"),
        ("tags.0", "field_not_a_whole_number", "必须是整数。"),
        ("mode", "field_not_a_choice", "必须是 'a', 'b' 之一。"),
        ("size", "field_missing", "此项必填。"),
    ]
    assert "minutes：不能大于 60。" in reply["message"]
    assert "minutes: Input should be less than or equal to 60" in str(error)
