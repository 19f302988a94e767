"""Finds types that the language leaves Unknown, so that the program can run faster. No diagnostic depends on them.

In

    function pick(i: int) -> int { table[i] + 1 }
    let table = [1, 2, 3]
    let scale = x => x * 10
    print("{scale(pick(1))}")

`table` is Unknown inside `pick`, which is checked first, and so is `x`. Each operation on them would test its operands.
But once checking has ended, we know that `table` is an `Array<int>` and that every call gives `x` an `int`. So the unit
is checked again with those two *assumed*, as if they had been written. That may tell us more, and so it is repeated.

The new facts are used only if the program cannot tell: they must come with no problem, and with no guard, fault or
distrust that the first facts lacked. Otherwise the assumptions that the offending item mentions are dropped.
"""

from topaz.compiler.checker import check, types
from topaz.compiler.checker.distrust import doubtful_holders
from topaz.compiler.checker.facts import DynamicCall, Facts, FunctionCall
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.checker.types import HAS_PROJECTION, HAS_VARIABLE, Type
from topaz.compiler.resolve.unit import Unit
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants

# Each round checks the whole unit. This is enough for a lambda that calls one that calls another, and one retreat.
_ROUNDS = 6

_Assumptions = dict[tree.Ident, Type]
"""By the name of a top-level `let` or of a lambda's parameter, where it is declared."""


def sharpened(unit: Unit, checked: Facts) -> Facts:
    """Facts that mean the same as those of a clean check, with fewer types Unknown."""
    if checked.is_sharpened:
        return checked
    best = latest = checked
    kept: _Assumptions = {}
    dropped: set[tree.Ident] = set()
    offenders: list[tree.Node] = []
    for _ in range(_ROUNDS):
        guesses = _later_lets(latest) | _lambda_parameters(latest)
        new = {name: guess for name, guess in guesses.items() if name not in kept and name not in dropped}
        if not new:
            blamed = _mentioned_near(unit, checked, offenders) & kept.keys()
            if not blamed:
                break
            dropped |= blamed
        kept = {name: guess for name, guess in (kept | new).items() if name not in dropped}
        facts, problems = check(unit, kept)
        offenders = [problem.node for problem in problems] or _differences(unit, checked, facts, kept)
        # A new guard may go again in the next round, once the value that it tests is known too.
        latest = best if problems else facts
        if not offenders:
            best = facts
    best.is_sharpened = True
    return best


def _can_be_assumed(type_: Type) -> bool:
    """A type parameter is a new one in each check, so a type that holds one cannot be carried over."""
    return not type_.loose and not type_.flags & (HAS_VARIABLE | HAS_PROJECTION)


def _later_lets(facts: Facts) -> _Assumptions:
    return {
        binding.name: binding.type
        for use, binding in facts.names.items()
        if binding.item is not None
        and binding.kind in ("let", "mut")
        and facts.types.get(use) is types.UNKNOWN
        and _can_be_assumed(binding.type)
    }


def _untyped_lambda(binding: Binding) -> tree.Lambda | None:
    let = binding.declaration
    if binding.kind == "let" and binding.type.loose and isinstance(let, tree.Let) and not let.annotation:
        return let.value if isinstance(let.value, tree.Lambda) else None
    return None


def _lambda_parameters(facts: Facts) -> _Assumptions:
    """For each lambda that a `let` names, if all its uses are known and agree on a parameter's type."""
    uses: dict[tree.Lambda, list[tree.Expr]] = {}
    for use, binding in facts.names.items():
        if written := _untyped_lambda(binding):
            uses.setdefault(written, []).append(use)
    calls = {call.callee: call for call in facts.calls} if uses else {}
    found: _Assumptions = {}
    for written, its_uses in uses.items():
        offers = [_offered(facts, use, calls.get(use)) for use in its_uses]
        if any(len(offer) != len(written.parameters) for offer in offers):
            continue
        for position, parameter in enumerate(written.parameters):
            known = {types.widen(offer[position]) for offer in offers if not offer[position].loose}
            if not parameter.annotation and len(known) == 1 and _can_be_assumed(*known):
                found[parameter.name] = known.pop()
    return found


def _offered(facts: Facts, use: tree.Expr, call: tree.Call | None) -> list[Type]:
    """The types of the arguments that one use of a function gives it. Empty if they cannot be seen from there."""
    if call is None:
        wanted = facts.taken_as.get(use)
        return list(wanted.fixed_parameters) if wanted and wanted.kind == "function" else []
    arguments = [argument for argument in call.arguments if isinstance(argument, tree.Expr)]
    is_plain = len(arguments) == len(call.arguments) and isinstance(facts.calls[call], FunctionCall | DynamicCall)
    return [facts.types[argument] for argument in arguments] if is_plain else []


def _differences(unit: Unit, checked: Facts, facts: Facts, assumed: _Assumptions) -> list[tree.Node]:
    """The nodes at which the new facts might make the program behave otherwise."""
    found: list[tree.Node] = [*(facts.faults.keys() ^ checked.faults.keys())]
    found += facts.distrusted.keys() - checked.distrusted.keys()
    # The `_` of a pipeline or a `?.` is a new node in each check, so guards are matched by their place.
    tests = {(type(node), node.lo, node.hi, facts.own_version_of(wanted)) for node, wanted in checked.guards.items()}
    old_places = {
        (type(node), node.lo, node.hi) for node, wanted in checked.guards.items() if wanted.flags & HAS_VARIABLE
    }
    for node, wanted in facts.guards.items():
        place = (type(node), node.lo, node.hi)
        if (*place, wanted) not in tests and not (wanted.flags & HAS_VARIABLE and place in old_places):
            found.append(node)
    found += [name for name, guess in assumed.items() if _is_belied(facts, name, guess)]
    # A doubtful value would meet the test of an assumed type, or miss a guard that stopped it before.
    doubtful = doubtful_holders(unit, facts)
    found += [name for name in assumed if facts.definitions[name] in doubtful]
    found += [node for node in checked.guards if node in doubtful and node not in facts.guards]
    return found


def _is_belied(facts: Facts, name: tree.Ident, guess: Type) -> bool:
    own = facts.own_version_of(guess)
    return own is not None and facts.definitions[name].type is not own


def _mentioned_near(unit: Unit, facts: Facts, offenders: list[tree.Node]) -> set[tree.Ident]:
    """The names declared or used in the top-level items that hold these nodes, with their lambdas' parameters."""
    spans = {(node.lo, node.hi) for node in offenders}
    found: set[tree.Ident] = set()
    for module in unit.modules if spans else ():
        for item in module.program.items:
            nodes = list(descendants(item))
            if any((node.lo, node.hi) in spans for node in nodes):
                found.update(node for node in nodes if isinstance(node, tree.Ident))
                for binding in (
                    facts.names[node] for node in nodes if isinstance(node, tree.Expr) and node in facts.names
                ):
                    written = _untyped_lambda(binding)
                    found.update(
                        [binding.name], [parameter.name for parameter in written.parameters] if written else []
                    )
    return found
