"""Edits touch only the keys passed, whatever the rest of the file looks like."""

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from topaz.workspace.formats import frontmatter
from topaz.workspace.formats.frontmatter import REMOVE
from topaz.workspace.formats.values import same

BOM = "\ufeff"


def edited(text, **changes):
    return frontmatter.edit(frontmatter.read(text), changes).text


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ("a:   1  # why\nb: 'x'\n", {"a": 2}, "a:   2  # why\nb: 'x'\n"),
        ("a:\nb: 1\n", {"a": "x"}, "a: x\nb: 1\n"),
        ("a: # later\nb: 1\n", {"a": ["x"]}, "a: # later\n- x\nb: 1\n"),
        ("a: x # why\n", {"a": ["x", "y"]}, "a: # why\n- x\n- y\n"),
        ("a: [x, y] # why\n", {"a": ["z", "w, v"]}, "a: [z, 'w, v'] # why\n"),
        (
            "a:\n  - 'x' # one\n  # about y\n  - y\n  - z\n# about b\nb: 1\n",
            {"a": ["x", "y", "new"]},
            "a:\n  - 'x' # one\n  # about y\n  - y\n  - new\n# about b\nb: 1\n",
        ),
        ("a: |\n  one\n  two\n\n# about b\nb: 1\n", {"a": "x"}, "a: x\n\n# about b\nb: 1\n"),
        ("# top\na:\n- 1\n- 2\n\n# about b\nb: 1\n", {"a": REMOVE}, "# top\n\n# about b\nb: 1\n"),
        ("  a: 1\n  b: 2\n", {"c": [1]}, "  a: 1\n  b: 2\n  c:\n  - 1\n"),
        ("{a: 1, b: 2}\n", {"a": REMOVE, "b": 3, "c": [4]}, "{b: 3, c: [4]}\n"),
        ("a: 2024-01-05\nb: 0x10\n", {"a": "2024-01-05", "b": 16}, "a: 2024-01-05\nb: 0x10\n"),
        ("a: [C++,  '1.10', 1.10] # why\n", {"a": ["C++", "1.10", 1.1, "z"]}, "a: [C++,  '1.10', 1.10, z] # why\n"),
        ("a: [x, # one\n    y]\n", {"a": ["x", "y", "z"]}, "a: [x, # one\n    y,\n    z]\n"),
        ("a: [x, # one\n    y]\n", {"a": ["x"]}, "a: [x, # one\n    ]\n"),
        ("a:\n  v: 1.10 # v\n  w: 1\nb: 1\n", {"a": {"v": 1.1, "x": [2]}}, "a:\n  v: 1.10 # v\n  x:\n  - 2\nb: 1\n"),
        ("a:\n- k: 1.10 # k\n  l: 2\n", {"a": [{"k": 1.1, "l": 3}]}, "a:\n- k: 1.10 # k\n  l: 3\n"),
        ('a: 2024-01-05\nb: "x"\n', {"a": "2025-02-03", "b": "y"}, 'a: 2025-02-03\nb: "y"\n'),
        ("a: {{date}}\nb: 1\n", {"a": "{{date}}", "b": None}, "a: {{date}}\nb: null\n"),
        ("a: 1\n", {"a": 2**70}, f"a: {2**70}\n"),
        ("a: 1\n", {"a": True}, "a: true\n"),
        ("😀: 😀\nназвание: Тест\n", {"название": "Ещё"}, "😀: 😀\nназвание: Ещё\n"),
        ("a: &x 1\nb: *x\n", {"b": 2}, "a: &x 1\nb: 2\n"),
        ("a:\n  - k: 1\n    l: 2\n", {"a": {"m": 1}}, "a:\n  m: 1\n"),
    ],
)
def test_an_edit_is_a_splice(before, changes, after):
    assert edited(f"---\n{before}---\nbody", **changes) == f"---\n{after}---\nbody"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"{BOM}---\r\na: 1\r\n---\r\nx\r\n", f"{BOM}---\r\na: 1\r\nsign: S\r\n---\r\nx\r\n"),
        (f"{BOM}x\r\ny", f"{BOM}---\r\nsign: S\r\n---\r\nx\r\ny"),
        ("---\nAn opening paragraph.\n---\nx", "---\nsign: S\n---\n---\nAn opening paragraph.\n---\nx"),
        ("---\n**Bold** words\n---\nx", "---\nsign: S\n---\n---\n**Bold** words\n---\nx"),
        ("---\n\n# Title\n\n---\nx", "---\nsign: S\n---\n---\n\n# Title\n\n---\nx"),
        ("---\n---\nkept\n---\nx", "---\nsign: S\n---\nkept\n---\nx"),
        ("---\na: 1\n...\nx", "---\na: 1\nsign: S\n...\nx"),
        ("--- \na: 1\n---", "--- \na: 1\nsign: S\n---"),
        ("---\na: 1\nnever closed", "---\nsign: S\n---\n---\na: 1\nnever closed"),
        ("---\ra: 1\r---\rx", "---\ra: 1\rsign: S\r---\rx"),
        ("", "---\nsign: S\n---\n"),
    ],
)
def test_whatever_surrounds_the_keys_stays(before, after):
    assert edited(before, sign="S") == after


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("a: [1\nb: 2\n", "line 3"),
        ("a: b: c\n", "line 2"),
        ("a: 1\na: 2\n", "`a` twice"),
        ("@a: b\n", "line 2"),
        (": : [\n", "line 2"),
        ("a: \x01\n", "control character"),
        ("a: " + "[" * 100_000 + "\n", "nest"),
        ("k0: &k0 [x]\n" + "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 9}]\n" for n in range(9)), "200,000 values"),
        ("a: &x 1\nb: *x\n", "anchor"),
    ],
    ids=range(9),
)
def test_what_cannot_be_edited_safely_is_refused(source, cause):
    with pytest.raises(frontmatter.UnsafeEdit, match=cause):
        edited(f"---\n{source}---\nbody", a=5)


