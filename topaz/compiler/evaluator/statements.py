"""Bindings and assignments."""

from topaz.compiler.evaluator.control import run_for
from topaz.compiler.evaluator.machine import Machine, Scope, Work, blaming, evaluates
from topaz.compiler.evaluator.patterns import destructure
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens
from topaz.runtime import members, operators
from topaz.runtime.values import Value


@evaluates(tree.Import, tree.ImplDecl, tree.ProtocolDecl)
@evaluates(tree.AliasDecl, tree.NewtypeDecl, tree.EnumDecl, tree.RecordDecl)
def _declaration(m: Machine, node: tree.Statement, scope: Scope) -> None:
    """These hold from the module's first statement on."""


@evaluates(tree.ExprStatement)
def _expression(m: Machine, node: tree.ExprStatement, scope: Scope) -> Work:
    yield run_for(m, node.expr, scope, None) if isinstance(node.expr, tree.For) else (node.expr, scope)


@evaluates(tree.Let)
def _let(m: Machine, node: tree.Let, scope: Scope) -> Work:
    value = yield node.value, scope
    blaming(node, scope, m.refuse, node)
    if isinstance(node.pattern, tree.NamePattern):
        m.define(m.facts.definitions[node.pattern.name], scope, value)
    else:
        destructure(m, node.pattern, value, scope)


@evaluates(tree.Const)
def _const(m: Machine, node: tree.Const, scope: Scope) -> Work:
    blaming(node.value, scope, m.refuse, node.value)
    m.define(m.facts.definitions[node.name], scope, (yield node.value, scope))


class _Variable:
    def __init__(self, m: Machine, name: tree.Expr, scope: Scope) -> None:
        self.m = m
        self.name = name
        self.scope = scope

    def read(self) -> Value:
        binding = self.m.facts.names[self.name]
        return blaming(self.name, self.scope, self.m.home_of, binding, self.scope)[binding]

    def write(self, value: Value) -> None:
        binding = self.m.facts.names[self.name]
        blaming(self.name, self.scope, self.m.home_of, binding, self.scope)[binding] = value


class _Cell:
    def __init__(self, array: Value, index: Value) -> None:
        self.array = array
        self.index = operators.checked_index(array, index)

    def read(self) -> Value:
        return operators.element_at(self.array, self.index)

    def write(self, value: Value) -> None:
        self.array[operators.checked_index(self.array, self.index)] = value


class _Temporary:
    """A record that no name or cell holds, as in `f().x = 1`."""

    def __init__(self, value: Value) -> None:
        self.value = value

    def read(self) -> Value:
        return self.value

    def write(self, value: Value) -> None:
        self.value = value


@evaluates(tree.Assign)
def _assign(m: Machine, node: tree.Assign, scope: Scope) -> Work:
    root, path = without_parens(node.target), []
    while isinstance(root, tree.Member) and root not in m.facts.names:
        path.append(root)
        root = without_parens(root.receiver)
    path.reverse()
    holder: _Variable | _Cell | _Temporary
    if isinstance(root, tree.Index):
        holder = _Cell((yield root.array, scope), (yield root.index, scope))
    else:
        holder = _Variable(m, root, scope) if root in m.facts.names else _Temporary((yield root, scope))
    old = None
    if node.operator != "=":
        old = holder.read()
        for step in path:
            old = blaming(step, scope, members.member_of, m.host, old, step.name.text, None)
    if node.operator == "??=" and not members.is_absent(old):
        return
    value = yield node.value, scope
    m.refuse(node)
    if node.operator not in ("=", "??="):
        value = m.guarded(node, scope, operators.BINARY[node.operator[:-1]](old, value))
    holder.write(members.with_field(holder.read(), [step.name.text for step in path], value) if path else value)
