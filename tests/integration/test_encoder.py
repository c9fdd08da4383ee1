"""Our int8 encoder against sentence-transformers, and the checkpoints that it must refuse."""

import json
from pathlib import Path

import numpy as np
import pytest

from ragq.errors import EmbeddingError
from ragq.inference.embedder import LocalEmbedder
from ragq.inference.encoder import Encoder
from ragq.inference.reranker import Reranker
from tests.support import references
from tests.support.references import NEWER_FILES, QUESTION, TEXTS, variant

REFERENCES = np.load(references.FILE)
AGREEMENT = 0.98  # Rounding the weights to int8 costs up to 0.015 of the cosine.
POOLING = "1_Pooling/config.json"
SETTINGS = "sentence_bert_config.json"
PROMPTS = "config_sentence_transformers.json"
MODULES = NEWER_FILES["modules.json"]


@pytest.fixture
def checkpoint(tmp_path, monkeypatch):
    """Makes a newer checkpoint with some files changed. It is prepared in a cache of its own."""
    monkeypatch.setattr("ragq.inference.hub.cache_folder", lambda: tmp_path / "cache")
    return lambda changes: variant(tmp_path / "model", NEWER_FILES | changes)


def worst_cosine(embedder, reference):
    return (embedder.queries(TEXTS) * REFERENCES[reference]).sum(axis=1).min()


def test_the_default_embedder_agrees_with_the_reference(embedder):
    assert worst_cosine(embedder, "multilingual") > AGREEMENT


def test_a_wordpiece_embedder_agrees_with_the_reference():
    assert worst_cosine(LocalEmbedder(references.ENGLISH_ONLY), "english_only") > AGREEMENT


def test_a_cross_encoder_agrees_with_the_reference():
    scores = Reranker(references.CROSS_ENCODER).scores(QUESTION, TEXTS)
    assert scores == pytest.approx(REFERENCES["logits"], abs=0.3)


def test_a_newer_checkpoint_has_its_pooling_prompt_and_length_read(checkpoint):
    source = checkpoint({})
    assert worst_cosine(LocalEmbedder(source), "newer") > AGREEMENT
    assert Encoder(source).manifest.window == 64


def test_an_older_checkpoint_is_read_and_a_changed_one_is_a_new_model(checkpoint):
    before = Encoder(checkpoint({}))
    older = {
        POOLING: {"pooling_mode_cls_token": False, "pooling_mode_mean_tokens": True},
        SETTINGS: {"max_seq_length": 100, "do_lower_case": False},
        PROMPTS: {"prompts": {"any": "Text: "}, "default_prompt_name": "any"},
    }
    after = Encoder(checkpoint(older))
    assert (after.manifest.window, after.manifest.first_token) == (100, False)
    assert (after.manifest.query_prefix, after.manifest.passage_prefix) == ("Text: ", "Text: ")
    assert after.name != before.name


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({POOLING: {"pooling_mode": "lasttoken"}}, "lasttoken"),
        ({POOLING: {"pooling_mode": ["cls", "mean"]}}, "cls, mean"),
        ({POOLING: {"pooling_mode_max_tokens": True}}, "max_tokens"),
        ({POOLING: {"pooling_mode": "mean", "include_prompt": False}}, "include_prompt"),
        ({POOLING: {"pooling_mode": "mean", "whitening": True}}, "whitening"),
        ({SETTINGS: {"query_expansion": {"length": 32}}}, "query_expansion"),
        ({SETTINGS: {"transformer_task": "fill-mask"}}, "fill-mask"),
        ({"modules.json": [*MODULES, {"path": "2", "type": "models.LayerNorm"}]}, "LayerNorm"),
    ],
)
def test_a_checkpoint_that_is_not_understood_is_refused(checkpoint, changes, cause):
    with pytest.raises(EmbeddingError, match=f"{cause}.*ollama:NAME"):
        Encoder(checkpoint(changes))


def test_text_is_put_in_lower_case_if_the_checkpoint_says_so(checkpoint):
    tokenizer = json.loads(Path(checkpoint({}), "tokenizer.json").read_bytes())
    tokenizer["normalizer"]["lowercase"] = False
    changes = {"tokenizer.json": tokenizer, SETTINGS: {"do_lower_case": True}}
    encoder = Encoder(checkpoint(changes))
    assert encoder.tokenize("The PUMP") == encoder.tokenize("the pump")
