import pytest

pytest.register_assert_rewrite("vault_client")

from vault_client import VaultServer  # noqa: E402


@pytest.fixture(scope="session")
def _vault_server(tmp_path_factory):
    with VaultServer(tmp_path_factory.mktemp("vault"), "--access", "write") as server:
        yield server


@pytest.fixture
def vault(_vault_server):
    """A shared server with write access, whose vault is empty."""
    _vault_server.empty()
    return _vault_server
