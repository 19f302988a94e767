"""Latitude: forms that the language's rules reject although they run correctly, and that this checker accepts.

Most can be accepted on the spot. The first four change the types of what is around them, which could make the
checker reject a valid program. So they are refused at first, and granted only to a top-level item that then fails.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from topaz.compiler.checker.problems import Problem
from topaz.compiler.checker.types import Type
from topaz.compiler.resolve.unit import Module
from topaz.compiler.syntax import tree


class Latitude(Enum):
    JUMPING_BRANCH = auto()
    """A branch that only jumps adds no `()` to the type."""
    LOOP_HINT = auto()
    """The expected type reaches into a `loop`: to its `break` values, or in place of the `()` of one that has none."""
    COLLECTION_HINT = auto()
    """The expected type reaches into a `set` or `map` literal, or a comprehension."""
    LAMBDA_HINT = auto()
    """The expected result reaches into a lambda's body."""

    LITERAL_ARGUMENT = auto()
    """An array or record literal settles a type parameter that nothing else does."""
    HIDDEN_BUILT_IN = auto()
    """Top-level code uses a built-in that a later `let` hides."""
    TYPED_ARMS = auto()
    """Typed arms cover a union of records or literals."""
    LITERAL_OPERAND = auto()
    """A literal operand fits only because it is not widened."""
    UNKNOWN_HINT = auto()
    """`None`, `Ok` or `Err` stands where a partly unknown type is expected."""
    OPEN_LAMBDA_CALL = auto()
    """A lambda whose result has a hole is called."""
    UNKNOWN_SORT = auto()
    """Elements of unknown type are sorted."""
    IMPL_ACROSS_MODULES = auto()
    """An imported generic function is given a type with a hand-written `impl`, which the original would not call."""


Item = tuple[Module, int]
"""A top-level statement, by its module and position."""


class LatitudeUse(NamedTuple):
    form: Latitude
    module: Module
    node: tree.Node
    type_arguments: tuple[Type, ...] = ()
    """What a `LITERAL_ARGUMENT` settled; the type of an `IMPL_ACROSS_MODULES`."""


class Pardon(NamedTuple):
    """What an item was rejected for until it was granted latitude, and the places in it that asked for some."""

    problems: list[Problem]
    requests: list[LatitudeUse]
