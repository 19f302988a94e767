"""The one type of several branches."""

from topaz.compiler.checker import types
from topaz.compiler.checker.context import FORGET, KEEP, REPORT, Context, HolePolicy
from topaz.compiler.checker.latitude import Latitude
from topaz.compiler.checker.relations import solve
from topaz.compiler.checker.types import HAS_HOLE, HAS_UNKNOWN, UNKNOWN, Type
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code

# Solving every branch against every other is quadratic, and a few of each kind already say all there is to know.
_PEERS_OF_A_KIND = 8


def unsolved(cx: Context, node: tree.Node, found: Type, hint: Type | None = None) -> Type:
    if hint:
        message = f"expected `{hint}`, found `{found}`, whose type that does not settle"
    else:
        message = f"the type `{found}` is not fully known here, and later uses do not settle it"
    advice = "" if hint else "give the binding a type annotation"
    return cx.report(Code.UNSOLVED_TYPE, node, message, help=advice, found=found, wanted=hint)


def gives_value(cx: Context, body: tree.Expr) -> bool:
    return not (cx.flow.jumps_away(body) and (cx.flow.diverges(body) or cx.ask_latitude(Latitude.JUMPING_BRANCH, body)))


def branch(cx: Context, body: tree.Expr, hint: Type | None, found: list[Type]) -> None:
    """Checks one branch, and adds its type to those found unless it gives no value."""
    if gives_value(cx, body):
        found.append(cx.infer_later(body, hint, KEEP if hint is None else FORGET))
    else:
        cx.infer_later(body)


def join(cx: Context, node: tree.Node, branches: list[Type], hint: Type | None, policy: HolePolicy) -> Type:
    branches = list(dict.fromkeys(branches))
    if not branches or any(found.flags & HAS_UNKNOWN for found in branches):
        return types.unknown_from(*branches)
    if any(found.flags & HAS_HOLE for found in branches):
        branches = _solved_together(branches)
        open_branch = next((found for found in branches if found.flags & HAS_HOLE), None)
        if open_branch and not (hint and hint.flags & HAS_HOLE):
            return unsolved(cx, node, open_branch) if policy is REPORT else UNKNOWN
    return types.union(branches if hint else map(types.widen, branches))


def _solved_together(branches: list[Type]) -> list[Type]:
    solution: dict[Type, Type] = {}
    while True:
        bound = len(solution)
        peers: dict[str, list[Type]] = {}
        for found in branches:
            for peer in peers.setdefault(found.kind, [])[:_PEERS_OF_A_KIND]:
                solve(types.fill_holes(found, solution), peer, solution)
                solve(types.fill_holes(peer, solution), found, solution)
            peers[found.kind].append(found)
        branches = list(dict.fromkeys(types.fill_holes(found, solution) for found in branches))
        if len(solution) == bound:
            return branches
