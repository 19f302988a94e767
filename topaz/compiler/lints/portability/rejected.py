"""Forms that the original's checker rejects."""

from bisect import bisect_right
from collections.abc import Callable, Iterator

from topaz.compiler.checker.latitude import Latitude, LatitudeUse, Pardon
from topaz.compiler.checker.symbols import nominal_of
from topaz.compiler.lints.portability.forms import Form, renaming, written
from topaz.compiler.lints.shapes import fresh_name
from topaz.compiler.lints.walk import Walk, edit
from topaz.compiler.registry import RuleTable
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants, without_parens
from topaz.diagnostics import Edit, Fix
from topaz.text import BYTE_ORDER_MARK

_FORMS: RuleTable[Latitude, Callable[[Walk, LatitudeUse], Form]] = RuleTable()
_describes = _FORMS.register

# The cause of a problem is near it, and a search through all of a huge function's requests would be quadratic.
_NEAREST_REQUESTS = 64


def rejected_forms(walk: Walk) -> Iterator[Form]:
    if walk.text.startswith(BYTE_ORDER_MARK):
        reason = "the original rejects a byte-order mark"
        fix = edit("remove the mark", 0, 1, "")
        yield Form("byte-order-mark", tree.Node(0, 1), reason, "save the file as UTF-8 without one", fix)
    granted = [use for pardon in walk.facts.pardons for use in _needed(pardon, walk)]
    for use in dict.fromkeys([*walk.facts.latitude, *granted]):
        if use.module is walk.module:
            yield _FORMS[use.form](walk, use)


def _needed(pardon: Pardon, walk: Walk) -> Iterator[LatitudeUse]:
    """An item is granted all that it asks for, such as the type of every lambda. Only some of that mended a problem."""
    if pardon.requests[0].module is not walk.module:
        return
    requests = sorted(dict.fromkeys(pardon.requests), key=lambda use: use.node.lo)
    if not pardon.problems:  # it mended a later item, as only a jumping branch can
        yield from (use for use in requests if _is_cause(walk, use))
    for problem in pardon.problems:
        end = bisect_right(requests, problem.node.hi, key=lambda use: use.node.lo)
        near = [
            use
            for use in requests[max(0, end - _NEAREST_REQUESTS) : end]
            if use.form is not Latitude.JUMPING_BRANCH or _is_cause(walk, use)
        ]
        yield min(near or requests, key=lambda use: _remoteness(use, problem.node))


def _is_cause(walk: Walk, use: LatitudeUse) -> bool:
    """Whether it is a jumping branch beside one that gives a value."""
    choice = walk.parents.get(use.node)
    choice = walk.parents.get(choice) if isinstance(choice, tree.Arm) else choice
    return use.form is Latitude.JUMPING_BRANCH and (choice is None or walk.kind(choice) != "()")


def _remoteness(use: LatitudeUse, blamed: tree.Node) -> tuple[int, int]:
    """The node itself is the likeliest cause; then a jump in or above it; then what is in it, or around it."""
    node = use.node
    if (node.lo, node.hi) == (blamed.lo, blamed.hi):
        return 0, 0
    is_inside = blamed.lo <= node.lo and node.hi <= blamed.hi
    if use.form is Latitude.JUMPING_BRANCH:
        return 1 if is_inside else 3, blamed.hi - node.lo
    if is_inside:
        return 2, node.lo
    is_around = node.lo <= blamed.lo and blamed.hi <= node.hi
    return 4 if is_around else 5, blamed.lo - node.lo


@_describes(Latitude.JUMPING_BRANCH)
def _jumping_branch(walk: Walk, use: LatitudeUse) -> Form:
    if loop := _endless_loop(use.node):
        return _loop(walk, use._replace(node=loop))
    reason = "in the original a branch that ends in `break` or `continue` has the value `()`"
    spelling = "jump in a statement of its own, as in `if ... { continue }`, or nest what follows in an `if let`"
    return Form("jumping-branch", use.node, reason, spelling)


def _endless_loop(branch: tree.Node) -> tree.Loop | None:
    while isinstance(branch, tree.Block) and branch.tail:
        branch = branch.tail
    return branch if isinstance(branch, tree.Loop) else None


@_describes(Latitude.LOOP_HINT)
def _loop(walk: Walk, use: LatitudeUse) -> Form:
    loop = use.node
    assert isinstance(loop, tree.Loop)
    keyword = tree.Node(loop.lo, loop.lo + len("loop"))
    if walk.flow.completes(loop):
        reason = "the original passes no expected type to a `break` value"
        return Form(
            "break-value",
            keyword,
            reason,
            f"bind each value first: `let found: {walk.type(loop)} = ...`, then `break found`",
        )
    body = walk.parents.get(loop)
    function = walk.parents.get(body) if body else None
    ends_a_function = isinstance(function, tree.FunctionDecl) and function.signature.result is not None
    fix = (
        edit("write `while true`", keyword.lo, keyword.hi, "while true") if ends_a_function and not loop.label else None
    )
    spelling = "write `while true`, last in a function with a declared result"
    if loop.label:
        spelling = "put a `;` after the loop, last in a function with a declared result"
        fix = edit("add a `;`", loop.hi, loop.hi, ";") if ends_a_function else None
    return Form("endless-loop", keyword, "in the original a `loop` with no `break` has the value `()`", spelling, fix)


