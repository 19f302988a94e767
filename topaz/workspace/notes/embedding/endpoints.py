"""The OpenAI-style and Ollama embedding endpoints."""

import json
import re
import time
from collections.abc import Sequence
from email.utils import mktime_tz, parsedate_tz
from http.client import HTTPException
from typing import Any
from urllib import request
from urllib.error import HTTPError
from urllib.parse import urlsplit

import numpy as np

from topaz.workspace.notes.arithmetic import Vector
from topaz.workspace.notes.embedding.model import EmbeddingError, TextRefused, TextTooLong

_RETRY_PAUSES = (0.2, 0.8)
_LONGEST_PAUSE = 60.0
_LARGEST_REPLY = 64 * 1024 * 1024
_LONGEST_QUOTE = 200
_BUSY = (408, 429, 502, 503, 504)
_ABOUT_THE_TEXT = (400, 422, 500)
_TOO_LARGE = 413
# No status says so, and each server has its own words.
_TOO_LONG = re.compile(
    r"context|too (long|large|many tokens)|(exceed|maximum|less than|longer than).*(token|length)|token limit",
    re.IGNORECASE,
)
# Squares of such numbers, summed, stay finite.
_LARGEST_COMPONENT = 1e100


class _NoRedirects(request.HTTPRedirectHandler):
    def redirect_request(self, *_: Any) -> None:
        """A redirect would take the key, and the notes, to a host that the user did not name."""


class Connection:
    """JSON over POST, with a time limit and a bounded number of tries."""

    def __init__(self, base_url: str, api_key: str, timeout_seconds: float) -> None:
        try:
            self._address = urlsplit(base_url)
            is_web_address = self._address.scheme in ("http", "https") and self._address.hostname
            _ = self._address.port  # reading it checks it
        except ValueError:
            is_web_address = False
        if not is_web_address or "@" in self._address.netloc:
            raise EmbeddingError("EMBED_API_URL must look like http://127.0.0.1:1234/v1; a key goes in EMBED_API_KEY")
        if not (api_key.isascii() and api_key.isprintable()):
            raise EmbeddingError("EMBED_API_KEY has a character that an HTTP header cannot hold")
        self.base_url = base_url.rstrip("/")
        self._api_key = api_key
        self._timeout = timeout_seconds
        is_this_machine = self._address.hostname in ("localhost", "127.0.0.1", "::1")
        self._opener = request.build_opener(_NoRedirects, request.ProxyHandler({} if is_this_machine else None))

    def post(self, route: str, payload: dict[str, Any]) -> Any:
        url = self.base_url + route
        pauses = list(_RETRY_PAUSES)
        while True:
            asked_pause = 0.0
            try:
                return self._exchange(url, payload)
            except HTTPError as error:
                explanation = self._explanation(error)
                message = f"{url} answered HTTP {error.code}{explanation[:_LONGEST_QUOTE]}"
                if error.code == _TOO_LARGE or (error.code in _ABOUT_THE_TEXT and _TOO_LONG.search(explanation)):
                    raise TextTooLong(message) from None
                failure = (TextRefused if error.code in _ABOUT_THE_TEXT else EmbeddingError)(message)
                if error.code not in (*_BUSY, 500):
                    raise failure from None
                if (asked_pause := _seconds_asked(error.headers.get("Retry-After", ""))) > _LONGEST_PAUSE:
                    raise EmbeddingError(f"{message}; it asks for a pause of {asked_pause:.0f} s") from None
            except (OSError, HTTPException, ValueError) as error:
                cause = getattr(error, "reason", error)
                # A second wait as long as the first would outlast any client's patience.
                if isinstance(cause, TimeoutError):
                    raise EmbeddingError(f"{url} gave no answer within {self._timeout:g} s (EMBED_TIMEOUT)") from None
                failure = EmbeddingError(f"cannot reach {url}: {getattr(cause, 'strerror', None) or cause}")
            if not pauses:
                raise failure
            time.sleep(max(pauses.pop(0), asked_pause))

    def _exchange(self, url: str, payload: dict[str, Any]) -> Any:
        headers = {"Content-Type": "application/json"}
        headers |= {"Authorization": f"Bearer {self._api_key}"} if self._api_key else {}
        deadline = time.monotonic() + self._timeout
        received = bytearray()
        with self._opener.open(
            request.Request(url, json.dumps(payload).encode(), headers), None, self._timeout
        ) as reply:
            while block := reply.read1(1 << 20):
                received += block
                # The socket's own limit starts again with every byte.
                if time.monotonic() > deadline:
                    raise TimeoutError
                if len(received) > _LARGEST_REPLY:
                    raise EmbeddingError(f"{url} answered with more than {_LARGEST_REPLY:,} bytes")
        try:
            return json.loads(received)
        except (ValueError, RecursionError):
            raise TextRefused(f"{url} did not answer with JSON") from None

    def _explanation(self, error: HTTPError) -> str:
        try:
            with error:
                text = " ".join(error.read(4096).decode(errors="replace").split())
        except (OSError, HTTPException):
            return ""
        text = text.replace(self._api_key, "***") if self._api_key else text
        return f": {text}" if text else ""


