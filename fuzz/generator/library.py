"""The library's own types, and the members that the code generator writes out in place."""

import re

from fuzz.generator.types import FLOAT, INT, STRING
from fuzz.generator.writer import Writer, states

_HOLE = re.compile(r"<<(\w+)>>")
_OPERANDS = {"int": INT, "float": FLOAT, "string": STRING}
_DEEPEST = 3

_FORMS = {
    "small": ("0", "1", "2", "0", "1", "-1", "3", "70", "(<<int>> + 0)"),
    "text": ('""', '"12"', '" -7 "', '"+3"', '"x1"', '"٣"', '"9223372036854775808"', '"ab 12-é"', '"a"', "<<string>>"),
    "real": ("0.5", "0.49999999999999994", "(-0.5)", "2.5", "(-0.0)", "4503599627370497.0", "(1.0 / 0.0)", "<<float>>"),
    "mode": ("RoundingMode.Down", "RoundingMode.HalfUp", "RoundingMode.AwayFromZero"),
    "digits": ("1.00", "-0.0", "2.5", "0.4", "-12.345", "100", "0.0000001", "123456789012345678901234567890.125"),
    "decimal": (
        '(Decimal.parse("<<digits>>") ?? Decimal.fromInt(0))',
        "Decimal.fromInt(<<small>>)",
        *(f"(<<decimal>> {operator} <<decimal>>)" for operator in "+-**"),
        "(-<<decimal>>)",
        "<<decimal>>.round(<<small>> % 99)",
        "<<decimal>>.round(1, <<mode>>)",
        "<<decimal>>.round(2)",
    ),
    "big": ("BigInt.fromInt(<<small>>)", *(f"(<<big>> {operator} <<big>>)" for operator in "+-*"), "(-<<big>>)"),
    "date": ("firstDay", "firstDay.addDays(-366)", "<<date>>.addDays(<<small>>)", "<<date>>.addDays(800)"),
    "json": ("tree", '(<<json>>.get("a") ?? tree)', '(<<json>>.get("b") ?? tree)', "(<<json>>.at(<<small>>) ?? tree)"),
    "pattern": ("([0-9]+)(-)?", "^(a*)(?<rest>.*)$", "(a+)+(b)?", "é|1", ""),
    "side": ("Some(Side.Left)", "Some(Side.Right)", "[Side.Left].get(<<small>>)"),
    "flag": ("true", "false", "<<small>> > 0"),
    "row": ("[<<small>>]", "[1, <<small>>]", "[0].slice(1, 1)"),
    "mixed": ("{ n: <<small>>, on: <<flag>>, row: <<row>> }",),
    "measured": ("{ size: <<real>>, row: <<row>> }", "{ size: 0.0 / 0.0, row: [0] }"),
    "grid": ("[<<row>>]", "[<<row>>, <<row>>]"),
    "flags": ("[[<<flag>>]]", "[[true], [<<flag>>, false]]"),
    "order": ("<", "<=", "==", "!=", ">", ">="),
}
"""The first of each has no hole of its own kind."""

