"""Assigning a field of a declared record, which faults; and the changed copy to store in its place."""

from topaz.compiler.checker.symbols import Binding, nominal_of
from topaz.compiler.checker.types import Nominal
from topaz.compiler.lints.copies import original_of
from topaz.compiler.lints.lost_updates import is_lost, naming_the_copy
from topaz.compiler.lints.shapes import (
    field_steps,
    fresh_name,
    has_comment,
    is_postfix,
    is_repeatable,
    root_binding,
    through_a_view,
)
from topaz.compiler.lints.sharing import may_be_watched
from topaz.compiler.lints.timing import later_uses
from topaz.compiler.lints.walk import Walk, reads
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants
from topaz.diagnostics import Code, Edit, Fix

_LONGEST_SHOWN = 300


@reads(tree.Assign)
def _declared_field(walk: Walk, node: tree.Assign) -> None:
    holder, steps = field_steps(node.target)
    # Every record on the way is rebuilt, so `user.place.x = 1` faults too, though `place` is anonymous.
    declared = [step for step in steps if nominal_of(walk.type(step.receiver), "record")]
    if (
        not declared
        or through_a_view(walk, node.target)
        or any(step.optional or walk.type(step).loose for step in steps)
    ):
        return
    record = walk.type(declared[-1].receiver).nominal
    message = f"the fields of `{record.name}`, a declared record, cannot be assigned: this faults"
    root = root_binding(walk, node.target)
    if not isinstance(holder, tree.Name | tree.Index) or root is None:
        walk.warn(Code.RECORD_FIELD_ASSIGNMENT, node, message, naming_the_copy(walk, holder), "Records")
        return
    steps = steps[steps.index(declared[0]) :]
    rewrite = _Rewrite(walk, node, steps)
    advice = f"assign a changed copy: `{rewrite.shown()}`"
    offered = rewrite.fix(root)
    original = original_of(walk, root) if isinstance(holder, tree.Name) else None
    is_right = not (original and is_lost(walk, node, root)) and not may_be_watched(walk, node, root)
    if original and not is_right:
        advice += f"; `{root.name.text}` is itself a copy of {original.description}, so then {original.storing}"
    elif not is_right:
        advice += "; a record is a value, so other variables that hold the old one will not see the change"
    walk.warn(
        Code.RECORD_FIELD_ASSIGNMENT,
        node,
        message,
        advice,
        "Records",
        fix=offered if is_right else None,
        suggestion=offered,
    )


class _Rewrite:
    """`a.b.c += v` as `a = A { ...a, b: B { ...a.b, c: a.b.c + v } }`. The text of `v` stays where it is."""

    def __init__(self, walk: Walk, node: tree.Assign, steps: list[tree.Member]) -> None:
        self.walk, self.node, self.steps = walk, node, steps
        self.place = walk.source_of(steps[0].receiver)

    def shown(self) -> str:
        opening, closing = self._copying()
        before, after = self._operation()
        text = f"{opening}{before}{self.walk.quote(self.node.value, 'value')}{after}{closing}"
        return text if len(text) <= _LONGEST_SHOWN else "old = Name { ...old, field: value }"

    def fix(self, root: Binding) -> Fix | None:
        walk, node = self.walk, self.node
        names = [_name_here(walk, walk.type(step.receiver).nominal) for step in self.steps if self._is_declared(step)]
        operator_hi = walk.text.index("=", node.target.hi) + 1
        if node.operator == "??=" or None in names or has_comment(walk, node.lo, operator_hi):
            return None
        preparing = self._naming_positions()
        if preparing is None:
            return None
        opening, closing = self._copying()
        before, after = self._operation()
        if self._may_change_the_record(root):
            # The copy would be taken before the value is worked out, and would undo what that changes.
            name = fresh_name(walk, "changed")
            head, tail = f"let {name} = {before}", f"{after}{self._separator()}{opening}{name}{closing}"
        else:
            head, tail = opening + before, after + closing
        has_gap_to_keep = has_comment(walk, operator_hi, node.value.lo)
        start = Edit(node.lo, operator_hi if has_gap_to_keep else node.value.lo, preparing + head)
        edits = (start, Edit(node.value.hi, node.value.hi, tail))
        return Fix("assign a changed copy", edits)

    def _is_declared(self, step: tree.Member) -> bool:
        return self.walk.kind(step.receiver) == "nominal"

    def _copying(self) -> tuple[str, str]:
        opening, path = f"{self.place} = ", self.place
        for step in self.steps:
            field = step.name.text
            if self._is_declared(step):
                record = self.walk.type(step.receiver).nominal
                opening += f"{_name_here(self.walk, record) or record.name} {{ ...{path}, {field}: "
            else:
                opening += f"{path} {{ {field}: "
            path += f".{field}"
        return opening, " }" * len(self.steps)

    def _operation(self) -> tuple[str, str]:
        """What goes before and after the value."""
        if self.node.operator == "=":
            return "", ""
        old = ".".join([self.place, *(step.name.text for step in self.steps)])
        operation = f"{old} {self.node.operator[:-1]} "
        return (operation, "") if is_postfix(self.node.value) else (f"{operation}(", ")")

    def _naming_positions(self) -> str | None:
        """Statements that evaluate each index once, as for `xs[next()].n`. None if the place cannot be repeated."""
        place = self.steps[0].receiver
        if is_repeatable(place):
            return ""
        indexes, path = [], place
        while isinstance(path, tree.Member | tree.Index):
            indexes += [path.index] if isinstance(path, tree.Index) else []
            path = path.receiver if isinstance(path, tree.Member) else path.array
        if not isinstance(path, tree.Name):
            return None
        statements, pieces, done = "", [], place.lo
        for index in reversed(indexes):
            name = fresh_name(self.walk, "position")
            statements += f"let {name} = {self.walk.source_of(index)}{self._separator()}"
            pieces += [self.walk.text[done : index.lo], name]
            done = index.hi
        self.place = "".join(pieces) + self.walk.text[done : place.hi]
        return statements

    def _may_change_the_record(self, root: Binding) -> bool:
        walk = self.walk
        for part in descendants(self.node.value):
            plan = walk.library_call(part)
            if isinstance(part, tree.Statement) or (plan and plan.member.mutates):
                return True
            is_own_call = isinstance(part, tree.Pipe) or (isinstance(part, tree.Call) and plan is None)
            if is_own_call and (
                isinstance(field_steps(self.node.target)[0], tree.Index) or later_uses(walk, root).is_captured
            ):
                return True
        return False

    def _separator(self) -> str:
        source = self.walk.module.source
        indentation = self.walk.text[source.line_start(source.line_number(self.node.lo)) : self.node.lo]
        return "; " if indentation.strip() else f"\n{indentation}"


def _name_here(walk: Walk, record: Nominal) -> str | None:
    """The name by which this module can build the record, if it can."""
    if record.module is walk.module:
        return record.name
    for item, identity in walk.module.imports.items():
        for selected in item.names or ():
            if identity == record.module.identity and selected.name.text == record.name:
                return (selected.alias or selected.name).text
    return None