def test_scalars_read_as_in_yaml_1_2():
    source = "a: 12:30\nb: no\nc: [2024-01-05]\nd: 2024-01-05 10:00:00\ne: 01234\nf: .nan\ng: 1e3\n7: ~\n"
    assert frontmatter.read(f"---\n{source}---\n").values == {
        "a": "12:30",
        "b": "no",
        "c": ["2024-01-05"],
        "d": "2024-01-05T10:00:00",
        "e": "01234",
        "f": ".nan",
        "g": 1000.0,
        "7": None,
    }


TRICKY = ["@home", "2024-01-05", "12:30", "no", "~", "1e3", "08", "0o7", "[[Top]]", "a: b", "a #b", "- x", "---", " "]
WORDS = st.one_of(st.sampled_from(TRICKY), st.text(max_size=8))
SCALARS = st.one_of(WORDS, st.integers(-99, 10**20), st.booleans(), st.floats(allow_nan=False, allow_infinity=False))
INNER = st.one_of(SCALARS, st.dictionaries(st.sampled_from(["entity", "no", "1"]), SCALARS, max_size=2))
VALUES = st.one_of(st.just(REMOVE), st.none(), INNER, st.lists(INNER, max_size=3))

KEYS = ["sign", "tags", "title", "название", "two words"]
WRITTEN_VALUES = [
    " plain # remark\n",
    "   'single # not a remark'\n",
    ' "double\n  folded"\n',
    " 2024-01-05\n",
    "\n",
    " # nothing yet\n",
    " [a,\n   b] # flow\n",
    "\n- a\n- 'b' # remark\n",
    "\n    - a\n    # between\n    - {b: 1}\n",
    "\n  - entity: x\n    link_type: y\n",
    "\n  inner: 1\n  other:\n    - 😀\n",
    " |\n  text: # not a key\n\n  more\n",
    " >-\n  folded\n  text\n",
    " goes on\n  and on\n",
    " !!str 5\n",
]
BETWEEN = ["", "\n", "# a comment: here\n"]
QUICK = settings(max_examples=300, derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)


@QUICK
@given(
    entries=st.dictionaries(
        st.sampled_from(KEYS), st.tuples(st.sampled_from(WRITTEN_VALUES), st.sampled_from(BETWEEN)), min_size=1
    ),
    changes=st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=3),
    bom=st.sampled_from(["", BOM]),
    newline=st.sampled_from(["\n", "\r\n"]),
    closing=st.sampled_from(["---\n", "...\n"]),
    body=st.text(st.sampled_from("-\r\n a:#é"), max_size=20),
)
def test_every_byte_outside_the_passed_keys_stays(entries, changes, bom, newline, closing, body):
    pieces = [(None, bom + "---\n")]
    for key, (written, after) in entries.items():
        pieces += [(key, f"{key}:{written}"), (None, after)]
    pieces = [(key, text.replace("\n", newline)) for key, text in [*pieces, (None, closing)]]
    before = frontmatter.read("".join(text for _, text in pieces) + body)

    after = frontmatter.edit(before, changes)

    assert after.text.startswith(pieces[0][1]) and after.text.endswith(pieces[-1][1] + body)
    rest = after.text[: len(after.text) - len(body)]
    assert rest.count("\n") == rest.count(newline)
    for key, text in pieces:
        if key not in changes:
            rest = rest[rest.index(text) + len(text) :]
    assert rest == ""
    # PyYAML's own loader is a second opinion, and the reader that NOUZ uses.
    independent = yaml.safe_load(after.source) or {}
    for key, value in changes.items():
        assert (
            key not in independent if value is REMOVE else same(independent[key], value) or before.values[key] == value
        )
    assert list(independent) == [key for key in entries | changes if changes.get(key) is not REMOVE]
