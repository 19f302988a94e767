"""Assignments that nothing ever sees: the value is never read, or it stays in a copy of a record."""

from topaz.compiler.checker import types
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.lints.copies import Original, original_of, place_of
from topaz.compiler.lints.discards import prints
from topaz.compiler.lints.shapes import field_steps, path_from
from topaz.compiler.lints.sharing import may_be_watched
from topaz.compiler.lints.timing import LaterUses, first_after, function_around
from topaz.compiler.lints.walk import Walk, reads
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants
from topaz.diagnostics import Code

_SECTION = "Changing a parameter"


class _Variable:
    """A `let mut`, with its uses sorted into assignments and reads. `n += 1` and `n = n + 1` do not count as reads."""

    def __init__(self, walk: Walk, binding: Binding) -> None:
        self.walk, self.binding = walk, binding
        self.assignments: list[tree.Assign] = []
        self.reads: list[tree.Name] = []
        feeds_itself_until = 0
        for use in walk.uses.get(binding, ()):
            if assignment := _assignment_to(walk, use):
                self.assignments.append(assignment)
                feeds_itself_until = assignment.hi if _only_computes(walk, assignment.value) else 0
            elif use.lo >= feeds_itself_until:
                self.reads.append(use)
        self._later: dict[str | None, LaterUses] = {}

    def is_read_after(self, event: tree.Node, field: str | None) -> bool:
        """With a `field`, a read of some other field does not count. With "", only a read of the whole value does."""
        if field not in self._later:
            chosen = [use for use in self.reads if field is None or self._field_read(use) in (None, field)]
            self._later[field] = LaterUses(self.walk, self.binding, chosen)
        return self._later[field].may_follow(event)

    def _field_read(self, use: tree.Name) -> str | None:
        parent = self.walk.parents.get(use)
        is_field = isinstance(parent, tree.Member) and parent in self.walk.facts.members
        return parent.name.text if is_field and isinstance(parent, tree.Member) else None


def _assignment_to(walk: Walk, use: tree.Name) -> tree.Assign | None:
    """`a = x` or `a.b = x`. `a[i] = x` changes an array that others may share, and only reads `a`."""
    node: tree.Node = use
    while isinstance(parent := walk.parents.get(node), tree.Member | tree.Paren):
        node = parent
    return parent if isinstance(parent, tree.Assign) and parent.target is node else None


def _only_computes(walk: Walk, value: tree.Expr) -> bool:
    for part in descendants(value):
        if isinstance(part, tree.Call):
            plan = walk.library_call(part)
            if plan is None or plan.receiver is None or plan.member.mutates or plan.member.uses_host:
                return False
        elif isinstance(part, tree.Statement | tree.Pipe | tree.Propagate | tree.If | tree.Match):
            return False
    return True


def _variables(walk: Walk) -> dict[Binding, _Variable]:
    return {}


def _variable(walk: Walk, binding: Binding) -> _Variable:
    known = walk.state(_variables)
    if binding not in known:
        known[binding] = _Variable(walk, binding)
    return known[binding]


def _changed_field(walk: Walk, node: tree.Assign) -> str | None:
    """The `b` of `a.b = x`, and of `a = R { ...a, b: x }`."""
    holder, steps = field_steps(node.target)
    if steps:
        return steps[0].name.text
    update = node.value
    if isinstance(update, tree.Update) and len(update.fields) == 1:
        is_own = walk.facts.names.get(update.spread or update.base) is walk.facts.names.get(holder)
        return update.fields[0].name.text if is_own else None
    return None


def is_lost(walk: Walk, node: tree.Assign, binding: Binding) -> bool:
    """Whether the change to a field is never read, or stays in a copy while the original is still in use."""
    variable = _variable(walk, binding)
    if not variable.is_read_after(node, _changed_field(walk, node)):
        return True
    if variable.is_read_after(node, ""):
        return False
    original = original_of(walk, binding)
    if original and original.is_returned:
        return bool(field_steps(node.target)[1]) and may_be_watched(walk, node, binding)
    return original is not None and _is_looked_at_again(walk, node, original)


