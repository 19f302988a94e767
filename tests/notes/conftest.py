import pytest

pytest.register_assert_rewrite("notes_client")

from loopback_endpoint import Endpoint  # noqa: E402
from notes_client import NotesServer  # noqa: E402


@pytest.fixture(scope="session")
def _endpoint():
    endpoint = Endpoint()
    yield endpoint
    endpoint.close()


@pytest.fixture
def endpoint():
    """One that no shared server uses."""
    endpoint = Endpoint()
    yield endpoint
    endpoint.close()


@pytest.fixture(scope="session")
def _server(tmp_path_factory, _endpoint):
    with NotesServer(tmp_path_factory.mktemp("notes"), _endpoint.url) as server:
        server.endpoint = _endpoint
        yield server


@pytest.fixture
def notes(_server):
    """A shared PRIZMA server with write access. Its vault is empty, and it has forgotten all but its etalons."""
    _server.endpoint.reset()
    _server.empty()
    _server.call("calibrate_cores")
    _server.embed_all()
    _server.endpoint.reset()
    return _server
