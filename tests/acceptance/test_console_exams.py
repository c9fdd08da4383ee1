"""A trainer's day in a real browser: people, an exam, assigning it, review, results and class sheets."""

import pytest
from playwright.sync_api import expect

from ragq.client import Client
from tests.support.browser import DESKTOP, PHONE, Console, token_for
from tests.support.browser_steps import (
    card_of,
    cells_of,
    downloaded,
    id_in_address,
    save_dialog,
    upload,
)
from tests.support.files import ENGLISH
from tests.support.service import Service, eventually
from tests.support.sitting import QUESTIONS, answers_for

HTML = "<img src=x onerror=alert(1)>"
BOTH_WAYS = pytest.mark.parametrize(("language", "size"), [("en", DESKTOP), ("zh", PHONE)])


@pytest.fixture(scope="module")
def service(tmp_path_factory, embedder):
    with Service(tmp_path_factory.mktemp("data"), api_key="master") as service:
        service.add("handbook.md", ENGLISH, "hr")
        yield service
        assert "Traceback" not in service.log.read_text()


@pytest.fixture
def console(browser, service, language, size):
    with Console(browser, service, token_for(service, "editor"), language, size) as console:
        yield console


def sit(service, username, assignment_id, said):
    sitter = Client(service.url, token_for(service, "reader", username))
    paper = sitter.post(f"/assignments/{assignment_id}/attempts")
    answers = answers_for(paper["questions"], said)
    sitter.post(f"/attempts/{paper['attempt_id']}/hand-in", answers=answers)
    return lambda: sitter.get(f"/attempts/{paper['attempt_id']}")


@BOTH_WAYS
def test_keeping_the_staff_list(console, service, language):
    department = f"Stores {language}"
    console.open("/people")
    console.follow("Import a staff sheet")
    rows = [f"{language}{n:03},Trainee {n},{department}" for n in range(30)]
    upload(console, "staff.csv", "\n".join(["工号,姓名,部门", *rows, f",{HTML},{department}"]))
    expect(console.row(HTML)).to_contain_text("没有用户名" if language == "zh" else "no username")
    console.check("staff-import")
    password = console.row(f"{language}000").locator("code").inner_text()
    header, first, *others = cells_of(downloaded(console, "Download the report and passwords"))
    assert dict(zip(header, first, strict=True))["first_password"] == password and len(others) == 30
    assert service.post("/auth/login", username=f"{language}000", password=password)["token"]

    console.follow("People")
    console.follow("Departments")
    console.follow(department)
    console.press("Next")
    console.sees("{first}–{last} of {total}", first=26, last=30, total=30)
    console.press("Edit {name}", name="Trainee 29")
    console.field("Name").fill(HTML)
    console.field("All collections").uncheck()
    console.field("hr").check()
    console.check("person-edit")
    save_dialog(console)
    expect(console.row(HTML)).to_be_visible()
    assert service.get(f"/people/{language}029")["collections"] == ["hr"]
    console.check("people")

    console.press("Reset the password of {name}", name="Trainee 28")
    console.press("Reset")
    password = console.page.locator(".credentials code").last.inner_text()
    assert service.post("/auth/login", username=f"{language}028", password=password)["token"]
    save_dialog(console, "Done")
    console.settle()
    console.press("Remove {name}", name="Trainee 27")
    console.press("Remove")
    console.sees("{first}–{last} of {total}", total=29)

    console.press("Add a person")
    console.field("Username").fill(f"{language}-new")
    console.press("Add")
    expect(console.page.locator(".credentials")).to_contain_text(f"{language}-new")
    console.check("person-first-password")


