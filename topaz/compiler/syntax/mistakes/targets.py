"""Advice on an assignment to something that is not a place."""

import re

from topaz.compiler.syntax import tree
from topaz.compiler.syntax.tokens import Token
from topaz.diagnostics import Edit, Fix

_STEP = re.compile(r"(?<=[\w\]])([-+])\1[ \t]*(?://[^\n]*)?\r?\n")
_TYPE_FIRST = re.compile(r"([A-Z]\w*<[\w<> ]{1,80}>) +(\w+)")


def advise_on_target(text: str, target: tree.Expr, operator: Token, value: tree.Expr) -> tuple[str, Fix | None]:
    # `n++` holds its line open, so the next line's assignment lands here.
    if step := _STEP.search(text, target.lo, target.hi):
        sign = step[1]
        fix = Fix(f"write `{sign}= 1`", (Edit(step.start(), step.start() + 2, f" {sign}= 1"),))
        return f"there is no `{sign}{sign}`, so the line runs on into the next: write `n {sign}= 1`", fix
    if declared := _TYPE_FIRST.fullmatch(text, target.lo, target.hi):
        edit = Edit(target.lo, target.hi, f"let mut {declared[2]}: {declared[1]}")
        return "the type does not come first: write `let mut name: Array<int> = ...`", Fix("use `let`", (edit,))
    match target:
        case tree.Lambda():
            while isinstance(target.body, tree.Lambda):
                target = target.body
            edits = (Edit(target.body.lo, target.body.lo, "{ "), Edit(value.hi, value.hi, " }"))
            return "an assignment in a lambda needs braces: `x => { total += x }`", Fix("add braces", edits)
        case tree.Placeholder() if operator.kind == "=":
            return "to discard a value, write `let _ = ...`", Fix("add `let`", (Edit(target.lo, target.lo, "let "),))
        case tree.Paren(inner=tree.Name() | tree.Index() as inner):
            edit = Edit(target.lo, target.hi, text[inner.lo : inner.hi])
            return "leave out the parentheses", Fix("remove the parentheses", (edit,))
        case tree.ArrayLiteral() | tree.RecordLiteral() | tree.Block():
            return (
                "assign one name at a time; to swap, `let held = a`, `a = b`, `b = held`; `let` can destructure",
                None,
            )
        case tree.Member(optional=True):
            return "unwrap first, with `if let Some(v) = ...`, then assign a changed copy", None
        case tree.Call(callee=tree.Member(name=tree.Ident(text="get" | "getOr"))):
            return "to store into a map, call `m.insert(key, value)`; for an array, write `xs[i] = value`", None
        case tree.Call(callee=tree.Member(name=tree.Ident(text="or_insert" | "or_default" | "setdefault"))):
            return "to change a map's value, give a first value and a step: `m.update(key, 1, n => n + 1)`", None
        case tree.Call():
            return "a call gives a value, not a place; a function is declared with `function f(x: int) { ... }`", None
    return "to compare, write `==`; to declare a name, `let name = ...`", None