def _is_looked_at_again(walk: Walk, node: tree.Assign, original: Original) -> bool:
    if original.parameter:
        # A function that gives nothing has no other purpose for the change than to reach its caller.
        function = function_around(walk, original.parameter.name)
        declared = walk.facts.functions.get(function) if isinstance(function, tree.FunctionDecl) else None
        return (
            declared is not None and declared.result is types.UNIT and function not in walk.state(_printing_functions)
        )
    uses = walk.uses.get(original.collection, []) if original.collection else []
    following = first_after(uses, node)
    return following is not None and not _is_written(walk, following)


def _printing_functions(walk: Walk) -> set[tree.Node | None]:
    return {function_around(walk, node) for node in walk.all_nodes() if walk.member_called(node) == "print"}


def _is_written(walk: Walk, use: tree.Name) -> bool:
    """Whether the use changes its collection, as when a new record is built from the copy's fields and stored."""
    path, user = path_from(walk, use)
    plan = walk.library_call(user)
    return bool(plan and plan.member.mutates) or (isinstance(user, tree.Assign) and user.target is path)


@reads(tree.Let)
def _never_read(walk: Walk, node: tree.Let) -> None:
    is_variable = node.mutable and isinstance(node.pattern, tree.NamePattern)
    binding = walk.facts.definitions.get(node.pattern.name) if isinstance(node.pattern, tree.NamePattern) else None
    if not is_variable or binding is None or binding.name.text.startswith("_") or binding.type.has_error:
        return
    if binding.item is not None and not walk.state(prints):
        return  # a fragment with no output, in which nothing is read
    variable = _variable(walk, binding)
    # One spare assignment among useful ones, such as a parser's last `position += 1`, is no mistake.
    all_unread = not any(variable.is_read_after(assignment, None) for assignment in variable.assignments)
    for assignment in variable.assignments:
        faults = any(walk.kind(step.receiver) != "structural" for step in field_steps(assignment.target)[1])
        if not faults and (all_unread or (_changed_field(walk, assignment) and is_lost(walk, assignment, binding))):
            _report(walk, assignment, variable)
            return


def _report(walk: Walk, assignment: tree.Assign, variable: _Variable) -> None:
    binding = variable.binding
    name, original = binding.name.text, original_of(walk, binding)
    if variable.is_read_after(assignment, _changed_field(walk, assignment)):
        message = f"this changes only the copy in `{name}`, which is never stored"
    else:
        message = f"the value assigned to `{walk.quote(assignment.target, name)}` is never read"
    if original is None:
        advice = f"use `{name}` afterwards, or remove it"
    elif original.parameter and binding.type.kind in ("Array", "Map", "Set"):
        advice = f"assigning rebinds only `{name}`: change the collection in place, or {original.storing}"
    else:
        advice = f"`{name}` is a copy of {original.description}, which does not change: {original.storing}"
    label = (binding.name, "copied here" if original else "declared here")
    walk.warn(Code.LOST_UPDATE, assignment.target, message, advice, _SECTION, label=label)


@reads(tree.Assign)
def _field_of_a_result(walk: Walk, node: tree.Assign) -> None:
    holder, steps = field_steps(node.target)
    if steps and isinstance(holder, tree.Call | tree.Propagate | tree.Binary) and walk.kind(holder) == "structural":
        message = "this changes a copy of the record, which nothing keeps"
        walk.warn(Code.LOST_UPDATE, node.target, message, naming_the_copy(walk, holder), _SECTION)


def naming_the_copy(walk: Walk, holder: tree.Expr) -> str:
    original = place_of(walk, holder, "changed")
    storing = original.storing if original else "store `changed` back where it belongs"
    return f"write `let mut changed = {walk.quote(holder, '...')}`, change that, and {storing}"
