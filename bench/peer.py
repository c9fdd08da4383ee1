"""LlamaIndex with its LanceDB store. This runs in an environment of its own, and imports no ragq.

It reads one JSON request from standard input and prints one JSON reply. Imports and model loading
are not timed, as ragq's are not.
"""

import json
import sys
import tempfile
import time

from llama_index.core import Settings, SimpleDirectoryReader, StorageContext, VectorStoreIndex
from llama_index.core.node_parser import SentenceSplitter
from llama_index.core.schema import TextNode
from llama_index.vector_stores.lancedb import LanceDBVectorStore


def embedder(kind, model, ollama=None):
    if kind == "ollama":
        from llama_index.embeddings.ollama import OllamaEmbedding

        return OllamaEmbedding(model, base_url=ollama, embed_batch_size=32)
    if kind == "onnx":
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType
        from llama_index.embeddings.fastembed import FastEmbedEmbedding

        source = ModelSource(hf=model)
        TextEmbedding.add_custom_model(
            model, PoolingType.MEAN, True, source, 384, "onnx/model_quantized.onnx"
        )
        return FastEmbedEmbedding(model)
    from llama_index.embeddings.huggingface import HuggingFaceEmbedding

    return HuggingFaceEmbedding(model, embed_batch_size=32)


def storage(scratch):
    return StorageContext.from_defaults(vector_store=LanceDBVectorStore(uri=scratch))


def build(scratch, folder, splitter=None):
    documents = SimpleDirectoryReader(folder, recursive=True).load_data()
    if splitter:
        for document in documents:
            document.excluded_embed_metadata_keys = document.excluded_llm_metadata_keys = list(
                document.metadata
            )
    return VectorStoreIndex.from_documents(
        documents, storage(scratch), transformations=splitter and [splitter]
    )


def ingest(scratch, folder, embed, tokenizer, window):
    """Chunks fit the model's window, so that every token is embedded."""
    from transformers import AutoTokenizer

    Settings.embed_model = embedder(*embed)
    Settings.embed_model.get_text_embedding("warm")
    tokenize = AutoTokenizer.from_pretrained(tokenizer).tokenize
    splitter = SentenceSplitter(chunk_size=window - 2, chunk_overlap=0, tokenizer=tokenize)
    started = time.perf_counter()
    build(scratch, folder, splitter)
    return time.perf_counter() - started


def chat(
    scratch, folder, embed, ollama, model, questions, chunk_size, top_k=2, system=None, tokens=150
):
    """For each question, the seconds to its first token, and its answer.

    A question may be a list: earlier turns, then what is asked. They are searched for together.
    `tokens` is only there so that a rambling answer ends.
    """
    from llama_index.llms.ollama import Ollama

    Settings.embed_model = embedder(*embed)
    Settings.llm = Ollama(
        model,
        ollama,
        temperature=0,
        context_window=4096,
        request_timeout=600,
        additional_kwargs={"num_predict": tokens},
        system_prompt=system,
    )
    splitter = chunk_size and SentenceSplitter(chunk_size=chunk_size, chunk_overlap=20)
    index = build(scratch, folder, splitter)
    engine = index.as_query_engine(streaming=True, similarity_top_k=top_k)
    Settings.llm.complete("Hello")
    results = []
    for turns in questions:
        question = turns if isinstance(turns, str) else " ".join(turns)
        started = time.perf_counter()
        pieces = [
            (time.perf_counter() - started, piece) for piece in engine.query(question).response_gen
        ]
        results.append((pieces[0][0], "".join(piece for _, piece in pieces)))
    return results


def search(scratch, embed, texts, vectors, queries):
    import numpy as np

    Settings.embed_model = embedder(*embed)
    with open(texts) as file:
        nodes = [
            TextNode(text=text, embedding=row.tolist())
            for text, row in zip(json.load(file), np.load(vectors), strict=True)
        ]
    index = VectorStoreIndex(nodes, storage_context=storage(scratch), insert_batch_size=20_000)
    index.vector_store.table.create_index(index_type="IVF_SQ")
    retriever = index.as_retriever(vector_store_query_mode="hybrid", similarity_top_k=5)
    seconds = []
    for query in ["warm", *queries]:
        started = time.perf_counter()
        retriever.retrieve(query)
        seconds.append(time.perf_counter() - started)
    return seconds[1:]


def vectors(scratch, model, texts):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(model).encode(texts, normalize_embeddings=True).tolist()


if __name__ == "__main__":
    request = json.load(sys.stdin)
    with tempfile.TemporaryDirectory() as scratch:
        print("\n" + json.dumps(globals()[request.pop("work")](scratch, **request)))
