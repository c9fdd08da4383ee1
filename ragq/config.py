"""Settings: DATA/ragq.toml, overridden by RAGQ_* variables, then by flags."""

import os
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import AddressValueError, IPv6Address
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from platformdirs import user_cache_path
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    IPvAnyNetwork,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    field_validator,
)

from ragq.errors import BadRequest, explain
from ragq.language import message

OLLAMA_PORT = 11434
DEFAULT_OLLAMA_URL = f"http://127.0.0.1:{OLLAMA_PORT}"
DEFAULT_COLLECTION = "public_kb"
MEGABYTE = 1 << 20

# A server that listens on every address is reached at this machine's own.
_LOOPBACK_FOR = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}


def _split_list(value: object) -> object:
    """A variable gives a list as one string, with commas or spaces between its items."""
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _empty_if_none(value: object) -> object:
    """An empty variable counts as not set, so a model is turned off with the word "none"."""
    return "" if value == "none" else value


Listed = BeforeValidator(_split_list)
OptionalModel = Annotated[str, BeforeValidator(_empty_if_none)]
Origin = Annotated[str, Field(pattern=r"^[A-Za-z][\w+.-]*://[^/*\s]+/?$")]


@dataclass(frozen=True)
class LocalModel:
    """A model that runs inside ragq, and so is fetched, prepared and bundled by it."""

    setting: str
    source: str
    """A Hugging Face name or a folder."""
    required: bool
    """Without a required model ragq does not start. It starts without an optional one."""


class McpServer(BaseModel):
    """A server of tools, reached by a command or a URL, and the tools that may be called."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    command: list[str] = []
    url: str = ""
    tools: list[str]


class Settings(BaseModel):
    """Each field is described in docs/settings.md."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    data: Path = Path("data")
    host: str = "127.0.0.1"
    port: int = Field(5001, ge=0, le=65535)
    api_key: str = Field("", repr=False)
    trusted_networks: Annotated[list[IPvAnyNetwork], Listed] = []
    allowed_hosts: Annotated[list[str], Listed] = []
    allowed_origins: Annotated[list[Origin], Listed] = []

    ollama_url: str = DEFAULT_OLLAMA_URL
    chat_url: str = Field("", pattern=r"^(https?://\S+)?$")
    chat_api_key: str = Field("", repr=False, pattern=r"^[!-~]*$")
    chat_model: str = "qwen3.5:4b"
    embed_model: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    rerank_model: OptionalModel = ""
    chat_rerank_model: OptionalModel = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
    second_embed_model: OptionalModel = "ibm-granite/granite-embedding-107m-multilingual"
    judge_model: OptionalModel = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
    context_tokens: int = Field(4096, ge=1024)
    model_timeout_seconds: PositiveFloat = 180
    model_wait_seconds: PositiveFloat = 1800

    folders: dict[str, Path] = {}
    ignore: Annotated[list[str], Listed] = []
    settle_seconds: PositiveFloat = 0.3
    rescan_seconds: PositiveFloat = 30
    trash_days: float = Field(7, ge=0)
    task_keep_seconds: PositiveFloat = 3600
    trace_days: float = Field(30, ge=0)

    max_file_mb: PositiveInt = 512
    max_unpacked_mb: PositiveInt = 2048
    max_pages: PositiveInt = 10_000
    read_seconds: PositiveFloat = 600
    read_memory_mb: PositiveInt = 6144
    max_queued_tasks: PositiveInt = 20_000
    max_chats: PositiveInt = 8
    max_streams: PositiveInt = 220

    synonyms: list[list[str]] = []
    mcp_servers: dict[str, McpServer] = {}
    eval_route: bool = True
    partial_credit: bool = False
    log_level: Literal["debug", "info", "warning"] = "info"

    @field_validator("ollama_url")
    @classmethod
    def _complete_url(cls, url: str) -> str:
        """Read an address in any of the forms that OLLAMA_HOST takes."""
        scheme, _, rest = url.strip().strip("\"'").rpartition("://")
        authority, slash, path = rest.partition("/")
        credentials, at, host_and_port = authority.rpartition("@")
        with suppress(AddressValueError):
            host_and_port = f"[{IPv6Address(host_and_port)}]"
        address = urlsplit(f"//{host_and_port}")

        host = address.hostname or ""
        host = _LOOPBACK_FOR.get(host, host)
        if ":" in host:
            host = f"[{host}]"
        # As in Ollama, a scheme brings its own default port.
        port = address.port or (None if scheme else OLLAMA_PORT)
        host_and_port = f"{host}:{port}" if port else host
        return f"{scheme or 'http'}://{credentials}{at}{host_and_port}{slash}{path}".rstrip("/")

    @property
    def ollama_embed_model(self) -> str:
        """The embedder's name in Ollama, or "" if it runs inside ragq."""
        is_in_ollama = self.embed_model.startswith("ollama:")
        return self.embed_model.removeprefix("ollama:") if is_in_ollama else ""

    @property
    def local_models(self) -> list[LocalModel]:
        """The models that start-up prepares, the doctor checks and a bundle carries."""
        embedder = "" if self.ollama_embed_model else self.embed_model
        chat_reranker = "" if self.rerank_model else self.chat_rerank_model
        models = [
            LocalModel("embed_model", embedder, required=True),
            LocalModel("rerank_model", self.rerank_model, required=False),
            LocalModel("chat_rerank_model", chat_reranker, required=False),
            LocalModel("second_embed_model", self.second_embed_model, required=False),
            LocalModel("judge_model", self.judge_model, required=False),
        ]
        return [model for model in models if model.source]

    @property
    def documents(self) -> Path:
        """The folder of users' files."""
        return self.data / "documents"

    @property
    def state(self) -> Path:
        """The folder of the database, the index and all else that ragq keeps."""
        return self.data / "state"


def cache_folder() -> Path:
    """Give the folder where prepared models are kept."""
    return user_cache_path("ragq")


def load(data: Path | None = None, **flags: Any) -> Settings:
    """Read the settings for a data folder. A flag that is None was not given."""
    data = (data or Path(os.environ.get("RAGQ_DATA", "data"))).expanduser().resolve()
    file = data / "ragq.toml"
    values: dict[str, Any] = {"ollama_url": os.environ.get("OLLAMA_HOST") or DEFAULT_OLLAMA_URL}
    try:
        if file.exists():
            values |= tomllib.loads(file.read_text(encoding="utf-8-sig"))
        for name in Settings.model_fields:
            if value := os.environ.get(f"RAGQ_{name.upper()}"):
                values[name] = value
        values |= {name: value for name, value in flags.items() if value is not None}
        settings = Settings.model_validate(values | {"data": data})
    except ValidationError as error:
        raise BadRequest(message("setting_bad", file=file, faults=explain(error))) from error
    except ValueError as error:
        raise BadRequest(message("settings_not_toml", file=file, reason=str(error))) from error
    folders = {name: data / folder.expanduser() for name, folder in settings.folders.items()}
    return settings.model_copy(update={"folders": folders})
