import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ragq import config
from ragq.errors import BadRequest
from ragq.inference.thinking import Piece, separate_thinking
from ragq.language import sentence_spans, sentences, size
from ragq.passage import Passage
from ragq.pipelines.answer.citations import Citations
from ragq.readers.chunking import CHUNK_SIZE, chunk
from ragq.readers.text import text_blocks
from tests.support.files import prose

TEXTS = st.text("ab 年假。.!\n1", max_size=300)


def test_sentences_survive_abbreviations_and_decimals():
    text = "Dr. Lee paid $3.50, e.g. for tea. 他说：“好。”然后走了。"
    assert sentences(text) == ["Dr. Lee paid $3.50, e.g. for tea.", "他说：“好。”", "然后走了。"]


@given(TEXTS)
def test_sentence_spans_lose_nothing(text):
    assert "".join(sentence_spans(text)) == text


@given(st.lists(TEXTS, max_size=6), st.integers(1, 30))
def test_chunks_are_bounded_and_lose_nothing(parts, repeats):
    text = "\n\n".join(part * repeats for part in parts)
    made = chunk(text_blocks(text))
    assert "".join("".join(each.body for each in made).split()) == "".join(text.split())
    assert all(size(each.body) <= CHUNK_SIZE for each in made)


@pytest.mark.parametrize("seed", range(5))
def test_an_edit_changes_only_nearby_chunks(seed):
    paragraphs = prose(seed, 600).split("\n\n")
    before = set(chunk(text_blocks("\n\n".join(paragraphs))))
    paragraphs.insert(100 * seed + 7, prose("new", 1))
    assert 0 < len(set(chunk(text_blocks("\n\n".join(paragraphs)))) - before) <= 4


def test_windows_cover_every_token(embedder):
    passage = Passage("| " + " | ".join(f"cell {n}" for n in range(400)) + " |")
    windows = embedder.windows(passage)
    assert max(map(len, windows)) <= 126
    assert [token for window in windows for token in window] == embedder._encoder.tokenize(
        passage.body
    )


def cut(text, places):
    edges = [0, *sorted(places), len(text)]
    return [text[a:b] for a, b in pairwise(edges)]


@given(st.sets(st.integers(0, 45)))
def test_thinking_never_reaches_the_answer(places):
    for text, answer in (
        ("<think>a <b> secret</think>1 < 2, <t>", "1 < 2, <t>"),
        ("Yes<think>never closed </thi", "Yes"),
    ):
        pieces = separate_thinking(Piece("response", each) for each in cut(text, places))
        assert "".join(each.delta for each in pieces if each.type == "response") == answer


@given(st.sets(st.integers(0, 45)))
def test_only_real_citations_pass(places):
    citations = Citations(["first", "second"])
    said = (
        "".join(map(citations.feed, cut("Yes [2] and [7]. Use `a[9]` 【1, 3】.", places)))
        + citations.close()
    )
    assert (said, citations.cited) == ("Yes [2] and. Use `a[9]` [1].", {1, 2})


def test_a_citation_is_attached_where_the_model_gives_none():
    citations = Citations(["Hotels cost $180.", "Sick leave lasts twelve days."])
    assert (
        citations.feed("Sick leave is twelve days.") + citations.close()
        == "Sick leave is twelve days. [2]"
    )


def test_settings_come_from_file_then_variables_then_flags(tmp_path, monkeypatch):
    (tmp_path / "ragq.toml").write_text('port = 1\nhost = "a"\nchat_model = "a"', "utf-8-sig")
    for name, value in {
        "RAGQ_HOST": "b",
        "RAGQ_CHAT_MODEL": "b",
        "RAGQ_OLLAMA_URL": "",
        "OLLAMA_HOST": "0.0.0.0",
    }.items():
        monkeypatch.setenv(name, value)
    settings = config.load(tmp_path, host="c", port=None)
    assert (settings.port, settings.chat_model, settings.host) == (1, "b", "c")
    assert settings.ollama_url == "http://127.0.0.1:11434"
    (tmp_path / "ragq.toml").write_text("prot = 1")
    with pytest.raises(BadRequest, match="prot"):
        config.load(tmp_path)


@pytest.mark.parametrize(
    ("modules", "heavy"),
    [
        ("ragq.cli", "pydantic httpx peewee rich numpy"),
        ("ragq.watcher, ragq.worker", "numpy lancedb onnxruntime"),
        ("ragq.readers.pdf, ragq.readers.chunking", "rapidocr pydantic onnxruntime"),
    ],
)
def test_heavy_libraries_load_only_when_needed(modules, heavy):
    code = f"import sys, {modules}; print(*sys.modules)"
    assert not set(subprocess.check_output([sys.executable, "-c", code], text=True).split()) & set(
        heavy.split()
    )
