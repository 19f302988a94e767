"""Values that are one step away from what was meant: still wrapped, not yet called, or the `()` of a mutator."""

from collections.abc import Iterator

from topaz.compiler.advice.expectations import is_wrapped
from topaz.compiler.advice.lambdas import only_argument, with_comparator
from topaz.compiler.advice.results import unwrapping
from topaz.compiler.advice.site import Advice, Site, called_member, replacement
from topaz.compiler.checker import types
from topaz.compiler.checker.facts import FunctionCall, LibraryCall
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.checker.topics import Topic
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens

_MAP_MEMBERS = ("get", "getOr", "set", "put", "update", "containsKey", "insert")
_LOOPS = (tree.For, tree.While, tree.Loop, tree.Lambda)
_MOST_CALLS = 20
_COPYING = {"sort": "$items.sorted()", "sortBy": "$items.sortedBy($key)", "reverse": "reversedCopy($items)"}


def one_step_away(site: Site, node: tree.Node) -> Advice | None:
    found = site.type(node)
    if is_wrapped(found):
        return unwrapping(site, node, found)
    if found.kind == "function" and not found.fixed_parameters:
        return site.rewrite(node, "it is a function: call it, as `$f()`", f=node)
    return of_unit(site, node) if found is types.UNIT else None


def of_unit(site: Site, node: tree.Node) -> Advice | None:
    """Why a value that was meant to be a collection is `()`."""
    let = site.declaration(node)
    origin = let.value if let else node
    origin = without_parens(origin) if isinstance(origin, tree.Expr) else origin
    if isinstance(origin, tree.Block) and not origin.statements and not origin.tail:
        text = "`{}` is an empty block, whose value is `()`; an empty Map is `let mut m: Map<string, int> = map {}`"
        is_keyed = site.problem.topic == Topic.NOT_INDEXABLE or site.text(site.node) in _MAP_MEMBERS
        fix = replacement(origin, "map {}") if is_keyed and not (let and let.annotation) else None
        return Advice(text, "Map and set literals", fix, site.label(origin, "this is `()`"))
    if isinstance(origin, tree.Call) and (advice := as_a_value(site, origin)):
        return advice
    name = called_member(origin)
    if name in ("retain", "push", "insert", "add", "clear"):
        other = "`filter(f)` gives a new Array" if name == "retain" else "call it as a statement of its own"
        return Advice(f"`{name}` changes its receiver in place and gives `()`; {other}", "Array")
    binding = site.facts.names.get(origin.callee) if isinstance(origin, tree.Call) else None
    if binding and binding.kind == "function":
        text = f"`{binding.name.text}` gives `()`: end it with its result, with no `;` after it, and declare `-> Type`"
        return Advice(text, "Declaring functions")
    return None


def as_a_value(site: Site, call: tree.Call) -> Advice | None:
    """For `sort`, `reverse` and a Set's `add`, where their value is used."""
    access, name, plan = call.callee, called_member(call), site.facts.calls.get(call)
    if not isinstance(access, tree.Member) or access.optional or site.is_statement(call):
        return None
    items, argument = access.receiver, only_argument(call)
    if isinstance(plan, LibraryCall) and plan.member.qualified_name == "Set.add" and argument:
        advice = site.rewrite(
            call, "`add` gives `()`; `addIfNew($items, $x)` says whether it was new", items=items, x=argument
        )
        is_tested = isinstance(site.parent(call), tree.If | tree.Unary | tree.Binary)
        return advice.doubted(not is_tested)
    if name not in _COPYING or site.kind(items) != "Array":
        return None
    if argument and site.kind(argument) == "function" and len(site.type(argument).fixed_parameters) == 2:
        advice = with_comparator(site, call, is_in_place=False)
    elif bool(argument) == (name == "sortBy") and len(call.arguments) <= 1:
        text = f"`{name}` works in place and gives `()`; for a new Array write `{_COPYING[name]}`"
        advice = site.rewrite(call, text, "Sorting", items=items, **({"key": argument} if argument else {}))
    else:
        return None
    # In JavaScript the receiver changes too. No language has a `sortBy` that does both.
    if name != "sortBy" and _may_be_read_again(site, items, call):
        return advice.doubted().adding("that leaves the receiver as it was")
    return advice


def _may_be_read_again(site: Site, items: tree.Expr, call: tree.Node, depth: int = 3) -> bool:
    """Whether anything looks at the array after the call, by this name or by one that it came from."""
    root = without_parens(items)
    while isinstance(root, tree.Member | tree.Index):
        if isinstance(root, tree.Member) and site.kind(root.receiver) == "Map":
            return False  # its `keys`, `values` and `entries` are copies
        root = root.receiver if isinstance(root, tree.Member) else root.array
    binding = site.facts.names.get(root)
    statement = site.parent(call)
    if binding is None or (isinstance(statement, tree.Assign) and site.text(statement.target) == site.text(items)):
        return False

    def may_come_later(use: tree.Node) -> bool:
        return use.lo > call.lo or _may_recur(site, call, binding) or _may_recur(site, use, binding, loops=())

    uses = [use for use in site.survey.uses_of.get(binding, []) if use is not root]
    if any(may_come_later(use) and not _reads_only_the_length(site, use) for use in uses):
        return True
    return any(
        not depth or _may_be_read_again(site, given, place, depth - 1) for given, place in _origins(site, binding)
    )


def _may_recur(site: Site, node: tree.Node, binding: Binding, loops: tuple[type[tree.Node], ...] = _LOOPS) -> bool:
    """Whether the node is in a function or loop that the variable outlives."""
    around = site.enclosing(node, tree.FunctionDecl, *loops)
    return around is not None and not around.lo <= binding.name.lo < around.hi


def _origins(site: Site, binding: Binding) -> Iterator[tuple[tree.Expr, tree.Node]]:
    """The expressions that the variable takes its value from, each with the place where it does."""
    holder = site.enclosing(binding.name, tree.Let, tree.For, tree.ForClause, tree.Lambda, tree.FunctionDecl)
    if isinstance(holder, tree.Let):
        yield holder.value, holder
    elif isinstance(holder, tree.For | tree.ForClause):
        yield holder.iterable, holder
    elif isinstance(holder, tree.Lambda):
        call = site.parent(holder)
        if isinstance(call, tree.Call) and isinstance(call.callee, tree.Member):
            yield call.callee.receiver, call
    elif isinstance(holder, tree.FunctionDecl):
        for use in site.survey.uses.get(holder.signature.name.text, [])[:_MOST_CALLS]:
            call = site.call_of(use)
            plan = site.facts.calls.get(call) if call else None
            if call and isinstance(plan, FunctionCall) and binding.name.text in plan.function.names:
                slot = plan.function.names.index(binding.name.text)
                yield from ((value, call) for value, given_for in plan.arguments if given_for == slot)


def _reads_only_the_length(site: Site, use: tree.Name) -> bool:
    user = site.parent(use)
    return isinstance(user, tree.Member) and user.name.text in ("length", "len", "size", "isEmpty")