@BOTH_WAYS
def test_writing_every_type_of_question_by_hand(console, service, language):
    def begin(type_, stem):
        console.press("Add a question")
        console.field("Type").select_option(type_)
        console.field("Question text").fill(stem)

    def options(texts, right):
        for letter, text in zip("ABCD", texts, strict=False):
            console.field("Option {letter}", letter=letter).fill(text)
        for letter in right:
            console.field("Option {letter} is right", letter=letter).check()

    def stored():
        return [each["content"] for each in service.get(f"/exams/{exam_id}")["questions"]]

    console.open("/exams")
    console.press("Write by hand")
    console.field("Title").fill(f"By hand {language}")
    console.press("Create")
    console.sees("This exam has no questions")
    exam_id = id_in_address(console)

    begin("single_choice", HTML)
    options(["blue", "", "red"], "")
    console.press("Save")
    console.sees("Mark the right answer.")
    console.page.reload()
    console.press("Add a question")
    expect(console.field("Question text")).to_have_value(HTML)
    options([], "B")
    console.check("question-choice")
    save_dialog(console)
    begin("multiple_choice", "Which are metals?")
    options(["iron", "oak", "tin"], "AC")
    save_dialog(console)
    begin("true_false", "Ice sinks.")
    console.field("False").check()
    save_dialog(console)
    begin("fill_blank", "A week starts on ")
    console.press("Insert a blank")
    console.field("Accepted answers for blank {number}").fill("Monday\nMon")
    save_dialog(console)
    begin("subjective", "What do you do when a machine jams?")
    console.field("Model answer").fill("Switch it off.")
    console.press("Add a scoring point")
    console.page.keyboard.type("Power off")
    console.check("question-written")
    save_dialog(console)
    assert [each["answer"] for each in stored()] == [
        "B", ["A", "C"], False, [["Monday", "Mon"]], "Switch it off.",
    ]  # fmt: skip
    assert stored()[4]["data"] == {"scoring_points": [{"point": "Power off", "weight": 1}]}
    console.check("exam")

    console.press("Edit question {number}", number=1)
    options([], "A")
    save_dialog(console)
    console.press("Move question {number} down", number=1)
    expect(console.page.locator(".stem").nth(1)).to_have_text(HTML)
    console.press("Delete question {number}", number=3)
    console.press("Delete")
    console.sees("{count} questions", count=4)
    assert [each["answer"] for each in stored()][:3] == [["A", "C"], "A", [["Monday", "Mon"]]]

    console.field("Search questions").press_sequentially("met")
    expect(console.page.locator(".question")).to_have_count(1)
    expect(console.field("Search questions")).to_be_focused()

    console.follow("Print")
    console.check("exam-print")
    assert "Switch it off." not in console.page.locator("main").inner_text()
    console.field("With the key").check()
    console.sees("Switch it off.")


@BOTH_WAYS
def test_having_an_exam_written_and_reusing_imported_questions(console, service):
    console.open("/exams/import")
    upload(console, "questions.csv", downloaded(console, "Download a template").read_bytes())
    console.sees("{count} questions were imported.", count=3)

    console.open("/exams/generate")
    console.field("Fill in the blanks").fill("2")
    console.check("exam-generate")
    console.press("Write the exam")
    console.sees("The exam is written")
    console.sees("Coverage")
    expect(console.page.locator(".question")).to_have_count(2)
    console.check("exam-written")
    console.follow("Open the exam")
    console.follow("Reuse questions")
    console.field("Search questions").fill("铁" if console.language == "zh" else "Iron metal?")
    expect(console.page.locator(".question")).to_have_count(1)
    console.press("Add")
    console.sees("In this exam")
    console.check("question-bank")

    console.open(f"/exams/{id_in_address(console)}")
    console.press("Export")
    _, *rows = cells_of(downloaded(console, "Questions (Excel)"))
    assert len(rows) == 3


