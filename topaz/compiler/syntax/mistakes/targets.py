"""What to say about an assignment to something that is not a place."""

import re

from topaz.compiler.syntax import tree
from topaz.compiler.syntax.tokens import Token
from topaz.diagnostics import Edit, Fix

_STEP = re.compile(r"([\w.]+(?:\[[^\n]*\])?)([-+])\2[ \t]*(?://[^\n]*)?\s*\n")
_COMMENT = re.compile(r"//|/\*")
_TYPE_FIRST = re.compile(r"([A-Z]\w*<[\w<> ]{1,80}>) +(\w+)")


def advise_on_target(text: str, target: tree.Expr, operator: Token, value: tree.Expr) -> tuple[str, Fix | None]:
    # `n++` holds its line open, so the next line's assignment lands here.
    if step := _STEP.match(text, target.lo, target.hi):
        sign = step[2]
        fix = Fix(f"write `{sign}= 1`", (Edit(step.start(2), step.start(2) + 2, f" {sign}= 1"),))
        return f"there is no `{sign}{sign}`, so the line runs on into the next: write `{step[1][:40]} {sign}= 1`", fix
    if declared := _TYPE_FIRST.fullmatch(text, target.lo, target.hi):
        edit = Edit(target.lo, target.hi, f"let mut {declared[2]}: {declared[1]}")
        return f"the type does not come first: write `{edit.text} = ...`", Fix("use `let`", (edit,))
    match target:
        case tree.Lambda() if "\n" not in text[target.lo : target.hi]:
            while isinstance(target.body, tree.Lambda):
                target = target.body
            edits = (Edit(target.body.lo, target.body.lo, "{ "), Edit(value.hi, value.hi, " }"))
            shown = f"{{ {text[target.body.lo : target.hi][:40]} {operator.text} ... }}"
            return f"an assignment in a lambda needs braces: `=> {shown}`", Fix("add braces", edits)
        case tree.Placeholder() if operator.kind == "=":
            return "to discard a value, write `let _ = ...`", Fix("add `let`", (Edit(target.lo, target.lo, "let "),))
        case tree.Paren(inner=tree.Name() | tree.Index() as inner):
            edit = Edit(target.lo, target.hi, text[inner.lo : inner.hi])
            return "leave out the parentheses", Fix("remove the parentheses", (edit,))
        case tree.ArrayLiteral(elements=[_, *_]) if operator.kind == "=":
            return "assign one name at a time; `let` can destructure", _one_at_a_time(text, target, value)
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


def _one_at_a_time(text: str, targets: tree.ArrayLiteral, value: tree.Expr) -> Fix | None:
    """`[a, b] = [b, a]`: the whole value is worked out before the first target changes."""
    is_plain = all(isinstance(target, tree.Name | tree.Index | tree.Member) for target in targets.elements)
    if not is_plain or _COMMENT.search(text, targets.lo, value.lo):
        return None
    held = "held"
    while held in text[targets.lo : value.hi]:
        held += "_"
    stores = [f"; {text[target.lo : target.hi]} = {held}[{number}]" for number, target in enumerate(targets.elements)]
    edits = (Edit(targets.lo, targets.hi, f"{{ let {held}"), Edit(value.hi, value.hi, "".join(stores) + " }"))
    return Fix("assign one at a time", edits)
