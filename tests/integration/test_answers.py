import sys

import pytest
import yaml

from ragq.operations.access import LOCAL_ADMIN
from ragq.operations.search import SearchRequest
from ragq.pipelines.answer.bypass import bypass
from ragq.pipelines.answer.research import Research
from ragq.store import facts, intents
from tests.support.files import SAMPLE
from tests.support.models import NO_OPTIONAL_MODELS

TOOL_SERVER = """
from mcp.server import MCPServer
server = MCPServer("orders")

@server.tool()
def order_status(number: int) -> str:
    return f"Order {number} has shipped."

server.run()
"""


def test_keyword_search_knows_chinese_and_its_neighbours(box):
    texts = {
        "年假": "员工每年有五天年假。",
        "婚假可以休几天": "婚假十天。",
        "XR-200报销": "购买XR-200的费用可以报销。",
        "ＧＰＵ": "机房有八块GPU。",
        "IT": "Call IT about printers.",
        "软件许可": "軟件許可由總部採購。",
    }
    for number, text in enumerate(texts.values()):
        box.write(f"a/{number}.txt", text)
    box.sync()
    for query, text in texts.items():
        assert [hit.chunk.text for hit in box.search(query) if hit.keyword == 1] == [text]


def test_filters_apply_before_the_top_is_taken(box):
    for number in range(80):
        box.write(f"big/{number}.txt", f"Turbines, turbines: note {number}.")
    box.add("it's/x.txt", "A long note on harbours that mentions turbines only in passing.")
    assert [hit.chunk.path for hit in box.search("turbines", collections=["it's"])] == [
        "it's/x.txt"
    ]
    assert [
        hit.chunk.path for hit in box.search("turbines", documents={box.listing()["big/7.txt"].id})
    ] == ["big/7.txt"]


def test_search_reranks_only_when_asked_or_set_to(box):
    def first(**options):
        request = SearchRequest(query="How many people live in Berlin?", **options)
        return box.app.search.best_chunks(LOCAL_ADMIN, request).results[0].doc_id

    box.write(
        "a/x.txt", "People often ask how many people live in Berlin, and who lives in Berlin."
    )
    box.add("a/y.txt", "Berlin had a population of 3,520,031 registered inhabitants.")
    assert (first(), first(rerank=True)) == ("x", "y")
    box.restart(rerank_model="cross-encoder/ms-marco-MiniLM-L6-v2")
    assert (first(), first(rerank=False)) == ("y", "x")


def test_codes_and_dates_are_found_however_they_are_written(box):
    for code in ("KV-2310A", "KV-2310B", "KV-2130B", "E06", "E60"):
        box.write(f"a/{len(list(box.documents.glob('a/*')))}.txt", f"{code} 的滤芯需要更换。")
    for number, day in enumerate(("8月4日", "4月8日", "4月18日")):
        box.write(f"a/会议{number}.txt", f"会议时间：2026年{day}。")
    box.sync()
    for query, text in {
        "KV2310B滤芯": "KV-2310B",
        "E6": "E06",
        "2026-04-08的会议": "4月8日",
    }.items():
        assert text in box.search(query)[0].chunk.body


def test_an_index_of_older_terms_is_rebuilt(box):
    box.add("a/x.txt", "Turbines need oil.")
    old = facts.IndexTable(facts.index_table("terms").get().table, "an embedder's name")
    facts.index_table("terms").set(old)
    box.restart()
    box.sync()
    assert facts.index_table("terms").get().table != old.table and box.finds("Turbines")


def test_a_box_without_the_optional_models_still_answers(handbooks):
    handbooks.restart(**NO_OPTIONAL_MODELS)
    assert "6 months" in handbooks.ask("How long is probation?").answer
    assert handbooks.ask("Who painted the Mona Lisa?").refused


def test_synonyms(handbooks):
    assert not handbooks.understand("What is the ETB?").parts[0].has_evidence
    handbooks.restart(synonyms=[["ETB", "training budget"]])
    assert "$1,200" in handbooks.ask("What is the ETB?").answer


@pytest.mark.parametrize(
    ("question", "parts", "wanted"),
    [
        ("病假有几天？婚假呢？", 2, ["10天", "13天"]),
        ("How long is probation and what is the training budget?", 2, ["6 months", "$1,200"]),
        ("迟到超过30分钟，会怎么处理？", 1, ["事假半天"]),
    ],
)
def test_compound_questions(handbooks, question, parts, wanted):
    assert len(bypass(handbooks.understand(question)).sub_intents) == parts
    assert all(fact in handbooks.ask(question).answer for fact in wanted)


