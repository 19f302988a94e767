import pytest

from topaz.compiler import advice


@pytest.fixture(autouse=True)
def bugs_in_rules_are_raised(monkeypatch):
    monkeypatch.setattr(advice, "TOLERATED", ())
