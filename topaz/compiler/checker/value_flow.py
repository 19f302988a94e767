"""Where each value of a program can get to, as a graph. It errs towards too many places, never too few.

The *holders* of values are the expressions, the variables, and each function's result. Two things are known of them:

- An *edge* leads from a holder to each holder that may get its value, a part of it, or a value made from it.
- Holders that may reach the same collection or function are in one *group*. A store through any of them may be seen
  through all. Calling a function value counts as a store, of the arguments into whichever function it is.

For

    let mut a = [1]
    let b = { items: a }
    let n = a[0]

edges lead from `[1]` to `a`, and from `a` to both `b` and `n`. `[1]`, `a` and `b` are a group. `n` is not in it,
since nothing can be changed through an int.
"""

from collections.abc import Iterator
from typing import NamedTuple

from topaz.compiler.checker import library_types, types
from topaz.compiler.checker.facts import (
    Construction,
    DynamicCall,
    Facts,
    FunctionCall,
    LibraryCall,
    MethodCall,
    ProtocolCall,
    Unwrap,
)
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.checker.types import Function, Nominal, Type
from topaz.compiler.resolve.unit import Unit
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import branch_values, children, pattern_names, without_parens

_CHANGEABLE = ("Array", "Map", "Set", "function")


class ResultOf(NamedTuple):
    function: tree.Node


class Meeting(NamedTuple):
    """The inside of a call or a store, where its operands meet."""

    node: tree.Node
    is_store: bool


Holder = tree.Node | Binding | ResultOf | Meeting
"""A function's declaration stands for the function as a value, and an assignment for the value that it stores."""


def evaluated_parts(facts: Facts, node: tree.Node) -> list[tree.Node]:
    """The node's children, except that a pipeline or `?.` has those that the checker built for it."""
    expansion = facts.expansions.get(node) if isinstance(node, tree.Expr) else None
    return [expansion.subject, expansion.body] if expansion else children(node)


def operands_of(facts: Facts, call: tree.Call) -> list[tree.Expr]:
    """The receiver or the function value, if the call has one, and then the arguments."""
    plan = facts.calls[call]
    arguments = [argument if isinstance(argument, tree.Expr) else argument.value for argument in call.arguments]
    if isinstance(plan, FunctionCall | DynamicCall):
        return [call.callee, *arguments]
    receiver = plan.receiver if isinstance(plan, LibraryCall | MethodCall | Unwrap) else None
    return [receiver, *arguments] if receiver else arguments


def stored_into(assignment: tree.Assign) -> tree.Expr:
    """The assignment's target without its trailing fields: a variable, an array's cell, or some other expression."""
    root = without_parens(assignment.target)
    while isinstance(root, tree.Member):
        root = without_parens(root.receiver)
    return root


def changed_by(facts: Facts, node: tree.Node) -> tree.Expr | None:
    """The collection, if the node is a direct call of a mutator or an assignment to an array's cell."""
    if isinstance(node, tree.Assign):
        root = stored_into(node)
        return root.array if isinstance(root, tree.Index) else None
    plan = facts.calls.get(node) if isinstance(node, tree.Call) else None
    return plan.receiver if isinstance(plan, LibraryCall) and plan.member.mutates else None


