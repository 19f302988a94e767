import json
from fractions import Fraction

import pytest
from library_calls import call, err, mutated, ok, or_none, rounds, text_of

from topaz.runtime.library import json_encoder, json_parser
from topaz.runtime.library.json_parser import MalformedJSON
from topaz.runtime.library.json_tree import node_text
from topaz.runtime.values import NONE, SOME, Declaration, RuntimeType, Shape, structural_shape

CHARACTERS = [*'ab "\\/:[]{},%\n\t\b\f\x01\x7fé😀', "\\u", "-0"]
FRAGMENTS = [*'"\\[]{}:, \n-+.01eux', "\\ud83d", "\\uDE00", "\\\\", "null", "NaN", '"a":1,', "9" * 20, "\ufeff"]


def document(rng, depth=0):
    kind = rng.randrange(7 if depth < 3 else 5)
    if kind == 5:
        return [document(rng, depth + 1) for _ in range(rng.randint(0, 4))]
    if kind == 6:
        return {text_of(rng, CHARACTERS, 1): document(rng, depth + 1) for _ in range(rng.randint(0, 4))}
    return [
        None,
        rng.random() < 0.5,
        rng.randint(-9, 9) ** rng.randint(1, 24),
        rng.random(),
        text_of(rng, CHARACTERS, 5),
    ][kind]


def outcome(parse, text):
    try:
        return node_text(parse(text))
    except MalformedJSON as error:
        return error.line, error.column, error.message


def test_a_parsed_document_renders_as_the_same_document():
    for rng in rounds(500):
        original = document(rng)
        text = json.dumps(original, ensure_ascii=rng.random() < 0.5, indent=rng.choice([None, 1]))
        assert json.loads(ok(call("JSON.stringify", ok(call("JSON.parse", text))))) == original


def strictly_loaded(text):
    def without_repeats(pairs):
        if len(dict(pairs)) < len(pairs):
            raise ValueError
        return dict(pairs)

    try:
        loaded = json.loads(text, object_pairs_hook=without_repeats, parse_constant=int)
        json.dumps(loaded, ensure_ascii=False).encode()
    except ValueError:
        return None
    return [loaded]


def test_both_parsers_agree_with_each_other_and_with_python():
    for rng in rounds(6000):
        text = mutated(rng, json.dumps(document(rng), ensure_ascii=rng.random() < 0.5), FRAGMENTS)
        found = outcome(json_parser.parse, text)
        assert found == outcome(json_parser.parse_exactly, text), text
        assert ([json.loads(found)] if isinstance(found, str) else None) == strictly_loaded(text), text


@pytest.mark.parametrize("opener, closer", [("[", "]"), ('{"]":', "}")])
def test_a_value_may_be_128_deep(opener, closer):
    assert ok(call("JSON.parse", opener * 128 + "[]" + closer * 128))
    for depth in (129, 300_000):
        error = err(call("JSON.parse", opener * depth + "1" + closer * depth))
        assert error[1:] == (129 * len(opener) + 1, 1, "JSON nesting exceeds the depth limit")


@pytest.mark.parametrize("spelling", ["-0", "1.50", "1E+2", str(2**63), str(-(2**63)), "7" * 5000])
def test_a_number_keeps_its_spelling(spelling):
    assert ok(call("JSONValue.numberText", ok(call("JSON.parse", spelling)))) == spelling


def test_as_int_is_exact():
    for rng in rounds(2000):
        whole = rng.choice([0, 1, 250, 2**63, 2**63 - 1, 922337203685477580])
        spelling = f"{rng.choice(['', '-'])}{whole}{rng.choice(['', '.0', '.5', '.80', '.007'])}e{rng.randint(-3, 20)}"
        exact = Fraction(spelling)
        expected = exact if exact.denominator == 1 and -(2**63) <= exact < 2**63 else None
        assert or_none(call("JSONValue.asInt", ok(call("JSON.parse", spelling)))) == expected, spelling
    huge = ok(call("JSON.parse", f"[0e{'9' * 5000}, 1e{'9' * 5000}, 1e-999999999, 1{'0' * 5000}e-5000]"))
    assert [or_none(call("JSONValue.asInt", n)) for n in ok(call("JSONValue.asArray", huge))] == [0, None, None, 1]


def declared(kind, parts_by_name, fields=()):
    declaration = Declaration(kind, "T")
    for name, parts in parts_by_name.items():
        shape = declaration.shapes[name] = Shape(kind, name, fields, declaration)
        declaration.parts[shape] = parts
    return RuntimeType("nominal", (), declaration)


