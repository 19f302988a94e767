"""Patterns as tests. Each binds its names as it goes, and jumps to a label as soon as the value does not fit."""

from topaz.compiler.checker import types
from topaz.compiler.checker.constants import range_bound
from topaz.compiler.checker.symbols import nominal_of
from topaz.compiler.checker.types import Nominal
from topaz.compiler.native import layout
from topaz.compiler.native.eligibility import UNKNOWN_TYPE, is_opaque
from topaz.compiler.native.form import BOOL, INT, OBJECT, WORD, Constant, Operand
from topaz.compiler.native.lowering import variables
from topaz.compiler.native.lowering.builder import Builder, negated, op, part, rep_of
from topaz.compiler.native.lowering.conformance import has_tag, jump_unless_conforming
from topaz.compiler.native.lowering.operators import equality
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import pattern_names

_BUILT_IN_TAGS = {"Some": layout.SOME_TAG, "None": layout.NONE_TAG, "Ok": layout.OK_TAG, "Err": layout.ERR_TAG}


def match_or_jump(b: Builder, pattern: tree.Pattern, value: Operand, miss: str) -> None:
    # The alternatives of an or-pattern share their variables.
    for binding in dict.fromkeys(b.facts.definitions.get(name) for name in pattern_names(pattern)):
        if binding:
            variables.declare(b, binding)
    _Attempt(b, miss).fit(pattern, value)


def destructure(b: Builder, pattern: tree.Pattern, value: Operand) -> None:
    if isinstance(pattern, tree.WildcardPattern):
        return
    if isinstance(pattern, tree.NamePattern) and not _enums_with(b, pattern):
        variables.define(b, b.facts.definitions[pattern.name], value)
        return
    value = b.keep(value)
    with b.block("fits") as fits:
        with b.block("misses") as misses:
            match_or_jump(b, pattern, value, misses)
            b.jump(fits)
        b.fault(pattern, ("no fit",), value)


def _candidates(b: Builder, pattern: tree.Pattern) -> list[Nominal]:
    """The declarations that the value may be of."""
    known = b.type(pattern)
    if is_opaque(known):
        return list(b.tables.variant_tags)
    return list(dict.fromkeys(nominal for member in known.members if (nominal := nominal_of(member))))


def _enums_with(b: Builder, pattern: tree.NamePattern) -> list[Nominal]:
    return [found for found in _candidates(b, pattern) if found.kind == "enum" and pattern.name.text in found.variants]


