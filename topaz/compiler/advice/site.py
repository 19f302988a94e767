"""A problem in its surroundings, and the means by which a rule answers it."""

from __future__ import annotations

import builtins
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from topaz.compiler import helpers
from topaz.compiler.advice import rewriting, snippets
from topaz.compiler.advice.rewriting import LONGEST_COPIED, Operand
from topaz.compiler.advice.survey import Survey
from topaz.compiler.checker import types
from topaz.compiler.checker.problems import Problem
from topaz.compiler.checker.relations import is_subtype
from topaz.compiler.checker.symbols import Binding, nominal_of
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import UNKNOWN, Type
from topaz.compiler.registry import RuleLists
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code, Edit, Fix, Label

_N = TypeVar("_N", bound=tree.Node)

_LONGEST_QUOTED = 40
_REASON_FOR_STOPPING = re.compile(r', "[^"]* gave no value"\)')
_SNIPPET = re.compile(r"`([^`]+)`")


class Advice(NamedTuple):
    help: str
    section: str = ""
    fix: Fix | None = None
    """Right or loud: the program then does what its author meant, or faults and says why."""
    labels: tuple[Label, ...] = ()
    message: str = ""
    """Replaces the checker's, where that names a symptom and the cause is known."""
    suggestion: Fix | None = None
    is_likely: bool = True
    """Whether the suggestion is worth trying on a copy, to see what follows from it."""

    def doubted(self, is_doubtful: bool = True) -> Advice:
        """The same advice, with its fix as a mere suggestion."""
        return self._replace(fix=None, suggestion=self.fix) if self.fix and is_doubtful else self

    def adding(self, clause: str) -> Advice:
        if self.help.endswith("?") and clause:
            return self._replace(help=f"{self.help} {clause[0].upper()}{clause[1:]}")
        return self._replace(help="; ".join(filter(None, (self.help, clause))))


Rule = Callable[["Site"], Advice | None]
_RULES: RuleLists[Topic | Code, Rule] = RuleLists()
advises = _RULES.register
"""Registers a rule for some topics or codes."""


def rules_for(problem: Problem) -> list[Rule]:
    return (_RULES.get(problem.topic, []) if problem.topic else []) + _RULES.get(problem.code, [])


def kind_of(type_: Type) -> str:
    """`Type.kind`, but in the terms that advice is chosen by."""
    if nominal := nominal_of(type_):
        return nominal.kind
    return "nullable" if types.without_null(type_) else types.primitive_of(type_).kind


def fits(found: Type, wanted: Type) -> bool:
    return not found.loose and is_subtype(found, wanted)


def insertion(title: str, offset: int, text: str) -> Fix:
    return Fix(title, (Edit(offset, offset, text),))


def replacement(node: tree.Node, text: str) -> Fix:
    return Fix(f"replace with `{text}`", (Edit(node.lo, node.hi, text),))