def test_a_later_part_is_searched_with_the_part_before_it(box):
    box.write("a/x.md", "# 退货\n\n1. 在订单页提交申请。\n2. 寄回商品。")
    box.add("a/y.md", "# 安装步骤\n\n安装的步骤是：\n\n1. 拆开包装。\n2. 接通电源。")
    question = "怎么退货？步骤是什么？"
    assert "退货" in bypass(box.understand(question)).sub_intents[1]
    answer = box.ask(question).answer
    assert "寄回商品" in answer and "接通电源" not in answer


@pytest.mark.parametrize(
    ("earlier", "question", "wanted", "unwanted"),
    [
        ("Can I work overtime?", "Who must approve it?", "line manager", "Finance Director"),
        ("Can I claim an expense of $900?", "Who must approve it?", "Finance Director", "Overtime"),
        ("How long is parental leave?", "Can it be split?", "two periods", "sick"),
        ("How long is parental leave?", "Is it OK to work from home?", "2 days", "18 weeks"),
        ("年假有几天？", "那病假呢？", "10天", "工龄"),
        ("年假有几天？", "这个密码有什么要求？", "密码", "年假"),
    ],
)
def test_each_turn_is_searched_anew_without_the_model(
    handbooks, earlier, question, wanted, unwanted
):
    answer = handbooks.ask(question, [handbooks.ask(earlier)]).answer
    assert wanted in answer and unwanted not in answer


def test_the_model_rewrites_a_follow_up_only_when_nothing_is_found(handbooks, double):
    history = [handbooks.ask("How long is parental leave?")]
    handbooks.restart(**double.settings)
    assert handbooks.understand("Can it be split?", history=history).context
    assert double.requests == []
    double.reply = lambda prompt: "Do pelicans enjoy opera?"
    assert handbooks.ask("Who painted the Mona Lisa?", history).refused
    double.reply = lambda prompt: "How many weeks is parental leave?"
    assert (
        "18 weeks"
        in handbooks.ask("Kindly reiterate the aforesaid statute verbatim", history)
        .evidence[0]
        .excerpt
    )


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        (["NOT", " FOUND", "."], "No relevant content was found in the documents."),
        (["The sources do not give its length [1]. ", "Maybe 9 weeks."], "The sources do not give its length."),
    ],
)  # fmt: skip
def test_the_models_own_refusal_has_no_sources(handbooks, double, reply, answer):
    handbooks.restart(**double.settings)
    double.reply = lambda prompt: reply
    turn = handbooks.ask("How long is probation?")
    assert (turn.answer, turn.refused, turn.sources) == (answer, True, [])


@pytest.mark.parametrize(
    "reply", ["No, staff on probation may not work from home [1].", "不可以[1]。"]
)
def test_a_negative_answer_is_no_refusal(handbooks, double, reply):
    handbooks.restart(**double.settings)
    double.reply = lambda prompt: reply
    turn = handbooks.ask("May I work from home on probation?")
    assert (turn.answer, turn.refused) == (reply, False)


def test_a_guess_from_doubtful_evidence_is_not_shown_once_the_model_owns_up(
    handbooks, double, monkeypatch
):
    monkeypatch.setattr(Research, "is_doubtful", True)
    handbooks.restart(**double.settings)
    guess = "Study leave is 18 weeks [1]. "
    double.reply = lambda prompt: [guess, "But the sources do not mention study leave."]
    turn = handbooks.ask("How many weeks of leave do I get to sit exams?")
    assert turn.evidence and (turn.refused, turn.sources) == (True, [])
    assert "18 weeks" not in turn.answer


def test_a_refusal_of_one_part_leaves_the_answer_to_the_other(handbooks, double):
    handbooks.restart(**double.settings)
    double.reply = lambda prompt: (
        "The sources do not give the budget [2]. Probation is 6 months [1]."
    )
    turn = handbooks.ask("How long is probation? What is the training budget?")
    assert turn.answer == "The sources do not give the budget. Probation is 6 months [1]."
    assert (turn.refused, len(turn.sources)) == (False, 1)


def test_a_made_up_figure_is_flagged_and_not_cited(handbooks, double):
    handbooks.restart(**double.settings)
    double.reply = lambda prompt: ["It lasts 9", " months [1]."]
    turn = handbooks.ask("How long is probation?")
    assert turn.answer == "It lasts 9 months. (Not in the sources: 9 months.)"
    assert "figure" in turn.notice


def test_a_made_up_clause_number_is_flagged_though_its_figure_is_in_the_source(box, double):
    box.restart(**double.settings)
    box.add("a/门禁条例.md", "第三条 访客应当登记，访客卡的有效期为五日。")
    double.reply = lambda prompt: "根据第五条，访客卡的有效期为五日[1]。"
    assert "原文中没有“第五条”" in box.ask("访客卡的有效期多久？").answer
    double.reply = lambda prompt: "根据第3条，访客卡的有效期为五日[1]。"
    assert box.ask("访客卡的有效期多久？").answer.endswith("五日[1]。")