class OpenAiEndpoint:
    batch_size = 32
    may_change = True

    def __init__(self, connection: Connection, model: str) -> None:
        self._connection = connection
        self._model = {"model": model} if model else {}
        # Without a name, the address is all that tells one model from another.
        self.identity = f"openai:{model or connection.base_url}"

    def embed(self, texts: Sequence[str]) -> list[Vector]:
        reply = self._connection.post("/embeddings", {"input": texts[0] if len(texts) == 1 else texts, **self._model})
        try:
            rows = [row["embedding"] for row in sorted(reply["data"], key=lambda row: row.get("index", 0))]
        except (KeyError, TypeError, AttributeError):
            rows = []
        return _vectors(rows, len(texts))


class OllamaEndpoint:
    """`/api/embeddings` takes one text. `/api/embed` takes many, but scales each vector to length 1, which would
    change centred scores. So it is used only once it has been seen to give this model's vectors unchanged.
    """

    may_change = True

    def __init__(self, connection: Connection, model: str) -> None:
        self._connection = connection
        self._model = model or "nomic-embed-text"
        self._can_batch: bool | None = None
        self.identity = f"ollama:{self._model}"
        self.batch_size = 16

    def embed(self, texts: Sequence[str]) -> list[Vector]:
        if self._can_batch and len(texts) > 1:
            return self._many(texts)
        first = self._one(texts[0])
        if self._can_batch is None and len(texts) > 1:
            try:
                other = self._many(texts[:1])[0]
                self._can_batch = other.shape == first.shape and np.allclose(other, first, atol=1e-6)
            except EmbeddingError:
                self._can_batch = False
            self.batch_size = self.batch_size if self._can_batch else 1
        return [first, *(self._many(texts[1:]) if self._can_batch and texts[1:] else map(self._one, texts[1:]))]

    def _one(self, text: str) -> Vector:
        reply = self._connection.post("/api/embeddings", {"model": self._model, "prompt": text})
        return _vectors([reply.get("embedding")] if isinstance(reply, dict) else [], 1)[0]

    def _many(self, texts: Sequence[str]) -> list[Vector]:
        reply = self._connection.post("/api/embed", {"model": self._model, "input": texts})
        return _vectors(reply.get("embeddings") if isinstance(reply, dict) else [], len(texts))


def _seconds_asked(retry_after: str) -> float:
    """The header holds a number of seconds, or a date."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after.strip()):
        return float(retry_after)
    date = parsedate_tz(retry_after)
    return mktime_tz(date) - time.time() if date else 0.0


def _vectors(rows: Any, count: int) -> list[Vector]:
    try:
        vectors = [np.array(row, dtype=np.float64) for row in rows]
    except (TypeError, ValueError, OverflowError):
        vectors = []
    is_sound = all(v.ndim == 1 and len(v) and np.abs(v).max() < _LARGEST_COMPONENT for v in vectors)
    if len(vectors) != count or not is_sound:
        raise TextRefused("the endpoint's answer does not hold a vector of finite numbers for each text")
    return vectors
