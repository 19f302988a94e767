"""Edge values for each kind of operand in the tables, and how each language writes them."""

import json
import math
import re
from datetime import date
from typing import NamedTuple

TEXTS = ["", "a", "7", "-12", " a b\t", "Ab,c,,d", "ёЖ é", "ΟΔΟΣ ß", "x\r\ny\n", "3.50", "aXa", "AB1", "ba"]
INTS = [0, 1, 2, 3, -1, -7, 5, 65, 1234567]
FLOATS = [0.0, 0.5, 1.5, 2.5, -2.5, -0.001, 0.125, 1.005, 2.675, 16.0, -7.75, 1234567.891]
ARRAYS = [[], [4], [3, 1, 2], [2, -1, 2, 5, 0]]


class Code(NamedTuple):
    """A value that each language writes in its own way. `type` is its Topaz type."""

    type: str
    topaz: str
    py: str = ""
    js: str = ""
    rs: str = ""


def function(type, parameters, body, py="", js="", rs=""):
    typed = ", ".join(f"{name}: i64" for name in parameters.split(", ") if name)
    return Code(
        type,
        f"({parameters}) => {body}",
        f"(lambda {parameters}: {py or body})",
        f"(({parameters}) => {js or body})",
        f"(|{typed}| {rs or body})",
    )


def literal(value, language):
    if isinstance(value, Code):
        return getattr(value, language)
    if isinstance(value, bool):
        return str(value) if language == "py" else str(value).lower()
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, list):
        return f"{'vec!' if language == 'rs' else ''}[{', '.join(literal(element, language) for element in value)}]"
    suffix = "" if language != "rs" else "_f64" if isinstance(value, float) else "_i64"
    return f"({value}{suffix})" if math.copysign(1, value) < 0 or language == "js" else f"{value}{suffix}"


def divided(text):
    """Ints in Topaz, for someone to whom `/` keeps the fraction."""
    return Code("", f"({text})", f"({text})", rs=re.sub(r"\d+", r"\g<0>_f64", f"({text})"))


def keyed(pairs):
    entries = ", ".join(f"{key}: {value}" for key, value in pairs)
    return Code("Map<int, int>", f"map {{ {entries} }}", f"{{{entries}}}", f"new Map({[list(pair) for pair in pairs]})")


def of_ints(type, values):
    return Code(type, f"Set.of(...{values})" if values else "Set.of()", f"set({values})", f"new Set({values})")


SOME, NONE = Code("Option<int>", "Some(3)", rs="Some(3_i64)"), Code("Option<int>", "None", rs="None::<i64>")
_OK = "Result<int, string>"

KINDS = {
    "string": ("string", TEXTS),
    "verbatim": ("string", TEXTS),
    "int": ("int", INTS),
    "natural": ("int", [0, 1, 2, 3, 10]),
    "float": ("float", FLOATS),
    "bool": ("bool", [True, False]),
    "Array": ("Array<int>", ARRAYS),
    "floats": ("Array<float>", [[], [0.1, 0.2, 0.3], [-1.5, 4.25]]),
    "texts": ("Array<string>", [[], ["a"], ["b", "a", "", "a", "B"]]),
    "bools": ("Array<bool>", [[], [True, True], [False, True], [False]]),
    "arrays": ("Array<Array<int>>", [[], [[1, 2], [], [3]]]),
    "options": ("Array<Option<int>>", [[SOME, NONE, SOME], [NONE]]),
    "Map": ("Map<int, int>", [keyed([]), keyed([(2, 5), (0, 0), (1, 3)])]),
    "Set": ("Set<int>", [of_ints("Set<int>", values) for values in ([], [1], [0, 1, 2], [2, 3])]),
    "range": ("", [Code("", f"({low}..<{high})", f"range({low}, {high})") for low, high in ((0, 0), (1, 4), (3, 1))]),
    "Option": ("Option<int>", [SOME, NONE]),
    "Result": (_OK, [Code(_OK, "Ok(3)", rs="Ok::<i64, &str>(3)"), Code(_OK, 'Err("no")', rs='Err::<i64, &str>("no")')]),
    "BigInt": ("BigInt", [Code("BigInt", f"BigInt.fromInt({n})", str(n)) for n in (0, 7, -3)]),
    "Date": ("Date", [Code("Date", 'Test.assertOk(Date.parseIso("2024-02-28"))', f"{date(2024, 2, 28)!r}")]),
    "Regex": ("Regex", [Code("Regex", 'Test.assertOk(Regex.compile("a+|\\\\d"))', js="/a+|\\d/")]),
    "Match": (
        "Match",
        [
            Code(
                "Match",
                'Test.assertSome(Test.assertOk(Regex.compile("(b)(x)?(c)")).find("abc"))',
                're.search("(b)(x)?(c)", "abc")',
            )
        ],
    ),
    "JSONValue": ("JSONValue", [Code("JSONValue", 'Test.assertOk(JSON.parse("2"))')]),
    "record": ("Point", [Code("Point", "Point { x: 1 }")]),
    "structural": ("{ x: int }", [Code("{ x: int }", "{ x: 1 }")]),
    "enum": ("Kind", [Code("Kind", "Kind.One")]),
    "fn0": ("() -> int", [function("", "", "9")]),
    "fn1": ("(int) -> int", [function("", "n", "n * n"), function("", "n", "0 - n")]),
    "fn2": ("(int, int) -> int", [function("", "a, b", "a * 2 - b")]),
    "test": ("(int) -> bool", [function("", "n", "n > 1"), function("", "n", "n < 9")]),
    "compare": ("(int, int) -> int", [function("", "a, b", "b - a"), function("", "a, b", "a * a - b * b")]),
    "fresh": ("", [[1, 2]]),
    "division": ("", [divided("7 / 2"), divided("-7 / 2"), divided("8 / 4")]),
    "quotient": ("", [divided("7 / 2 * 3"), divided("1 - 7 / 4"), divided("2 / 3 + 2 / 3")]),
    "rounded": ("", [Code("", f"Math.floor({x})", js=f"Math.floor({x})") for x in (2.5, -2.5, 0.5)]),
    "unknown": ("", [Code("", "missing")]),
    "to an Option": (
        "(int) -> Option<int>",
        [function("", "n", "if n > 1 { Some(n * 2) } else { None }")],
    ),
    "to a Result": (f"(int) -> {_OK}", [function("", "n", "Ok(n + 1)", rs="Ok::<i64, &str>(n + 1)")]),
    "to an Array": ("(int) -> Array<int>", [function("", "n", "[n, n]")]),
    "of an error": ("(string) -> int", [Code("", "e => e.byteLength()", rs="(|e: &str| e.len())")]),
    "radix": ("int", [2, 10, 16]),
    "places": ("int", [0, 1, 2, 5]),
    "small": ("int", [-2, 0, 1, 2, 3, 8]),
    "character": ("string", ["", "a", "ё", "😀"]),
    "piece": ("string", ["a", ",", "ab", "-1", " "]),
    "ascii": ("string", ["", "a", "B", "ab", "Ab", "a b", "a-b", "10", "9"]),
}
KINDS |= {"ints": KINDS["Array"], "flat": KINDS["Array"], "grid": KINDS["arrays"]}
KINDS["Decimal"] = ("Decimal", [Code("Decimal", f"Decimal.fromInt({n})", str(n)) for n in (0, 7, -3)])
KINDS |= dict.fromkeys(("any", "scalar"), KINDS["int"])
