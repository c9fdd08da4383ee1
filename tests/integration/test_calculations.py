"""Questions that calculate over a table, from the file to the answer, with scripted queries."""

import json
from datetime import date, timedelta

import pytest

from ragq.pipelines.calculation.calculator import Calculator
from ragq.store import documents
from ragq.store.chunks import Filter
from ragq.store.conversations import Turn

SHOPS = ("Welding", "Painting", "Assembly")
WELDING = ["Shop", "=", "Welding"]
WELDING_SUM = {"select": "sum(Amount)", "where": [WELDING]}
SPENT = "What did the welding shop spend in all?"


def ledger(count=90, amount=lambda n: n):
    """Voucher n is for $n. Every other one is open, and those before the 40th are past due."""
    lines = ["Plant expenses", "Voucher,Shop,Due,State,Amount"]
    for n in range(1, count + 1):
        due = date.today() + timedelta(days=n - 40)
        lines.append(f"V-{n},{SHOPS[n % 3]},{due},{('Paid', 'Open')[n % 2]},${amount(n)}.00")
    return "\n".join([*lines, f"Total,,,,${sum(map(amount, range(1, count + 1)))}.00"])


@pytest.fixture
def ask(box, double):
    box.restart(**double.settings)
    box.add("kb/expenses.csv", ledger())

    def scripted(question, *replies, **options):
        waiting = [json.dumps(each) for each in replies]
        double.reply = lambda prompt: waiting.pop(0) if waiting else "From the passages [1]."
        return box.ask(question, **options)

    return scripted


def test_a_sum_covers_every_row_once_and_says_how_it_was_reached(ask, double):
    turn = ask(SPENT, WELDING_SUM)
    assert turn.answer == (
        "Sum of Amount: $1,395.00\n\nCalculated from 30 of the 90 rows of expenses.csv (Plant "
        "expenses): those where Shop is Welding. Rows of totals or notes were left out (1). [1]"
    )
    assert [each.path for each in turn.sources] == ["kb/expenses.csv"] and not turn.refused
    (request,) = double.requests
    assert "sum(Amount)" in json.dumps(request["format"]) and "V-50" not in double.prompts[0]
    chinese = ask("Welding 一共花了多少钱？", WELDING_SUM).answer
    assert chinese.startswith("Amount合计：$1,395.00\n\n根据 expenses.csv")


def test_each_kind_of_query(ask):
    is_open = ["State", "=", "Open"]
    cases = {
        "How many vouchers are overdue?": (
            {"select": "count(*)", "where": [["Due", "<", "today"]]},
            "Number of rows: 20",
        ),
        "Which shop spent the least?": (
            {"select": "Shop", "want": "lowest", "rank_by": "sum(Amount)"},
            "Sum of Amount by Shop, from the lowest:\n- Painting: $1,335.00",
        ),
        "Which shop has the most vouchers?": (
            {"select": "Shop", "want": "highest", "rank_by": "count(*)"},
            "Number of rows by Shop, from the highest:\n- Painting: 30\n- Assembly: 30\n- Welding: 30",
        ),
        "What share of Welding's amount is open?": (
            {"percent_of": "sum(Amount)", "where": [is_open], "among": [WELDING]},
            "Share of Amount: 48.39% ($675.00 of $1,395.00)",
        ),
        "How much more did Welding spend than Painting?": (
            {"select": "sum(Amount)", "where": [WELDING, ["Shop", "=", "Painting"]]},
            "Sum of Amount:\n- Welding: $1,395.00\n- Painting: $1,335.00\n- Together: $2,730.00\n"
            "- Difference: $60.00",
        ),
        "What is the sum of the amounts of all the shops except Painting?": (
            {"select": "sum(Amount)", "where": [["State", "=", "Paid"]]},
            "Sum of Amount: $2,760.00",
        ),
        "List all the vouchers over $88": (
            {"list": "Voucher", "where": [["Amount", ">", "$88"]]},
            "Voucher (2):\n- V-89\n- V-90",
        ),
        "How many vouchers are not for Welding?": (
            {"select": "count(*)", "where": [WELDING]},
            "Number of rows: 60",
        ),
    }
    for question, (reply, figures) in cases.items():
        assert ask(question, reply).answer.split("\n\nCalculated")[0] == figures


def test_a_query_that_does_not_match_its_question_gives_no_figure(ask, double):
    of_all = {"select": "sum(Amount)", "where": []}
    over = "What is the total of the amounts over $88?"
    second_try = of_all | {"where": [["Amount", ">=", "$88"]]}
    assert ask(over, of_all, second_try).answer.startswith("Sum of Amount: $179.00")
    assert '{"const": "$88"}' in json.dumps(double.requests[-1]["format"])
    injected = "x'); DROP TABLE chunk; --"
    for replies, cause in (
        ([of_all] * 3, "takes “$88” into account"),
        ([{"unanswerable": True}], "could not be turned into a query"),
        ([{"select": "sum(load_extension(1))"}], "could not be turned into a query"),
        ([of_all | {"where": [["Shop", "=", injected]]}], "No row has"),
        ([of_all | {"where": [WELDING, ["Amount", ">", "50"]]}], "needs “50”"),
    ):
        turn = ask(over, *replies)
        assert turn.refused and not turn.sources and cause in turn.answer