_OF_ANY_ORDERED = (
    "{@} {@ <<order>> @} {Some(@) == Some(@)} {hide(@) <<order>> @}",
    "{[@, @, @].sorted()} {set { @, @, @ }} {[@, @].indexOf(@)} {map { @: 1 }.get(hide(@))}",
    "{set { hide(@), hide(1), hide(0) }} {hide(@) == 1} {[hide(1), hide(@)].indexOf(@)}",
)
_OF_ANY_EQUATABLE = (
    "{@ == @} {@ != @} {@ in [@, @]} {[@, @].indexOf(@)}",
    "{@ in set { @, hide(@) }} {map { @: 1 }.get(@)} {set { for _ in 0..1 => @ }.contains(@)}",
)
_EQUATABLE = ("side", "flag", "real", "row", "mixed", "measured", "grid", "flags")
_SHOWN = (
    *(text.replace("@", f"(<<{kind}>>)") for kind in _EQUATABLE for text in _OF_ANY_EQUATABLE),
    "{<<small>> in set { 1, <<small>> }} {map { for n in <<row>> => n * <<small>>: n }} {Set.of(2, <<small>>)}",
    "{set { 2, 1, <<small>> }.difference(set { <<small>> })} {set { 2, 0, 1 }.intersection(set { 1, <<small>> })}",
    "{2 ** <<small>>} {(<<small>> % 9) ** 3} {10 ** (<<small>> % 20)} {toIntRadix(<<text>>, 16)} {<<row>> == []}",
    "{[<<real>>, <<real>>, 0.0].sortedBy(x => x)} {Math.isNaN(<<real>>)} {assert(<<flag>>)}",
    *(text.replace("@", f"<<{kind}>>") for kind in ("decimal", "big", "date") for text in _OF_ANY_ORDERED),
    "{<<decimal>>.toString()} {<<decimal>>.scale()} {<<decimal>>.toInt()} {<<decimal>>.div(<<decimal>>, <<small>>)}",
    "{hide(<<decimal>>) * <<decimal>>} {hide(<<big>>) - <<big>>} {-hide(<<big>>)} {<<big>>.mod(<<big>>)}",
    "{<<date>>.toIso()} {<<date>>.year() * 100 - <<date>>.month() % <<date>>.day()}",
    "{<<json>>.kind()} {<<json>>.isNull()} {<<json>>.asInt()} {<<json>>.asString() ?? <<text>>} {<<json>>.keys()}",
    '{<<json>>.get("a")?.at(<<small>>)?.asInt() ?? 5} {<<json>>.at(<<small>>)?.asBool()} {<<json>>.at(0)?.kind()}',
    '{Regex.compile("<<pattern>>").map(r => r.find(<<text>>))}',
    '{Regex.compile("<<pattern>>").map(r => r.findAll(<<text>>).map(m => "{m.start - m.end}{m.text}{m.groups[1]}"))}',
    '{Regex.compile("<<pattern>>").map(r => "{r.isMatch(<<text>>)} {r.find(<<text>>)?.named}")}',
    '{toInt(<<text>>)} {toInt(<<text>>) ?? 0} {<<text>>.startsWith("a")} {<<text>>.endsWith("2")}',
    "{Math.floor(<<real>>)} {Math.ceil(<<real>>)} {Math.round(<<real>>)} {Math.sin(<<real>>)} {Math.cos(<<real>>)}",
    "{Bytes.encodeUtf8(<<text>>).slice(<<small>>, <<small>>).toArray().map(b => b * 3 % 7)}",
    "{Bytes.concat(Bytes.encodeUtf8(<<text>>), Bytes.empty()).toHex()} {Bytes.encodeUtf8(<<text>>).isEmpty()}",
    "{set { 0, 1 }.remove(<<small>>)} {map { 1: () }.remove(<<small>>)} {[4, 5].removeAt(<<small>>)}",
)

_HELPERS = {
    "Side": "enum Side { Left, Right }",
    "Pair": "enum Pair { Both(BigInt, BigInt), Neither }",
    "halved": "function halved(n: BigInt, by2: BigInt) -> Result<BigInt, string> { Ok(n.div(by2)? + n.mod(by2)?) }",
    "nodes": "function nodes(j: JSONValue) -> int { let mut n = 1; for c in j.asArray() ?? [] { n += nodes(c) }; n }",
}
_STATEMENTS = (
    'let mut a = <<big>>; for b in [<<big>>, a] { let f = () => { a = a * b; a }; a += f(); print("{halved(a, b)}") }',
    'match Pair.Both(<<big>>, <<big>>) { case Both(a, b) if a != b => print("{[a, b]} {a.toInt()}"); case _ => {} }',
    'for [a, b] in [[<<big>>, <<big>>].slice(0, <<small>> + 1)] { print("{Some(a)?.toString(2)} {b |> halved(a)}") }',
    'for _ in 0..1 { if let Some(j) = <<json>>.get("a") { print("{nodes(j)} {[j].map(nodes)} {j.length()} {j}") } }',
    'for j in <<json>>.get("a")?.asArray() ?? [<<json>>] { let k = j; print("{k} {k.asInt()} {nodes(k)}") }',
    'print("{JSON.parseAs<Side>("\\{\\"tag\\": \\"Left\\"\\}").map(side => side == Side.Left)}")',
)

_TREE = r"\{\"a\": [1, 2.0, true, \"x\"], \"b\": \{\"a\": null, \"b\": 1e30\}\}"


def _filled(w: Writer, text: str, depth: int) -> str:
    def fill(hole: re.Match[str]) -> str:
        if hole[1] in _OPERANDS:
            return w.operand(_OPERANDS[hole[1]])
        forms = _FORMS[hole[1]]
        is_a_leaf = depth >= _DEEPEST and any(hole[0] in form for form in forms)
        return _filled(w, forms[0] if is_a_leaf else w.pick(forms), depth + 1)

    return _HOLE.sub(fill, text)


@states("library", 12)
def _library_values(w: Writer) -> str:
    w.helper("hide", "let hide = x => x")
    for name, declaration in _HELPERS.items():
        w.helper(name, declaration)
    shown = _filled(w, f'print("{w.pick(_SHOWN)}")' if w.chance(0.75) else w.pick(_STATEMENTS), 0)
    with_a_tree = f'if let Ok(tree) = JSON.parse("{_TREE}") {{ {shown} }}'
    return f"{{ if let Ok(firstDay) = Date.fromYmd(1, 1, 1) {{ {with_a_tree} }}; }}"
