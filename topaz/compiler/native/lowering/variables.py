"""Where each variable lives.

| A variable that is | lives in |
|---|---|
| top-level, and used by some function | a global |
| `let mut` and used by a closure; or a block's function | a *cell* on the heap, whose address closures copy |
| anything else | a local, which closures copy |
"""

from topaz.compiler.checker.facts import Facts
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.native import layout
from topaz.compiler.native.form import BOOL, OBJECT, RAW, WORD, Local, Operand
from topaz.compiler.native.lowering.builder import Body, Builder, op, part, raw, rep_of
from topaz.compiler.resolve.unit import Unit
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import children

PROGRESS = Local(RAW, "items_run")
"""A global: how many top-level items have run, in all modules."""


def shared_bindings(unit: Unit, facts: Facts) -> set[Binding]:
    """Those that are used within a function or a field's default, and declared outside it."""
    shared = set()
    for module in unit.modules:
        pending: list[tuple[tree.Node, tree.Node | None]] = [(module.program, None)]
        for node, owner in pending:
            binding = facts.names.get(node) if isinstance(node, tree.Expr) else None
            if binding and owner and not (binding.module is module and owner.lo <= binding.name.lo < owner.hi):
                shared.add(binding)
            inner = node if isinstance(node, tree.FunctionDecl | tree.Lambda | tree.FieldDecl) else owner
            pending += [(child, inner) for child in children(node)]
    return shared


def _global(b: Builder, binding: Binding) -> Local | None:
    if binding.item is None or binding not in b.shared:
        return None
    if binding not in b.globals:
        b.globals[binding] = b.local(rep_of(binding.type), binding.name.text)
    return b.globals[binding]


def _has_cell(b: Builder, binding: Binding) -> bool:
    return binding.item is None and (binding.kind == "function" or (binding.kind == "mut" and binding in b.shared))


def local_of(b: Builder, binding: Binding, body: Body | None = None) -> Local:
    """A closure that lacks the variable captures it, and so does each closure between it and the declaration."""
    body = body or b.body
    if binding not in body.variables:
        if body.outer:
            outer = local_of(b, binding, body.outer)
            body.variables[binding] = body.captures[binding] = b.local(outer.rep, binding.name.text)
        elif binding.item is not None:
            body.variables[binding] = b.local(rep_of(binding.type), binding.name.text)
        else:
            raise b.refusal(binding.name, "this variable is needed where it cannot be seen")
    return body.variables[binding]


def declare(b: Builder, binding: Binding) -> None:
    """Makes a new variable, which `initialise` must fill before it is read."""
    if _has_cell(b, binding):
        b.body.variables[binding] = b.run(OBJECT, "$wrap", op(WORD, "i64.const 0"), raw(layout.WORDS_TAG))
    elif binding.item is None:
        b.body.variables[binding] = b.local(rep_of(binding.type), binding.name.text)


def initialise(b: Builder, binding: Binding, value: Operand) -> None:
    if variable := _global(b, binding):
        b.do(f"global.set ${variable.name}", b.convert(value, variable.rep))
    elif _has_cell(b, binding):
        b.set_part(local_of(b, binding), 1, value)
    else:
        b.assign(local_of(b, binding), value)


def define(b: Builder, binding: Binding, value: Operand) -> None:
    declare(b, binding)
    initialise(b, binding, value)


def require_declared(b: Builder, binding: Binding) -> None:
    """A use before the declaration has run is a fault, which is left to the Python tier."""
    is_sure = binding.item is None or binding.kind == "const" or binding.module is not b.place.module
    if binding.item is not None and not is_sure and binding.item >= b.place.item:
        run = op(RAW, f"global.get ${PROGRESS.name}")
        b.do("$give_up_if", op(BOOL, "i32.le_u", run, raw(items_before(b, binding.module.identity) + binding.item)))


def items_before(b: Builder, identity: str) -> int:
    position = next(position for position, module in enumerate(b.unit.modules) if module.identity == identity)
    return sum(len(module.program.items) for module in b.unit.modules[:position])


def read(b: Builder, binding: Binding) -> Operand:
    require_declared(b, binding)
    if variable := _global(b, binding):
        return b.run(variable.rep, f"global.get ${variable.name}")
    local = local_of(b, binding)
    if not _has_cell(b, binding):
        return b.copy(local) if binding.kind == "mut" else local
    value = b.copy(part(local, 1))
    if binding.kind == "function":
        b.do("$give_up_if", op(BOOL, "i64.eqz", value))
    return value


def write(b: Builder, binding: Binding, value: Operand) -> None:
    require_declared(b, binding)
    initialise(b, binding, value)
