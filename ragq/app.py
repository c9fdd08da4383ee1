"""Builds and wires one process's long-lived objects.

Each is built at first use, and its module is imported then, so that a process loads only the
libraries that it needs.
"""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from ragq.config import Settings
from ragq.process import cores, release_freed_memory
from ragq.readers.blocks import Limits
from ragq.store import database
from ragq.store.files import Files
from ragq.store.folders import Folders

if TYPE_CHECKING:
    from ragq.inference.chat import ChatModel
    from ragq.inference.embedder import Embedder
    from ragq.inference.judge import Judge
    from ragq.inference.ollama import Ollama
    from ragq.inference.reranker import Reranker
    from ragq.inference.server import ModelServer
    from ragq.inference.turns import Turns
    from ragq.metrics import Metrics
    from ragq.operations.backups import Backups
    from ragq.operations.chat import Chat
    from ragq.operations.collections import Collections
    from ragq.operations.completions import Completions
    from ragq.operations.conversations import Conversations
    from ragq.operations.corrections import Corrections
    from ragq.operations.documents import Documents
    from ragq.operations.embeddings import Embeddings
    from ragq.operations.evaluations import Evaluations
    from ragq.operations.exam_editing import ExamEditing
    from ragq.operations.exams import Exams
    from ragq.operations.first_visit import FirstVisit
    from ragq.operations.gradings import Gradings
    from ragq.operations.help_desk import HelpDesk
    from ragq.operations.intents import Intents
    from ragq.operations.keys import Keys
    from ragq.operations.logins import Logins
    from ragq.operations.models import Models
    from ragq.operations.people import People
    from ragq.operations.remote_evaluations import RemoteEvaluations
    from ragq.operations.search import Search
    from ragq.operations.sitting.assignments import Assignments
    from ragq.operations.sitting.attempts import Attempts
    from ragq.operations.sitting.class_sheets import ClassSheets
    from ragq.operations.sitting.clock import Clock
    from ragq.operations.sitting.hand_ins import HandIns
    from ragq.operations.sitting.results import Results
    from ragq.operations.sitting.review import Review
    from ragq.operations.staff_sheets import StaffSheets
    from ragq.operations.status import Status
    from ragq.operations.syncs import Syncs
    from ragq.operations.tasks import Tasks
    from ragq.operations.trash import Trash
    from ragq.operations.uploads import Uploads
    from ragq.pipelines.answer.examples import Recogniser
    from ragq.pipelines.answer.intents import IntentClassifier
    from ragq.pipelines.answer.research import Researcher
    from ragq.pipelines.answer.respond import Responder
    from ragq.pipelines.answer.retrieval import Retriever
    from ragq.pipelines.answer.summary import Summarising
    from ragq.pipelines.answer.understand import Interpreter
    from ragq.pipelines.calculation.recognising import CalculationRequests
    from ragq.pipelines.evaluation.judged import AnswerJudge
    from ragq.pipelines.evaluation.pipeline import Evaluation
    from ragq.pipelines.exam.pipeline import ExamWriting
    from ragq.pipelines.grading.pipeline import Grading, Remarking
    from ragq.pipelines.ingest.care import Care
    from ragq.pipelines.ingest.indexing import Indexer
    from ragq.pipelines.ingest.pipeline import Ingest
    from ragq.queue import Queue
    from ragq.readers.isolation import Readers
    from ragq.store.index import Index

Model = TypeVar("Model", bound="Embedder | Reranker")