def test_with_no_evidence_the_model_is_not_called(handbooks, double):
    handbooks.restart(**double.settings)
    assert handbooks.ask("木星有多少颗卫星？").answer == "未检索到与问题相关的文档内容。"
    assert (handbooks.ask("Who painted the Mona Lisa?").sources, double.requests) == ([], [])


@pytest.mark.parametrize(
    "question",
    ["病假有几天？", "年假", "几点上班", "试用期多久", "怎么报销", "电脑丢了怎么办", "密码要几位",
     "结婚能休多久", "加班要谁批",
     "How much holiday do I get?", "I lost my laptop", "password rules", "育儿假有多长？", "Is remote work allowed?"],
)  # fmt: skip
def test_short_everyday_questions_are_not_refused(handbooks, question):
    assert handbooks.ask(question).sources


def test_thinking_is_shown_only_when_asked_and_never_as_the_answer(handbooks, double):
    handbooks.restart(**double.settings)
    double.reply = lambda prompt: ["<thi", "nk>hm</th", "ink>Six months [", "1] [9]."]
    assert handbooks.ask("How long is probation?").answer == "Six months [1]."
    assert {piece.type for piece in handbooks.pieces} == {"response"}
    handbooks.ask("How long is probation?", deep=True)
    assert handbooks.pieces[0] == ("think", "hm")
    assert [(each["think"], each["truncate"], each["shift"]) for each in double.requests] == [
        (False, False, False),
        (True, False, False),
    ]


@pytest.mark.parametrize(
    ("fault", "notice"),
    [("too long", "context_tokens"), ("nonsense", "models pull"), ("hang", "too slow")],
)
def test_when_no_model_answers_the_evidence_is_the_answer(handbooks, double, fault, notice):
    handbooks.restart(**double.settings, model_timeout_seconds=0.3)
    double.fault = fault
    turn = handbooks.ask("How long is probation?")
    assert (turn.mode, notice in turn.notice, "6 months" in turn.answer) == (
        "extractive",
        True,
        True,
    )


def plant(*extra):
    roots = yaml.safe_load((SAMPLE / "intents.yaml").read_text())
    intents.replace([intents.Tree.model_validate(each) for each in (*roots, *extra)])


def test_intents_classify_abstain_and_skip_retrieval(handbooks):
    plant()
    found = [
        bypass(handbooks.understand(q))
        for q in ("带薪病假每年有多少天？", "Hello!", "Explain quasar redshift")
    ]
    assert [(each.intent_leaf_ids, each.has_kb) for each in found] == [
        (["leave"], True),
        (["small_talk"], False),
        ([None], False),
    ]
    assert found[1].retrieved_chunk_ids == []
    assert "6 months" in handbooks.ask("Hello, how long is probation?").answer


def test_an_intent_favours_its_collection_without_hiding_others(box):
    box.write("a/x.txt", "Turbines need oil every month.")
    box.add("b/x.txt", "Turbines need oil in every single month.")
    assert [hit.chunk.collection for hit in box.understand("Do turbines need oil?").hits] == [
        "a",
        "b",
    ]
    plant(
        {
            "intentCode": "机器",
            "name": "Machines",
            "kbId": "b",
            "examples": ["When do turbines need oil?"],
        }
    )
    assert [hit.chunk.collection for hit in box.understand("Do turbines need oil?").hits] == [
        "b",
        "a",
    ]


def test_a_tool_leaf_calls_a_real_mcp_server_if_the_settings_allow(box, double):
    leaf = {
        "intentCode": "order",
        "name": "Order",
        "kind": 2,
        "mcpToolId": "order_status",
        "examples": ["Where is my order 5?"],
    }
    plant(leaf)
    replies = iter(["Sure!", '{"number": "x"}', '```json\n{"number": 42}\n```'])
    double.reply = lambda prompt: next(replies)
    server = {"command": [sys.executable, "-c", TOOL_SERVER]}
    box.restart(**double.settings, mcp_servers={"orders": server | {"tools": ["order_status"]}})
    found = bypass(box.understand("Where is my order 42?"))
    assert (found.has_mcp, found.mcp_context) == (True, "Order 42 has shipped.")
    assert not bypass(box.understand("Where is my order 42?", limited=True)).has_mcp
    box.restart(**double.settings, mcp_servers={"orders": server | {"tools": []}})
    assert "not allowed" in box.ask("Where is my order 42?").answer