class ValueFlow:
    def __init__(self, unit: Unit, facts: Facts) -> None:
        self.nodes: list[tree.Node] = []
        self.edges: dict[Holder, list[Holder]] = {}
        self.entries: dict[tree.Expr, list[Binding]] = {}
        """The parameters that each argument of a direct call goes to. These are edges too, but are not in `edges`."""
        self.returns: dict[tree.Node, list[tree.Expr]] = {}
        """The body and the operands of `return`, for each function and lambda."""
        self._facts = facts
        self._leaders: dict[Holder, Holder] = {}
        self._changeable: dict[Type, bool] = {}
        self._methods: dict[str, list[Function]] = {}
        self._function: tree.Node | None = None
        self._exposed: set[tree.Node] = set()
        for nominal in {*facts.nominals.values()}:
            for methods in (nominal.methods, *nominal.implemented.values()):
                for name, method in methods.items():
                    self._methods.setdefault(name, []).append(method)
        for module in unit.modules:
            self._visit(module.program)

    def group_of(self, holder: Holder) -> Holder:
        """One member stands for the group."""
        leader = holder
        while leader in self._leaders:
            leader = self._leaders[leader]
        while holder != leader:
            self._leaders[holder], holder = leader, self._leaders[holder]
        return leader

    def groups(self) -> dict[Holder, list[Holder]]:
        """The members of each group of two or more."""
        found: dict[Holder, list[Holder]] = {}
        for holder in list(self._leaders):
            leader = self.group_of(holder)
            found.setdefault(leader, [leader]).append(holder)
        return found

    def _join(self, a: Holder, b: Holder) -> None:
        a, b = self.group_of(a), self.group_of(b)
        if a != b:
            self._leaders[a] = b

    def _is_changeable(self, holder: Holder) -> bool:
        """Whether a collection or a function may be reached through it."""
        if isinstance(holder, Binding):
            type_ = holder.type
        elif isinstance(holder, tree.Expr) and holder in self._facts.types:
            type_ = self._facts.types[holder]
        else:
            return True
        if type_ not in self._changeable:
            parts = parts_within(type_)
            self._changeable[type_] = any(p.kind in _CHANGEABLE or p.is_unknown or p.is_rigid for p in parts)
        return self._changeable[type_]

    def _flow(self, source: Holder, target: Holder) -> None:
        self.edges.setdefault(source, []).append(target)
        self._share(source, target)

    def _share(self, source: Holder, target: Holder) -> None:
        if self._is_changeable(source) and self._is_changeable(target):
            self._join(source, target)

    def _parameters(self, function: tree.FunctionDecl | tree.Lambda) -> list[Binding]:
        written = function.parameters if isinstance(function, tree.Lambda) else function.signature.parameters
        return [self._facts.definitions[parameter.name] for parameter in written]

    def _expose(self, function: tree.FunctionDecl | tree.Lambda) -> None:
        """The function is a value, so calls that do not name it may reach it."""
        if function not in self._exposed:
            self._exposed.add(function)
            self._flow(ResultOf(function), function)
            for parameter in self._parameters(function):
                self._join(parameter, function)

    def _match(self, subject: tree.Expr, pattern: tree.Pattern) -> None:
        self.edges.setdefault(subject, []).append(pattern)
        for name in pattern_names(pattern):
            if binding := self._facts.definitions.get(name):
                self._flow(subject, binding)

    def _visit(self, node: tree.Node) -> None:
        self.nodes.append(node)
        outer = self._function
        if isinstance(node, tree.FunctionDecl | tree.Lambda):
            self._function = node
            self._give_back(node.body)
        if isinstance(node, tree.Expr):
            self._expression(node)
        else:
            self._other(node)
        for part in self._parts_to_visit(node):
            self._visit(part)
        self._function = outer

    def _parts_to_visit(self, node: tree.Node) -> list[tree.Node]:
        plan = self._facts.calls.get(node) if isinstance(node, tree.Call) else None
        parts = evaluated_parts(self._facts, node)
        if isinstance(node, tree.Call) and isinstance(plan, FunctionCall) and plan.function.declaration:
            # Naming a function in order to call it does not make it a value.
            self.nodes.append(node.callee)
            return parts[1:]
        return parts

    def _give_back(self, value: tree.Expr) -> None:
        assert self._function
        self.returns.setdefault(self._function, []).append(value)
        self._flow(value, ResultOf(self._function))

    def _other(self, node: tree.Node) -> None:
        definitions = self._facts.definitions
        if isinstance(node, tree.Let):
            self._match(node.value, node.pattern)
        elif isinstance(node, tree.ForClause):
            self._match(node.iterable, node.pattern)
        elif isinstance(node, tree.Const | tree.Using):
            self._flow(node.value, definitions[node.name])
        elif isinstance(node, tree.Parameter) and node.default and node.name in definitions:
            self._flow(node.default, definitions[node.name])
        elif isinstance(node, tree.Return) and node.value:
            self._give_back(node.value)
        elif isinstance(node, tree.Break) and node.value:
            self._flow(node.value, self._facts.jumps[node])
        elif isinstance(node, tree.Assign):
            self._assignment(node)

    def _assignment(self, node: tree.Assign) -> None:
        self._flow(node.value, node)
        if node.operator != "=":
            self._flow(node.target, node)
        root = stored_into(node)
        if isinstance(root, tree.Index):
            store = Meeting(node, is_store=True)
            self._flow(node, store)
            self._flow(root.array, store)
        elif root in self._facts.names:
            self._flow(node, self._facts.names[root])

    def _expression(self, node: tree.Expr) -> None:
        facts = self._facts
        if binding := facts.names.get(node):
            self._flow(binding, node)
            if binding.kind == "function" and isinstance(binding.declaration, tree.FunctionDecl):
                self._expose(binding.declaration)
                self._flow(binding.declaration, node)
        elif expansion := facts.expansions.get(node):
            self._flow(expansion.subject, expansion.binding)
            self._flow(expansion.body, node)
            if not isinstance(node, tree.Pipe):
                self._flow(expansion.subject, node)
        elif isinstance(node, tree.Call):
            self._call(node)
        elif isinstance(node, tree.Lambda):
            self._expose(node)
        else:
            for part in self._made_from(node):
                self._flow(part, node)
            if isinstance(node, tree.Match):
                for arm in node.arms:
                    self._match(node.scrutinee, arm.pattern)
            elif isinstance(node, tree.For):
                self._match(node.iterable, node.pattern)
            elif isinstance(node, tree.Propagate) and self._function:
                self._flow(node.value, ResultOf(self._function))
            elif isinstance(node, tree.Binary) and node.operator == ">>":
                self._flow(node.left, Meeting(node, is_store=True))
                self._join(node.right, Meeting(node, is_store=True))

    def _made_from(self, node: tree.Expr) -> Iterator[tree.Node]:
        """The parts whose values may be in the node's own. A condition, for one, only chooses."""
        parts: list[tree.Node | None]
        if isinstance(node, tree.Interpolation | tree.Loop):
            parts = []
        elif branches := branch_values(node):
            parts = [*branches]
        elif isinstance(node, tree.For):
            parts = [node.body]
        elif isinstance(node, tree.Comprehension):
            parts = [node.key, node.value]
        else:
            parts = [part.value if isinstance(part, tree.Spread | tree.FieldValue) else part for part in children(node)]
            parts += [part for entry in parts if isinstance(entry, tree.MapEntry) for part in (entry.key, entry.value)]
            if record := self._facts.nominals.get(node):
                parts += [field.default for field in record.fields.values()]
        # The `Point` of `Point { x: 1 }` has no type, and is no value.
        return (part for part in parts if isinstance(part, tree.Expr) and part in self._facts.types)

    def _call(self, node: tree.Call) -> None:
        plan, operands = self._facts.calls[node], operands_of(self._facts, node)
        if isinstance(plan, Construction | Unwrap):
            for operand in operands:
                self._flow(operand, node)
        elif isinstance(plan, LibraryCall):
            self._library_call(node, plan, operands)
        elif isinstance(plan, FunctionCall | MethodCall) and plan.function.declaration:
            self._direct_call(node, plan, plan.function.declaration)
        else:
            meeting = Meeting(node, is_store=True)
            self._meet(operands, meeting, node)
            may_be_a_method = isinstance(plan, ProtocolCall | DynamicCall) and isinstance(node.callee, tree.Member)
            name = node.callee.name.text if may_be_a_method and isinstance(node.callee, tree.Member) else ""
            for method in self._methods.get(name, ()):
                assert method.declaration
                self._expose(method.declaration)
                self._flow(method.declaration, meeting)

    def _meet(self, operands: list[tree.Expr], meeting: Meeting, node: tree.Call) -> None:
        for operand in operands:
            self._flow(operand, meeting)
        self._flow(meeting, node)

    def _direct_call(self, node: tree.Call, plan: FunctionCall | MethodCall, callee: tree.FunctionDecl) -> None:
        parameters = self._parameters(callee)
        pairs = []
        if isinstance(plan, MethodCall):
            pairs.append((plan.receiver, parameters.pop(0)))
            # A receiver that is not of its type would choose another method.
            self.edges.setdefault(plan.receiver, []).append(node)
        pairs += [(value, parameters[slot if slot >= 0 else -1]) for value, slot in plan.arguments]
        for value, parameter in pairs:
            self.entries.setdefault(value, []).append(parameter)
            self._share(value, parameter)
        self._flow(ResultOf(callee), node)

    def _library_call(self, node: tree.Call, plan: LibraryCall, operands: list[tree.Expr]) -> None:
        member = plan.member
        self._meet(operands, Meeting(node, member.mutates), node)
        declared = library_types.function_of(member).parameters
        for callback, slot in plan.arguments:
            if slot < 0 or declared[slot].kind != "function":
                continue
            *takes, gives = declared[slot].arguments
            # `reduce` hands the callback's result back to it, and `map` does not.
            sources = [operand for operand in operands if operand is not callback or gives in takes]
            targets: list[Holder] = [Meeting(callback, is_store=True)]
            self._join(callback, targets[0])
            if isinstance(callback, tree.Lambda):
                targets = [*self._parameters(callback)]
            for source in sources:
                self.edges.setdefault(source, []).extend(targets)


def parts_within(type_: Type) -> Iterator[Type]:
    """Its parts, and those of the declarations that it leads to. Their type parameters stand for parts already met."""
    pending, seen = [type_], set[Nominal]()
    for whole in pending:
        for part in types.parts_of(whole):
            if whole is type_ or part.kind != "variable":
                yield part
            if part.kind == "nominal" and part.nominal not in seen:
                seen.add(part.nominal)
                pending += [piece for pieces in part.nominal.variants.values() for piece in pieces]
