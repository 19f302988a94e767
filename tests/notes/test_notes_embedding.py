"""The endpoints, against a loopback server."""

import socket
import threading
import time
from contextlib import nullcontext
from email.utils import formatdate

import pytest
from loopback_endpoint import closed_url

from topaz.workspace.notes.embedding.choice import choose_model
from topaz.workspace.notes.embedding.model import EmbeddingError, embed_in_batches


def model(**settings):
    return choose_model(settings)


def embedded(model, texts):
    found = {text: vector for batch in embed_in_batches(model, texts) for text, vector in batch.items()}
    return [found[text].tolist() for text in texts]


def test_the_openai_form(endpoint):
    named = model(EMBED_API_URL=endpoint.url + "/", EMBED_MODEL="m", EMBED_API_KEY="k", EMBED_PROVIDER="lmstudio")
    assert embedded(named, [f"v({n}, 1)" for n in range(70)]) == [[n, 1] for n in range(70)]
    assert [(seen.path, len(seen.texts), seen.body["model"], seen.authorization) for seen in endpoint.requests] == [
        ("/v1/embeddings", size, "m", "Bearer k") for size in (32, 32, 6)
    ]
    model(EMBED_API_URL=endpoint.url).embed(["x"])
    assert endpoint.requests[-1] == ("/v1/embeddings", {"input": "x"}, None)


def test_a_server_that_takes_one_text_at_a_time(endpoint):
    endpoint.interfere = lambda seen: (422, "no lists") if isinstance(seen.body["input"], list) else None
    assert embedded(model(EMBED_API_URL=endpoint.url), [f"v({n})" for n in range(5)]) == [[n] for n in range(5)]
    assert [len(seen.texts) for seen in endpoint.requests] == [5, 2] + [1] * 6


def test_an_endpoint_that_breaks_halfway_is_soon_left_alone(endpoint):
    endpoint.interfere = lambda seen: None if len(endpoint.requests) == 3 else (400, "broken")
    with pytest.raises(EmbeddingError, match="broken"):
        embedded(model(EMBED_API_URL=endpoint.url), list(map(str, range(200))))
    assert len(endpoint.requests) == 10


@pytest.mark.parametrize(("length", "has_batch_route", "requests"), [(1, True, 3), (2, True, 6), (1, False, 6)])
def test_ollama_is_batched_only_where_that_changes_no_vector(endpoint, length, has_batch_route, requests):
    endpoint.interfere = lambda seen: None if has_batch_route or seen.path == "/api/embeddings" else (404, "")
    ollama = model(EMBED_API_URL=endpoint.url, EMBED_PROVIDER="ollama")
    assert embedded(ollama, [f"{n} v(0, {length})" for n in range(5)]) == [[0, length]] * 5
    assert endpoint.requests[0][:2] == ("/api/embeddings", {"model": "nomic-embed-text", "prompt": f"0 v(0, {length})"})
    assert len(endpoint.requests) == requests


def test_a_busy_endpoint_is_tried_again(endpoint):
    endpoint.interfere = lambda seen: (429, "") if len(endpoint.requests) == 1 else None
    assert embedded(model(EMBED_API_URL=endpoint.url), ["v(7)"]) == [[7]]


@pytest.mark.parametrize(
    ("status", "reply", "message", "requests"),
    [
        (503, "loading", "HTTP 503.*loading", 3),
        (401, "bad key sesame", r"bad key \*\*\*", 1),
        (302, "", "HTTP 302", 1),
        (200, b"<html>", "JSON", 3),
        (200, {"data": []}, "vector", 3),
        (200, b'{"data": [{"embedding": [NaN]}]}', "finite", 3),
        (200, {"data": [{"embedding": {"a": 1}}]}, "vector", 3),
    ],
)
def test_a_failing_endpoint_is_soon_left_alone(endpoint, status, reply, message, requests):
    endpoint.interfere = lambda seen: (status, reply)
    with pytest.raises(EmbeddingError, match=message):
        embedded(model(EMBED_API_URL=endpoint.url, EMBED_API_KEY="sesame"), list(map(str, range(200))))
    assert len(endpoint.requests) == requests


def test_a_silent_endpoint_times_out(endpoint):
    released = threading.Event()
    endpoint.interfere = lambda seen: released.wait(60) and None
    with pytest.raises(EmbeddingError, match=r"no answer within 0\.2 s"):
        model(EMBED_API_URL=endpoint.url, EMBED_TIMEOUT="0.2").embed(["x"])
    released.set()


def test_a_named_endpoint_that_is_down_is_not_replaced():
    url, holder = closed_url()
    with holder, pytest.raises(EmbeddingError, match="cannot reach"):
        model(EMBED_API_URL=url).embed(["x"])


@pytest.mark.parametrize(
    "settings",
    [{"EMBED_ENABLED": "0"}, {"EMBED_API_URL": "file:///x"}, {"EMBED_TIMEOUT": "soon"}, {"EMBED_PROVIDER": "locl"}],
    ids=str,
)
def test_a_bad_setting_is_named(settings):
    with pytest.raises(EmbeddingError, match=next(iter(settings))):
        model(**settings)


@pytest.mark.parametrize(
    "settings",
    [{}, {"EMBED_MODEL": "granite"}, {"EMBED_PROVIDER": "local", "EMBED_API_URL": "http://example.invalid"}],
    ids=str,
)
def test_with_no_endpoint_named_no_socket_is_opened(monkeypatch, settings):
    monkeypatch.setattr(socket, "socket", lambda *_: pytest.fail("a socket was opened"))
    try:
        assert model(EMBED_API_KEY="secret", **settings).identity.startswith("local:")
    except EmbeddingError as error:  # the extra is not installed, or the name is not a local model's
        assert "EMBED_API_URL" in str(error)


def test_a_provider_alone_names_its_usual_address():
    assert model(EMBED_PROVIDER="lmstudio").identity == "openai:http://127.0.0.1:1234/v1"


@pytest.mark.parametrize("word", ["1", "true", "Yes", " on "])
def test_embeddings_are_switched_on_as_the_other_settings_are(endpoint, word):
    assert embedded(model(EMBED_API_URL=endpoint.url, EMBED_ENABLED=word), ["v(7)"]) == [[7]]


@pytest.mark.parametrize(
    "refusal",
    [
        (400, "This model's maximum context length is 512 tokens"),
        (500, "input is too large to process. increase the physical batch size"),
        (413, ""),
    ],
    ids=str,
)
def test_a_text_that_exceeds_the_context_is_shortened(endpoint, refusal):
    endpoint.interfere = lambda seen: refusal if max(map(len, seen.texts)) > 500 else None
    assert embedded(model(EMBED_API_URL=endpoint.url), ["v(1)", "v(2) " + "long " * 400, "v(3)"]) == [[1], [2], [3]]


@pytest.mark.parametrize(
    ("seconds", "as_date", "is_honoured"), [(20, False, True), (50, True, True), (61, False, False)]
)
def test_a_pause_of_up_to_a_minute_is_honoured(endpoint, monkeypatch, seconds, as_date, is_honoured):
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    endpoint.retry_after = formatdate(time.time() + seconds, usegmt=True) if as_date else str(seconds)
    endpoint.interfere = lambda seen: (429, "") if len(endpoint.requests) == 1 else None
    with nullcontext() if is_honoured else pytest.raises(EmbeddingError, match="pause of 61 s"):
        assert embedded(model(EMBED_API_URL=endpoint.url), ["v(7)"]) == [[7]]
    assert pauses == ([pytest.approx(seconds, abs=25 * as_date)] if is_honoured else [])
