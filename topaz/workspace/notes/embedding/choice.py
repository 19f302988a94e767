"""Picks the model that the environment asks for."""

import math
import os
from collections.abc import Mapping
from importlib.util import find_spec

from topaz.workspace.notes.embedding.endpoints import Connection, OllamaEndpoint, OpenAiEndpoint
from topaz.workspace.notes.embedding.model import EmbeddingError, Model

DEFAULT_URL = "http://127.0.0.1:1234/v1"
DEFAULT_LOCAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_DEFAULT_TIMEOUT_SECONDS = 60.0
_LOCAL_MODULES = ("huggingface_hub", "onnxruntime", "safetensors", "threadpoolctl", "tokenizers")


def is_enabled(environment: Mapping[str, str]) -> bool:
    return environment.get("EMBED_ENABLED", "true").strip().lower() == "true"


def choose_model(environment: Mapping[str, str], default_url: str = DEFAULT_URL) -> Model:
    def setting(name: str) -> str:
        return environment.get(name, "").strip()

    if not is_enabled(environment):
        raise EmbeddingError("embeddings are turned off: EMBED_ENABLED is not `true`")
    provider, name, url = setting("EMBED_PROVIDER").lower(), setting("EMBED_MODEL"), setting("EMBED_API_URL")
    if provider == "local" and not url:
        return _local(name or DEFAULT_LOCAL_MODEL, "EMBED_PROVIDER is `local`")
    base_url = (url or default_url).rstrip("/")
    base_url = base_url.removesuffix("/v1") if provider == "ollama" else base_url
    connection = Connection(base_url, setting("EMBED_API_KEY"), _timeout(setting("EMBED_TIMEOUT")))
    if not url and not connection.is_listening():
        # A bare name was meant for the endpoint. The hub's have the form `owner/name`.
        is_local_name = "/" in name or os.path.isdir(name)
        reason = f"EMBED_API_URL is not set and nothing answers at {default_url}"
        return _local(name if is_local_name else DEFAULT_LOCAL_MODEL, reason)
    return OllamaEndpoint(connection, name) if provider == "ollama" else OpenAiEndpoint(connection, name)


def _local(name: str, reason: str) -> Model:
    if not all(map(find_spec, _LOCAL_MODULES)):
        raise EmbeddingError(
            f"{reason}, and a local model needs the `embeddings` extra: "
            "run `pip install '.[embeddings]'` in the toolchain's source folder"
        )
    from topaz.workspace.notes.embedding.local import LocalModel

    return LocalModel(name)


def _timeout(text: str) -> float:
    try:
        seconds = float(text or _DEFAULT_TIMEOUT_SECONDS)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= 86400:
        raise EmbeddingError(f"EMBED_TIMEOUT must be a number of seconds, up to a day, not {text!r}")
    return seconds