def some_type(rng, depth=0):
    kind = rng.choice(
        ["int", "string", "bool", *["Array", "Map", "Option", "structural", "record", "enum"] * (depth < 3)]
    )
    if kind in ("int", "string", "bool"):
        return RuntimeType(kind)
    a, b = some_type(rng, depth + 1), some_type(rng, depth + 1)
    return {
        "Array": RuntimeType("Array", (a,)),
        "Map": RuntimeType("Map", (RuntimeType("string"), a)),
        "Option": RuntimeType("Option", (RuntimeType("Array", (a,)),)),
        "structural": RuntimeType("structural", (a, b), ("z", "a")),
        "record": declared("record", {"T": (a, b)}, ("z", "é")),
        "enum": declared("enum", {"Dot": (), "Box": (a, b)}),
    }[kind]


def sample(rng, of):
    """A value of the type, and the document that encodes it."""
    if of.kind in ("int", "string", "bool"):
        leaf = {"int": rng.randint(-99, 99), "string": text_of(rng, CHARACTERS, 2), "bool": rng.random() < 0.5}[of.kind]
        return leaf, leaf
    if of.kind in ("Array", "Map"):
        pairs = [sample(rng, of.arguments[-1]) for _ in range(rng.choice([0, 1, 2, 9]))]
        values, nodes = [value for value, _ in pairs], [node for _, node in pairs]
        keyed = [dict(zip("abcdefghi", items, strict=False)) for items in (values, nodes)]
        return (values, nodes) if of.kind == "Array" else keyed
    if of.kind == "Option":
        value, node = sample(rng, of.arguments[0])
        return rng.choice([(NONE, None), ((SOME, value), node)])
    if of.kind == "structural":
        (z, z_node), (a, a_node) = (sample(rng, part) for part in of.arguments)
        return (structural_shape("a", "z"), a, z), {"z": z_node, "a": a_node}
    shape, parts = rng.choice(list(of.detail.parts.items()))
    pairs = [sample(rng, part) for part in parts]
    nodes = [node for _, node in pairs]
    tagged = {"tag": shape.name} | ({"values": nodes} if nodes else {})
    return (shape, *(value for value, _ in pairs)), dict(zip(shape.fields, nodes, strict=False)) or tagged


def test_typed_values_encode_as_python_would_and_come_back():
    for rng in rounds(300):
        of = RuntimeType("Array", (some_type(rng),))
        value, node = sample(rng, of)
        text = ok(call("JSON.stringify", value))
        assert json.dumps(json.loads(text)) == json.dumps(node, sort_keys=True)
        assert text == json_encoder._one(value, 0, by_columns=False)
        assert ok(call("JSON.parseAs", of, text)) == value


ROWS = RuntimeType(
    "Array",
    (RuntimeType("structural", (RuntimeType("int"), RuntimeType("Array", (RuntimeType("int"),))), ("n", "ns")),),
)


def test_a_long_array_reports_its_first_mismatch():
    rows = [{"n": 1.0, "ns": [1, 2]} for _ in range(20)]
    rows[15]["n"], rows[11]["ns"] = "x", [1, True]
    assert err(call("JSON.parseAs", ROWS, json.dumps(rows))) == "$[11].ns[1]: expected int, found bool"
    del rows[3]["ns"]
    assert err(call("JSON.parseAs", ROWS, json.dumps(rows))) == "$[3]: missing required field `ns`"


@pytest.mark.parametrize("count", [1, 20])
def test_decoded_arrays_are_not_those_of_the_tree(count):
    tree = ok(call("JSON.parse", json.dumps([{"n": 1, "ns": [2]}] * count)))
    ok(call("JSON.decode", ROWS, tree))[0][2].append(3)
    assert "3" not in tree.render()


def test_a_wide_cycle_ends_at_the_depth_limit():
    children = []
    children += [(structural_shape("kids"), children)] * 50
    expected = f"JSON_LIMIT: ${'[0].kids' * 64}[0]: structure exceeds the JSON.stringify depth limit"
    assert err(call("JSON.stringify", children)) == expected


@pytest.mark.parametrize(
    "value, payload",
    [
        ([1] * 9 + [2.5], "JSON_UNSUPPORTED: $[9]: float is not supported by JSON.stringify v1"),
        ({"k": b""}, "JSON_UNSUPPORTED: $.k: `Bytes` is not JSON-encodable"),
        ([{1: 2}], "JSON_NON_STRING_KEY: $[0]: a Map key has type `int`; only string keys encode to JSON"),
    ],
)
def test_a_value_that_got_past_the_checker_is_an_err(value, payload):
    assert err(call("JSON.stringify", value)) == payload