@BOTH_WAYS
def test_assigning_reviewing_and_reading_the_results(console, service, language):
    department = f"Sales {language}"
    first, second, absent, guest = (f"{language}-{name}" for name in ("a", "b", "c", "guest"))
    for username in (first, second, absent):
        token_for(service, "reader", username, department=department)
    token_for(service, "reader", guest, name=HTML)
    exam = service.post("/exams", title=f"Safety {language}", questions=QUESTIONS)
    console.open(f"/exams/{exam['exam_id']}")
    console.follow("Assign")
    console.press("Assign")
    console.sees("Choose at least one department or person.")
    console.page.get_by_label(department).check()
    console.field("Add people by name").fill(guest)
    expect(console.page.get_by_role("button", name=guest)).to_be_visible()
    console.page.keyboard.press("Enter")
    console.field("Time limit in minutes").fill("30")
    console.field("Closes").fill("2099-03-01T09:00")
    console.check("assign")
    console.press("Assign")
    console.sees("No final results yet")
    assignment_id = id_in_address(console)
    path = f"/assignments/{assignment_id}"
    made = service.get(path)
    assert (made["people"], made["departments"], made["minutes"]) == ([guest], [department], 30)
    assert made["closes_at"] == "2099-03-01T09:00:00"

    # A slip in a blank, and a written answer that denies one of its points, both wait for review.
    half_right = "Switch off the power. Never tell the supervisor."
    attempts = [
        sit(
            service,
            first,
            assignment_id,
            ["red", ["iron", "tin"], True, ["7", "Mondey"], half_right],
        ),
        sit(service, second, assignment_id, ["blue", ["oak"], True, ["7", "Munday"], ""]),
    ]
    eventually(lambda: all(attempt()["status"] == "review" for attempt in attempts))
    console.open(f"{path}/review")
    expect(console.field("Mark out of {most}", most=3).first).to_be_focused()
    console.page.keyboard.press("f")
    expect(console.field("Mark out of {most}").nth(1)).to_be_focused()
    console.check("review")
    console.page.keyboard.type("0.5")
    console.page.keyboard.press("Tab")
    console.page.keyboard.type("Check the spelling.\n")
    expect(console.field("Mark out of {most}", most=2)).to_be_focused()
    expect(console.page.locator(".verdicts mark").last).to_contain_text("Never tell")
    console.sees("Contradicted")
    console.check("review-written")
    console.page.keyboard.type("1\n")
    console.sees("Nothing waits for review")
    assert [attempt()["score"] for attempt in attempts] == [9, 1.5]
    console.page.keyboard.press("Enter")
    console.sees("{passed} of {count} passed", passed=1, count=3)
    console.check("results")

    console.follow("Questions")
    console.press("Correct the key", within=card_of(console, "stop sign"))
    console.front.get_by_label("blue").check()
    console.check("correction")
    console.press("Save and mark again")
    console.sees("Marked again. {count} totals changed.", count=2)
    console.press("Void", within=card_of(console, "metals"))
    console.press("Void", within=console.page.locator("dialog"))
    console.sees("Marked again. {count} total changed.", count=1)
    console.check("assignment-questions")
    assert [(each()["score"], each()["max_score"]) for each in attempts] == [(5, 8), (3.5, 8)]

    console.press("Add a class sheet")
    upload(console, "class.csv", f"username,1,2,3,4,5\n{absent},A,AC,T,7;Mon,")
    console.sees("Added")
    save_dialog(console, "Close")
    console.settle()
    console.follow("People")
    console.field("Status").select_option("passed")
    expect(console.page.locator("tbody tr")).to_have_count(2)
    console.check("results-people")
    console.follow(first)
    console.sees("62.5%")
    console.check("attempt-of-person")

    console.open(f"{path}/settings")
    console.field("Time limit in minutes").fill("")
    console.press("Save")
    console.sees("Saved.")
    console.settle()
    assert (service.get(path)["minutes"], service.get(path)["people"]) == (None, [guest])
    console.press("Close it now")
    console.press("Close it now", within=console.page.locator("dialog"))
    console.sees("Closed {moment}")
    console.press("Export")
    assert len(cells_of(downloaded(console, "Results (Excel)"))) == 1 + 4
    save_dialog(console, "Close")
    console.menu("Assignments")
    expect(console.row(exam["title"])).to_contain_text("3 / 4")
    console.check("assignments")


@BOTH_WAYS
def test_marking_a_class_sheet(console, service, language):
    exam = service.post("/exams", title=f"On paper {language}", questions=QUESTIONS[:3])
    console.open("/gradings")
    console.press("Mark a class sheet")
    console.field("Exam").select_option(exam["exam_id"])
    header = downloaded(console, "Download a template").read_text("utf-8")
    rows = [f"{n:03},Trainee {n},Stores,{'maybe' if n == 9 else 'B'},AC,T" for n in range(10)]
    upload(console, "class.csv", header + "\n".join(rows))
    console.press("Mark it")
    console.sees("{first}–{last} of {total}", first=1, last=25, total=30)
    grading = f"/gradings/{id_in_address(console)}"

    console.field("Show").select_option("waiting")
    expect(console.page.locator(".mark-card")).to_have_count(1)
    console.check("grading-marks")
    console.field("Mark out of {most}").fill("1")
    console.page.keyboard.press("Enter")
    console.sees("Nothing waits for review")

    console.follow("Questions")
    console.follow("Ice floats.")
    console.press("Correct the key")
    console.field("False").check()
    console.press("Save and mark again")
    console.sees("Marked again. {count} totals changed.", count=10)
    console.press("Mark again")
    console.field("With the keys that the exam has now").check()
    save_dialog(console, "Mark again")
    eventually(lambda: service.get(grading)["total_score"] == 49)
    console.follow("Students")
    expect(console.row("Trainee 9")).to_contain_text("4 / 5")
    console.check("grading-students")
    assert len(cells_of(downloaded(console, "Export"))) >= 1 + 10


@pytest.mark.parametrize(("language", "size"), [("en", DESKTOP)])
def test_next_skips_no_answer_that_waits(console, service):
    exam = service.post("/exams", title="Many wait", questions=QUESTIONS[:1])
    sheet = "name,1\n" + "".join(f"Trainee {n},maybe\n" for n in range(27))
    parts = {"file": ("class.csv", sheet)}
    started = service.call("POST", f"/exams/{exam['exam_id']}/grade-sheet", files=parts)
    service.ended(started)
    console.open(f"/gradings/{started['task_id']}?show=waiting")
    console.field("Mark out of {most}").first.fill("1")
    console.page.keyboard.press("Enter")
    console.sees("Set by a trainer")
    console.press("Next")
    expect(console.page.locator(".mark-card h2").last).to_have_text("Trainee 25")
