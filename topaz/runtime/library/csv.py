"""`CSV`. Python's `csv` module forgives stray quotes, drops blank lines and quotes other fields than Topaz does."""

from __future__ import annotations

import _csv
import re
from contextlib import suppress
from io import StringIO
from itertools import repeat

from topaz.runtime.library.declare import Table
from topaz.runtime.values import ERR, OK, Value

CSV = Table("CSV")

_FIELD = re.compile(r'(?:"([^"]*(?:""[^"]*)*)"(?!")([ \t]*)|([^,"\r\n]*))(\r\n|.|\Z)', re.DOTALL)
"""A quoted field and the blanks after it, or a bare field; then whatever follows."""
_AS_PYTHON_READS_IT = re.compile(r'[^"]*+(?:(?<![^,\r\n])(?:"[^"]*+")++(?![^,\r\n])[^"]*+)*+')
"""Text in which every quote belongs to a field that is quoted from its start to its very end."""
_NEEDS_QUOTES = re.compile(r'[,"\n\r]')


def _rows_without_quotes(text: str) -> list[list[str]]:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n") if text else []
    return [line.split(",") for line in lines]


def _field_error(quoted: str | None, bare: str | None, following: str) -> str:
    if following != '"':
        return "quoted field must end before the delimiter"
    return "unterminated quoted field" if quoted is None and not bare else "unexpected quote in unquoted field"


@CSV.function("parse(text: string) -> Result<Array<Array<string>>, string>")
def parse(text: str) -> Value:
    """The rows of comma-separated text. They may differ in length; nothing is trimmed, and a stray quote is `Err`.
    A byte-order mark at the start, which spreadsheets write, is skipped."""
    text = text.removeprefix("\ufeff")
    if '"' not in text:
        return (OK, _rows_without_quotes(text))
    if _AS_PYTHON_READS_IT.fullmatch(text):
        with suppress(_csv.Error):  # a field is too long for it
            return (OK, [row or [""] for row in _csv.reader(StringIO(text, newline=""))])
    return parse_exactly(text)


def parse_exactly(text: str) -> Value:
    rows = []
    row: list[str] = []
    for field in _FIELD.finditer(text):
        quoted, blanks, bare, following = field.groups()
        row.append(bare if quoted is None else quoted.replace('""', '"') + blanks)
        if following == ",":
            continue
        if following not in "\r\n":
            return (ERR, f"CSV.parse: {_field_error(quoted, bare, following)}")
        rows.append(row)
        row = []
        if field.end() == len(text):
            break
    return (OK, rows)


@CSV.function("parseWithHeader(text: string) -> Result<Array<Map<string, string>>, string>")
def parse_with_header(text: str) -> Value:
    """A map for each row after the first, which gives the keys. A short row is padded; a long one is `Err`."""
    result = parse(text)
    if result[0] is ERR or not result[1]:
        return result
    header, *rows = result[1]
    widths = set(map(len, rows))
    if max(widths, default=0) > len(header):
        return (ERR, "CSV.parseWithHeader: row has more fields than the header")
    if widths != {len(header)}:
        rows = [row + [""] * (len(header) - len(row)) for row in rows]
    return (OK, list(map(dict, map(zip, repeat(header), rows))))


def _quoted(field: str) -> str:
    return '"' + field.replace('"', '""') + '"' if _NEEDS_QUOTES.search(field) else field


@CSV.function("stringify(rows: Array<Array<string>>) -> string")
def stringify(rows: list[list[str]]) -> str:
    """Rows joined by LF, with no final newline. A field is quoted only if it holds a comma, a quote or a line end."""
    return "\n".join([",".join(map(_quoted, row) if _NEEDS_QUOTES.search("".join(row)) else row) for row in rows])


@CSV.function("stringifyWithHeader(rows: Array<Map<string, string>>, columns: Array<string>) -> string")
def stringify_with_header(rows: list[dict[str, str]], columns: list[str]) -> str:
    """`columns` as the first row, then each map's values in that order. A missing key gives an empty field."""
    return stringify([columns, *([row.get(column, "") for column in columns] for row in rows)])