class _Attempt:
    def __init__(self, b: Builder, miss: str) -> None:
        self.b = b
        self.miss = miss

    def require(self, condition: Operand) -> None:
        self.b.jump(self.miss, negated(condition))

    def require_tag(self, value: Operand, tags: list[int]) -> None:
        with self.b.block("tagged") as found:
            for tag in tags[:-1]:
                self.b.jump(found, has_tag(self.b, value, [tag]))
            self.require(has_tag(self.b, value, tags[-1:]))

    def bind(self, name: tree.Ident, value: Operand) -> None:
        """A name that the checker took for a variant has no binding."""
        if binding := self.b.facts.definitions.get(name):
            variables.initialise(self.b, binding, value)

    def fit(self, node: tree.Pattern, value: Operand) -> None:
        b = self.b
        b.admit(node)
        if isinstance(node, tree.WildcardPattern):
            return
        known = b.facts.types.get(node, types.UNKNOWN)
        value = b.keep(b.convert(value, rep_of(known)))
        match node:
            case tree.NamePattern(name=name):
                for enum in _enums_with(b, node):
                    tags = b.tables.variant_tags[enum]
                    if nominal_of(known):
                        self.require(has_tag(b, value, [tags[name.text]]))
                    else:
                        with b.when(has_tag(b, value, tags.values())):
                            self.require(has_tag(b, value, [tags[name.text]]))
                self.bind(name, value)
            case tree.TypedPattern(name=name, type=written):
                jump_unless_conforming(b, node, value, known, b.facts.types[written], self.miss)
                self.bind(name, value)
            case tree.LiteralPattern(literal=tree.Literal() as literal):
                are_strings = isinstance(literal, tree.StringLiteral) and b.type(node) is types.STRING
                self.require(equality(b, b.lower(literal), value, are_strings=are_strings))
            case tree.RangePattern():
                self.fit_range(node, value)
            case tree.ConstructorPattern():
                self.require_tag(value, self.tags_of_constructor(node))
                for position, argument in enumerate(node.arguments, 1):
                    self.fit(argument, part(b.convert(value, OBJECT), position))
            case tree.RecordPattern():
                self.fit_record(node, value)
            case tree.ListPattern():
                self.fit_array(node, value)
            case tree.OrPattern():
                with b.block("either") as fits:
                    for alternative in node.alternatives[:-1]:
                        with b.block("other") as other:
                            _Attempt(b, other).fit(alternative, value)
                            b.jump(fits)
                    self.fit(node.alternatives[-1], value)
            case _:
                raise b.refusal(node, "this pattern has no native code")

    def fit_range(self, node: tree.RangePattern, value: Operand) -> None:
        if value.rep is not INT:
            self.require_tag(value, [layout.INT_TAG])
        number = self.b.keep(self.b.convert(value, INT))
        low, high = (Constant(INT, range_bound(bound) or 0) for bound in (node.low, node.high))
        self.require(op(BOOL, "i64.ge_s", number, low))
        self.require(op(BOOL, "i64.le_s" if node.inclusive else "i64.lt_s", number, high))

    def tags_of_constructor(self, node: tree.ConstructorPattern) -> list[int]:
        name, count, tags = node.name.text, len(node.arguments), self.b.tables.variant_tags
        if name in _BUILT_IN_TAGS:
            return [_BUILT_IN_TAGS[name]]
        declared = self.b.facts.nominals.get(node)
        if declared and declared.kind == "newtype":  # it may be imported under another name
            return list(tags[declared].values()) if count == 1 else []
        candidates = [found for found in _candidates(self.b, node) if found.kind != "record" and name in found.variants]
        return [tags[found][name] for found in candidates if len(found.variants[name]) == count]

    def fit_record(self, node: tree.RecordPattern, value: Operand) -> None:
        b, known = self.b, self.b.type(node)
        names = [field.name.text for field in node.fields]
        positions: dict[int, list[int]] = {}
        if node.head:
            nominal = b.facts.nominals[node]
            positions[b.tables.variant_tags[nominal][nominal.name]] = [nominal.positions[name] for name in names]
        elif is_opaque(known):
            raise b.refusal(node, UNKNOWN_TYPE)
        else:
            for fields in (member.field_names for member in known.members if member.kind == "structural"):
                if set(names) <= set(fields):
                    positions[b.tables.structural_tag(fields)] = [fields.index(name) + 1 for name in names]
        # In a union of records, one field can be at several positions.
        parts = [b.local(WORD) for _ in names]
        with b.block("found") as found:
            for tag, places in positions.items():
                with b.when(has_tag(b, value, [tag])):
                    for held, position in zip(parts, places, strict=True):
                        b.assign(held, part(b.convert(value, OBJECT), position))
                    b.jump(found)
            b.jump(self.miss)
        for field, held in zip(node.fields, parts, strict=True):
            self.fit(field.pattern, held)

    def fit_array(self, node: tree.ListPattern, value: Operand) -> None:
        b = self.b
        self.require_tag(value, [layout.ARRAY_TAG])
        array = b.convert(value, OBJECT)
        length = b.run(INT, "$length", array)
        fixed = Constant(INT, len(node.before) + len(node.after))
        self.require(op(BOOL, "i64.ge_u" if node.rest else "i64.eq", length, fixed))
        for index, pattern in enumerate(node.before):
            self.fit(pattern, b.run(WORD, "$element", array, Constant(INT, index)))
        if node.rest and not isinstance(node.rest, tree.WildcardPattern):
            end = op(INT, "i64.sub", length, Constant(INT, len(node.after)))
            self.fit(node.rest, b.run(OBJECT, "$Array.slice", array, Constant(INT, len(node.before)), end))
        for index, pattern in enumerate(node.after, -len(node.after)):
            self.fit(pattern, b.run(WORD, "$element", array, op(INT, "i64.add", length, Constant(INT, index))))
