"""Reading and assigning: names, members and elements."""

from topaz.compiler.checker import facts, types
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.native import form
from topaz.compiler.native.eligibility import UNKNOWN_TYPE
from topaz.compiler.native.form import BOOL, INT, OBJECT, WORD, Operand
from topaz.compiler.native.lowering import library, variables
from topaz.compiler.native.lowering.builder import NONE, Builder, lowers, op, part, raw
from topaz.compiler.native.lowering.closures import named_function_as_value
from topaz.compiler.native.lowering.control import through_option
from topaz.compiler.native.lowering.data import constructed, field_names, updated
from topaz.compiler.native.lowering.iteration import ENTRY_FIELDS, listing
from topaz.compiler.native.lowering.operators import operation
from topaz.compiler.native.lowering.patterns import destructure
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens


def _value_of(b: Builder, binding: Binding) -> Operand:
    if binding.kind == "function" and binding.item is not None and binding.function:
        variables.require_declared(b, binding)
        return named_function_as_value(b, binding.function)
    return variables.read(b, binding)


@lowers(tree.Name, tree.Placeholder)
def _name(b: Builder, node: tree.Name) -> Operand:
    if binding := b.facts.names.get(node):
        return _value_of(b, binding)
    return library.as_value(b, node, b.facts.built_ins[node], None) if node in b.facts.built_ins else NONE


@lowers(tree.Member)
def _member(b: Builder, node: tree.Member) -> Operand:
    if node in b.facts.expansions:
        return through_option(b, node)
    if binding := b.facts.names.get(node):
        return _value_of(b, binding)
    match b.facts.members[node]:
        case facts.Construction(nominal, variant, _):
            return constructed(b, nominal, variant, [])
        case facts.Field(position):
            return part(b.value(node.receiver, OBJECT), position)
        case facts.LibraryMember(member) if member.role == "constant":
            return library.apply(b, node, member, [])
        case facts.LibraryMember(member) if member.qualified_name in ("Array.length", "Map.length", "Set.length"):
            view = listing(b, node.receiver)
            return b.run(INT, "$length", b.value(view[1] if view else node.receiver, OBJECT))
        case facts.LibraryMember(member) if member.role == "property":
            return library.apply(b, node, member, [b.value(node.receiver)])
        case facts.LibraryMember(member):
            return library.as_value(b, node, member, b.value(node.receiver))
    raise b.refusal(node, UNKNOWN_TYPE)


def _check_bounds(b: Builder, blamed: tree.Node, collection: Operand, index: Operand) -> None:
    length = b.run(INT, "$length", collection)
    b.emit(form.Check(op(BOOL, "i64.ge_u", index, length), b.site(blamed, "index"), index, length))


def _array_and_index(b: Builder, node: tree.Index, array: tree.Expr, blamed: tree.Node) -> tuple[Operand, Operand]:
    if b.type(node.array).kind != "Array" or b.type(node.index) is not types.INT:
        raise b.refusal(node, UNKNOWN_TYPE)
    both = b.kept(array, OBJECT), b.kept(node.index, INT)
    _check_bounds(b, blamed, *both)
    return both


@lowers(tree.Index)
def _index(b: Builder, node: tree.Index) -> Operand:
    member, receiver = listing(b, node.array) or ("", node.array)
    if member == "string.scalars":
        return op(OBJECT, "$scalar_at", *_array_and_index(b, node, receiver, node))
    if member and isinstance(node.index, tree.Literal | tree.Name):  # any other index might change the map
        return b.run(WORD, "$hand_out_one", *_array_and_index(b, node, receiver, node), raw(ENTRY_FIELDS[member]))
    return b.run(WORD, "$element", *_array_and_index(b, node, node.array, node))


@lowers(tree.Let)
def _let(b: Builder, node: tree.Let) -> None:
    value = b.value(node.value)
    if isinstance(node.pattern, tree.NamePattern):
        variables.define(b, b.facts.definitions[node.pattern.name], value)
    else:
        destructure(b, node.pattern, value)


@lowers(tree.Const)
def _const(b: Builder, node: tree.Const) -> None:
    variables.define(b, b.facts.definitions[node.name], b.value(node.value))


class _Target:
    """A variable or an array's element, and the record fields that lead from it to what is assigned."""

    def __init__(self, b: Builder, node: tree.Assign) -> None:
        self._b, self._node = b, node
        root = without_parens(node.target)
        self._path: list[tuple[tuple[str, ...], str]] = []
        while isinstance(root, tree.Member) and root not in b.facts.names:
            self._path.insert(0, (field_names(b, root.receiver), root.name.text))
            root = without_parens(root.receiver)
        self._binding = b.facts.names.get(root)
        if isinstance(root, tree.Index):
            self._cell = _array_and_index(b, root, root.array, node)
        elif not self._binding:
            raise b.refusal(node, "this assigns to a value that nothing holds")

    def _records(self) -> list[Operand]:
        """What the root holds now, and then each field on the path."""
        b = self._b
        found = [variables.read(b, self._binding) if self._binding else b.run(WORD, "$element", *self._cell)]
        for names, name in self._path:
            found.append(part(b.convert(found[-1], OBJECT), names.index(name) + 1))
        return found

    def read(self) -> Operand:
        return self._records()[-1]

    def write(self, value: Operand, *, may_have_shrunk: bool) -> None:
        b = self._b
        if may_have_shrunk and not self._binding:
            _check_bounds(b, self._node, *self._cell)
        records = self._records() if self._path else []
        for record, (names, name) in reversed(list(zip(records, self._path, strict=False))):
            value = updated(b, b.convert(record, OBJECT), names, {name: value})
        if self._binding:
            variables.write(b, self._binding, value)
        else:
            b.do("$set_element", *self._cell, b.convert(value, WORD))


@lowers(tree.Assign)
def _assign(b: Builder, node: tree.Assign) -> None:
    target = _Target(b, node)
    may_have_shrunk = not isinstance(node.value, tree.Literal | tree.Name)
    if node.operator == "=":
        target.write(b.value(node.value), may_have_shrunk=may_have_shrunk)
    elif node.operator == "??=":
        with b.when(op(BOOL, "$is_absent", b.convert(target.read(), WORD))):
            target.write(b.value(node.value), may_have_shrunk=may_have_shrunk)
    else:
        old = (target.read(), b.type(node.target))
        value = operation(b, node, node.operator[:-1], old, (b.value(node.value), b.type(node.value)))
        if node in b.facts.guards:
            b.guard(b, node, value := b.keep(value))
        target.write(value, may_have_shrunk=may_have_shrunk)
