"""What sentence-transformers on PyTorch gives for a few texts, to hold our own encoder to.

To compute the references again, run this in a virtualenv that has sentence-transformers:

    python -m tests.support.references
"""

import json
import shutil
import tempfile
from pathlib import Path

import numpy as np
from huggingface_hub import snapshot_download

FILE = Path(__file__).with_suffix(".npz")
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_ONLY = "sentence-transformers/all-MiniLM-L6-v2"
CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"

QUESTION = "How often is the pump oiled?"
TEXTS = [
    "The pump is oiled every ninety days.",
    "Pumps over 7.5 kW (model XR-200) need a second inspection",
    "Café receipts, naïve estimates & résumés go to HR",
    "员工每年享有十五天带薪年假。",
    "VPN 密码须在９０天内更换",
    "leave",
]

NEWER_FILES = {
    "modules.json": [
        {
            "idx": 0,
            "name": "0",
            "path": "",
            "type": "sentence_transformers.base.modules.transformer.Transformer",
        },
        {
            "idx": 1,
            "name": "1",
            "path": "1_Pooling",
            "type": "sentence_transformers.sentence_transformer.modules.pooling.Pooling",
        },
    ],
    "1_Pooling/config.json": {
        "embedding_dimension": 384,
        "pooling_mode": "cls",
        "include_prompt": True,
    },
    "sentence_bert_config.json": {
        "transformer_task": "feature-extraction",
        "modality_config": {
            "text": {"method": "forward", "method_output_name": "last_hidden_state"}
        },
        "module_output_name": "token_embeddings",
    },
    "tokenizer_config.json": {"model_max_length": 64, "tokenizer_class": "BertTokenizer"},
    "config_sentence_transformers.json": {
        "model_type": "SentenceTransformer",
        "prompts": {"query": "Find: ", "document": ""},
    },
}
"""The files as sentence-transformers 6 writes them, for first-token pooling and 64 tokens."""


def variant(folder, files):
    """Make `folder` a copy of the English model, with some of its JSON files replaced."""
    original = Path(snapshot_download(ENGLISH_ONLY, allow_patterns=["*.json", "*.safetensors"]))
    shutil.rmtree(folder, ignore_errors=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    for name in {"config.json", "model.safetensors", "tokenizer.json"} - files.keys():
        (folder / name).symlink_to(original / name)
    return str(folder)


def main():
    from sentence_transformers import CrossEncoder, SentenceTransformer

    def vectors(source):
        encoded = SentenceTransformer(source).encode_query(TEXTS, normalize_embeddings=True)
        return encoded.astype(np.float16)

    with tempfile.TemporaryDirectory() as scratch:
        np.savez(
            FILE,
            multilingual=vectors(MULTILINGUAL),
            english_only=vectors(ENGLISH_ONLY),
            newer=vectors(variant(Path(scratch), NEWER_FILES)),
            logits=CrossEncoder(CROSS_ENCODER).predict([(QUESTION, text) for text in TEXTS]),
        )


if __name__ == "__main__":
    main()
