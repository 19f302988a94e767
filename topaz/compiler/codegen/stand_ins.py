"""Finds the arrays for which something quicker than a Python list can stand in, because of how they are used.

| The array | Stand-in | Where |
|---|---|---|
| `s.scalars()`, `bytes.toArray()` | the string or the bytes | it is only measured, indexed, sliced or walked |
| `json.asArray()` | a view that wraps an element when it is read | likewise |
| `m.keys` and its kin | a `Listing`, which reads the map itself | it is indexed on the spot |
| any new array | a `deque` | it is changed at its front, and indexed only at its ends |
| any new array | a `Queue` | it may be changed at its front, and no deque will do |

Each stand-in answers to the Python operations that those uses become, so no use needs to know which it has. The
analysis follows each array forward, through variables, parameters, results, fields and Options. In

    let mut queue = [start]
    while let Some(x) = queue.removeAt(0) { queue.push(x + 1); print("{queue}") }

`[start]` reaches `queue`, whose uses are `FRONT`, `CHANGE` and `WHOLE`. So it becomes a deque, and the use that needs
a whole list gets a copy. Any use that this module does not know is an `ESCAPE`, which only a `Queue` is fit for.
An array that escapes becomes one if, by `value_flow` and its type, it may be one that is changed at its front.
"""

from enum import Flag, auto
from functools import cached_property

from topaz.compiler.checker.facts import (
    Construction,
    DynamicMember,
    Facts,
    Field,
    FunctionCall,
    LibraryCall,
    LibraryMember,
    MethodCall,
)
from topaz.compiler.checker.value_flow import ResultOf, evaluated_parts, operands_of, parts_within, stored_into
from topaz.compiler.codegen.aliases import Aliases
from topaz.compiler.codegen.call_graph import AnyFunction, CallGraph, declared_callee
from topaz.compiler.codegen.kinds import field_names
from topaz.compiler.codegen.ranges import Ranges
from topaz.compiler.resolve.unit import Unit
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import LOOPS, branch_values, descendants


class Use(Flag):
    READ = auto()  # its length, one of its ends, or a walk
    MIDDLE = auto()  # any other element
    BUSY = auto()  # an element, in loops so deep that a list's quicker indexing pays for making one
    SLICE = auto()
    WHOLE = auto()  # a read of all its elements that needs a real list
    CHANGE = auto()
    FRONT = auto()  # `removeAt(0)` or `insert(0, x)`
    ESCAPE = auto()


_FOR_A_VIEW = Use.READ | Use.MIDDLE | Use.SLICE
_FOR_A_DEQUE = Use.READ | Use.WHOLE | Use.CHANGE | Use.FRONT

_VIEWS = ("string.scalars", "Bytes.toArray", "JSONValue.asArray")
_LISTINGS = ("Map.keys", "Map.values", "Map.entries", "Set.toArray")
_DERIVED_ARRAYS = ("Array.sorted", "Array.sortedBy", "Array.slice", "Array.map", "Array.filter", "map", "filter")
_NEW_ARRAYS = (*_LISTINGS, *_DERIVED_ARRAYS, "Array.of", "string.split", "string.scalars")
_OTHER_NEW_ARRAYS = ("Regex.split", "Regex.findAll", "Bytes.toArray")
_NEW_PAYLOADS = (
    "CSV.parse",
    "CSV.parseWithHeader",
    "JSON.parseAs",
    "JSON.decode",
    "JSONValue.asArray",
    "JSONValue.keys",
)
_CHANGES = ("Array.push", "Array.pop", "Array.clear", "Array.reverse")
_AT_A_POSITION = ("Array.removeAt", "Array.insert")
_WALKS = ("Array.map", "Array.filter", "Array.reduce")
_READS_OF_ALL = ("Array.join", "Array.sorted", "Array.sortedBy", "Array.indexOf")
_MOVE_THEIR_OPERANDS = (*_CHANGES, *_AT_A_POSITION, "Array.get", "Some", "Ok")
"""They never look inside the values that they are given."""

_HAS_NO_EFFECT = (tree.Name, tree.Ident, tree.Literal, tree.Paren, tree.Unary, tree.Binary, tree.Member, tree.Index)
_DEEP_LOOPS = 2
_ANY_FIELD = ""

