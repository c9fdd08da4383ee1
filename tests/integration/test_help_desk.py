"""The help desk loop: a question is refused, a trainer answers it once, and it is then cited."""

import pytest

from ragq.errors import Forbidden, NotFound
from ragq.operations.access import LOCAL_ADMIN, Caller, Role
from ragq.operations.chat import ChatRequest
from ragq.operations.conversations import Feedback
from ragq.operations.help_desk import Answer, UnansweredQuery
from ragq.store.tables import Unanswered

HR_READER = Caller("person ann", Role.READER, ["hr"])
HR_EDITOR = Caller("person bo", Role.EDITOR, ["hr"])
DOG = ["Can I bring my dog to the office?", "可以带狗来办公室吗？"]
WIFI = "What is the guest wifi password?"


@pytest.fixture
def desk(box):
    box.write("hr/leave.md", "# Leave\n\nAnnual leave is 15 days a year.")
    box.add("board/plans.md", "# Plans\n\nThe merger closes in spring.")
    return box


def ask(box, question, caller=HR_READER, **fields):
    exchange = box.app.chat.ask(caller, ChatRequest(question=question, **fields))
    with box.app.chat.running(exchange):
        list(exchange.answering.pieces())
    return exchange


def groups(box, caller=LOCAL_ADMIN, **page):
    return box.app.help_desk.listing(caller, UnansweredQuery(**page)).groups


def write(box, question, answer="Yes.", caller=LOCAL_ADMIN, collection="hr", **fields):
    given = Answer(collection=collection, question=question, answer=answer, **fields)
    return box.app.help_desk.answer(caller, given, None)


def test_a_question_asked_in_two_languages_is_answered_once_and_then_cited(desk):
    for question in (WIFI, *DOG, DOG[1], "How many days of annual leave are there?"):
        ask(desk, question)
    dogs, wifi = groups(desk, HR_EDITOR)
    assert (dogs.questions, dogs.count, dogs.refused) == (DOG[::-1], 3, 3)
    assert (wifi.questions, wifi.collections) == ([WIFI], ["hr"])
    assert groups(desk, limit=1, offset=1) == [wifi]

    text = "Dogs are welcome on Fridays, in a crate of 60*40*30 cm. Write to <pets> first."
    saved = write(desk, "May I bring a dog into the office?", text, HR_EDITOR)
    assert (saved.answered, saved.still_listed) == (3, 0)
    desk.drain()
    for question in DOG:
        turn = ask(desk, question).answering.turn
        assert "60*40*30" in turn.answer and turn.sources[0].path == saved.path
        assert text in turn.sources[0].excerpt
    assert groups(desk) == [wifi]


def test_a_saved_answer_keeps_the_signs_that_start_its_lines(desk):
    lines = ["<5 kg: by post", ">5 kg: by courier", "> all else: ask", "Label it <a_b>."]
    write(desk, "How do I send a parcel?", "\n".join(lines[:3]) + f"\n\n    {lines[3]}")
    desk.drain()
    excerpt = ask(desk, "How do I send a parcel?").answering.turn.sources[0].excerpt
    assert [line for line in lines if line not in excerpt] == []


def test_questions_about_different_models_are_not_grouped(desk):
    for question in ("Is the XR-200 waterproof?", "Is the XR-300 waterproof?", "XR-200防水吗？"):
        ask(desk, question)
    assert [each.count for each in groups(desk)] == [2, 1]
    assert groups(desk)[1].questions == ["Is the XR-300 waterproof?"]


def test_a_vote_down_lists_a_question_until_it_is_taken_back(desk):
    turn = ask(desk, "How many days of annual leave are there?").answering.turn
    desk.app.conversations.vote(HR_READER, turn.message_id, Feedback(vote=-1))
    (group,) = groups(desk, HR_EDITOR)
    assert (group.refused, group.voted_down) == (0, 1)
    desk.app.conversations.vote(HR_READER, turn.message_id, Feedback(vote=1))
    assert groups(desk) == []


def test_an_editor_sees_and_closes_only_what_was_asked_wholly_in_their_collections(desk):
    both = Caller("person cy", Role.READER, ["board", "hr"])
    ask(desk, DOG[0], both)
    ask(desk, DOG[0], LOCAL_ADMIN)
    ask(desk, DOG[0], both, paths=["hr/leave.md", "board/plans.md"])
    assert groups(desk, HR_EDITOR) == []
    with pytest.raises(NotFound):
        desk.app.help_desk.dismiss(HR_EDITOR, groups(desk)[0].group_id)

    ask(desk, DOG[1], both, collections=["hr"])
    ask(desk, DOG[1], LOCAL_ADMIN, paths=["hr/leave.md"])
    (seen,) = groups(desk, HR_EDITOR)
    assert (seen.questions, seen.count, groups(desk)[0].count) == ([DOG[1]], 2, 5)
    assert both.name not in seen.model_dump_json()
    with pytest.raises(Forbidden):
        write(desk, DOG[1], caller=HR_EDITOR, collection="board")
    assert write(desk, DOG[1], caller=HR_EDITOR).answered == 2
    assert groups(desk)[0].count == 3


def test_a_deleted_conversation_takes_its_questions_and_their_vectors_with_it(desk):
    exchange = ask(desk, WIFI)
    assert groups(desk)
    desk.app.conversations.delete(HR_READER, exchange.conversation_id)
    assert groups(desk) == [] and not Unanswered.select().exists()


def test_a_dismissed_group_returns_only_when_it_is_asked_again(desk):
    turn = ask(desk, WIFI).answering.turn
    desk.app.help_desk.dismiss(HR_EDITOR, groups(desk)[0].group_id)
    desk.app.conversations.vote(HR_READER, turn.message_id, Feedback(vote=0, comment="Hm"))
    assert groups(desk) == []
    ask(desk, WIFI)
    assert groups(desk)[0].count == 1


def test_a_question_stays_if_the_answer_is_out_of_its_reach_or_the_trainer_keeps_it(desk):
    for question in DOG:
        ask(desk, question)
    assert write(desk, DOG[0], collection="board").still_listed == 2
    write(desk, "Pets", group_id=groups(desk)[0].group_id, keep=[DOG[1]])
    assert groups(desk)[0].questions == [DOG[1]]


def test_an_answer_replaces_only_an_earlier_answer_to_the_same_question(desk):
    long = "为什么" * 100
    questions = [long + "甲", long + "乙", "../.x/~$\n?", "？", "C++", "C#", " C#"]
    paths = [write(desk, question).path for question in questions]
    desk.drain()
    assert len(set(paths)) == 6 and paths[-1] == paths[-2]
    assert {desk.listing()[path].status for path in paths} == {"ready"}


def test_questions_are_grouped_again_for_another_embedder(desk):
    for question in (*DOG, WIFI):
        ask(desk, question)
    before = [each.questions for each in groups(desk)]
    Unanswered.update(model="another", vector=b"of another length").execute()
    assert [each.questions for each in groups(desk)] == before