class App:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.folders = Folders(settings)
        self.files = Files(settings, self.folders)
        self._built_models: list[Embedder | Reranker] = []
        self.limits = Limits(
            max_file_mb=settings.max_file_mb,
            max_unpacked_mb=settings.max_unpacked_mb,
            max_pages=settings.max_pages,
            read_seconds=settings.read_seconds,
            read_memory_mb=settings.read_memory_mb,
        )

    def open_database(self) -> None:
        """Open the database and bring it up to date, for a command run with no supervisor."""
        database.migrate(self.settings.state)

    def release_memory(self) -> None:
        """Unload what the models can spare while idle, and return freed memory to the system."""
        for model in self._built_models:
            model.rest()
        release_freed_memory()

    # Operations

    @cached_property
    def collections(self) -> "Collections":
        from ragq.operations.collections import Collections

        return Collections(self.folders, self.files)

    @cached_property
    def syncs(self) -> "Syncs":
        from ragq.operations.syncs import Syncs

        return Syncs(self.folders, self.collections, self.queue)

    @cached_property
    def documents(self) -> "Documents":
        from ragq.operations.documents import Documents

        return Documents(self.folders, self.files, self.collections, self.syncs, self.queue)

    @cached_property
    def uploads(self) -> "Uploads":
        from ragq.operations.uploads import Uploads

        return Uploads(
            self.folders, self.files, self.collections, self.syncs, self.queue, self.limits
        )

    @cached_property
    def trash(self) -> "Trash":
        from ragq.operations.trash import Trash

        return Trash(self.folders, self.files, self.syncs, self.queue)

    @cached_property
    def search(self) -> "Search":
        from ragq.operations.search import Search

        reranks = bool(self.settings.rerank_model)
        return Search(self.collections, self.retriever, self.reranker, self.interpreter, reranks)

    @cached_property
    def chat(self) -> "Chat":
        from ragq.operations.chat import Chat

        most = self.settings.max_chats
        return Chat(
            self.collections, self.interpreter, self.responder, self.queue, self.metrics, most
        )

    @cached_property
    def completions(self) -> "Completions":
        from ragq.operations.completions import Completions
        from ragq.pipelines.answer.examples import Recogniser

        chores, slots = Recogniser(self.embedders, "chore"), self.chat.slots
        return Completions(
            self.collections, self.interpreter, self.responder, chores, slots, self.metrics
        )

    @cached_property
    def embeddings(self) -> "Embeddings":
        from ragq.operations.embeddings import Embeddings

        return Embeddings(self.embedder)

    @cached_property
    def conversations(self) -> "Conversations":
        from ragq.operations.conversations import Conversations

        return Conversations()

    @cached_property
    def help_desk(self) -> "HelpDesk":
        from ragq.operations.help_desk import HelpDesk
        from ragq.pipelines.grouping import Grouping

        return HelpDesk(Grouping(self.embedder), self.uploads)

    @cached_property
    def intents(self) -> "Intents":
        from ragq.operations.intents import Intents

        return Intents(self.collections, self.interpreter)

    @cached_property
    def exams(self) -> "Exams":
        from ragq.operations.exams import Exams

        return Exams(self.collections, self.documents, self.queue)

    @cached_property
    def gradings(self) -> "Gradings":
        from ragq.operations.gradings import Gradings

        return Gradings(self.exams, self.queue, self.limits, self.settings.partial_credit)

    @cached_property
    def corrections(self) -> "Corrections":
        from ragq.operations.corrections import Corrections

        return Corrections(self.exams, self.queue, self.settings.partial_credit)

    @cached_property
    def exam_editing(self) -> "ExamEditing":
        from ragq.operations.exam_editing import ExamEditing

        return ExamEditing(self.exams, self.limits)

    @cached_property
    def people(self) -> "People":
        from ragq.operations.people import People

        return People(self.keys)

    @cached_property
    def staff_sheets(self) -> "StaffSheets":
        from ragq.operations.staff_sheets import StaffSheets

        return StaffSheets(self.people, self.keys, self.limits)

    @cached_property
    def logins(self) -> "Logins":
        from ragq.operations.logins import Logins

        return Logins(self.keys)

    @cached_property
    def assignments(self) -> "Assignments":
        from ragq.operations.sitting.assignments import Assignments

        return Assignments(self.exams)

    @cached_property
    def hand_ins(self) -> "HandIns":
        from ragq.operations.sitting.hand_ins import HandIns

        return HandIns(self.queue, self.settings.partial_credit)

    @cached_property
    def attempts(self) -> "Attempts":
        from ragq.operations.sitting.attempts import Attempts

        return Attempts(self.hand_ins, self.settings.partial_credit)

    @cached_property
    def review(self) -> "Review":
        from ragq.operations.sitting.review import Review

        return Review(self.gradings, self.corrections)

    @cached_property
    def results(self) -> "Results":
        from ragq.operations.sitting.results import Results

        return Results()

    @cached_property
    def class_sheets(self) -> "ClassSheets":
        from ragq.operations.sitting.class_sheets import ClassSheets

        return ClassSheets(self.hand_ins, self.limits)

    @cached_property
    def clock(self) -> "Clock":
        from ragq.operations.sitting.clock import Clock

        return Clock(self.hand_ins, self.review)

    @cached_property
    def evaluations(self) -> "Evaluations":
        from ragq.operations.evaluations import Evaluations

        return Evaluations(self.collections, self.queue, self.limits, self.settings)

    @cached_property
    def remote_evaluations(self) -> "RemoteEvaluations":
        from ragq.operations.remote_evaluations import RemoteEvaluations

        return RemoteEvaluations(self.limits, lambda: self.answer_judge(self.chat_server))

    @cached_property
    def tasks(self) -> "Tasks":
        from ragq.operations.tasks import Tasks

        return Tasks(self.queue)

    @cached_property
    def keys(self) -> "Keys":
        from ragq.operations.keys import Keys

        return Keys(self.settings.api_key)

    @cached_property
    def backups(self) -> "Backups":
        from ragq.operations.backups import Backups

        return Backups(self.settings)

    @cached_property
    def models(self) -> "Models":
        from ragq.operations.models import Models

        return Models(self.settings)

    @cached_property
    def first_visit(self) -> "FirstVisit":
        from ragq.operations.first_visit import FirstVisit

        return FirstVisit(self.uploads, self.models)

    @cached_property
    def status(self) -> "Status":
        from ragq.operations.status import Status

        return Status(self.settings, self.chat_server, self.metrics)

    @cached_property
    def metrics(self) -> "Metrics":
        from ragq.metrics import Metrics

        return Metrics()

    # The queue, and the pipelines that its tasks run

    @cached_property
    def queue(self) -> "Queue":
        from ragq.queue import Queue

        return Queue(self, self.settings.max_queued_tasks, self.settings.model_wait_seconds)

    @cached_property
    def ingest(self) -> "Ingest":
        from ragq.pipelines.ingest.pipeline import Ingest

        return Ingest(self.files, self.indexer, self.quick_readers, self.bulk_readers)

    @cached_property
    def indexer(self) -> "Indexer":
        """It writes the index, so only the indexer process may use it."""
        from ragq.pipelines.ingest.indexing import Indexer
        from ragq.store.index_writer import IndexWriter

        writer = IndexWriter(self.index, self.embedder)
        return Indexer(writer, self.embedder)

    @cached_property
    def care(self) -> "Care":
        from ragq.pipelines.ingest.care import Care
        from ragq.task_types import LANES_OF_WORKER

        return Care(self.indexer, self.files, self.settings, LANES_OF_WORKER["indexer"])

    @cached_property
    def exam_writing(self) -> "ExamWriting":
        from ragq.pipelines.exam.pipeline import ExamWriting

        return ExamWriting(self.retriever, self.embedder, self.turns, self.judge)

    @cached_property
    def grading(self) -> "Grading":
        from ragq.pipelines.grading.pipeline import Grading

        return Grading(self.judge, self.embedder, self.turns, self.settings.partial_credit)

    @cached_property
    def remarking(self) -> "Remarking":
        from ragq.pipelines.grading.pipeline import Remarking

        return Remarking(self.grading)

    @cached_property
    def evaluation(self) -> "Evaluation":
        from ragq.pipelines.evaluation.pipeline import Evaluation

        chat = self.turns.background
        interpreter, responder = self._interpreter(chat), self._responder(chat)
        return Evaluation(
            interpreter, responder, self.answer_judge(chat), self.turns, self.settings
        )

    @cached_property
    def summarising(self) -> "Summarising":
        from ragq.pipelines.answer.summary import Summarising

        return Summarising(self.turns.background, self.refusals)

    def answer_judge(self, chat: "ChatModel") -> "AnswerJudge":
        from ragq.pipelines.evaluation.judged import AnswerJudge

        return AnswerJudge(self.judge, chat, self.embedder)

    # Answering

    @cached_property
    def retriever(self) -> "Retriever":
        from ragq.pipelines.answer.retrieval import Retriever

        return Retriever(self.index, self.embedder, self.settings.synonyms)

    @cached_property
    def researcher(self) -> "Researcher":
        from ragq.pipelines.answer.ranking import Ranker
        from ragq.pipelines.answer.research import Researcher

        ranker = Ranker(self.second_embedder, self.reranker)
        return Researcher(
            self.retriever, ranker, self.summary_requests, self.later_questions.kind_of
        )

    @cached_property
    def summary_requests(self) -> "Recogniser":
        from ragq.pipelines.answer.examples import Recogniser

        return Recogniser(self.embedders, "summary request")

    @cached_property
    def later_questions(self) -> "Recogniser":
        from ragq.pipelines.answer.examples import Recogniser

        return Recogniser(self.embedders, "later question")

    @cached_property
    def refusals(self) -> "Recogniser":
        from ragq.pipelines.answer.examples import Recogniser

        return Recogniser(self.embedders, "refusal")

    @cached_property
    def calculation_requests(self) -> "CalculationRequests":
        from ragq.pipelines.calculation.recognising import CalculationRequests

        return CalculationRequests(self.embedders)

    @cached_property
    def intent_classifier(self) -> "IntentClassifier":
        from ragq.pipelines.answer.intents import IntentClassifier

        return IntentClassifier(self.embedders)

    @cached_property
    def interpreter(self) -> "Interpreter":
        return self._interpreter(self.turns.foreground)

    @cached_property
    def responder(self) -> "Responder":
        return self._responder(self.turns.foreground)

    def _interpreter(self, chat: "ChatModel") -> "Interpreter":
        from ragq.pipelines.answer.tools import Tools
        from ragq.pipelines.answer.understand import Interpreter
        from ragq.pipelines.calculation.calculator import Calculator

        tools = Tools(self.settings.mcp_servers, chat)
        calculator = Calculator(chat, self.embedder, self.calculation_requests)
        return Interpreter(self.researcher, self.intent_classifier, tools, chat, calculator)

    def _responder(self, chat: "ChatModel") -> "Responder":
        from ragq.pipelines.answer.respond import Responder

        return Responder(chat, self.refusals)

    # Models

    @cached_property
    def ollama(self) -> "Ollama":
        from ragq.inference.ollama import Ollama

        return Ollama(self.settings)

    @cached_property
    def chat_server(self) -> "ModelServer":
        from ragq.inference.openai_server import OpenAiServer

        return OpenAiServer(self.settings) if self.settings.chat_url else self.ollama

    @cached_property
    def turns(self) -> "Turns":
        from ragq.inference.turns import Turns

        return Turns(self.chat_server, self.settings.state)

    @cached_property
    def embedder(self) -> "Embedder":
        from ragq.inference.embedder import LocalEmbedder, OllamaEmbedder

        if model := self.settings.ollama_embed_model:
            return OllamaEmbedder(self.ollama, model)
        return self._local_model(LocalEmbedder, self.settings.embed_model)

    @cached_property
    def second_embedder(self) -> "Embedder | None":
        from ragq.inference.embedder import LocalEmbedder

        source = self.settings.second_embed_model
        return self._local_model(LocalEmbedder, source) if source else None

    @property
    def embedders(self) -> "list[Embedder]":
        return [self.embedder, self.second_embedder] if self.second_embedder else [self.embedder]

    @cached_property
    def reranker(self) -> "Reranker | None":
        from ragq.inference.reranker import Reranker

        source = self.settings.rerank_model or self.settings.chat_rerank_model
        return self._local_model(Reranker, source) if source else None

    def _local_model(self, kind: Callable[[str], Model], source: str) -> Model:
        """Make a model, and keep it among those that `release_memory` puts to rest."""
        model = kind(source)
        self._built_models.append(model)
        return model

    @cached_property
    def judge(self) -> "Judge":
        from ragq.inference.judge import LocalJudge

        return LocalJudge(self.settings.judge_model)

    # The index, and the processes that read files

    @cached_property
    def index(self) -> "Index":
        from ragq.store.index import Index

        return Index(self.settings.state)

    @cached_property
    def quick_readers(self) -> "Readers":
        from ragq.readers.isolation import Readers

        return Readers(self.limits, 1)

    @cached_property
    def bulk_readers(self) -> "Readers":
        from ragq.readers.isolation import Readers

        # At least two, so that one file that hangs stops no others.
        return Readers(self.limits, max(2, min(cores(), 8)))