_Holder = object
"""An expression, a binding, a function's `ResultOf`, or a name that stands for every field of that name."""


def member_named_by(facts: Facts, node: tree.Node) -> str:
    """The qualified name of the library member that the node calls or the property that it reads, or nothing."""
    plan = facts.calls.get(node) if isinstance(node, tree.Call) else None
    read = facts.members.get(node) if isinstance(node, tree.Member) else None
    if isinstance(read, LibraryMember) and read.member.role == "property":
        return read.member.qualified_name
    return plan.member.qualified_name if isinstance(plan, LibraryCall) else ""


def makes_a_new_array(facts: Facts, node: tree.Node) -> bool:
    return isinstance(node, tree.ArrayLiteral | tree.Comprehension) or member_named_by(facts, node) in _NEW_ARRAYS


def listed_collection(facts: Facts, node: tree.Expr) -> tree.Expr | None:
    """The `m` of `m.keys`, `m.values`, `m.entries` or `m.toArray()`."""
    access = node.callee if isinstance(node, tree.Call) else node
    is_listing = member_named_by(facts, node) in _LISTINGS and node not in facts.guards
    return access.receiver if is_listing and isinstance(access, tree.Member) else None


def _has_no_effect(node: tree.Expr) -> bool:
    return isinstance(node, tree.Lambda) or all(isinstance(part, _HAS_NO_EFFECT) for part in descendants(node))


