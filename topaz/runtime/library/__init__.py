"""The library's catalogue. A table's module is imported when a program first needs it."""

from __future__ import annotations

import sys

from topaz.runtime.library.declare import Member, Table

_MODULES = {
    "": "prelude",
    "int": "numbers",
    "string": "strings",
    "template": "strings",
    "Array": "arrays",
    "Map": "maps",
    "Set": "sets",
    "Option": "options",
    "Result": "options",
    "Math": "floats",
    "Test": "assertions",
    "JSON": "json",
    "JSONValue": "json",
    "Bytes": "binary",
    "Encoding": "binary",
    "ByteBuffer": "buffers",
    "Hash": "hashes",
    "Codec": "codec",
    "Regex": "regex",
    "Match": "regex",
    "CSV": "csv",
    "TOML": "toml",
    "TOMLValue": "toml",
    "URL": "urls",
    "Date": "dates",
    "BigInt": "bigints",
    "Decimal": "decimals",
    "RoundingMode": "decimals",
    "Path": "paths",
    "Cli": "arguments",
    "FS": "filesystem",
    "File": "filesystem",
}

TABLE_NAMES = tuple(_MODULES)
"""Those of the language. The one that is added below is for tools, and no program can spell its name."""
_MODULES["<instruments>"] = "instruments"

_tables: dict[str, Table] = {}


def table(name: str) -> Table | None:
    """The table of a namespace, or of the values whose `kind_of` is `name`."""
    if name not in _tables and name in _MODULES:
        module = f"{__name__}.{_MODULES[name]}"
        __import__(module)
        _tables.update((found.name, found) for found in vars(sys.modules[module]).values() if isinstance(found, Table))
    return _tables.get(name)


def static(namespace: str, name: str) -> Member | None:
    found = table(namespace)
    return found.statics.get(name) if found else None


def member(kind: str, name: str) -> Member | None:
    found = table(kind) if kind else None
    return found.members.get(name) if found else None
