"""The long-lived objects of one process. Each is built, and its library loaded, at first use."""

from dataclasses import fields
from functools import cached_property
from typing import TYPE_CHECKING

from ragq.config import Settings
from ragq.process import cores, release_freed_memory
from ragq.readers.blocks import Limits
from ragq.store.files import Files
from ragq.store.folders import Folders

if TYPE_CHECKING:
    from ragq.inference.embedder import Embedder
    from ragq.inference.ollama import Ollama
    from ragq.inference.reranker import Reranker
    from ragq.inference.turns import Turns
    from ragq.pipelines.answer.intents import Intents
    from ragq.readers.isolation import Readers
    from ragq.store.index import Index
    from ragq.store.index_writer import IndexWriter


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.folders = Folders(settings)
        self.files = Files(settings, self.folders)
        self.limits = Limits(*(getattr(settings, limit.name) for limit in fields(Limits)))

    def rest(self) -> None:
        """Give memory back, between pieces of work."""
        if "embedder" in vars(self):
            self.embedder.rest()
        release_freed_memory()

    @cached_property
    def ollama(self) -> "Ollama":
        from ragq.inference.ollama import Ollama

        return Ollama(self.settings)

    @cached_property
    def embedder(self) -> "Embedder":
        from ragq.inference.embedder import LocalEmbedder, OllamaEmbedder

        if model := self.settings.ollama_embed_model:
            return OllamaEmbedder(self.ollama, model)
        return LocalEmbedder(self.settings.embed_model)

    @cached_property
    def reranker(self) -> "Reranker | None":
        from ragq.inference.reranker import Reranker

        return Reranker(self.settings.rerank_model) if self.settings.rerank_model else None

    @cached_property
    def turns(self) -> "Turns":
        from ragq.inference.turns import Turns

        return Turns(self.ollama, self.settings.state)

    @cached_property
    def intents(self) -> "Intents":
        from ragq.pipelines.answer.intents import Intents

        return Intents(self)

    @cached_property
    def index(self) -> "Index":
        from ragq.store.index import Index

        return Index(self.settings.state)

    @cached_property
    def writer(self) -> "IndexWriter":
        """For the indexer process alone."""
        from ragq.store.index_writer import IndexWriter

        return IndexWriter(self.index, self.embedder.name, self.embedder.dimension)

    @cached_property
    def quick_readers(self) -> "Readers":
        from ragq.readers.isolation import Readers

        return Readers(self.limits, 1)

    @cached_property
    def bulk_readers(self) -> "Readers":
        from ragq.readers.isolation import Readers

        return Readers(self.limits, max(2, min(cores(), 8)))  # two, so one hung file stops nothing
