import json

import pytest
from gateway_support import record, table, view

from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats import objects
from topaz.workspace.formats.formulas import Fields, Row
from topaz.workspace.formats.metadata import handler_of, read_frontmatter
from topaz.workspace.formats.ordering import collation_key
from topaz.workspace.formats.tables import read_table
from topaz.workspace.formats.values import number_text, parse
from topaz.workspace.formats.views import rows_in_view

COLOURS = {"type": "multiselect", "options": ["red", "blue"]}


def cell(formula, **more):
    fields = {"n": "number", "s": "text", "none": "number", "list": COLOURS, "f": "=" + formula, **more}
    parts = table(fields, {"r": {"n": 3, "s": "x", "list": []}})
    return Row(Fields(parts["fields"]), parts["rows"][0]).cell("f")


@pytest.mark.parametrize(
    ("formula", "value"),
    {
        "1. + .5 * -[n] / (1 + 1)": 0.25,
        "8 - 2 - 1 = 5": True,
        "[N] * 2": 6,
        '[none] + ""': 0,
        "[none] = 0": False,
        "1 == true": False,
        "[none] <> ''": True,
        "if([list], 'it\\'s \\n', 1 / 0)": "it's \\n",
        "AND(0, 1 / 0)": False,
        "OR('', [n], NOPE(1))": True,
        "NOT([none])": True,
        "ROUND(2.5) * 10 + ROUND(-2.5)": 28,
        "ROUND(1250, -2) + ROUND(0.49999999999999994)": 1300,
        "SUM(MIN(1, 2), MAX(1, 2), ABS(-4))": 7,
        "[none]": None,
        "+".join("1" * 300): 300,
        "(" * 60 + "1" + ")" * 60: 1,
    }.items(),
)
def test_a_formula_has_its_value(formula, value):
    assert json.dumps(cell(formula)) == json.dumps({"value": value})


@pytest.mark.parametrize(
    "formula",
    [
        *("", "1e3", "1 +", "(1", "'a", "n", "[nope]", "NOPE(1)", "SUM()", "IF(1, 2)", "ROUND(1, 13)", "ROUND(1, .5)"),
        *("1 / 0", "[s] + 1", "'1' < 2", "TRUE + 1", "-[list]", "[f]", "9" * 400, "__import__('os')"),
        *("+".join("1" * 301), "(" * 61 + "1" + ")" * 61),
    ],
)
def test_a_bad_formula_is_an_error_in_its_cell(formula):
    assert cell(formula).keys() == {"value", "error"}


def test_references_chain_up_to_the_limit_and_spread_errors():
    def chain(length):
        return {f"c{n}": "=" + "ABS(" * 50 + (f"[c{n - 1}]" if n else "0") + ")" * 50 + "+1" for n in range(length)}

    assert cell("[c58]", **chain(59)) == {"value": 59}
    assert "chain" in cell("[c59]", **chain(60))["error"]
    assert "circular" in cell("[a]", a="=[b]", b="=[a]")["error"]


@pytest.mark.parametrize(
    ("filters", "sorts", "expected"),
    [
        ([("n", "eq", " 2.0 ")], [], "b"),
        ([("n", "ne", "2")], [], "acd"),
        ([("n", "gt", "")], [], ""),
        ([("n", "contains", "10")], [], "a"),
        ([("day", "lt", "2025-06")], [], "a"),
        ([("ok", "eq", "是")], [], "a"),
        ([("ok", "eq", "false")], [], "b"),
        ([("tags", "eq", "red"), ("tags", "contains", "D、B")], [], "a"),
        ([("tags", "empty", "")], [], "bcd"),
        ([("inverse", "empty", "")], [], ""),
        ([], [("n", "desc")], "abdc"),
        ([], [("n", "asc")], "dbac"),
        ([], [("s", "asc"), ("n", "asc")], "dbac"),
    ],
)
def test_a_view_filters_and_sorts(filters, sorts, expected):
    fields = {"n": "number", "s": "text", "day": "date", "ok": "checkbox", "tags": COLOURS, "inverse": "=1/[n]"}
    rows = {
        "a": {"n": 10.0, "s": "X10", "day": "2025-01-02", "ok": True, "tags": ["red", "blue"]},
        "b": {"n": 2, "s": "x9", "day": "", "ok": False, "tags": []},
        "c": {"s": ""},
        "d": {"n": 0, "s": "x9", "day": "2025-07-01"},
    }
    parts = read_table(json.dumps(table(fields, rows, [view("v", filters, sorts)])), "t")
    assert "".join(row.stored["id"] for row in rows_in_view(parts, parts["views"][0])) == expected


def test_text_is_ordered_and_numbers_are_written_as_in_javascript():
    ordered = ["_a", "2", "10", "啊", "波", "中", "a", "A", "a b", "a.md", "a/b", "a1", "ab", "é", "f", "я"]
    assert sorted(ordered[1::2] + ordered[::2], key=collation_key) == ordered
    numbers = [3.0, -0.0, 100, 1e20, 1e21, 1e-6, 1.5e-7]
    assert " ".join(map(number_text, numbers)) == "3 0 100 100000000000000000000 1e+21 0.000001 1.5e-7"


