"""Programs that give edge values to the library members that have native twins, and print what comes back."""

import json
import math
from collections.abc import Callable
from random import Random

from topaz.compiler.native.layout import ROUNDING_MODES
from topaz.runtime.render import render_float

_ROUNDS = 12
_DECLARATIONS = """
newtype Id = int
enum Shape { Dot, Line(int), Box(string, Option<Id>) }
record Pair<T> { z: T, a: int = 7 }
record Row { id: Id, name: string = "x", tags: Array<string>, shape: Option<Shape>, on: bool = true }
function decimal(text: string) -> Decimal { Decimal.parse(text) ?? Decimal.fromInt(1) }
"""
_ESCAPES = {"\\": "\\\\", '"': '\\"', "{": "\\{", "}": "\\}"}
_LETTERS = 'ab ,"\\/\n\r\t\b\x01\x7f\x80é\u07ff\u0800\ufeff\uffff😀'
_INTS = (0, 1, -1, 2, 12, 28, 29, 31, 255, 256, 9999, 10**17, 10**18 - 1, 10**18, 2**62, 2**63 - 1)
_DECODED = ("Row", "Array<Row>", "Shape", "Pair<Array<int>>", "Map<string, Option<int>>", "{ b: JSONValue, a: () }")


def _quoted(text: str) -> str:
    def spelling(scalar: str) -> str:
        return _ESCAPES.get(scalar, scalar) if scalar.isprintable() else f'{{fromCodePoint({ord(scalar)}) ?? ""}}'

    return f'"{"".join(map(spelling, text))}"'


