"""Picks the model that the environment asks for. Notes go to an endpoint only if the user has named one."""

import math
from collections.abc import Mapping
from importlib.util import find_spec

from topaz.workspace.notes.embedding.endpoints import Connection, OllamaEndpoint, OpenAiEndpoint
from topaz.workspace.notes.embedding.model import EmbeddingError, Model
from topaz.workspace.policy import SWITCHED_ON

DEFAULT_LOCAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

# Naming one of these providers names its usual address.
_USUAL_URLS = {
    "lmstudio": "http://127.0.0.1:1234/v1",
    "openai": "http://127.0.0.1:1234/v1",
    "ollama": "http://127.0.0.1:11434",
}
_DEFAULT_TIMEOUT_SECONDS = 60.0
_LOCAL_MODULES = ("huggingface_hub", "onnxruntime", "safetensors", "threadpoolctl", "tokenizers")


def is_enabled(environment: Mapping[str, str]) -> bool:
    return environment.get("EMBED_ENABLED", "true").strip().lower() in SWITCHED_ON


def names_endpoint(environment: Mapping[str, str]) -> bool:
    provider, url = (environment.get(name, "").strip().lower() for name in ("EMBED_PROVIDER", "EMBED_API_URL"))
    return provider != "local" and bool(provider or url)


def choose_model(environment: Mapping[str, str], *, may_download: bool = True) -> Model:
    def setting(name: str) -> str:
        return environment.get(name, "").strip()

    if not is_enabled(environment):
        raise EmbeddingError("embeddings are turned off: EMBED_ENABLED is not `true`, `1`, `yes` or `on`")
    provider, name, url = setting("EMBED_PROVIDER").lower(), setting("EMBED_MODEL"), setting("EMBED_API_URL")
    timeout = _timeout(setting("EMBED_TIMEOUT"))
    if not names_endpoint(environment):
        return _local(name or DEFAULT_LOCAL_MODEL, may_download)
    if not (url or provider in _USUAL_URLS):
        known = ", ".join(f"`{known}`" for known in ("local", *_USUAL_URLS))
        raise EmbeddingError(
            f"EMBED_PROVIDER is {provider!r}, which needs EMBED_API_URL; without it, give one of {known}"
        )
    base_url = (url or _USUAL_URLS[provider]).rstrip("/")
    base_url = base_url.removesuffix("/v1") if provider == "ollama" else base_url
    connection = Connection(base_url, setting("EMBED_API_KEY"), timeout)
    return OllamaEndpoint(connection, name) if provider == "ollama" else OpenAiEndpoint(connection, name)


def _local(name: str, may_download: bool) -> Model:
    if not all(map(find_spec, _LOCAL_MODULES)):
        raise EmbeddingError(
            "the local model needs the `embeddings` extra: run `pip install '.[embeddings]'` in the toolchain's source "
            "folder, or name an endpoint with EMBED_API_URL"
        )
    from topaz.workspace.notes.embedding.local import LocalModel

    return LocalModel(name, may_download=may_download)


def _timeout(text: str) -> float:
    try:
        seconds = float(text or _DEFAULT_TIMEOUT_SECONDS)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= 86400:
        raise EmbeddingError(f"EMBED_TIMEOUT must be a number of seconds, up to a day, not {text!r}")
    return seconds
