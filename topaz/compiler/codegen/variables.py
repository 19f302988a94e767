"""Reading, declaring and writing bindings, wherever `usage` has put them."""

from topaz.compiler.checker.symbols import Binding
from topaz.compiler.codegen import py
from topaz.compiler.codegen.emitter import Emitter, gives, runs
from topaz.compiler.syntax import tree


def _literal_constant(g: Emitter, binding: Binding, use: tree.Node) -> tree.IntLiteral | tree.FloatLiteral | None:
    declaration = binding.declaration
    if not isinstance(declaration, tree.Const) or (binding.module is g.module and use.lo < declaration.hi):
        return None
    value = declaration.value
    is_plain = value not in g.facts.guards and value not in g.facts.faults
    return value if is_plain and isinstance(value, tree.IntLiteral | tree.FloatLiteral) else None


def read(g: Emitter, binding: Binding, node: tree.Node) -> py.Expr:
    if literal := _literal_constant(g, binding, node):
        return py.constant(literal.value)
    may_be_missing = binding.kind == "function" or binding in g.usage.globals
    site = g.site(node, "name", binding.name.text) if may_be_missing else 0
    variable = py.name(g.identifier(binding), site)
    return g.wrappers.from_held(binding, py.item(variable, 0, site) if binding in g.usage.boxed else variable)


def target(g: Emitter, binding: Binding) -> str:
    """The Python variable to store to, which the function in hand then declares if it is not its own."""
    identifier = g.identifier(binding)
    if binding in g.usage.globals:
        g.body.globals.add(identifier)
    elif g.usage.owners.get(binding, g.body.frame) not in (g.body.frame, *map(g.usage.frames.get, g.body.inlined)):
        g.body.nonlocals.add(identifier)
    return identifier


def write(g: Emitter, binding: Binding, value: py.Expr) -> None:
    value = g.wrappers.to_hold(binding, value)
    if binding in g.usage.boxed:
        g.emit(py.assign_item(py.name(g.identifier(binding)), py.constant(0), value))
    elif binding in g.usage.globals and binding.kind != "mut":
        # Python copies the set of all names declared `global` for each function that it compiles.
        g.emit(py.assign_item(py.name("globals"), py.constant(g.identifier(binding)), value))
    else:
        g.emit(py.assign(target(g, binding), value))


def initialise(g: Emitter, binding: Binding, value: tree.Expr) -> None:
    if binding in g.usage.boxed:
        g.emit(py.assign(g.identifier(binding), py.list_of([g.wrappers.to_hold(binding, g.value(value))])))
    elif binding in g.usage.globals or g.wrappers.holds_the_inside(binding):
        # Not `into`: until the whole initialiser has run, other code must find the variable missing.
        write(g, binding, g.value(value))
    else:
        g.into(value, target(g, binding))


@gives(tree.Name, tree.Placeholder)
def _name(g: Emitter, node: tree.Name) -> py.Expr:
    if binding := g.facts.names.get(node):
        return read(g, binding, node)
    if member := g.facts.built_ins.get(node):
        return py.call("LibraryFunction", g.linkage.member(member, "member"), py.name("host"))
    return py.name("NONE")


@runs(tree.Const)
def _const(g: Emitter, node: tree.Const) -> None:
    binding = g.facts.definitions[node.name]
    if binding.item is None:
        initialise(g, binding, node.value)