class Site:
    def __init__(self, problem: Problem, survey: Survey) -> None:
        self.problem = problem
        self.survey = survey
        self.facts = survey.facts
        self.source = problem.module.source
        self.node = problem.node
        self.found = problem.found or UNKNOWN
        self.wanted = problem.wanted or UNKNOWN

    def text(self, node: tree.Node) -> str:
        return self.source.text[node.lo : node.hi]

    def type(self, node: tree.Node) -> Type:
        return self.facts.types.get(node, UNKNOWN)

    def kind(self, node: tree.Node) -> str:
        return kind_of(self.type(node))

    def line(self, node: tree.Node) -> int:
        return self.source.line_number(node.lo)

    def indentation(self, node: tree.Node) -> str:
        line = self.source.line_text(self.line(node))
        return line[: len(line) - len(line.lstrip())]

    def label(self, node: tree.Node, message: str) -> tuple[Label, ...]:
        return (Label(self.source, node.lo, node.hi, message),)

    def parent(self, node: tree.Node) -> tree.Node | None:
        return self.survey.parents.get(node)

    def enclosing(self, node: tree.Node, *kinds: builtins.type[_N]) -> _N | None:
        parent = self.parent(node)
        while parent and not isinstance(parent, kinds):
            parent = self.parent(parent)
        return parent if isinstance(parent, kinds) else None

    def call_of(self, callee: tree.Node) -> tree.Call | None:
        parent = self.parent(callee)
        return parent if isinstance(parent, tree.Call) and parent.callee is callee else None

    def is_stage(self, node: tree.Node) -> bool:
        parent = self.parent(node)
        return isinstance(parent, tree.Pipe) and parent.stage is node

    def is_statement(self, node: tree.Node) -> bool:
        """Whether nothing uses the node's value."""
        parent = self.parent(node)
        if isinstance(node, tree.Statement):
            return True
        if isinstance(parent, tree.Block) or (isinstance(parent, tree.Arm) and parent.body is node):
            return self.is_statement(parent)
        if isinstance(node, tree.Block | tree.Arm | tree.If) and isinstance(parent, tree.If | tree.Match | tree.For):
            return self.is_statement(parent)
        if isinstance(parent, tree.FunctionDecl):
            return (
                self.type(parent.signature.result) is types.UNIT
                if parent.signature.result
                else _is_only_called_for_effect(self, parent)
            )
        is_loop_body = isinstance(node, tree.Block) and isinstance(parent, tree.While | tree.Loop | tree.Using)
        return is_loop_body or isinstance(parent, tree.ExprStatement)

    def is_in_a_header(self, node: tree.Node) -> bool:
        """In the head of an `if`, `while`, `for` or `match`, the brace of a construction would begin the body."""
        parent = self.parent(node)
        if isinstance(parent, tree.If | tree.While | tree.For | tree.Match):
            return True
        is_bare = isinstance(parent, tree.Binary | tree.Unary | tree.Pipe) or (parent and parent.lo == node.lo)
        return bool(parent and is_bare and self.is_in_a_header(parent))

    def declaration(self, node: tree.Node) -> tree.Let | None:
        """The plain `let` of this module that a name refers to."""
        binding = self.facts.names.get(node) if isinstance(node, tree.Name) else None
        return self.plain_let(binding) if binding else None

    def plain_let(self, binding: Binding) -> tree.Let | None:
        let = binding.declaration
        is_own = binding.module is self.problem.module
        return let if is_own and isinstance(let, tree.Let) and isinstance(let.pattern, tree.NamePattern) else None

    def returned_type(self, node: tree.Node) -> Type:
        """The declared result of the function that holds the node."""
        holder = self.enclosing(node, tree.FunctionDecl, tree.Lambda)
        result = holder.signature.result if isinstance(holder, tree.FunctionDecl) else None
        return self.type(result) if result else UNKNOWN

    def show(self, text: str, /, **operands: Operand) -> str:
        """Fills each snippet of the text. An operand that is missing or long is shown as its slot's name."""

        def quoted(slot: str) -> tuple[str, int]:
            operand = operands.get(slot)
            if operand is not None and (isinstance(operand, str) or operand.hi - operand.lo <= _LONGEST_QUOTED):
                written, level = rewriting.written(self.survey, operand)
                if len(written) <= 3 * _LONGEST_QUOTED and not {"\n", "`"} & set(written):
                    return written, level
            return "value" if slot == "r" else slot, snippets.POSTFIX

        return _SNIPPET.sub(lambda snippet: f"`{snippets.fill(snippet[1], quoted)}`", text)

    def tip(self, text: str, section: str = "", /, **operands: Operand) -> Advice:
        return Advice(self.show(text, **operands), section)

    def rewrite(self, node: tree.Node | None, text: str, section: str = "", /, **operands: Operand) -> Advice:
        """A tip that says for certain what `node` should be, in its first snippet with a slot or else its first."""
        shown = _SNIPPET.findall(text)
        template = next((snippet for snippet in shown if "$" in snippet), shown[0])
        result = rewriting.rewrite(self.survey, node, template, operands) if node else None
        named = result.template if result else template
        shown_template = _REASON_FOR_STOPPING.sub(")", named)
        advice = self.tip(text.replace(template, shown_template), section, **operands)
        if called := [name for name in helpers.free_names(template) if name in helpers.sources()]:
            names = " and ".join(f"`{self.survey.helpers[name].name}`" for name in dict.fromkeys(called))
            origin = f"the fix adds {names} to the program" if result else f"copy {names} from the manual"
            advice = advice.adding(origin)._replace(section=helpers.sources()[called[0]].recipe)
        if result is None:
            return advice
        title = self.show(f"replace with `{shown_template}`", **operands)
        return advice._replace(fix=Fix(title, result.edits, result.needs)).doubted(not result.is_safe)

    def interpolated(self, pieces: Sequence[Operand]) -> str | None:
        """One string literal that shows all the pieces. Text is taken as already escaped."""
        if sum(piece.hi - piece.lo for piece in pieces if not isinstance(piece, str)) > LONGEST_COPIED:
            return None
        parts = []
        for piece in pieces:
            written = rewriting.written(self.survey, piece)[0]
            is_plain_string = written.startswith('"') and not written.startswith('"""')
            if isinstance(piece, tree.StringLiteral | tree.Interpolation) and is_plain_string:
                parts.append(written[1:-1])
            else:
                parts.append(written if isinstance(piece, str) else f"{{{written}}}")
        joined = "".join(parts)
        return None if "\n" in joined else f'"{joined}"'

    def did_you_mean(self, name: tree.Ident | tree.Name, candidates: Iterable[str]) -> Advice | None:
        guess = self.survey.guess(name.text, list(candidates)) if self.survey.may_guess else None
        if guess is None:
            return None
        # `startY` may be no slip for `startX`, but a variable that was forgotten.
        return Advice(
            f"did you mean `{guess.name}`?", suggestion=replacement(name, guess.name), is_likely=guess.is_likely
        )

    def separator(self, statement: tree.Node) -> str:
        """What goes between the statement and a new one beside it."""
        before = self.source.text[self.source.line_start(self.line(statement)) : statement.lo]
        return "; " if before.strip() else f"\n{before}"

    def quoted_text(self, node: tree.Node, otherwise: str) -> str:
        """The node's source, escaped to stand inside a string literal of a template."""
        text = self.text(node)
        is_plain = len(text) <= _LONGEST_QUOTED and text.isprintable() and not {"`", "$", "{", "\\"} & set(text)
        return text.replace('"', "'") if is_plain and "//" not in text else otherwise