def test_a_lookup_goes_to_the_passages_and_a_follow_up_keeps_its_context(ask, double):
    assert ask("When is voucher V-17 due?").answer == "From the passages [1]."
    assert "format" not in double.requests[-1]
    painting = {"select": "sum(Amount)", "where": [["Shop", "=", "Painting"]]}
    turn = ask("And Painting?", painting, history=[Turn(message_id="", question=SPENT)])
    assert turn.answer.startswith("Sum of Amount: $1,335.00") and SPENT in double.prompts[-1]


def test_a_question_of_its_own_takes_nothing_from_the_one_before(ask):
    history = [Turn(message_id="", question=SPENT)]
    reply = {"select": "count(*)", "where": [["State", "=", "Open"]]}
    assert ask("How many vouchers are open?", reply, history=history).answer.startswith(
        "Number of rows: 45"
    )


def test_what_no_query_can_say_is_not_answered_by_an_easier_one(ask):
    for question in (
        "What is the median amount of all vouchers?",
        "How many vouchers are Welding or Open?",
    ):
        assert ask(question, {"select": "avg(Amount)"}).refused


def test_a_table_follows_its_document_and_its_readers_rights(ask, box):
    assert "$1,395.00" in ask(SPENT, WELDING_SUM).answer
    file = box.write("kb/expenses.csv", ledger(amount=lambda n: n + (n == 3)))
    box.sync()
    assert "$1,396.00" in ask(SPENT, WELDING_SUM).answer
    file.rename(box.write("finance/costs.csv", ""))
    box.sync()
    assert ask(SPENT, WELDING_SUM).sources[0].path == "finance/costs.csv"
    assert not box.app.interpreter.understand(SPENT, Filter(["kb"])).parts[0].calculated
    documents.rows("UPDATE document SET unread = 1")
    assert "is being read again" in ask(SPENT, WELDING_SUM).answer
    (box.documents / "finance/costs.csv").unlink()
    box.sync()
    assert ask(SPENT, WELDING_SUM).refused


def test_a_wide_table_in_a_document_has_its_columns_chosen_first(box, double):
    names = ["Site", *(f"Sensor {letter}{letter}" for letter in "abcdefghijklmnopqrstuvwx"), "Rain"]
    rows = [names, ["---"] * 26, *([f"S{n}", *["1"] * 24, str(n)] for n in range(1, 6))]
    box.restart(**double.settings)
    box.add("kb/weather.md", "# Weather\n\n" + "\n".join(f"| {' | '.join(r)} |" for r in rows))
    double.reply = lambda prompt: json.dumps({"select": "avg(Rain)"})
    assert box.ask("What is the average rain over all the sites?").answer.startswith(
        "Average of Rain: 3"
    )
    assert double.prompts[0].count(": number") == 15


def test_amounts_in_several_currencies_are_not_added_up(box, double):
    rows = "".join(f"\nF{n},{('EUR', 'USD')[n % 2]},{10 * n}.50" for n in range(6))
    box.restart(**double.settings)
    box.add("kb/invoices.csv", "Invoice,Currency,Amount" + rows)
    double.reply = lambda prompt: json.dumps({"select": "sum(Amount)"})
    assert (
        "- USD: 91.50\n- EUR: 61.50\n"
        in box.ask("What is the total amount of all invoices?").answer
    )


def test_without_a_model_nothing_is_answered_from_a_few_rows(box):
    box.add("kb/expenses.csv", ledger())
    turn = box.ask(SPENT)
    assert turn.refused and "without a language model" in turn.answer and "pull" in turn.notice


def test_a_real_model_keeps_to_the_schema(box, real_ollama, monkeypatch):
    """The model is too small to choose well, but whatever it fills in must be a real choice."""
    box.restart(**real_ollama)
    box.add("kb/expenses.csv", ledger())
    fill, seen = Calculator._filled, []

    def recording(calculator, form, schema):
        seen.append((form, fill(calculator, form, schema)))
        return seen[-1][1]

    monkeypatch.setattr(Calculator, "_filled", recording)
    turn = box.ask(SPENT)
    form, filled = seen[-1]
    assert {filled.select, filled.rank_by, filled.percent_of} <= {None, *form.measures}
    assert {column for column, _, _ in filled.where} <= form.columns.keys()
    assert turn.refused or "Shop is" in turn.answer
