"""Whether an expression can be moved, repeated or dropped, and whether a collection has a second name.

Both answers err on the safe side: a fix that depends on them becomes a suggestion when they are in doubt.
"""

from topaz.compiler.advice.survey import Survey
from topaz.compiler.checker.facts import Construction, FunctionCall, LibraryCall, MethodCall, Unwrap
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants, without_parens

_NOISY = ("print", "assert", "open")
_NOISY_TABLES = ("FS", "File", "Test")
# These library members give a value that some collection still holds. All others build a new one.
_GIVE_AN_ELEMENT = ("get", "getOr", "reduce", "assertOk", "assertErr", "assertSome")
_BUILT = tree.ArrayLiteral | tree.SetLiteral | tree.MapLiteral | tree.RecordLiteral | tree.Comprehension | tree.Update
_ONLY_READS = tree.Member | tree.Index | tree.Interpolation | tree.For | tree.ForClause | tree.Spread | tree.Binary


def is_stable(survey: Survey, node: tree.Node) -> bool:
    """Whether it gives the same value whenever it is evaluated, and does nothing else."""
    if isinstance(node, tree.Unary):
        return is_stable(survey, node.operand)
    if isinstance(node, tree.Name):
        binding = survey.facts.names.get(node)
        return binding is None or binding.kind != "mut"
    return isinstance(node, tree.Literal | tree.Lambda)


def is_quiet(survey: Survey, node: tree.Node) -> bool:
    """Whether evaluating it, and calling any function that it names, changes nothing and prints nothing."""
    jumps = tree.Return | tree.Propagate | tree.Break | tree.Continue
    return not any(isinstance(part, jumps) for part in descendants(node)) and _changes_only_its_own(survey, node)


def _changes_only_its_own(survey: Survey, code: tree.Node) -> bool:
    facts = survey.facts
    for part in descendants(code):
        plan = facts.calls.get(part) if isinstance(part, tree.Call) else None
        if isinstance(part, tree.Assign):
            is_quiet_part = _is_own(survey, part.target, code)
        elif isinstance(plan, LibraryCall):
            is_noisy = plan.member.name in _NOISY or plan.member.table.name in _NOISY_TABLES
            changed = plan.receiver if plan.member.mutates else None
            is_quiet_part = not is_noisy and (changed is None or _is_own(survey, changed, code, is_inside=True))
        elif isinstance(plan, FunctionCall | MethodCall):
            is_quiet_part = _is_quiet_function(survey, plan.function.declaration)
        elif isinstance(part, tree.Name) and (binding := facts.names.get(part)) and binding.type.kind == "function":
            is_quiet_part = _is_quiet_function(survey, binding.declaration)
        else:
            is_known = isinstance(plan, Construction | Unwrap) or not isinstance(part, tree.Call | tree.Pipe)
            is_quiet_part = is_known and not (isinstance(part, tree.Name) and part.text in _NOISY)
        if not is_quiet_part:
            return False
    return True


def _verdicts(survey: Survey) -> dict[tree.Node, bool]:
    return {}


def _is_quiet_function(survey: Survey, declared: tree.Node | None) -> bool:
    if not isinstance(declared, tree.FunctionDecl) or declared not in survey.parents:
        return False
    # While a fix is being worked out, a helper has only its signature.
    if helper := survey.helpers.original_name(declared.signature.name.text):
        return helper not in _CHANGING_HELPERS
    verdicts = survey.once(_verdicts)
    if declared not in verdicts:
        verdicts[declared] = False  # the answer for a recursive call
        verdicts[declared] = _changes_only_its_own(survey, declared.body)
    return verdicts[declared]


_CHANGING_HELPERS = ("shared", "pushAll", "swapAt", "removeRange", "getOrInsert", "addIfNew", "sortWith")


def _is_own(survey: Survey, target: tree.Expr, code: tree.Node, is_inside: bool = False) -> bool:
    """Whether a change of the target, or inside it, stays within the code."""
    is_inside |= isinstance(target, tree.Index)
    binding = survey.facts.names.get(target.array if isinstance(target, tree.Index) else target)
    let = binding.declaration if binding else None
    is_local = isinstance(let, tree.Let) and let in survey.parents and code.lo <= let.lo < code.hi
    return isinstance(let, tree.Let) and is_local and (not is_inside or is_fresh(survey, let.value))


def is_fresh(survey: Survey, node: tree.Expr) -> bool:
    """Whether the expression builds its value, so that nothing else holds it yet."""
    node = without_parens(node)
    plan = survey.facts.calls.get(node) if isinstance(node, tree.Call) else None
    if isinstance(plan, LibraryCall):
        return plan.member.name not in _GIVE_AN_ELEMENT
    if isinstance(node, tree.Member) and node.name.text in ("keys", "values", "entries"):
        return getattr(survey.facts.types.get(node.receiver), "kind", "") == "Map"
    if isinstance(plan, FunctionCall) and plan.function.declaration:
        return survey.helpers.original_name(plan.function.name) not in (None, "unwrap", "unwrapOk", *_CHANGING_HELPERS)
    return isinstance(node, _BUILT)


def is_unshared(survey: Survey, binding: Binding) -> bool:
    """Whether the variable's value is built for it, and goes nowhere else but out of its function."""
    let = binding.declaration
    if not (isinstance(let, tree.Let) and isinstance(let.pattern, tree.NamePattern) and is_fresh(survey, let.value)):
        return False
    return all(_keeps_it_private(survey, use) for use in survey.uses_of.get(binding, ()))


def _keeps_it_private(survey: Survey, use: tree.Name) -> bool:
    user = survey.parents[use]
    if isinstance(user, tree.Assign):
        return user.target is use and (user.operator != "=" or is_fresh(survey, user.value))
    if isinstance(user, tree.Call) and getattr(user.callee, "text", "") in ("Ok", "Some"):
        user = survey.parents[user]
    is_result = isinstance(user, tree.Block) and isinstance(survey.parents[user], tree.FunctionDecl)
    return is_result or isinstance(user, _ONLY_READS | tree.Return)
