"""Turns a template into the edits that put it in a node's place, and decides whether they keep the meaning.

For `name().padStart(8)` and the template `padLeft($r, $width)`, the operands stay where they are, and three edits
change what is around them: `padLeft(` before, `, ` between and `)` after. A mistake in an operand keeps its place.

A rewrite is safe if its operands are evaluated once each and in the same order, or if nobody could tell otherwise. It
must also capture nothing: its own variables are renamed away from the author's, it is refused where the author has
hidden a library name that it needs, and its helper functions get names that the module does not use.
"""

import re
from collections.abc import Mapping
from itertools import count
from typing import NamedTuple

from topaz.compiler import helpers
from topaz.compiler.advice import snippets
from topaz.compiler.advice.effects import is_quiet, is_stable
from topaz.compiler.advice.listing import statics_of
from topaz.compiler.advice.survey import Survey
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants
from topaz.diagnostics import Edit, Helper

Operand = tree.Node | str
"""Text is taken as it stands, and never needs parentheses."""

# Each link of a long chain may have a problem, and a copy of the chain for each would be quadratic.
LONGEST_COPIED = 2000
_LONGEST_REPEATED = 60
_OWN_VARIABLE = re.compile(r"(?<![\w$])(\w+)(?:, (\w+))?\)? =>|\b(?:for|let mut|let) (\w+) (?:in|=) ")
_DEFERRING = re.compile(r"=>|\?\?|&&|\|\||\w \{ ")
"""What follows one of these in a template may be evaluated many times, or never."""


class Rewrite(NamedTuple):
    template: str
    """With the names that were chosen for this module."""
    edits: tuple[Edit, ...]
    needs: tuple[Helper, ...]
    is_safe: bool


def bare(survey: Survey, operand: Operand) -> Operand:
    """Parentheses come back where they are needed, except those that keep a brace out of a header."""
    text = survey.module.source.text
    while isinstance(operand, tree.Paren) and not re.compile(r"[{\n]|//|/\*").search(text, operand.lo, operand.hi):
        operand = operand.inner
    return operand


def written(survey: Survey, operand: Operand) -> tuple[str, int]:
    """Its text, and how loosely that binds."""
    operand = bare(survey, operand)
    if isinstance(operand, str):
        return operand, snippets.POSTFIX
    return survey.module.source.text[operand.lo : operand.hi], snippets.level_of(operand)


def rewrite(survey: Survey, node: tree.Node, template: str, operands: Mapping[str, Operand]) -> Rewrite | None:
    parent, slots = survey.parents.get(node), snippets.SLOT.findall(template)
    if parent is None or not operands.keys() >= set(slots) or not _may_stand_there(node, parent, template):
        return None
    if any(f"{{${slot}" in template and "\n" in written(survey, operands[slot])[0] for slot in slots):
        return None
    named = [name for name in helpers.free_names(template) if name in helpers.sources()]
    called = list(dict.fromkeys(helper for name in named for helper in helpers.with_dependencies(name)))
    if _hides_the_library(survey, node, template, called):
        return None
    operands = {slot: bare(survey, operand) for slot, operand in operands.items()}
    is_safe = _keeps_evaluation(survey, node, template, operands)
    operands |= _settling_type_parameters(survey, template, operands)
    template = _without_capture(survey, helpers.renamed(template, lambda name: survey.helpers[name].name), operands)
    edits = _edits(survey, node, parent, template, operands)
    return Rewrite(template, edits, tuple(survey.helpers[name] for name in called), is_safe) if edits else None


def _may_stand_there(node: tree.Node, parent: tree.Node, template: str) -> bool:
    if isinstance(parent, tree.Defer):
        return re.fullmatch(r"[\w$.]+\(.*\)", template) is not None
    if isinstance(parent, tree.Assign) and parent.target is node:
        return re.fullmatch(r"[$a-z]\w*\.\w+", template) is not None
    return True


def _hides_the_library(survey: Survey, node: tree.Node, template: str, called: list[str]) -> bool:
    def is_built_in(name: str) -> bool:
        return name in statics_of("") or name == "None" or bool(statics_of(name))

    in_helpers = {name for helper in called for name in helpers.free_names(helpers.sources()[helper].text)}
    if any(is_built_in(name) for name in survey.top_level_names & {*in_helpers, *helpers.free_names(template)}):
        return True
    for name in filter(is_built_in, helpers.free_names(template)):
        for binding in survey.bindings.get(name, ()):
            scope: tree.Node = binding.name
            while not isinstance(scope, tree.Block | tree.FunctionDecl | tree.Lambda | tree.Program):
                scope = survey.parents.get(scope, survey.module.program)
            if scope.lo <= node.lo < scope.hi:
                return True
    return False


