"""Rare forms, written out. Each `<<int>>` is filled with an operand of that type, and `<<block>>` with a block."""

import re

from fuzz.generator.types import SCALARS, array
from fuzz.generator.writer import Writer, states

_HOLE = re.compile(r"<<(\w+)>>")
_TYPES = {scalar.kind: scalar for scalar in SCALARS} | {"ints": array(SCALARS[0])}
_WIDE = "{ " + ", ".join(f"f{number}: {number}" for number in range(20)) + " }"

_FORMS = (
    "({ a: <<int>>, b: 2 }).a = <<int>>",
    "([{ a: 1 }])[<<int>> % 2].a += <<int>>",
    "hide({ a: <<ints>> }).a[<<int>> % 2] *= <<int>>",
    f'let mut wide = {_WIDE}; wide.f3 += <<int>>; print("{{wide {{ f7: <<int>>, f1: <<int>> }}}}")',
    'let mut deep = { a: { b: { c: { d: { e: 1 } } } } }; deep.a.b.c.d.e -= <<int>>; print("{deep}")',
    'let say = print; say(<<string>>); print("{<<ints>>.map(toFloat)} {<<int>> |> toFloat}")',
    'function gather(first: int, ...rest: int) { rest }; print("{hide(gather)(<<int>>, ...<<ints>>, <<int>>)}")',
    'function pair(a: int, b: int = 2) { [a, b] }; print("{hide(pair)(b: <<int>>, a: <<int>>)}")',
    "function pair(a: int, b: int) { a }; hide(pair)(b: <<int>>, <<int>>)",
    'function early(stops: bool) { if stops { return }; print("late") }; early(<<bool>>)',
    "if <<bool>> { later() }; function later() { 1 }",
    'function inc(n: int, more: int = 1) { n + more }; let mut step = inc; print("{step(<<int>>, 2)} {step(<<int>>)}")',
    "let failed: Result<int, int> = Err(error: <<int>>)",
    'let fill = <<ints>>; print("{[for n in 0..<<int>> % 3 => fill]} {[for fill in 0..1 => fill]}")',
    'let top = 3; match <<int>> + 0 { case 0 => print("zero"); case 1..top => print("low"); case _ => {} }',
    'match hide([<<int>>, <<string>>]) { case [0 | 1, ..] => print("a"); case [_, s: string] => print(s) }',
    'match hide({ x: Some(<<int>>) }) { case Wrap(n) => {}; case { x: Some(n) } => print("{n}") }',
    'match hide(Chain.Link(<<int>>, Chain.End)) { case End => print("end"); case Link(n, End) => print("{n}") }',
    'let chain = Chain.Link(<<int>>, Chain.End); print("{chain == chain} {chain <= Chain.End} {set { chain }}")',
    'print("{Node { size: <<int>> }} {if <<bool>> { None } else { Some(Node { size: 0, next: None }) }}")',
    'match open("data.txt") { case Ok(opened) => { using file = opened <<block>>; print("{opened.read()}") }; '
    "case Err(why) => print(why) }",
    'print("{RoundingMode.HalfEven} {BigInt.fromInt(<<int>>) * BigInt.fromInt(<<int>>) < BigInt.fromInt(9)}")',
    'let price = Decimal.fromInt(<<int>>); print("{(price * price - price + price).round(<<int>> % 70)}")',
    'print("{<<int>> in <<int>>..<<int>>} {<<int>> in (0..<<<int>>)} {hide(<<int>>) in 0..hide(<<int>>)}")',
    "let cells = [Some(<<int>>), None]; if cells[<<int>> % 2] != None && !(None in cells.slice(0, 1)) <<block>>",
    'let same = hide(<<int>>) == <<int>>; if !same || hide(<<bool>>) { print("{same}") }',
    'for [a, b] in [[<<int>>, <<int>>], <<ints>>] { print("{a * b % 7}") }',
    'match <<ints>> { case [a, b] => print("{a / 2} {b}"); case [a, .., b] => print("{a + b}"); case _ => {} }',
    'function head(xs: Array<int>, n: int) -> Result<int, string> { Ok(xs.get(n).okOr("no {n}")? + 1) }; '
    'print("{head(<<ints>>, <<int>>)} {head([1], 0)}")',
    "let maybe: Map<int, int> | { a: int } | null = if <<bool>> { map { 1: <<int>> } } else { { a: <<int>> } }; "
    'match maybe { case m: Map<int, int> => print("{m}"); case r: { a: int } => print("{r}"); case _ => {} }',
    'print("{Math.sqrt(<<float>>)} {set { <<int>>, 1 }.toArray()} {set { <<int>>, 1 }.toArray()[0]}")',
    'let pairs = map { <<int>>: 1 }; for e in pairs.entries { print("{e}"); if <<bool>> { break } }',
    "loop 'outer { for a in 0..1 { for b in 0..1 { if <<bool>> { break 'outer }; print(\"{a}{b}\") }; }; break }",
    'print("{<<int>> ** 2} {<<float>> ** 2.0} {<<float>> ** 3.0}"); print("{<<int>> ** 3}")',
    'let data = Bytes.encodeUtf8(<<string>>); print("{(data.get(<<int>>) ?? 1) * 3} {data.length()}")',
    'let mut bytes = ByteBuffer.allocate(4); bytes.set(<<int>>, <<int>>); print("{bytes.get(<<int>>) - 1}")',
    'let words = " a" + <<string>>; print("{words.lastIndexOf(<<string>>)}{words.trimStart()}{words.trimEnd()}")',
    'if let Ok(day) = Date.fromYmd(2024, 2, 27) { print("{day.addDays(<<int>>) > day.addDays(<<int>>)}") }',
    'let range = <<int>>..<<int>> by 0 + <<int>>; print("{range} {<<int>> in range}")',
    "let mut keys: Set<int | float | bool> = set {}; keys.add(+<<int>>); keys.add(+<<float>>); keys.add(!<<bool>>); "
    'print("{keys} {1 in keys} {keys.contains(true)} {keys.contains(0.0)}")',
    'let nan = [<<float>>]; print("{nan == nan} {nan[0] in nan} {Some(nan[0]) == Some(nan[0])} {nan.sorted()}")',
    'print("{JSON.parseAs<Array<int>>("[{<<int>>}]").map(xs => xs[0] * xs[0] % 7)}")',
    'for letter in <<string>>.scalars() { print("{letter} {letter.codePointAt(0) ?? -1}") };',
)

_DECLARATIONS = {
    "hide": "let hide = x => x",
    "Chain": "enum Chain { Link(int, Chain), End }",
    "Node": "record Node { size: int, next: Option<Node> = if 1 > 0 { None } else { Some(Node { size: 1 }) } }",
}


@states("corners", 12)
def _corner(w: Writer) -> str:
    form = w.pick(_FORMS)
    for name, declaration in _DECLARATIONS.items():
        if name in form:
            w.helper(name, declaration)
    return "{ " + _HOLE.sub(lambda hole: w.block() if hole[1] == "block" else w.operand(_TYPES[hole[1]]), form) + "; }"
