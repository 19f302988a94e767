import pytest

pytest.register_assert_rewrite("gateway_support")

from gateway_support import Site  # noqa: E402


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Starting a server takes seconds, so tests share this workspace, each in folders of its own."""
    return Site(tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="session")
def gateway(site):
    with site.serve("--access", "write") as served:
        yield served


@pytest.fixture(scope="session")
def narrow(site):
    """A second server on the same workspace and store."""
    with site.serve("--directory", "papers", "--object-type", "task", "--object-type", "acme.widget") as served:
        yield served
