"""The `std.*` modules as Topaz source. An export that only forwards takes its signature from the member it calls."""

from __future__ import annotations

from topaz.runtime.library import table
from topaz.runtime.library.declare import Member, Table
from topaz.runtime.library.std_dom import dom_source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def _table(name: str) -> Table:
    found = table(name)
    assert found is not None, name
    return found


def _types(*names: str) -> str:
    return "".join(f"export type {name} = {name}\n" for name in names)


def _forward(export: str, member: Member, receiver: str = "") -> str:
    head, _, rest = member.text.partition("(")
    if member.role == "property":
        head, rest, call = member.name, f") -> {member.text.partition(': ')[2]}", member.name
    else:
        call = f"{member.name}({', '.join(member.signature.names)})"
    if receiver:
        rest = f"{receiver}: {member.table.name}{'' if rest.startswith(')') else ', '}{rest}"
    type_parameters = head.removeprefix(member.name)
    return f"export function {export}{type_parameters}({rest} {{ {receiver or member.table.name}.{call} }}\n"


def _functions(namespace: str, only: str = "") -> str:
    """Each word of `only` is a member's name, or `export=member`."""
    return _forward_all(_table(namespace).statics, only, "")


def _methods(type_name: str, receiver: str, only: str = "") -> str:
    return _forward_all(_table(type_name).members, only, receiver)


def _forward_all(members: dict[str, Member], only: str, receiver: str) -> str:
    renamings = [word.partition("=") for word in only.split() or members]
    return "".join(_forward(export, members[name or export], receiver) for export, _, name in renamings)


_JSON = """\
export function stringify(value: JSONValue) -> Result<string, string> { JSON.stringify(value) }
"""

_HASH = """\
export function sha256Text(text: string) -> string { Hash.sha256(Bytes.encodeUtf8(text)).toHex() }
export function sha512Text(text: string) -> string { Hash.sha512(Bytes.encodeUtf8(text)).toHex() }
"""

_BIGINT = """\
export function toString(value: BigInt, radix: int = 10) -> string { value.toString(radix) }
export function div(a: BigInt, b: BigInt) -> Result<BigInt, string> { a.div(b) }
export function modulo(a: BigInt, b: BigInt) -> Result<BigInt, string> { a.mod(b) }
"""

_DECIMAL = """\
export function round(value: Decimal, scale: int) -> Decimal { value.round(scale) }
export function div(a: Decimal, b: Decimal, scale: int) -> Result<Decimal, string> { a.div(b, scale) }
export function roundWithMode(value: Decimal, scale: int, mode: RoundingMode) -> Decimal { value.round(scale, mode) }
export function divWithMode(a: Decimal, b: Decimal, scale: int, mode: RoundingMode) -> Result<Decimal, string> {
    a.div(b, scale, mode)
}
"""

_IO = """\
export function readStdin() -> string { input() }
export function writeLine(line: string) -> () { print(line) }
"""

_TEST = """\
export function forAllInt(name: string, values: Array<int>, f: (int) -> ()) -> () {
    for value in values { f(value) };
}
export function forAllBool(name: string, values: Array<bool>, f: (bool) -> ()) -> () {
    for value in values { f(value) };
}
"""

_GEN = """\
export function intRange(lo: int, hi: int) -> Array<int> { [for n in lo..hi => n] }
export function bools() -> Array<bool> { [false, true] }
"""

_ASCII_CLASSES = {
    "Digit": "cp >= 48 && cp <= 57",
    "Alpha": "(cp >= 65 && cp <= 90) || (cp >= 97 && cp <= 122)",
    "Alnum": "isAsciiDigitCode(cp) || isAsciiAlphaCode(cp)",
    "Whitespace": "(cp >= 9 && cp <= 13) || cp == 32",
}

# The text is measured only for a start beyond its end: measuring at every call would make a scanner quadratic.
_ASCII_CLASS = """\
export function isAscii{name}Code(cp: int) -> bool {{ {test} }}
export function isAscii{name}(text: string, index: int) -> bool {{ isAscii{name}Code(text.codePointAt(index) ?? -1) }}
export function takeWhileAscii{name}(text: string, start: int) -> int {{
    let mut index = start.atLeast(0)
    if text.codePointAt(index) == None {{ return text.lastIndexOf("") ?? 0 }}
    while isAscii{name}Code(text.codePointAt(index) ?? -1) {{ index += 1 }}
    index
}}
"""