def _annotating(walk: Walk, value: tree.Expr, type_text: str | None) -> Fix | None:
    """Puts the value into a block with an annotated `let`, which the original does check against its type."""
    if type_text is None or any(isinstance(part, tree.Return) for part in descendants(value)):
        return None
    name = fresh_name(walk, "typed")
    edits = (Edit(value.lo, value.lo, f"{{ let {name}: {type_text} = "), Edit(value.hi, value.hi, f"; {name} }}"))
    return Fix("bind it with its type", edits)


@_describes(Latitude.COLLECTION_HINT)
def _collection(walk: Walk, use: LatitudeUse) -> Form:
    node, found = use.node, walk.type(use.node)
    if isinstance(node, tree.Comprehension):
        element = found.arguments[-1]
        spelling = f"give each value its type: `{{ let typed: {element} = {walk.quote(node.value, '...')}; typed }}`"
        is_enough = node.key is None or walk.kind(node.key) == found.arguments[0].kind != "union"
        fix = _annotating(walk, node.value, written(walk, element)) if is_enough and element.kind != "literal" else None
        return Form("collection-type", node, "the original passes no expected type into a comprehension", spelling, fix)
    literal, adding = ("map {}", "insert") if found.kind == "Map" else ("set {}", "add")
    spelling = f"start empty, with `let mut items: {found} = {literal}`, and `{adding}` each one"
    reason = f"the original passes no expected type into a `{literal[:3]}` literal"
    return Form("collection-type", node, reason, spelling)


@_describes(Latitude.LAMBDA_HINT)
def _lambda(walk: Walk, use: LatitudeUse) -> Form:
    assert isinstance(use.node, tree.Lambda)
    body, result = use.node.body, walk.type(use.node).arguments[-1]
    spelling = (
        f"give the value its type, `{{ let typed: {result} = {walk.quote(body, '...')}; typed }}`, or use a `function`"
    )
    reason = "the original passes no expected type into a lambda's body"
    return Form("lambda-result", use.node, reason, spelling, _annotating(walk, body, written(walk, result)))


@_describes(Latitude.LITERAL_ARGUMENT)
def _literal_argument(walk: Walk, use: LatitudeUse) -> Form:
    assert isinstance(use.node, tree.Call)
    callee, texts = use.node.callee, [written(walk, argument) for argument in use.type_arguments]
    arguments = f"<{', '.join(text or '...' for text in texts)}>"
    fix = edit("write the type arguments", callee.hi, callee.hi, arguments) if all(texts) else None
    spelling = f"write `{walk.quote(callee, 'f')}{arguments}(...)`, or bind the literal with `let` first"
    return Form("literal-argument", use.node, "in the original a literal settles no type parameter", spelling, fix)


@_describes(Latitude.HIDDEN_BUILT_IN)
def _hidden_built_in(walk: Walk, use: LatitudeUse) -> Form:
    name = walk.source_of(use.node)
    binding = walk.facts.namespaces[walk.module].values[name]
    reason = f"in the original the top-level `let {name}` hides the built-in here too"
    return Form("hidden-built-in", use.node, reason, *renaming(walk, binding))


@_describes(Latitude.TYPED_ARMS)
def _typed_arms(walk: Walk, use: LatitudeUse) -> Form:
    assert isinstance(use.node, tree.TypedPattern)
    record = nominal_of(walk.type(use.node.type), "record")
    each = (
        f"a record pattern, as in `case {record.name} {{ {next(iter(record.fields), '')} }}`" if record else "a literal"
    )
    spelling = f"give each arm {each}, or end the `match` with `case _`"
    return Form("typed-arms", use.node, "in the original typed arms do not cover a union", spelling)


@_describes(Latitude.LITERAL_OPERAND)
def _literal_operand(walk: Walk, use: LatitudeUse) -> Form:
    node = use.node
    assert isinstance(node, tree.Binary)
    is_left = walk.type(node.left).kind == "literal"
    literal, other = (node.left, node.right) if is_left else (node.right, node.left)
    wanted = walk.type(other)
    wanted = wanted.arguments[0] if node.operator == "in" else wanted
    spelling = f"bind it first: `let wanted: {wanted} = {walk.quote(without_parens(literal), '...')}`"
    return Form("literal-operand", literal, "the original widens a literal operand, and it then does not fit", spelling)


@_describes(Latitude.UNKNOWN_HINT, Latitude.OPEN_LAMBDA_CALL, Latitude.UNKNOWN_SORT)
def _unknown_type(walk: Walk, use: LatitudeUse) -> Form:
    reason, spelling = {
        Latitude.UNKNOWN_HINT: (
            "the original cannot settle this type where the expected one is partly unknown",
            f"bind it with an annotated `let` first, as in `let value: TYPE = {walk.quote(use.node, '...')}`",
        ),
        Latitude.OPEN_LAMBDA_CALL: (
            "the original cannot call a lambda whose result is not fully known",
            "declare it as a `function`, with its result type",
        ),
        Latitude.UNKNOWN_SORT: (
            "the original does not sort elements of unknown type",
            "annotate the lambda's parameters, or the `let`, that the elements come from",
        ),
    }[use.form]
    return Form("unknown-type", use.node, reason, spelling)


@_describes(Latitude.IMPL_ACROSS_MODULES)
def _impl_across_modules(walk: Walk, use: LatitudeUse) -> Form:
    reason = f"in the original an imported function does not use the hand-written `impl` of `{use.type_arguments[0]}`"
    return Form(
        "imported-impl", use.node, reason, "have it take a function parameter, and pass a lambda that calls the `impl`"
    )