def positional(call: tree.Call | None) -> list[tree.Expr] | None:
    """None if some argument is named or spread. What is not called has none."""
    arguments = [argument for argument in call.arguments if isinstance(argument, tree.Expr)] if call else []
    return arguments if call is None or len(arguments) == len(call.arguments) else None


def called_member(node: tree.Node) -> str:
    """The `m` of `x.m(...)`."""
    return node.callee.name.text if isinstance(node, tree.Call) and isinstance(node.callee, tree.Member) else ""


def sample_of(type_: Type) -> str:
    """A value of the type, to show as a default."""
    samples = {"int": "0", "float": "0.0", "string": '""', "bool": "false", "Array": "[]", "Option": "None"}
    return samples.get(kind_of(type_), "fallback")


def _is_only_called_for_effect(site: Site, function: tree.FunctionDecl) -> bool:
    """With no declared result, the callers show whether its last value is wanted."""
    binding = site.facts.definitions.get(function.signature.name)
    calls = [site.call_of(use) for use in site.survey.uses_of.get(binding, [])[:20]] if binding else []
    outside = [call for call in calls if call is None or not function.lo <= call.lo < function.hi]
    return all(
        call is not None and isinstance(site.parent(call), tree.ExprStatement | tree.Block | tree.Arm)
        for call in outside
    )
