import pytest
from served import Served


@pytest.fixture(scope="session")
def server():
    """Starting one takes seconds, so tests share it. Its time limit is one that a busy machine does not reach."""
    with Served("--wall-seconds", "120") as served:
        yield served
