"""Calling library members without an engine, and seeded inputs for them."""

import random

from topaz.runtime import library
from topaz.runtime.values import ERR, NONE, OK, SOME


def call(name, *arguments):
    """`name` is `Table.member`. A method's receiver is the first argument."""
    table, _, member = name.rpartition(".")
    return (library.static(table, member) or library.member(table, member)).call(*arguments)


def ok(result):
    assert result[0] in (OK, SOME), result[1:]
    return result[1]


def err(result):
    assert result[0] is ERR, result[1:]
    return result[1]


def or_none(result):
    return None if result is NONE or result[0] is ERR else result[1]


def all_members():
    tables = map(library.table, library.TABLE_NAMES)
    return [member for table in tables for member in (*table.statics.values(), *table.members.values())]


def rounds(count):
    """The same seeded generator, `count` times."""
    return [random.Random(20)] * count


def text_of(rng, pieces, longest):
    return "".join(rng.choices(pieces, k=rng.randint(0, longest)))


def mutated(rng, text, pieces):
    """The text with one short stretch replaced."""
    start = rng.randint(0, len(text))
    return text[:start] + text_of(rng, pieces, 2) + text[start + rng.randint(0, 2) :]
