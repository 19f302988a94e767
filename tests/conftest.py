import os

import pytest

# Otherwise a bug in the runtime would be reported as a fault of the program, by both engines alike.
os.environ["TOPAZ_TRACEBACK"] = "1"

pytest.register_assert_rewrite("support", "chromium", "served")

from chromium import chromium, open_page  # noqa: E402, F401
from support import Shell  # noqa: E402


@pytest.fixture(autouse=True)
def bugs_in_advice_are_raised(monkeypatch):
    monkeypatch.setattr("topaz.compiler.advice.TOLERATED", ())


@pytest.fixture
def shell(tmp_path):
    """An empty folder in which to write files and run the real `topaz` command."""
    return Shell(tmp_path)
