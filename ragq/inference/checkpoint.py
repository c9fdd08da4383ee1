"""Read how a sentence-transformers checkpoint is meant to be run.

Its JSON files state the pooling, the longest input and the prompts. Older and newer releases
write these under different keys, and both are read. Anything else that they ask for is refused,
because ignoring it would give vectors that look right and are wrong.
"""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ragq.errors import EmbeddingError
from ragq.language import message

LONGEST_WINDOW = 512

# Vectors are always scaled to length 1, so it makes no difference what the sum is divided by.
_MEAN_POOLING = {"mean", "mean_tokens", "mean_sqrt_len_tokens"}
_FIRST_TOKEN_POOLING = {"cls", "cls_token"}
_MODULES = {"Transformer", "Pooling", "Normalize"}
_TASKS = {"feature-extraction", "sequence-classification"}
_POOLING_KEYS = {"embedding_dimension", "word_embedding_dimension", "include_prompt"}
_TRANSFORMER_KEYS = {
    "max_seq_length",
    "do_lower_case",
    "transformer_task",
    "modality_config",
    "module_output_name",
    "unpad_inputs",
}


class Manifest(BaseModel):
    """How a prepared model is to be run, as its checkpoint states it."""

    window: int
    first_token: bool
    query_prefix: str
    passage_prefix: str
    lower_case: bool = False
    labels: list[str] = []
    """The names of a classifier's outputs."""


def read_json(file: Path) -> Any:
    """Return the file's content, or an empty mapping if the checkpoint has no such file."""
    return json.loads(file.read_bytes()) if file.exists() else {}


def unsupported(source: str, feature: str) -> EmbeddingError:
    """Return the error for a checkpoint that asks for something the encoder cannot do."""
    return EmbeddingError(message("local_model_unsupported", source=source, feature=feature))


def read_manifest(source: str, folder: Path, positions: int) -> Manifest:
    """Describe the checkpoint in `folder`, whose position table has `positions` rows."""
    transformer = _transformer_settings(source, folder)
    pooling = _pooling_settings(source, folder)
    query_prefix, passage_prefix = _prefixes(source, folder)

    first_token = _pools_first_token(source, pooling)
    leaves_out_prompt = not pooling.get("include_prompt", True)
    if leaves_out_prompt and (query_prefix or passage_prefix):
        raise unsupported(source, "include_prompt = false")

    # Newer checkpoints leave the length to the tokenizer.
    tokenizer = read_json(folder / "tokenizer_config.json")
    length = transformer.get("max_seq_length") or tokenizer.get("model_max_length") or positions
    return Manifest(
        window=min(length, positions, LONGEST_WINDOW),
        first_token=first_token,
        query_prefix=query_prefix,
        passage_prefix=passage_prefix,
        lower_case=bool(transformer.get("do_lower_case")),
    )


def _transformer_settings(source: str, folder: Path) -> dict[str, Any]:
    settings: dict[str, Any] = read_json(folder / "sentence_bert_config.json")
    for key, value in settings.items():
        is_unknown_task = key == "transformer_task" and value not in _TASKS
        if is_unknown_task or (value and key not in _TRANSFORMER_KEYS):
            raise unsupported(source, f"{key} = {value}")
    return settings


def _pooling_settings(source: str, folder: Path) -> dict[str, Any]:
    pooling_folder = "1_Pooling"
    for module in read_json(folder / "modules.json"):
        kind = module["type"].rpartition(".")[2]
        if kind not in _MODULES:
            raise unsupported(source, module["type"])
        if kind == "Pooling":
            pooling_folder = module["path"]
    settings: dict[str, Any] = read_json(folder / pooling_folder / "config.json")
    for key, value in settings.items():
        if value and key not in _POOLING_KEYS and not key.startswith("pooling_mode"):
            raise unsupported(source, f"{key} = {value}")
    return settings


def _pools_first_token(source: str, pooling: dict[str, Any]) -> bool:
    """Newer checkpoints name their modes under one key. Older ones have a flag for each mode."""
    flagged = [
        key.removeprefix("pooling_mode_")
        for key, is_on in pooling.items()
        if key.startswith("pooling_mode_") and is_on
    ]
    stated = pooling.get("pooling_mode") or flagged or "mean"
    mode = stated if isinstance(stated, str) else ", ".join(stated)
    if mode not in _MEAN_POOLING | _FIRST_TOKEN_POOLING:
        raise unsupported(source, f"pooling_mode = {mode}")
    return mode in _FIRST_TOKEN_POOLING


def _prefixes(source: str, folder: Path) -> tuple[str, str]:
    """Return the text to put before a query, and the text to put before a passage."""
    settings = read_json(folder / "config_sentence_transformers.json")
    prompts = settings.get("prompts") or {}
    if "e5-" in source.lower() and not any(prompts.values()):
        return "query: ", "passage: "  # The E5 models state these only in their model cards.
    default = prompts.get(settings.get("default_prompt_name"), "")
    passage = prompts.get("document") or prompts.get("passage") or prompts.get("corpus")
    return prompts.get("query") or default, passage or default
