"""Each declared member is exercised by some case."""

import pytest
from library_calls import all_members
from support import analyze, load_cases, run, write_files

from topaz.runtime.disk import DiskFiles
from topaz.runtime.library.declare import Member


@pytest.fixture
def watch(monkeypatch):
    """Two sets that fill with the members whose implementation an engine fetches, and those that it calls."""
    all_members()
    fetched, called = set(), set()

    def fetch(member):
        def record(*arguments):
            called.add(member)
            return vars(member)["call"](*arguments)

        fetched.add(member)
        return record

    monkeypatch.setattr(Member, "call", property(fetch), raising=False)
    return fetched, called


def named_members(program):
    facts = analyze(program).facts
    plans = [*facts.calls.values(), *facts.members.values()]
    return {getattr(plan, "member", None) for plan in plans} | set(facts.built_ins.values())


def test_each_member_is_exercised_by_some_case(watch, tmp_path_factory, monkeypatch):
    fetched, called = watch
    missed = set(all_members())
    for name, case in load_cases().items():
        program = case.get("files") or case["source"]
        if not (name.startswith("library-") and case.keys() & {"stdout", "value", "fault"}):
            continue
        named = named_members(program) & missed
        if not named:
            continue
        folder = tmp_path_factory.mktemp("case")
        write_files(folder, case.get("files", {}))
        monkeypatch.chdir(folder)
        fetched.clear()
        called.clear()
        run(program, input=case.get("input", ""), files=DiskFiles() if "files" in case else None)
        # The compiled engine writes some members out in place, and then never fetches their implementations.
        missed -= named - (fetched - called)
    assert sorted(member.qualified_name for member in missed) == []
