"""A sentence model that runs in this process, from a folder or from the model hub. It loads on first use."""

import json
import os
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from topaz.workspace.notes.arithmetic import Vector, unit
from topaz.workspace.notes.embedding import bert
from topaz.workspace.notes.embedding.model import EmbeddingError

_SETTINGS = ("config.json", "sentence_bert_config.json", "1_Pooling/config.json", "tokenizer.json")
_BERT_WEIGHTS = "model.safetensors"
_ONNX_WEIGHTS = ("onnx/model.onnx", "model.onnx")
_WEIGHTS = (*_ONNX_WEIGHTS, _BERT_WEIGHTS)
_DEFAULT_WINDOW_TOKENS = 256

Network = Callable[[list[int]], bert.Floats]


class LocalModel:
    batch_size = 4
    may_change = False

    def __init__(self, name: str, *, may_download: bool = True) -> None:
        folder = Path(name).expanduser()
        self._folder = folder.resolve() if folder.is_dir() else None
        if not self._folder and (name.count("/") != 1 or name.startswith(("/", ".", "~"))):
            problem = f"EMBED_MODEL is {name!r}, which is neither a folder nor a hub name like `owner/name`"
            raise EmbeddingError(f"{problem}; if it is an endpoint's model, name the endpoint with EMBED_API_URL")
        self._name = name
        self._may_download = may_download
        self._lock = threading.Lock()
        self._encoder: _Encoder | None = None
        self.identity = f"local:{_folder_identity(self._folder) if self._folder else name}"

    def embed(self, texts: Sequence[str]) -> list[Vector]:
        with self._lock:
            try:
                self._encoder = self._encoder or _Encoder(self._folder or _fetched(self._name, self._may_download))
                return [self._encoder.embed(text) for text in texts]
            except Exception as error:  # the hub's client and three native libraries share no narrower class
                cause = str(error).strip().partition("\n")[0] or type(error).__name__
                raise EmbeddingError(f"cannot use the local model {self._name}: {cause}") from None


class _Encoder:
    def __init__(self, folder: Path) -> None:
        if not (folder / "tokenizer.json").is_file():
            raise EmbeddingError("it has no tokenizer.json")
        config, sentence_config, pooling = (_settings(folder / name) for name in _SETTINGS[:3])
        self._network = _network(folder, config)
        self._pools_first_token = bool(pooling.get("pooling_mode_cls_token"))
        self._window: int = min(sentence_config.get("max_seq_length") or _DEFAULT_WINDOW_TOKENS, 512)
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.truncation = tokenizer.padding = None
        self._tokenizer = tokenizer.compile()

    def embed(self, text: str) -> Vector:
        """The model reads only so many tokens, often a third of a chunk. A longer text is the mean of its windows."""
        ids = list(self._tokenizer.encode(text).ids)
        opening, words, closing = ids[:1], ids[1:-1], ids[-1:]
        windows = np.array_split(np.array(words, dtype=np.int64), max(1, -(-len(words) // (self._window - 2))))
        states = [self._network(opening + window.tolist() + closing) for window in windows]
        pooled = [rows[0] if self._pools_first_token else rows.mean(axis=0) for rows in states]
        return unit(np.mean(pooled, axis=0, dtype=np.float64))


def _network(folder: Path, config: dict[str, Any]) -> Network:
    """ONNX runs any architecture, on every core. The two give one model the same vectors, to about 0.0003."""
    for name in _ONNX_WEIGHTS:
        if (folder / name).is_file():
            return _onnx_network(folder / name)
    if (folder / _BERT_WEIGHTS).is_file() and bert.can_run(config):
        return bert.Bert(folder / _BERT_WEIGHTS, config)
    raise EmbeddingError(f"it has neither {_ONNX_WEIGHTS[0]} nor a BERT model in {_BERT_WEIGHTS}")


def _onnx_network(path: Path) -> Network:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    session = onnxruntime.InferenceSession(str(path), providers=["CPUExecutionProvider"])

    def run(ids: list[int]) -> bert.Floats:
        row = np.array([ids], dtype=np.int64)
        inputs = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        states: bert.Floats = session.run(None, {given.name: inputs[given.name] for given in session.get_inputs()})[0]
        return states.reshape(-1, states.shape[-1])

    return run


def _fetched(name: str, may_download: bool) -> Path:
    """The model's folder in the hub client's cache. Once it is whole, the network is left alone."""
    from huggingface_hub import hf_hub_download, list_repo_files, try_to_load_from_cache

    for weights in _WEIGHTS:
        # The weights are fetched last, so the rest is there if they are.
        if isinstance(cached := try_to_load_from_cache(name, weights), str):
            folder = Path(cached).parents[weights.count("/")]
            if (folder / "tokenizer.json").is_file():
                return folder
    if not may_download:
        raise EmbeddingError("it has not been downloaded; `topaz notes index --embeddings` fetches it")
    offered = list_repo_files(name)
    if not (weights := next((weights for weights in _WEIGHTS if weights in offered), "")):
        raise EmbeddingError(f"it has none of {', '.join(_WEIGHTS)}")
    fetched = [hf_hub_download(name, file) for file in (*_SETTINGS, weights + "_data", weights) if file in offered]
    return Path(fetched[-1]).parents[weights.count("/")]


def _settings(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}


def _folder_identity(folder: Path) -> str:
    """Other weights in the same folder are another model."""
    weights = [os.stat(folder / name) for name in _WEIGHTS if (folder / name).is_file()]
    return str(folder) + "".join(f"@{status.st_size}-{int(status.st_mtime)}" for status in weights)
