import difflib
import json
import random

import pytest
from gateway_support import record, table
from hypothesis import given, settings
from hypothesis import strategies as st

from topaz.workspace.errors import WorkspaceError
from topaz.workspace.review.diffing import combine, replacements, shortest_replacements, unified
from topaz.workspace.review.merging import merge

OBJECT = ".tano/objects/abcdef.tano.json"


def merged(path, *sides):
    """None for a conflict."""
    try:
        if path.endswith(".json"):
            return json.loads(merge(path, *map(json.dumps, sides)))
        return merge(path, *sides)
    except WorkspaceError as error:
        assert error.code == "conflict"
        return None


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Abc", "aBc", "ABc"),
        ("Abc", "AbC", "AbC"),
        ("ac", "abcd", "acd"),
        ("aBc", "abxc", "aBxc"),
        ("aBc", "axbc", None),
        ("axbc", "aybc", None),
        ("aBc", "ac", None),
        ("a", "abxc", None),
    ],
)
def test_lines_merge_unless_their_changes_overlap(one, other, expected):
    def lines(letters):
        return letters and "".join(f"{letter}\r\n" for letter in letters)

    for sides in ((one, other), (other, one)):
        assert merged("a.md", lines("abc"), *map(lines, sides)) == lines(expected)


def test_a_merge_never_joins_two_lines():
    assert merged("a.tpz", "a\nb\n", "a\nB", "a\nb\nc\n") is None
    assert merged("a.md", "a\nb\n", "a\nB", "a\nb\nc\n") == "a\nB\nc"


def test_a_long_rewrite_still_merges():
    base = [f"{n}\n" for n in range(3_000)]
    rewritten = [f"new {line}" for line in base[:1_500]] + base[1_500:]
    assert merged("a.tpz", "".join(base), "".join(rewritten), "".join(base) + "end\n") == "".join(rewritten) + "end\n"


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.text("abc", max_size=12), st.text("abc", max_size=12))
def test_replacements_rebuild_the_new_sequence_with_the_fewest_edits(old, new):
    found = shortest_replacements(old, new, 24)
    assert "".join(combine(old, found, found, "item")) == new
    common = [0] * (len(new) + 1)
    for item in old:
        above = common[:]
        for place, other in enumerate(new):
            common[place + 1] = above[place] + 1 if item == other else max(above[place + 1], common[place])
    assert sum(end - start + len(items) for start, end, items in found) == len(old) + len(new) - 2 * common[-1]


@pytest.mark.parametrize("kinds", [2, 50, 10**6])
def test_a_large_change_is_found_piece_by_piece(kinds):
    rng = random.Random(kinds)
    old = [f"{rng.randrange(kinds)}\n" for _ in range(1_200)]
    new = [line for item in old for line in rng.choice([[item], [item], [], [item, f"{rng.randrange(kinds)}\n"]])]
    found = replacements(old, new)
    assert combine(old, found, found, "line") == new
    assert sum(end - start for start, end, _ in found) < len(old) // 2


def test_every_other_line_changed_is_one_replacement_each():
    old = [f"{n}\n" for n in range(20_000)]
    new = [f"new {line}" if n % 2 else line for n, line in enumerate(old)]
    assert replacements(old, new) == [(n, n + 1, (new[n],)) for n in range(1, 20_000, 2)]


@pytest.mark.parametrize("after", ["", "0\nnew\n2\n", "".join(f"{n}\n" for n in range(30) if n % 11)])
def test_a_diff_has_the_usual_form(after):
    before = "".join(f"{n}\n" for n in range(30))
    for old, new in ((before, after), (after, before)):
        assert list(unified(old, new)) == list(difflib.unified_diff(old.splitlines(True), new.splitlines(True)))[2:]


def test_objects_merge_by_property_and_their_descriptions_by_character():
    base = record("abcdef", description="see object://task/111111 soon", status="open", priority=1)
    proposed = record("abcdef", name="New", description="See object://task/111111 soon", priority=1) | {"x": "mine"}
    current = record("abcdef", description="see object://task/111111 now", status="open", priority=2) | {"x": "yours"}
    expected = record("abcdef", name="New", description="See object://task/111111 now", priority=2) | {"x": "yours"}
    assert merged(OBJECT, base, proposed, current) == expected
    assert merged(OBJECT, base, proposed, base | {"properties": {"status": "done"}}) is None
    assert merged(OBJECT, base, proposed, base | {"id": "000000"}) is None
    relinked = (base | {"description": f"see object://task/{to} soon"} for to in ("211111", "111112"))
    assert merged(OBJECT, base, *relinked) is None
    assert merged(OBJECT, *(record("abcdef", flag=flag) for flag in (0, 1, True))) is None


def test_an_object_keeps_unknown_keys_and_its_layout():
    base = record("abcdef") | {"plugin": {"a": 1}}
    saved = "\ufeff" + json.dumps(base, indent="\t").replace("\n", "\r\n") + "\r\n"
    assert merge(OBJECT, saved, json.dumps(record("abcdef", name="B")), saved) == saved.replace("A task", "B")


def test_a_merge_that_breaks_a_format_is_refused():
    base = record("abcdef", "event", checkable=True)
    with pytest.raises(WorkspaceError, match="checkable"):
        merge(
            OBJECT,
            *map(
                json.dumps, (base, record("abcdef", "event", checkable=True, completed=True), record("abcdef", "event"))
            ),
        )
    sides = (
        table({"a": "text", "b": "text"}, {}),
        table({"a": "text"}, {}),
        table({"a": "text", "b": "text"}, {"r": {"b": ""}}),
    )
    with pytest.raises(WorkspaceError, match="not a field"):
        merge("t.table.json", *map(json.dumps, sides))


def test_tables_merge_by_cell_and_by_order():
    def parts(order, **values):
        return table({"x": "number", "y": "number"}, {name: values.get(name, {}) for name in order})

    def outcome(proposed, current):
        return merged("t.table.json", parts("abc"), proposed, current)

    assert outcome(parts("abcp", a={"x": 1}), parts("qab", a={"y": 2})) == parts("qabp", a={"x": 1, "y": 2})
    assert outcome(parts("cab"), parts("aqbc", b={"x": 1})) == parts("cabq", b={"x": 1})
    assert outcome(parts("cab"), parts("bac")) is None
    assert outcome(parts("ab"), parts("abc", c={"x": 1})) is None
    assert outcome(parts("abc", a={"x": 1}), parts("abc", a={"x": 2})) is None
