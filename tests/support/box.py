"""The pipelines on a real data folder, in the test's own process, with jobs run one at a time."""

import os
from functools import cache

from ragq import task_types
from ragq.app import App
from ragq.config import Settings
from ragq.operations.access import LOCAL_ADMIN
from ragq.pipelines.exam.job import ExamJob
from ragq.pipelines.grading.records import GivenAnswer
from ragq.pipelines.ingest.job import IngestJob
from ragq.store import chunks, database, documents, tasks
from ragq.store.chunks import KINDS, Filter
from ragq.store.conversations import Turn
from tests.support.judges import real_judge
from tests.support.service import NO_OLLAMA


class Box:
    def __init__(self, data, embedder):
        self.data, self.documents, self._embedder = data, data / "documents", embedder
        self.documents.mkdir(parents=True, exist_ok=True)
        self.app = None
        self.restart()

    def restart(self, **settings):
        self.close()
        settings = Settings(**{"data": self.data, "ollama_url": NO_OLLAMA} | settings)
        database.migrate(settings.state)
        self.app, self.embedded = App(settings), []
        if settings.embed_model == Settings().embed_model:
            self.app.embedder = _Counting(self._embedder, self.embedded)
        if settings.judge_model == Settings().judge_model:
            self.app.judge = real_judge()
        if not settings.model_fields_set & {"embed_model", "second_embed_model", "rerank_model"}:
            vars(self.app).update(_default_models(self._embedder))
        self.queue = self.app.queue

    def close(self):
        for name in ("quick_readers", "bulk_readers"):
            if self.app and name in vars(self.app):
                getattr(self.app, name).close()

    def write(self, path, content):
        file = self.documents / os.fsdecode(path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def drain(self):
        while any(self.queue.run_one(lane) for lane in self.queue.hueys):
            pass

    def run(self, task_type, job):
        return self.finish(self.queue.submit(task_type, job, "test").id)

    def finish(self, task_id):
        self.drain()
        assert tasks.get(task_id).status == "completed", tasks.get(task_id).message
        return tasks.result(task_id)

    def sync(self, **options):
        return self.run(task_types.WATCH, IngestJob(scopes=[""], **options))

    def add(self, path, content):
        self.write(path, content)
        return self.sync()

    def listing(self):
        return {each.path: each for each in documents.listing(None)[0]}

    def search(self, query, top_k=5, **only):
        return self.app.retriever.search(query, Filter(**only), top_k)

    def finds(self, word):
        return [hit.chunk.path for hit in self.search(word, 20) if word in hit.chunk.text]

    def understand(self, question, **options):
        return self.app.interpreter.understand(question, Filter(), **options)

    def ask(self, question, history=(), deep=False, top_k=None):
        turn = Turn(message_id="", question=question)
        understood = self.understand(question, history=history, top_k=top_k)
        self.pieces = list(self.app.responder.respond(understood, turn, deep).pieces())
        return turn

    def exam(self, path, types, **options):
        fields = {"title": "t", "collections": [path.split("/")[0]], "difficulty": 3, "seed": 1}
        return self.run(
            task_types.WRITE_EXAM, ExamJob(path=path, question_types=types, **fields | options)
        )

    def start_grading(self, *answers):
        given = [GivenAnswer.model_validate(each) for each in answers]
        return self.app.gradings.grade(LOCAL_ADMIN, given, None).task_id

    def grade(self, *answers):
        return self.finish(self.start_grading(*answers))

    def assert_index_matches_database(self):
        live = sorted(chunks.ids_of(each.id for each in self.listing().values()))
        for kind in KINDS:
            assert self.app.index.ids(kind) == live
        assert self.app.index.table("terms").count_rows() == len(live)


@cache
def _default_models(embedder):
    """Loading them, and learning from the built-in examples, takes a second."""
    app = App(Settings())
    app.embedder = embedder
    names = ("second_embedder", "reranker", "summary_requests", "later_questions", "refusals")
    names += ("calculation_requests",)
    return {name: getattr(app, name) for name in names}


class _Counting:
    """The real embedder, noting each batch of chunks that it is given."""

    def __init__(self, embedder, seen):
        self._embedder, self._seen = embedder, seen

    def __getattr__(self, name):
        return getattr(self._embedder, name)

    def passages(self, passages):
        self._seen += passages
        return self._embedder.passages(passages)
