"""The whole round, from the staff list to the results, on a running service."""

import io
import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest

from ragq.client import Client, Refused
from tests.support.service import Service, environment, eventually
from tests.support.sitting import PASSWORD, QUESTIONS, RIGHT, WRONG, answers_for, logged_in, status

STAFF = """Staff list, spring
工号;姓名;部门
s1;销售甲;销售部
s2;销售乙;销售部
w1;Packer One;Warehouse
w2;Packer Two;warehouse
f1;Clerk One;Finance
f2;Clerk Two;Finance
f3;Clerk Three;Finance
x1;Driver One;Transport
""".encode("gbk")
VAGUE = "I would deal with the electricity, and perhaps talk to somebody senior."


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def upload(client, path, name, content):
    return client.call("POST", path, files={"file": (name, content)})


def test_three_departments_sit_through_an_edit_a_kill_and_an_outage(tmp_path, embedder, double):
    with Service(tmp_path, port=free_port(), **double.settings) as service:
        admin = Client(service.url, service.post("/people", username="hr", role="admin")["token"])
        assert status(service, "GET /exams") == 401
        staff = {}
        for row in upload(admin, "/people/import", "staff.csv", STAFF)["rows"]:
            staff[row["username"]] = Client(service.url)
            staff[row["username"]].login(row["username"], row["first_password"])

        exam = admin.post("/exams", title="Induction", questions=QUESTIONS)
        sign, metals, ice, week, jam = (each["question_id"] for each in exam["questions"])
        departments = ["销售部", "Warehouse", "finance"]
        made = admin.post(
            "/assignments", exam_id=exam["exam_id"], departments=departments, minutes=30
        )
        base = f"/assignments/{made['assignment_id']}"
        assert staff["x1"].get("/assignments")["total"] == 0
        assert status(staff["x1"], f"POST {base}/attempts") == 404

        said = {
            "s1": RIGHT,
            "s2": [*WRONG[:4], f"Well. {VAGUE}"],
            "w1": [*RIGHT[:3], ["7", "Friday"]],
            "w2": ["green", *RIGHT[1:4]],
            "f1": [*RIGHT[:2], "perhaps", RIGHT[3]],
        }
        papers = {name: staff[name].post(f"{base}/attempts") for name in said}
        paths = {name: f"/attempts/{paper['attempt_id']}" for name, paper in papers.items()}

        def save(name, answers):
            body = {"answers": answers_for(papers[name]["questions"], answers)}
            staff[name].call("PUT", f"{paths[name]}/answers", json=body)

        for name in said:
            save(name, said[name][:2])

        # The exam is changed beyond recognition, and then the service is killed.
        changed = {"content": {"answer": "A"}, "max_score": 50}
        admin.call("PUT", f"/exams/{exam['exam_id']}/questions/{sign}", json=changed)
        admin.call("DELETE", f"/exams/{exam['exam_id']}/questions/{metals}")
        service.stop(signal.SIGKILL)
        service.start()

        # Once a chat model has answered, marking waits for it when it is down.
        trial = admin.post("/exam/grade", answers=[{"question_id": jam, "student_answer": VAGUE}])
        eventually(lambda: admin.get(f"/tasks/{trial['task_id']}")["status"] == "completed", 120)
        assert double.requests
        admin.call("DELETE", f"/gradings/{trial['task_id']}")
        double.stop()

        for name in said:
            again = staff[name].post(f"{base}/attempts")
            kept = ("attempt_id", "questions", "ends_at")
            assert [again[field] for field in kept] == [papers[name][field] for field in kept]
            assert again["answers"] == answers_for(again["questions"], said[name][:2])
            save(name, [None, None, *said[name][2:]])
        with ThreadPoolExecutor(4) as pool:
            list(
                pool.map(
                    lambda name: staff[name].post(f"{paths[name]}/hand-in"), sorted([*said] * 3)
                )
            )
        assert admin.get("/gradings")["total"] == len(said)
        assert status(staff["s2"], f"POST {base}/attempts") == 409
        assert status(staff["s2"], f"PUT {paths['s2']}/answers", answers={ice: True}) == 409
        assert staff["w2"].get(paths["w2"])["score"] == 6

        def results():
            found = admin.get(f"{base}/results")["people"]
            return {p["username"]: (p["status"], p["score"], p["passed"]) for p in found}

        eventually(
            lambda: any("Ollama" in each["message"] for each in admin.get("/tasks")["tasks"]), 120
        )
        assert results()["s2"] == ("marking", 0, None)
        double.start()
        eventually(lambda: "marking" not in {each[0] for each in results().values()}, 120)
        assert results()["f1"] == ("review", 7, None)
        (waiting,) = admin.get(f"{base}/questions/{ice}")["answers"]
        assert (waiting["username"], waiting["answer"]) == ("f1", "perhaps")
        admin.call("PUT", f"{paths['f1']}/marks/{ice}", json={"score": 0.5})
        admin.call("PUT", f"{paths['s2']}/marks/{jam}", json={"score": 0, "comment": "Too vague."})
        sheet = "name,1,2,3,4,5\nClerk Two,B,AC,T,7;Monday,\nA Visitor,A,A,F,,\nClerk Three,,,,,\n"
        upload(admin, f"{base}/grade-sheet", "class.csv", sheet)
        eventually(lambda: results()["f2"][0] == results()[""][0] == "marked")
        assert results() == {
            "s1": ("marked", 10, True),
            "s2": ("marked", 0, False),
            "w1": ("marked", 6.5, True),
            "w2": ("marked", 6, True),
            "f1": ("marked", 7.5, True),
            "f2": ("marked", 8, True),
            "f3": ("not_started", None, None),
            "": ("marked", 0, False),
        }

        # The stop sign was green after all, and the question on the week is withdrawn.
        for question_id, correction in ((sign, {"answer": "C"}), (week, {"void": True})):
            task = admin.call("PUT", f"{base}/questions/{question_id}", json=correction)
            eventually(lambda: admin.get(f"/tasks/{task['task_id']}")["status"] == "completed")  # noqa: B023
        scores = {name: each[1:] for name, each in results().items() if name.startswith(("s", "w"))}
        assert scores == {"s1": (5, True), "s2": (0, False), "w1": (3, False), "w2": (5, True)}
        assert admin.get(f"/exams/{exam['exam_id']}")["questions"][0]["content"]["answer"] == "A"
        by_department = {
            each["department"]: (each["people"], each["passed"], each["not_started"])
            for each in admin.get(f"{base}/results")["departments"]
        }
        assert by_department == {
            "": (1, 0, 0),
            "Finance": (3, 0, 1),
            "Warehouse": (2, 1, 0),
            "销售部": (2, 1, 0),
        }

        assert "feedback" not in staff["w1"].get(paths["w1"])
        admin.post(f"{base}/close")
        own = staff["w1"].get(paths["w1"])
        assert own["feedback"][sign]["answer"] == answers_for(own["questions"], ["green"])[sign]
        assert [own["feedback"][id_]["correct"] for id_ in (sign, ice, week, jam)] == [
            False,
            True,
            None,
            False,
        ]
        book = openpyxl.load_workbook(io.BytesIO(admin.raw("GET", f"{base}/export").content))
        assert ("w2", "Packer Two", "Warehouse", 2, 2, 1, 0) in book["Marks"].values

        # Nobody hands this one in, or looks at it: the server's clock does.
        quick = admin.post("/assignments", exam_id=exam["exam_id"], people=["x1"], minutes=0.05)
        paper = staff["x1"].post(f"/assignments/{quick['assignment_id']}/attempts")
        path = f"/attempts/{paper['attempt_id']}"
        gradings = admin.get("/gradings")["total"]
        staff["x1"].call("PUT", f"{path}/answers", json={"answers": {ice: True}})
        eventually(lambda: admin.get("/gradings")["total"] > gradings)
        assert staff["x1"].get(path)["score"] == 1
        assert "Traceback" not in service.log.read_text()