_HTTP = """\
export record HttpRequest derives Show { method: string, url: URL, headers: Map<string, Array<string>>, body: Bytes }
export record HttpResponse derives Show { status: int, headers: Map<string, Array<string>>, body: Bytes }
export function request(method: string, url: URL, headers: Map<string, Array<string>>, body: Bytes) -> HttpRequest {
    HttpRequest { method: method, url: url, headers: headers, body: body }
}
export function response(status: int, headers: Map<string, Array<string>>, body: Bytes) -> HttpResponse {
    HttpResponse { status: status, headers: headers, body: body }
}
export function text(status: int, body: string) -> HttpResponse {
    response(status, map { "content-type": ["text/plain; charset=utf-8"] }, Bytes.encodeUtf8(body))
}
export function json<T: JSON>(status: int, value: T) -> Result<HttpResponse, string> {
    let body = JSON.stringify(value)?
    Ok(response(status, map { "content-type": ["application/json"] }, Bytes.encodeUtf8(body)))
}
export function header(req: HttpRequest, name: string) -> Option<string> {
    match req.headers.get(name) {
        case Some(values) => values.get(0)
        case None => None
    }
}
"""

_SOURCES: dict[str, Callable[[], str]] = {
    "std.bigint": lambda: (
        _types("BigInt") + _functions("BigInt") + _methods("BigInt", "value", "asInt=toInt") + _BIGINT
    ),
    "std.bytes": lambda: (
        _types("Bytes", "ByteBuffer")
        + _functions("Bytes")
        + _methods("Bytes", "value")
        + _functions("ByteBuffer", "allocateBuffer=allocate bufferFromBytes=fromBytes")
        + _methods("ByteBuffer", "value", "bufferLength=length bufferGet=get bufferToBytes=toBytes")
    ),
    "std.cli": lambda: _functions("Cli"),
    "std.codec": lambda: _types("Bytes") + _functions("Codec"),
    "std.csv": lambda: _functions("CSV"),
    "std.date": lambda: _types("Date") + _functions("Date") + _methods("Date", "date"),
    "std.decimal": lambda: (
        _types("Decimal", "RoundingMode")
        + _functions("Decimal")
        + _methods("Decimal", "value", "toString scale asInt=toInt")
        + _DECIMAL
    ),
    "std.dom": dom_source,
    "std.encoding": lambda: _types("Bytes") + _functions("Encoding"),
    "std.fs": lambda: _types("Bytes", "Path") + _functions("FS"),
    "std.gen": lambda: _GEN,
    "std.hash": lambda: _functions("Hash") + _HASH,
    "std.http": lambda: _types("Bytes", "URL") + _HTTP,
    "std.io": lambda: _IO,
    "std.json": lambda: _types("JSONValue") + _functions("JSON", "parse") + _JSON + _methods("JSONValue", "value"),
    "std.math": lambda: _functions("Math"),
    "std.parser": lambda: "".join(_ASCII_CLASS.format(name=name, test=test) for name, test in _ASCII_CLASSES.items()),
    "std.path": lambda: _types("Path") + _functions("Path") + _methods("Path", "path"),
    "std.regex": lambda: (
        _types("Regex", "Match")
        + _functions("Regex")
        + _methods("Regex", "re")
        + _methods("Match", "m", "start end textOf=text groups named")
    ),
    "std.test": lambda: _functions("Test") + _TEST,
    "std.toml": lambda: _types("TOMLValue") + _functions("TOML"),
    "std.url": lambda: _types("URL") + _functions("URL") + _methods("URL", "url"),
}

STD_MODULES = tuple(_SOURCES)
"""Full names, such as `std.math`, in order."""


def std_source(name: str) -> str | None:
    """None unless `name` is one of `STD_MODULES`."""
    write = _SOURCES.get(name)
    return write() if write else None
