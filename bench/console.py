"""How long each page of the console takes to open, on a service that holds a great deal.

A page is loaded afresh, as from a link or a reload, with the console's files in the browser's
cache. Its time runs until the screen is drawn with its data. The pages are those in the console's
own table of routes.
"""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from bench.common import report, service
from bench.sitting import QUESTIONS, fill_with_attempts
from tests.support.browser import PASSWORD, Console, launch
from tests.support.files import ENGLISH

TARGET_MS = 300
ATTEMPTS_EACH = 5
COLLECTIONS = 4
RULE = "# Rule {0}\n\nA request of kind {0} is answered within {1} working days."
NOTE_WHEN_DRAWN = """
new MutationObserver(() => {
  const main = document.querySelector("main");
  if (main?.ariaBusy !== "false" || window.drawn) return;
  window.drawn = new Promise((resolve) => requestAnimationFrame(() => resolve(performance.now())));
}).observe(document, { subtree: true, attributeFilter: ["aria-busy"] });
"""
LIST_ROUTES = """async () => {
  const { routes } = await import(new URL("shell/routes.js", document.scripts[0].src));
  return routes.map(({ path }) => path);
}"""


def write_documents(folder, count):
    """Put half of them in one folder, and spread the rest over collections and their folders."""
    for number in range(count):
        place = "large" if number % 2 else f"team-{number // 2 % COLLECTIONS}/year-{number % 7}"
        file = folder / place / f"rule-{number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(RULE.format(number % 100, number % 100 + 2))


def examples(server):
    """Make one of each thing that has a page. Give the ids, by the routes that take them."""
    assignment = server.get("/assignments")["assignments"][-1]
    assignment_id, exam_id = assignment["assignment_id"], assignment["exam_id"]
    results = server.get(f"/assignments/{assignment_id}/results", q="p0", limit=1000)
    attempt_id = next(each["attempt_id"] for each in results["people"] if each["username"] == "p0")
    untaken = server.post("/assignments", exam_id=exam_id, people=["p0"])["assignment_id"]

    header = ["name", *(str(number + 1) for number in range(len(QUESTIONS)))]
    rows = [
        [f"s{number}", *["B", "AB", "true", "5"] * (len(QUESTIONS) // 4)] for number in range(50)
    ]
    sheet = "\n".join(map(",".join, [header, *rows]))
    graded = server.call("POST", f"/exams/{exam_id}/grade-sheet", files={"file": ("c.csv", sheet)})
    grading_id = server.finish(graded)["grading_id"]
    queries = [
        {"query_id": n, "query": f"When is a request of kind {n} answered?"} for n in range(20)
    ]
    for _ in range(2):
        run = server.post("/eval/runs", answers=False, queries=queries)
        run_id = server.finish(run)["run_id"]
    for question in ("Who feeds the zebras?", *(each["query"] for each in queries[:5])):
        server.raw("POST", "/rag/v3/chat", json={"question": question, "conversationId": "long"})

    server.add("handbook.md", ENGLISH)
    writing = server.post(
        "/exam/generate", file_path="handbook.md", question_types={"true_false": 5}
    )
    server.finish(writing)

    ids = {
        "/exams/:id/writing": writing["task_id"],
        "/ask": "long",
        "/exams": exam_id,
        "/assignments": assignment_id,
        "/gradings": grading_id,
        "/evaluation": run_id,
        "/tasks": run["task_id"],
    }
    return ids, attempt_id, untaken


def addresses(route, ids, attempt_id):
    """Give the addresses at which to time a route: its own, and any with more work to do."""
    area = "/" + route.split("/")[1]
    address = route.replace(":id", ids.get(route) or ids.get(area, "")).replace(
        ":attempt", attempt_id
    )
    queries = {
        "/library": ["", "?folder=large", "?folder=large&order=newest", "?q=rule+9"],
        "/document": ["?path=large/rule-1.md"],
        "/evaluation/:id/trace": ["?query=1"],
    }
    return {route + query: address + query for query in queries.get(route, [""])}


def milliseconds_to_open(console, address):
    page = console.page
    page.goto("about:blank")
    page.goto(f"{console.url}/#{address}")
    page.wait_for_selector("main[aria-busy=false]")
    assert page.locator("main h1").count() and not page.locator(".failing").count(), address
    return page.evaluate("window.drawn")


def time_page(server, console, name, address, loads):
    """Report the median of several loads, and the processor time that the web process gave each."""
    web = server.child("web")
    first = milliseconds_to_open(console, address)
    cpu_before = sum(web.cpu_times()[:2])
    median = statistics.median(milliseconds_to_open(console, address) for _ in range(loads))
    cpu_ms = 1000 * (sum(web.cpu_times()[:2]) - cpu_before) / loads
    report(name, median_ms=round(median), first_ms=round(first), server_cpu_ms=round(cpu_ms))
    console.screenshot(name.strip("/").replace("/", "-") or "home")
    return median


def time_every_page(server, browser, loads):
    ids, attempt_id, untaken = examples(server)
    server.call("PUT", "/people/p0", json={"password": PASSWORD})
    token = server.post("/auth/login", username="p0", password=PASSWORD)["token"]
    started = server.http.post(f"/assignments/{untaken}/attempts", headers={"Authorization": token})
    open_attempt_id = started.json()["data"]["attempt_id"]

    medians = {}
    with Console(browser, server, "master") as admin, Console(browser, server, token) as employee:
        for console in (admin, employee):
            console.context.add_init_script(NOTE_WHEN_DRAWN)
        report("a first visit, with nothing cached", ms=round(milliseconds_to_open(admin, "/")))
        medians["/ for an employee"] = time_page(server, employee, "/ for an employee", "/", loads)
        for route in admin.page.evaluate(LIST_ROUTES):
            console = employee if route.startswith(("/my-exams", "/password")) else admin
            attempt = open_attempt_id if route.endswith("/paper") else attempt_id
            for name, address in addresses(route, ids, attempt).items():
                medians[name] = time_page(server, console, name, address, loads)
    slow = [name for name, median in medians.items() if median > TARGET_MS]
    report(f"over {TARGET_MS} ms", pages=len(medians), over=slow, slowest_ms=max(medians.values()))


def main(options, data):
    if not (data / "documents/large").exists():
        fill_with_attempts(data, options.attempts, ATTEMPTS_EACH)
        write_documents(data / "documents", options.documents)
    with service(data, api_key="master") as server, sync_playwright() as playwright:
        server.settle()
        documents = server.get("/documents/list", limit=1)["total"]
        report("stored", documents=documents, people=server.get("/people", limit=1)["total"])
        time_every_page(server, launch(playwright, shutil.which("chromium")), options.loads)


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--documents", type=int, default=10_000)
    arguments.add_argument("--attempts", type=int, default=5000, help="five to a person")
    arguments.add_argument("--loads", type=int, default=5, help="timed loads of each page")
    arguments.add_argument("--data", type=Path, help="a folder to fill once, and to use again")
    parsed = arguments.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(parsed, parsed.data or Path(scratch))