def _keeps_evaluation(survey: Survey, node: tree.Node, template: str, operands: Mapping[str, Operand]) -> bool:
    moving = {
        slot: operand
        for slot, operand in operands.items()
        if not isinstance(operand, str) and node.lo <= operand.lo < node.hi and not is_stable(survey, operand)
    }
    deferring = _DEFERRING.search(template)
    places = [(found[1], found.start()) for found in snippets.SLOT.finditer(template) if found[1] in moving]
    is_deferred = deferring and any(place > deferring.start() for _, place in places)
    order = [slot for slot, _ in places]
    if order == sorted(moving, key=lambda slot: moving[slot].lo) and not is_deferred:
        return True
    repeated = [moving[slot] for slot in moving if order.count(slot) > 1]
    return all(map(_is_cheap, repeated)) and all(is_quiet(survey, operand) for operand in moving.values())


def _is_cheap(operand: tree.Node) -> bool:
    costly = tree.Call | tree.Comprehension
    return operand.hi - operand.lo <= _LONGEST_REPEATED and not any(isinstance(p, costly) for p in descendants(operand))


def _settling_type_parameters(survey: Survey, template: str, operands: Mapping[str, Operand]) -> dict[str, Operand]:
    """By the language's rules an array literal tells a generic function nothing, where `Array.of` does."""
    settled: dict[str, Operand] = {}
    for name, arguments in re.findall(r"(?=(?<![\w.])(\w+)\((\$\w+(?:, \$\w+)*)[,)])", template):
        source = helpers.sources().get(name)
        slots = snippets.SLOT.findall(arguments)[: 2 if name == "zipped" else 1] if source and source.is_generic else []
        for slot in slots:
            literal = operands[slot]
            if isinstance(literal, tree.ArrayLiteral) and literal.elements:
                settled[slot] = f"Array.of({written(survey, literal)[0][1:-1]})"
    return settled


def _without_capture(survey: Survey, template: str, operands: Mapping[str, Operand]) -> str:
    own = {name for names in _OWN_VARIABLE.findall(template) for name in names if name.islower()} - {"in", "by"}
    if not own:
        return template
    deferred = snippets.SLOT.findall(template[min(found.start() for found in _OWN_VARIABLE.finditer(template)) :])
    words = {word for slot in deferred for word in re.findall(r"\w+", written(survey, operands[slot])[0])}
    for name in own & words:
        other = next(f"{name}{number}" for number in count(2) if f"{name}{number}" not in words)
        template = re.sub(rf"(?<![\w$])(?<!\w\.){name}\b(?!:)", other, template)
    return template


def _edits(
    survey: Survey, node: tree.Node, parent: tree.Node, template: str, operands: Mapping[str, Operand]
) -> tuple[Edit, ...]:
    text = survey.module.source.text
    is_lone = snippets.SLOT.fullmatch(template)
    level = written(survey, operands[is_lone[1]])[1] if is_lone else snippets.template_level(template)
    would_fuse = template.endswith("?") and text.startswith((".", "?"), node.hi)
    if would_fuse or level > snippets.room_for(node, parent):
        template = f"({template})"
    edits, pending, position, done = [], "", node.lo, 0
    for slot in snippets.SLOT.finditer(template):
        operand = operands[slot[1]]
        source, level = written(survey, operand)
        opening, closing = ("(", ")") if level > snippets.room_in(template, slot) else ("", "")
        pending, done = pending + template[done : slot.start()] + opening, slot.end()
        if not isinstance(operand, str) and position <= operand.lo and operand.hi <= node.hi:
            edits.append(Edit(position, operand.lo, pending))
            pending, position = closing, operand.hi
        elif len(source) > LONGEST_COPIED:
            return ()
        else:
            pending += source + closing
    edits.append(Edit(position, node.hi, pending + template[done:]))
    changing = tuple(edit for edit in edits if edit.lo < edit.hi or edit.text)
    return changing if any(edit.text != text[edit.lo : edit.hi] for edit in changing) else ()
