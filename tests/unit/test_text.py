import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ragq import config
from ragq.errors import BadRequest
from ragq.inference.thinking import Piece, separate_thinking
from ragq.language import language_of, sentence_spans, sentences, size, terms
from ragq.language.keywords import identifiers
from ragq.passage import Passage
from ragq.pipelines.answer.citations import AnswerCheck
from ragq.pipelines.answer.segments import segments_of
from ragq.pipelines.answer.wholes import joined
from ragq.readers.chunking import CHUNK_SIZE, chunk
from ragq.readers.text import text_blocks
from ragq.store.chunks import Chunk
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


def checked(answer, places=(), sources=("first", "second"), question=""):
    """What is shown of an answer that arrives cut at these places, and the check."""
    check = AnswerCheck(
        dict(enumerate(sources, 1)), question, language_of(answer), lambda said: "not say" in said
    )
    return "".join(map(check.feed, cut(answer, places))) + check.close(), check


PLACES = st.sets(st.integers(0, 70))


@given(PLACES)
def test_only_real_citations_pass(places):
    said, check = checked("Yes [2] and [7]. Use `a[9]` 【1, 3】.", places)
    assert (said, check.cited) == ("Yes [2] and. Use `a[9]` [1].", {1, 2})


@given(PLACES)
def test_an_index_is_not_a_citation(places):
    answer = "It reads argv[0], argv[7] and argv[1]. Then it stops [2]."
    said, check = checked(answer, places, ["Use argv[1] and argv[7].", "It stops."])
    assert (said, check.cited) == (answer, {2})


@given(PLACES)
def test_an_unsupported_figure_is_never_cited(places):
    sources = ["Probation lasts six months.", "Notice is 7 days."]
    said, check = checked(
        "By [1], it is 9 months. [1] Notice is a week, or 7 days [2].", places, sources
    )
    assert (
        said
        == "By, it is 9 months. (Not in the sources: 9 months.) Notice is a week, or 7 days [2]."
    )
    assert check.cited == {2}


@pytest.mark.parametrize(
    ("answer", "doubtful"),
    [
        ("滤芯每6个月更换一次[1]。", []),
        ("KV2310B的滤芯每六个月更换，自2026-04-08起[1]。", []),
        ("你用了两年，应当更换[1]。", []),
        ("滤芯每6年更换[1]。", ["6年"]),
        ("KV-2310C的滤芯每6个月更换[1]。", ["KV-2310C"]),
        ("自2026年4月18日起执行[1]。", ["2026年4月18日"]),
    ],
)
def test_figures_dates_and_codes_are_checked_in_any_spelling(answer, doubtful):
    source = "自2026年4月8日起，KV-2310B的滤芯每6个月更换一次。"
    said, check = checked(answer, sources=[source], question="我用了2年，要换吗？")
    assert (check.unsupported, "[1]" in said) == (doubtful, not doubtful)


@given(PLACES)
def test_a_refusal_carries_no_citation(places):
    said, check = checked("The sources do not say [1]. [2]", places)
    assert (said, check.cited, check.verdicts) == ("The sources do not say.", set(), [True])


def test_a_citation_is_attached_where_the_model_gives_none():
    sources = ["Hotels cost $180.", "Sick leave lasts twelve days."]
    assert checked("Sick leave is twelve days.", (), sources)[0] == "Sick leave is twelve days. [2]"


@pytest.mark.parametrize(
    ("asked", "written", "another"),
    [
        ("KV2310B", "KV-2310B", "KV-2310A"),
        ("M 7315", "M7315", "M7316"),
        ("E6", "E06", "E60"),
        ("2026-04-08", "2026年4月8日", "2026年8月4日"),
        ("8 April 2026", "2026/4/8", "2026/4/18"),
    ],
)
def test_codes_and_dates_have_the_same_terms_however_they_are_written(asked, written, another):
    assert identifiers(asked) and identifiers(asked) <= set(terms(written))
    assert not identifiers(asked) <= set(terms(another))


LINES = st.sampled_from(
    [
        "第一条 员工应当遵守制度。",
        "Steps:",
        "1. Open it.",
        "| a | b |",
        "",
        "A long sentence. " * 50,
    ]
)


@given(st.lists(LINES, max_size=20))
def test_segments_lose_nothing_and_join_again(lines):
    body = "\n".join(lines).strip()
    segments = segments_of(Chunk(body))
    assert "".join("".join(each.body for each in segments).split()) == "".join(body.split())
    assert not segments or joined(segments).split() == body.split()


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