class _Writer:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)

    def text(self, letters: str = _LETTERS, longest: int = 6) -> str:
        return "".join(self.random.choices(letters, k=self.random.randint(0, longest)))

    def damaged(self, text: str, letters: str) -> str:
        """One time in four."""
        if self.random.randrange(4):
            return text
        at = self.random.randint(0, len(text))
        return text[:at] + self.text(letters, 2) + text[at + self.random.randint(0, 2) :]

    def integer(self, usual: int) -> int:
        """Mostly from 0 to the usual limit."""
        if self.random.randrange(12):
            return self.random.randint(0, usual)
        return self.random.choice(_INTS) * self.random.choice((1, -1))

    def digits(self) -> str:
        return self.random.choice("0159") + self.text("000459", self.random.choice((2, 2, 8, 19)))

    def number_text(self) -> str:
        fraction = self.random.choice(("", "." + self.digits(), "." + self.digits()))
        return self.damaged(self.random.choice(("", "-")) + self.digits() + fraction, "+-.e 0")

    def float_(self) -> str:
        x = self.random.uniform(-1, 1) * 10 ** self.random.randint(-6, 17)
        power_of_two = math.ldexp(self.random.randint(1, 9), self.random.randint(-14, 50))
        x = self.random.choice(
            (x, x, round(x, self.random.randint(0, 6)), power_of_two + self.random.randint(0, 8) / 8)
        )
        x = self.random.choice((x, x, x, math.nextafter(x, 1), power_of_two))
        return f"({render_float(x).removesuffix('.0')}{'' if x % 1 else '.0'})"

    def node(self, depth: int) -> object:
        choices: list[Callable[[], object]] = [self.text, lambda: self.integer(20), lambda: None, lambda: depth == 1]
        if depth:
            count = self.random.randint(0, 3)
            choices += [lambda: [self.node(depth - 1) for _ in range(count)]] * 2
            choices += [lambda: {self.text("abé", 2): self.node(depth - 1) for _ in range(count)}] * 2
        return self.random.choice(choices)()

    def record(self, **fields: object) -> object:
        """Now and then a field is missing, or is anything at all."""
        kept = {name: value for name, value in fields.items() if self.random.randrange(12)}
        return {name: value if self.random.randrange(12) else self.node(1) for name, value in kept.items()}

    def shape(self) -> object:
        tag, values = self.random.choice((("Dot", []), ("Line", [3]), ("Box", ["a", None]), ("Box", ["", 4])))
        return self.record(tag=tag, values=values) if values else self.record(tag=tag)

    def row(self) -> object:
        return self.record(id=self.integer(9), name=self.text(), tags=[self.text()], shape=self.shape(), on=False)

    def json_text(self, node: object) -> str:
        text = json.dumps(node, ensure_ascii=self.random.random() < 0.5, indent=self.random.choice((None, 1)))
        return _quoted(self.damaged(text, '"\\u0Ae.-+,:]} '))

    def floats(self) -> tuple[str, str]:
        bindings = f"let x = {self.float_()}; let y = {self.float_()}; let t = {_quoted(self.number_text())}"
        return (
            bindings,
            "x; y; x / y; [x, 0.0, y, -0.0, -x, 0.0].sorted(); x ** 2.0; y ** 0.5; x ** y; "
            "Math.sin(x); Math.cos(y); Math.parseFloat(t)",
        )

    def values(self) -> tuple[str, str]:
        row = f"Row {{ id: Id({self.integer(9)}), tags: [{_quoted(self.text())}], shape: Some(Shape.Box(t, None)) }}"
        bindings = (
            f'let t = {_quoted(self.text())}; let row = {row}; let m = map {{ t: [Shape.Dot], "cc": [Shape.Line(1)] }}'
        )
        shown = 'row; m; set { t, "c" }; [Ok(()), Err(null)]; [row, row].join(t); [0.5, 1.0].join(t); m.entries; '
        return bindings, shown + "JSON.stringify(row); JSON.stringify(m); JSON.stringify({ z: [()], a: t })"

    def decimals(self) -> tuple[str, str]:
        x, y = (_quoted(self.number_text()) for _ in range(2))
        scale, mode = abs(self.integer(20)) % 24, f"RoundingMode.{self.random.choice(ROUNDING_MODES)}"
        bindings = f"let x = decimal({x}); let y = decimal({y}); let mode = {mode}"
        return bindings, (
            f"Decimal.parse({x}); x + y; x - y; x * y; x < y; x == y; x + y - y == x; [x, y, x * y].sorted(); "
            f"set {{ x, x + y - y }}; x.toString(); x.scale(); x.toInt(); x.round({scale}); "
            f"x.div(y, {scale}); x.div(y, {scale % 3}, mode); Decimal.fromInt({self.integer(99)}).div(y, 0, mode); "
            f"x.round({scale % 3}, mode); mode == RoundingMode.Up"
        )

    def dates(self) -> tuple[str, str]:
        year = self.random.choice((0, 1, 1900, 2000, 2024, 9999, self.integer(9999)))
        month, day = self.random.choice((1, 2, 3, 12, self.integer(13))), self.random.choice((1, 29, self.integer(32)))
        text = _quoted(self.damaged(f"{year:04}-{month:02}-{day:02}", "0- é"))
        most = self.random.choice((2, 400, 700_000))
        days = self.random.randint(-most * (year > 1999), most * (year < 8000 or self.random.random() < 0.1))
        return f"let made = Date.fromYmd({year}, {month}, {day})", (
            f"made; Date.parseIso({text}); made.map(d => d.toIso()); made.map(d => [d.year(), d.month(), d.day()]); "
            f"made.map(d => [d, d.addDays({days})].sorted()); made.map(d => d < d.addDays({days}))"
        )

    def bytes_(self) -> tuple[str, str]:
        a, b, c = (self.integer(4) if self.random.random() < 0.1 else self.random.randint(0, 4) for _ in range(3))
        bindings = (
            f"let data = Bytes.encodeUtf8({_quoted(self.text())}); let mut buffer = ByteBuffer.allocate(8); "
            f"buffer.fill({a}, {b}, 200); buffer.set({c}, {b}); buffer.copy(buffer, {a}, {c}, {b})"
        )
        return bindings, (
            f"data; data.toHex(); data.toArray(); data.decodeUtf8(); data.length(); data.isEmpty(); data.get({a}); "
            f"data.slice({a}, {b}); Bytes.concat(data, buffer.toBytes()); Bytes.fromArray([{a}, {self.integer(300)}]); "
            f"data < buffer.toBytes(); data == Bytes.empty(); set {{ data, data.slice(0, {a}) }}; buffer.get({a}); "
            "data.toBase64(); Bytes.fromBase64(data.toBase64()); "
            f"Bytes.fromBase64({_quoted(self.text('AQgz09+/==', 8))}); "
            "ByteBuffer.fromBytes(data).length(); ByteBuffer.allocate(2, 9).toBytes(); Hash.sha256(data)"
        )

    def json_trees(self) -> tuple[str, str]:
        text = self.json_text(self.node(3)) if self.random.randrange(4) else _quoted(self.number_text())
        members = "kind isNull asBool asString asInt numberText length asArray keys values"
        calls = [*(f"j.{name}()" for name in members.split()), 'j.get("a")', "j.at(1)", "JSON.stringify([j])"]
        return f"let read = JSON.parse({text})", "; ".join(["read", *(f"read.map(j => {call})" for call in calls)])

    def json_records(self) -> tuple[str, str]:
        entries = {self.text(): self.random.choice((1, None)) for _ in range(3)}
        nodes = (self.row(), [self.row(), self.row()], self.shape(), self.record(z=[1, 2], a=3), entries)
        target, node = self.random.choice([*zip(_DECODED, (*nodes, self.record(a=None, b=self.node(2))), strict=True)])
        shown = f"JSON.parseAs<{target}>(text); JSON.parse(text).map(j => JSON.decode<{target}>(j))"
        return f"let text = {self.json_text(node)}", shown

    def tables(self) -> tuple[str, str]:
        pieces = self.random.choices(("a", "b", ",", ",", "\n", "\r\n", "\r", '"a,\n"', '""', "\ufeff", " "), k=9)
        text = _quoted(self.damaged("".join(pieces[: self.random.randint(0, 9)]), '"'))
        return f"let text = {text}", "CSV.parse(text).map(rows => JSON.stringify(rows)); CSV.parseWithHeader(text)"


def generate(seed: int) -> dict[str, str]:
    """Its code is in a loop, since code that runs once leaves its rendering to the library."""
    writer = _Writer(seed)
    topics = (writer.floats, writer.values, writer.decimals, writer.dates, writer.bytes_)
    topic = writer.random.choice((*topics, writer.json_trees, writer.json_records, writer.tables))
    blocks = []
    for _ in range(_ROUNDS):
        bindings, shown = topic()
        prints = [f'let v{n} = {expression}; print("{{v{n}}}")' for n, expression in enumerate(shown.split("; "))]
        blocks.append("\n".join(["for _ in 0..<1 {", bindings, *prints, "};"]))
    return {"main.tpz": _DECLARATIONS + "\n".join(blocks) + "\n"}