def test_a_trusted_network_sits_no_exam_and_manages_no_people(tmp_path, embedder):
    with Service(tmp_path, api_key="master", trusted_networks="127.0.0.0/8") as service:
        reader, keyless = logged_in(service, "r1"), Client(service.url)
        exam = keyless.post("/exams", title="t", questions=QUESTIONS)
        made = keyless.post("/assignments", exam_id=exam["exam_id"], people=["r1"])
        for headers in ({}, {"X-Forwarded-For": "192.0.2.1"}):
            with pytest.raises(Refused, match="narrow trusted_networks"):
                reader.call(
                    "POST", f"/assignments/{made['assignment_id']}/attempts", headers=headers
                )
        assert status(keyless, "POST /people/r1/reset") == 403
        assert status(keyless, "POST /auth/login", username="r1", password="a guess") == 401
        reader.post("/auth/logout")
        assert status(reader, "GET /exams") == 401


def test_the_round_at_the_command_line(tmp_path, embedder):
    with Service(tmp_path / "data") as service:

        def run(user, *arguments, typed=""):
            env = environment(url=service.url) | {"XDG_STATE_HOME": str(tmp_path / user)}
            env["PYTHONPATH"] = os.getcwd()
            done = subprocess.run(
                [sys.executable, "-m", "ragq", *arguments],
                env=env,
                cwd=tmp_path,
                input=typed,
                capture_output=True,
                text=True,
                start_new_session=True,  # so that a password is read from `typed`, not a terminal
            )
            return done.stdout if done.returncode == 0 else f"FAILED {done.stderr}"

        def data(*arguments):
            return json.loads(run(*arguments, "--json"))

        assert "must be an admin" in run("hr", "people", "add", "r1")
        assert "can log in once" in run("hr", "people", "add", "hr", "--role", "admin")
        (tmp_path / "staff.csv").write_bytes(STAFF)
        assert "8 added" in run("hr", "people", "import", "staff.csv", "--out", "slips.xlsx")
        first = openpyxl.load_workbook(tmp_path / "slips.xlsx")["People"]["G2"].value
        (tmp_path / "q.csv").write_text(
            "type,stem,answer\ntrue_false,Ice floats.,no\nriddle,Why?,x"
        )
        exam = data("hr", "exam", "import", "q.csv")
        blank = ("-t", "fill_blank", "--stem", "___ and ___", "--answer", "a | an", "--answer", "b")
        assert "Key: a | an; b" in run("hr", "exam", "add", exam["exam_id"], *blank)
        made = data("hr", "assignment", "create", exam["exam_id"], "-d", "销售部", "--no-shuffle")
        assignment = made["assignment_id"]

        assert "Logged in" in run("s1", "login", "s1", typed=f"{first}\n{PASSWORD}\n{PASSWORD}\n")
        attempt = data("s1", "attempt", "start", assignment)["attempt_id"]
        run("s1", "attempt", "answer", attempt, "1", "true")
        run("s1", "attempt", "answer", attempt, "2", "an", "b")
        assert "4 of 6, passed" in run("s1", "attempt", "hand-in", attempt)
        question = exam["questions"][0]["question_id"]
        moved = run("hr", "assignment", "correct", assignment, question, "--answer", "yes")
        assert moved.split()[-3:] == ["s1", "4", "6"]
        assert "1 of 2 passed" in run("hr", "assignment", "results", assignment)

        recovered = data("other", "people", "recover", "hr", "--data", "data")
        assert "login has ended" in run("hr", "people", "list")
        service.login("hr", recovered["first_password"])
        assert service.get("/people")["total"] == 9
