"""The LALR(1) tables: Lark builds them from the grammar, and they are saved beside it.

The saved file carries the whole text that it was built from, so it cannot go stale. Loading it needs no Lark. The
wheel's build hook runs this file by its path, so it imports nothing from the package.
"""

import marshal
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

GRAMMAR_FILE = "topaz.lark"
TABLES_FILE = "topaz.tables"
_FORMAT = 2
_MARSHAL_VERSION = 4


class Tables(NamedTuple):
    """`actions[state][symbol]` is the next state, or `~n` to reduce by rule n.

    A rule is its left side, its length, the name of its reduction (empty if it hands on its one value), and the
    places where that reduction takes None for an absent option.
    """

    actions: list[dict[str, int]]
    rules: list[tuple[str, int, str, tuple[int, ...]]]
    start: int
    accept: int


def load_tables(folder: Path) -> Tables:
    grammar = (folder / GRAMMAR_FILE).read_text(encoding="utf-8")
    with suppress(OSError, EOFError, ValueError, TypeError):
        version, built_from, fields = marshal.loads((folder / TABLES_FILE).read_bytes())
        if (version, built_from) == (_FORMAT, grammar):
            return Tables(*fields)
    tables = build_tables(grammar)
    # In a read-only folder the tables are simply built each time.
    with suppress(OSError):
        save_tables(grammar, tables, folder / TABLES_FILE)
    return tables


def save_tables(grammar: str, tables: Tables, path: Path) -> None:
    partial = path.with_name(f"{path.name}.{os.getpid()}")
    try:
        partial.write_bytes(marshal.dumps((_FORMAT, grammar, tuple(tables)), _MARSHAL_VERSION))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def build_tables(grammar: str) -> Tables:
    """Raises Lark's `GrammarError` if the grammar has a conflict."""
    from sys import intern

    from lark import Lark
    from lark.common import ParserConf
    from lark.parsers.lalr_analysis import LALR_Analyzer, Shift

    compiled = Lark(grammar, parser=None, lexer="basic", start="program", keep_all_tokens=True)
    analyzer = LALR_Analyzer(ParserConf(compiled.rules, {}, ["program"]), strict=True)
    analyzer.compute_lalr()  # type: ignore[no-untyped-call]
    table: Any = analyzer.parse_table
    kinds = {terminal.name: terminal.pattern.value for terminal in compiled.terminals} | {"$END": "EOF"}

    def symbol(name: str) -> str:
        # Some rules are spelled like keywords, and both share a table.
        return intern(str(kinds.get(name) or (name if name.isupper() else f"<{name}>")))

    rules = []
    for rule in compiled.rules:
        absent = tuple(place for place, is_absent in enumerate(rule.options.empty_indices) if is_absent)
        hands_on = len(rule.expansion) == 1 and not absent and not rule.alias
        reduction = "" if hands_on else str(rule.alias or rule.origin.name)
        rules.append((symbol(rule.origin.name), len(rule.expansion), reduction, absent))
    numbers = {rule: number for number, rule in enumerate(compiled.rules)}
    actions = [
        {symbol(name): target if move is Shift else ~numbers[target] for name, (move, target) in row.items()}
        for _, row in sorted(table.states.items())
    ]
    tables = Tables(actions, rules, table.start_states["program"], table.end_states["program"])
    _bypass_handing_on(tables)
    return tables


def _bypass_handing_on(tables: Tables) -> None:
    """Leads past each state that can only hand on its value. So a `+` goes straight to where an `infix` would."""
    handing_on: dict[int, str] = {}
    for state, row in enumerate(tables.actions):
        match list(set(row.values())):
            case [action] if action < 0 and not tables.rules[~action][2]:
                handing_on[state] = tables.rules[~action][0]
    for row in tables.actions:
        for symbol in row:
            while row[symbol] in handing_on:
                row[symbol] = row[handing_on[row[symbol]]]
