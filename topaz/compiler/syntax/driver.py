"""Runs the LALR(1) tables over the tokens, and recovers from a token that does not fit.

To recover, the stack is unwound to the nearest place where the grammar takes `SKIPPED` (a statement, an arm or a
method), and reading resumes after that statement.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from topaz.compiler.syntax import tree
from topaz.compiler.syntax.reductions import Reductions
from topaz.compiler.syntax.tables import Tables, load_tables
from topaz.compiler.syntax.tokens import Token
from topaz.installation import bundled

if TYPE_CHECKING:
    from topaz.compiler.syntax.recovery import Recovery

_Rule = tuple[str, int, Callable[..., object] | None, tuple[int, ...]]
_SKIPPED = Token("SKIPPED", "", 0, 0)


@cache
def _machine() -> tuple[Tables, list[_Rule]]:
    tables = load_tables(bundled("grammar"))
    rules = [
        (left, length, getattr(Reductions, reduction) if reduction else None, absent)
        for left, length, reduction, absent in tables.rules
    ]
    return tables, rules


def drive(tokens: list[Token], reductions: Reductions) -> tuple[tree.Program, Recovery | None]:
    """The tree of the statements that parse, and the recovery if there was any need of one."""
    program = _run(tokens, reductions, None)
    if program:
        return program, None
    from topaz.compiler.syntax.recovery import Recovery

    tables, _ = _machine()
    recovery = Recovery(tokens, lambda stack, kind: _takes(tables, stack, kind))
    reductions.diagnostics.clear()
    program = _run(tokens, reductions, recovery)
    assert program
    return program, recovery


def _run(tokens: list[Token], reductions: Reductions, recovery: Recovery | None) -> tree.Program | None:
    """Without a recovery, gives up at the first misfit.

    An LALR table may reduce a few times before it rejects a token, and so forget what else could have come. With a
    recovery, each token is therefore tried before anything is reduced; a sound program never pays for that.
    """
    tables, rules = _machine()
    actions, accept = tables.actions, tables.accept
    state = tables.start
    states = [state]
    values: list[Any] = []
    index = 0
    token = tokens[0]
    kind = token.kind
    while True:
        action = actions[state].get(kind)
        if action is None:
            if recovery is None:
                return None
            if token is _SKIPPED:
                del states[-1], values[-1]
                state = states[-1]
            else:
                recovery.note(states)
                token, kind = _SKIPPED, "SKIPPED"
        elif action >= 0:
            state = action
            states.append(state)
            values.append(token)
            if recovery is None:
                index += 1
                token = tokens[index]
                kind = token.kind
                continue
            index = recovery.resume(index, values) if token is _SKIPPED else index + 1
            if token is _SKIPPED and tokens[index].kind == "EOF":
                return reductions.program(values[0] if type(values[0]) is list else None, None)
            token = tokens[index]
            kind = token.kind if _takes(tables, states, token.kind) else ""
        else:
            left, length, reduction, absent = rules[~action]
            if length == 1 and not absent:  # most rules are of this kind, and need no slices
                if reduction is not None:
                    values[-1] = reduction(reductions, values[-1])
                state = states[-1] = actions[states[-2]][left]
                continue
            start = len(values) - length
            arguments = values[start:]
            for place in absent:
                arguments.insert(place, None)
            assert reduction
            del values[start:], states[start + 1 :]
            values.append(reduction(reductions, *arguments))
            state = actions[states[start]][left]
            states.append(state)
            if state == accept:
                program: tree.Program = values[0]
                return program


def _takes(tables: Tables, stack: list[int], kind: str) -> bool:
    """Whether a token of this kind can come next. The stack is left as it is."""
    depth, state = len(stack) - 1, stack[-1]
    while True:
        action = tables.actions[state].get(kind)
        if action is None or action >= 0:
            return action is not None
        left, length, _, _ = tables.rules[~action]
        if left == "<program>":
            return True
        depth -= length - 1
        state = tables.actions[stack[depth - 1]][left]