@pytest.mark.parametrize(
    "change",
    [
        {"version": True},
        {"name": "😀" * 101},
        {"name": "a\n"},
        {"id": "0a1b2c\n"},
        {"views": [view(groupBy="nope")]},
        {"views": [view(widths={"n": 79})]},
        {"views": [view(), view()]},
        {"rows": [{"id": "__proto__", "values": {}}]},
        *({"rows": [{"id": "r", "values": values}]} for values in ({"n": True}, {"n": 10**400}, {"f": 1}, {"x": 1})),
        *({"rows": [{"id": "r", "values": {"tags": tags}}]} for tags in (["red", "red"], ["green"], [[]], "red")),
    ],
)
def test_an_invalid_table_is_refused(change):
    valid = table({"n": "number", "f": "=(", "tags": COLOURS}, {"r": {"f": None}}) | {"unknown": 1}
    assert read_table(json.dumps(valid), "t") == valid
    with pytest.raises(WorkspaceError, match="invalid_content"):
        read_table(json.dumps(valid | change), "t")


@pytest.mark.parametrize("text", ["NaN", "[1e999]", "[" * 101 + "]" * 101, "[" * 5_000, "{'a': 1}"])
def test_json_that_a_client_could_not_be_sent_is_refused(text):
    with pytest.raises(WorkspaceError, match="invalid_content"):
        parse(text, "f")


REPEAT = {"version": 1, "frequency": "weekly", "interval": 2, "anchor": "2025-03-01"}
REVIEW = {
    "version": 1,
    "id": "01890a5d-ac96-474b-bcce-b302099a8057",
    "state": "pending",
    "submittedAt": "2025-03-01T10:00Z",
    **dict.fromkeys(("documentId", "reviewerId", "submitterId"), "abcdef"),
    **dict.fromkeys(("documentHash", "criteriaHash"), "0" * 64),
}
DECIDED = REVIEW | {"decidedAt": "2025-03-01T10:00:00.5Z"}


@pytest.mark.parametrize(
    ("object_type", "valid", "spoiled"),
    [
        ("task", {"due": "", "priority": 1.5, "mine": None}, {"status": None}),
        ("task", {"due": "2024-02-29"}, {"due": "2025-02-29"}),
        ("task", {"priority": 1}, {"priority": True}),
        ("experiment", {"runAt": "2025-03-01T10:00:00.123+09:00"}, {"runAt": "2025-03-01T10:00"}),
        ("event", {"start": "2025-03-01T10:00+02:00", "end": "2025-03-01T08:00Z"}, {"end": "2025-03-01T07:59Z"}),
        ("event", {"start": "2025-03-01T10:00Z", "end": "2025-03-01T10:00Z"}, {"date": "2025-03-01"}),
        ("event", {"date": "2025-03-01"}, {"date": "", "start": "2025-03-01T10:00Z"}),
        ("event", {"completed": True, "checkable": True}, {"checkable": False}),
        ("task", {"repeat": REPEAT}, {"repeat": REPEAT | {"until": "2025-02-01"}}),
        ("task", {"repeat": REPEAT}, {"repeat": REPEAT | {"extra": 1}}),
        ("task", {"repeat": REPEAT}, {"repeatSourceId": "abcdef"}),
        ("event", {"repeat": REPEAT | {"mode": "schedule"}}, {"repeat": REPEAT}),
        ("task", {"deliveryReview": REVIEW}, {"status": "done"}),
        ("task", {"deliveryReview": DECIDED | {"state": "approved"}, "completed": True}, {"deliveryReview": REVIEW}),
        ("task", {"deliveryReview": REVIEW}, {"deliveryReview": DECIDED}),
        ("task", {"deliveryReview": REVIEW}, {"deliveryReview": DECIDED | {"state": "changes-requested"}}),
    ],
)
def test_a_proposed_object_must_satisfy_its_type(object_type, valid, spoiled):
    objects.check_type(record("abcdef", object_type, **valid), "o")
    readable = objects.read_object(json.dumps(record("abcdef", object_type, **valid | spoiled)), "o")
    with pytest.raises(WorkspaceError, match="invalid_content"):
        objects.check_type(readable, "o")


def test_frontmatter_is_yaml_1_2():
    text = (
        "tags: [' a ', a, 1]\n标签: b，A\nno: no\nat: 12:30\nn: 010\nx: &x 1.50\ny: *x\nq: '1'\nyes: true\nnil:\n"
        "day: 2025-01-02\nslashed: 2025/01/02\nquoted: '2025/01/02'\nlist: [1]\nmap: {a: 1}\n负责人: Li\ninf: .inf\n"
    )
    properties = {"no": "no", "at": "12:30", "n": "010", "x": 1.5, "y": 1.5, "q": "1", "yes": True, "nil": None}
    properties |= {"day": "2025-01-02", "slashed": "2025-01-02", "quoted": "2025/01/02", "负责人": "Li", "inf": ".inf"}
    properties |= {"list": [1], "map": {"a": 1}, "owner": "Li"}
    assert read_frontmatter(text).fields == {"tags": ["a", "1", "b", "A"], "properties": properties}


@pytest.mark.parametrize("text", ["a: [", "a: 1\na: 2", "a: *b", "a: \0", "a: " + "[" * 5_000], ids=range(5))
def test_broken_frontmatter_is_a_problem(text):
    assert "frontmatter" in read_frontmatter(text + "\n").problem


@pytest.mark.parametrize("text", ["- a", "text", "# none"])
def test_what_is_not_a_mapping_has_no_properties(text):
    assert read_frontmatter(text + "\n") == ({"tags": [], "properties": {}}, {}, None)


def test_handlers_go_by_suffix():
    names = ["a.TABLE.json", "a.json", "a.tpz", "a.JPG", "md", "a.md/b"]
    assert list(map(handler_of, names)) == ["table", "json", "code", "image-jpg", "binary", "binary"]


def test_a_tag_that_looks_like_a_date_keeps_its_slashes():
    assert read_frontmatter("tags: [2025/01/02]\n标签: 2025/03/04\n").fields["tags"] == ["2025/01/02", "2025/03/04"]
