"""The endpoints, against a loopback server."""

import threading

import pytest
from loopback_endpoint import closed_url

from topaz.workspace.notes.embedding.choice import DEFAULT_LOCAL_MODEL, choose_model
from topaz.workspace.notes.embedding.model import EmbeddingError, embed_in_batches


@pytest.fixture
def model():
    """Chooses one as the server does, but the default address is a closed port of the test's own."""
    url, holder = closed_url()
    with holder:
        yield lambda default_url=url, **settings: choose_model(settings, default_url)


def embedded(model, texts):
    found = {text: vector for batch in embed_in_batches(model, texts) for text, vector in batch.items()}
    return [found[text].tolist() for text in texts]


def test_the_openai_form(endpoint, model):
    named = model(EMBED_API_URL=endpoint.url + "/", EMBED_MODEL="m", EMBED_API_KEY="k", EMBED_PROVIDER="lmstudio")
    assert embedded(named, [f"v({n}, 1)" for n in range(70)]) == [[n, 1] for n in range(70)]
    assert [(seen.path, len(seen.texts), seen.body["model"], seen.authorization) for seen in endpoint.requests] == [
        ("/v1/embeddings", size, "m", "Bearer k") for size in (32, 32, 6)
    ]
    model(EMBED_API_URL=endpoint.url).embed(["x"])
    assert endpoint.requests[-1] == ("/v1/embeddings", {"input": "x"}, None)


def test_a_server_that_takes_one_text_at_a_time(endpoint, model):
    endpoint.interfere = lambda seen: (422, "no lists") if isinstance(seen.body["input"], list) else None
    assert embedded(model(EMBED_API_URL=endpoint.url), [f"v({n})" for n in range(5)]) == [[n] for n in range(5)]
    assert [len(seen.texts) for seen in endpoint.requests] == [5, 2] + [1] * 6


def test_an_endpoint_that_breaks_halfway_is_soon_left_alone(endpoint, model):
    endpoint.interfere = lambda seen: None if len(endpoint.requests) == 3 else (400, "broken")
    with pytest.raises(EmbeddingError, match="broken"):
        embedded(model(EMBED_API_URL=endpoint.url), list(map(str, range(200))))
    assert len(endpoint.requests) == 10


@pytest.mark.parametrize(("length", "has_batch_route", "requests"), [(1, True, 3), (2, True, 6), (1, False, 6)])
def test_ollama_is_batched_only_where_that_changes_no_vector(endpoint, model, length, has_batch_route, requests):
    endpoint.interfere = lambda seen: None if has_batch_route or seen.path == "/api/embeddings" else (404, "")
    ollama = model(EMBED_API_URL=endpoint.url, EMBED_PROVIDER="ollama")
    assert embedded(ollama, [f"{n} v(0, {length})" for n in range(5)]) == [[0, length]] * 5
    assert endpoint.requests[0][:2] == ("/api/embeddings", {"model": "nomic-embed-text", "prompt": f"0 v(0, {length})"})
    assert len(endpoint.requests) == requests


def test_a_busy_endpoint_is_tried_again(endpoint, model):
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
def test_a_failing_endpoint_is_soon_left_alone(endpoint, model, status, reply, message, requests):
    endpoint.interfere = lambda seen: (status, reply)
    with pytest.raises(EmbeddingError, match=message):
        embedded(model(EMBED_API_URL=endpoint.url, EMBED_API_KEY="sesame"), list(map(str, range(200))))
    assert len(endpoint.requests) == requests


def test_a_silent_endpoint_times_out(endpoint, model):
    released = threading.Event()
    endpoint.interfere = lambda seen: released.wait(60) and None
    with pytest.raises(EmbeddingError, match=r"no answer within 0\.2 s"):
        model(EMBED_API_URL=endpoint.url, EMBED_TIMEOUT="0.2").embed(["x"])
    released.set()


def test_a_named_endpoint_that_is_down_is_not_replaced(model):
    url, holder = closed_url()
    with holder, pytest.raises(EmbeddingError, match="cannot reach"):
        model(EMBED_API_URL=url).embed(["x"])


@pytest.mark.parametrize(
    "settings",
    [{"EMBED_ENABLED": "0"}, {"EMBED_API_URL": "file:///x"}, {"EMBED_TIMEOUT": "soon"}],
    ids=str,
)
def test_a_bad_setting_is_named(model, settings):
    with pytest.raises(EmbeddingError, match=next(iter(settings))):
        model(**settings)


@pytest.mark.models
def test_the_local_model_stands_in_only_when_nothing_answers_at_the_default(endpoint, model):
    assert model(endpoint.url, EMBED_MODEL="granite").identity == "openai:granite"
    assert model(EMBED_MODEL="granite").identity == f"local:{DEFAULT_LOCAL_MODEL}"