class StandIns:
    def __init__(self, unit: Unit, facts: Facts, calls: CallGraph, aliases: Aliases, ranges: Ranges) -> None:
        self.views: set[tree.Node] = set()
        """The calls and the listings that give a stand-in."""
        self.conversions: dict[tree.Node, str] = {}
        """What to call on a node's value: `deque` or the like if it makes a queue, `list` where no stand-in will do."""
        self.holders: set[_Holder] = set()
        """Those that may hold a view or a deque."""
        self._facts = facts
        self._calls = calls
        self._aliases = aliases
        self._ranges = ranges
        self._nodes: list[tree.Node] = []
        self._sources: dict[_Holder, list[_Holder]] = {}
        self._targets: dict[_Holder, list[_Holder]] = {}
        self._uses: dict[_Holder, Use] = {}
        self._slices: dict[tree.Node, tree.Node] = {}
        self._plain_lambdas: set[tree.Node] = set()
        self._depths: dict[object, int] = {}
        self._repeated: set[tree.Node] = set()
        named = {member_named_by(facts, node) for node in (*facts.calls, *facts.members)}
        unplanned = {access.receiver for access in facts.members if self._may_take_from_anywhere(access)}
        if not unplanned and named.isdisjoint(_VIEWS + _LISTINGS + _AT_A_POSITION):
            return
        for module in unit.modules:
            self._visit(module.program, None, 0)
        self._uses.update(dict.fromkeys(unplanned, Use.FRONT | Use.ESCAPE))
        self._choose()

    def _may_take_from_anywhere(self, access: tree.Member) -> bool:
        """Whether it is `removeAt` as a value, or of a receiver whose type is not known."""
        return access.name.text == "removeAt" and isinstance(self._facts.members[access], DynamicMember | LibraryMember)

    @cached_property
    def reads_keys_by_position(self) -> bool:
        return any(member_named_by(self._facts, view) in _LISTINGS for view in self.views)

    def _choose(self) -> None:
        facts, reached = self._facts, self._uses_reached()
        pending: list[_Holder] = []
        fronts = [array for array, use in self._uses.items() if Use.FRONT in use and isinstance(array, tree.Expr)]
        for node in self._nodes:
            uses = reached.get(node, Use.ESCAPE)
            is_worth_it = node in self._repeated or node in self._uses
            if member_named_by(facts, node) in _VIEWS and uses in _FOR_A_VIEW and is_worth_it:
                self.views.add(node)
            elif Use.FRONT in uses and uses in _FOR_A_DEQUE and self._is_a_new_array(node):
                self.conversions[node] = "deque"
            else:
                if fronts and (maker := self._queue_maker(node)) and self._may_be_a_queue(node, uses, fronts):
                    self.conversions[node] = maker
                continue
            pending.append(node)
        holding = self.holders = set(pending)
        for holder in pending:
            new = set(self._targets.get(holder, ())) - holding
            holding |= new
            pending += new
            if isinstance(holder, tree.Node) and Use.WHOLE in self._uses.get(holder, Use.READ):
                self.conversions[holder] = "list"
            elif isinstance(holder, tree.Node) and holder in self._slices:
                self.conversions.setdefault(self._slices[holder], "list")

    def _queue_maker(self, node: tree.Node) -> str:
        """What turns the new array that the node gives, or has as its payload, into a `Queue`. Empty if it has none."""
        name = member_named_by(self._facts, node)
        if (
            self._is_a_new_array(node)
            or name in _OTHER_NEW_ARRAYS
            or (isinstance(node, tree.For) and node in self._targets)
        ):
            return "Queue"
        return "with_a_queue" if name in _NEW_PAYLOADS else ""

    def _may_be_a_queue(self, node: tree.Node, uses: Use, fronts: list[tree.Expr]) -> bool:
        if Use.ESCAPE in uses and isinstance(node, tree.Expr):
            return any(self._aliases.may_be_one(node, front) for front in fronts)
        return Use.FRONT in uses

    def _is_a_new_array(self, node: tree.Node) -> bool:
        return makes_a_new_array(self._facts, node) and self._facts.types[node].kind == "Array"

    def _uses_reached(self) -> dict[_Holder, Use]:
        """All the uses of what each holder holds, wherever it goes from there."""
        reached = dict(self._uses)
        for holder in {*self._sources, *self._targets}:
            is_lost = isinstance(holder, tree.Node) and holder not in self._targets and holder not in self._uses
            if is_lost or self._is_seen_by_other_code(holder):
                reached[holder] = Use.ESCAPE
        reached.update(dict.fromkeys(self._facts.guards, Use.ESCAPE))
        pending = list(reached)
        for holder in pending:
            for source in self._sources.get(holder, ()):
                known = reached.get(source, Use.READ)
                if source not in reached or reached[holder] not in known:
                    reached[source] = known | reached[holder]
                    pending.append(source)
        return reached

    def _is_seen_by_other_code(self, holder: _Holder) -> bool:
        if isinstance(holder, ResultOf):
            return holder.function in self._calls.values or not self._is_plain_function(holder.function)
        return isinstance(holder, str) and (holder in self._fields_seen or _ANY_FIELD in self._fields_seen)

    def _is_plain_function(self, node: tree.Node) -> bool:
        """Whether this module has seen where each of its results goes. It has not for a protocol's method."""
        if isinstance(node, tree.FunctionDecl):
            return self._calls.is_only_called_by_name(node)
        return node in self._plain_lambdas

    @cached_property
    def _fields_seen(self) -> set[str]:
        """The fields that may be read other than as `record.field`: by a pattern, or by rendering, comparing, encoding
        or testing the whole record."""
        facts, seen = self._facts, set[str]()
        inspected: list[tree.Node] = [*facts.guards]
        for node in self._nodes:
            if isinstance(node, tree.FieldPattern):
                seen.add(node.name.text)
            elif isinstance(node, tree.Member) and isinstance(facts.members.get(node), DynamicMember):
                seen.add(_ANY_FIELD)
            else:
                inspected += self._inspected_by(node)
        for type_ in {facts.types[node] for node in inspected if node in facts.types}:
            for part in parts_within(type_):
                seen.update([_ANY_FIELD] if part.is_unknown or part.is_rigid else field_names(part))
        return seen

    def _inspected_by(self, node: tree.Node) -> list[tree.Node]:
        facts = self._facts
        if isinstance(node, tree.Call) and node in facts.calls:
            is_direct = declared_callee(facts.calls[node]) or isinstance(facts.calls[node], Construction)
            only_moves = is_direct or member_named_by(facts, node) in _MOVE_THEIR_OPERANDS
            return [] if only_moves else [*operands_of(facts, node)]
        # The fault of a pattern that does not fit shows the value.
        if isinstance(node, tree.Match):
            return [node.scrutinee] if self._may_find_no_arm(node) else []
        if isinstance(node, tree.For | tree.ForClause | tree.Let):
            takes_any = isinstance(node.pattern, tree.NamePattern) and node.pattern not in facts.nominals
            return [] if takes_any else [node.pattern]
        if isinstance(node, tree.Program):
            return [item.expr for item in node.items[-1:] if isinstance(item, tree.ExprStatement)]
        is_operation = isinstance(node, tree.Binary) and node.operator != "??"
        if is_operation or isinstance(node, tree.Defer | tree.Interpolation):
            return evaluated_parts(facts, node)
        is_keyed = isinstance(node, tree.Comprehension) and node.kind != "Array"
        return [node] if is_keyed or isinstance(node, tree.SetLiteral | tree.MapLiteral | tree.TypedPattern) else []

    def _may_find_no_arm(self, node: tree.Match) -> bool:
        takes_the_rest = any(isinstance(arm.pattern, tree.WildcardPattern) and not arm.guard for arm in node.arms)
        return not takes_the_rest and node not in self._facts.exhaustive

    def _flow(self, source: _Holder, target: _Holder) -> None:
        self._targets.setdefault(source, []).append(target)
        self._sources.setdefault(target, []).append(source)

    def _visit(self, node: tree.Node, function: tree.Node | None, loops: int) -> None:
        self._nodes.append(node)
        if function or loops:
            self._repeated.add(node)
        if isinstance(node, AnyFunction):
            function, loops = node, 0
            self._flow(node.body, ResultOf(node))
        elif isinstance(node, tree.Return) and node.value and function:
            self._flow(node.value, ResultOf(function))
        elif isinstance(node, tree.Ident) and node in self._facts.definitions:
            self._depths[self._facts.definitions[node]] = loops
        elif isinstance(node, tree.Expr):
            self._expression(node, loops)
        for part in evaluated_parts(self._facts, node):
            self._visit(part, function, loops + isinstance(node, LOOPS))
        if node.child_fields:
            self._statement(node)

    def _statement(self, node: tree.Node) -> None:
        """After the node's parts, so that an assignment's target does not stay a read."""
        facts = self._facts
        if isinstance(node, tree.Let) and isinstance(node.pattern, tree.NamePattern):
            self._flow(node.value, facts.definitions[node.pattern.name])
        elif isinstance(node, tree.For | tree.ForClause) and facts.types[node.iterable].kind == "Array":
            self._uses[node.iterable] = Use.READ
        elif isinstance(node, tree.Spread) and facts.types[node.value].kind == "Array":
            self._uses[node.value] = Use.WHOLE
        elif isinstance(node, tree.FieldDecl) and node.default:
            self._flow(node.default, node.name.text)
        elif isinstance(node, tree.Assign):
            cell, target = stored_into(node), node.target
            if isinstance(cell, tree.Index):
                self.views.discard(cell.array)
                self._uses[cell.array] = self._uses.get(cell.array, Use.ESCAPE) | Use.CHANGE
            elif node.operator == "=" and (target in facts.names or isinstance(target, tree.Member)):
                self._uses[target] = Use.READ
                self._flow(node.value, target.name.text if isinstance(target, tree.Member) else facts.names[target])

    def _expression(self, node: tree.Expr, loops: int) -> None:
        facts = self._facts
        if node in facts.names:
            self._flow(facts.names[node], node)
        elif expansion := facts.expansions.get(node):
            # A `?.` gives its subject itself only when that is absent.
            self._flow(expansion.subject, expansion.binding)
            self._flow(expansion.body, node)
        elif isinstance(node, tree.Call):
            self._call(node, loops)
        elif isinstance(node, tree.Member):
            if member_named_by(facts, node) == "Array.length":
                self._uses[node.receiver] = Use.READ
            elif isinstance(facts.members.get(node), Field):
                self._flow(node.name.text, node)
        elif isinstance(node, tree.Index):
            if facts.types[node.array].kind == "Array" and not facts.types[node.index].loose:
                self._element(node.array, node.index, loops)
        elif isinstance(node, tree.RecordLiteral | tree.Update):
            for field in node.fields:
                self._flow(field.value, field.name.text)
        elif isinstance(node, tree.Binary) and node.operator == "in" and facts.types[node.right].kind == "Array":
            self._uses[node.right] = Use.WHOLE
        elif isinstance(node, tree.Interpolation):
            self._uses.update({value: Use.WHOLE for value in node.values if facts.types[value].kind == "Array"})
        else:
            for part in _passed_on_by(node):
                self._flow(part, node)
            if isinstance(node, tree.Match) and not self._may_find_no_arm(node):
                self._open(node)

    def _open(self, node: tree.Match) -> None:
        """Follows the subject, or its payload, into the names that it is bound to, unless a pattern does more."""
        names = []
        for pattern in (arm.pattern for arm in node.arms):
            parts = [pattern]
            if isinstance(pattern, tree.ConstructorPattern) and pattern.name.text in ("Some", "None"):
                parts = pattern.arguments
            for part in parts:
                if isinstance(part, tree.NamePattern) and part.name in self._facts.definitions:
                    names.append(part.name)
                elif not (isinstance(part, tree.WildcardPattern) or self._reads_only_the_ends(part)):
                    return
        self._uses[node.scrutinee] = Use.READ
        for name in names:
            self._flow(node.scrutinee, self._facts.definitions[name])

    def _reads_only_the_ends(self, pattern: tree.Pattern) -> bool:
        is_on_an_array = self._facts.types[pattern].kind == "Array"
        return (
            is_on_an_array
            and isinstance(pattern, tree.ListPattern)
            and isinstance(pattern.rest, tree.WildcardPattern | None)
        )

    def _element(self, array: tree.Expr, index: tree.Expr, loops: int) -> None:
        facts = self._facts
        is_last = isinstance(index, tree.Binary) and index.operator == "-" and isinstance(index.right, tree.IntLiteral)
        is_last = is_last and isinstance(index, tree.Binary) and member_named_by(facts, index.left) == "Array.length"
        self._uses[array] = Use.READ if is_last or isinstance(index, tree.IntLiteral) else Use.MIDDLE
        if loops >= self._depths.get(facts.names.get(array), loops) + _DEEP_LOOPS:
            self._uses[array] |= Use.BUSY
        if listed_collection(facts, array) and _has_no_effect(index):
            self.views.add(array)

    def _call(self, node: tree.Call, loops: int) -> None:
        facts = self._facts
        plan, name = facts.calls[node], member_named_by(facts, node)
        if isinstance(plan, FunctionCall | MethodCall) and (callee := plan.function.declaration):
            parameters = callee.signature.parameters[isinstance(plan, MethodCall) :]
            for value, slot in plan.arguments:
                if slot >= 0:
                    self._flow(value, facts.definitions[parameters[slot].name])
            self._flow(ResultOf(callee), node)
        elif isinstance(plan, LibraryCall) and plan.receiver:
            position = next((value for value, slot in plan.arguments if slot == 0), node)
            if name == "Array.get":
                self._element(plan.receiver, position, loops)
            elif name in _READS_OF_ALL or (name == "Array.slice" and node not in self._repeated):
                # The copy is made before the arguments run, so `q.indexOf(take(q))` would search a stale one.
                is_still = all(_has_no_effect(value) for value, _ in plan.arguments)
                self._uses[plan.receiver] = Use.WHOLE if is_still else Use.ESCAPE
            elif name == "Array.slice":
                self._uses[plan.receiver], self._slices[plan.receiver] = Use.SLICE, node
            elif name in _AT_A_POSITION:
                at_the_front = self._ranges.of(position) == (0, 0) and node in self._repeated
                self._uses[plan.receiver] = Use.CHANGE | (Use.FRONT if at_the_front else Use.MIDDLE)
            elif name in _WALKS:
                self._uses[plan.receiver] = Use.READ
            elif name in _CHANGES:
                self._uses[plan.receiver] = Use.CHANGE
            elif name == "Option.okOr":
                self._flow(plan.receiver, node)
            elif name in ("Option.map", "Option.flatMap") and isinstance(position, tree.Lambda):
                self._plain_lambdas.update({position} - facts.guards.keys())
                self._flow(ResultOf(position), node)


def _passed_on_by(node: tree.Expr) -> list[tree.Expr]:
    """The parts whose value, or whose payload, is the node's own."""
    parts = branch_values(node)
    if isinstance(node, tree.Propagate):
        parts = [node.value]
    elif isinstance(node, tree.Binary) and node.operator == "??":
        parts = [node.left, node.right]
    return [part for part in parts if part]
