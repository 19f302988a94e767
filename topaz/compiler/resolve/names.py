"""The rules about top-level names that need no scopes: one declaration each, and what crosses between modules."""

from collections.abc import Iterator, Mapping

from topaz.compiler.resolve.unit import Module, imported_names, path_span
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import children, descendants
from topaz.diagnostics import Code, Diagnostic, Edit, Fix, Label
from topaz.diagnostics.spelling import nearest

_Declarations = dict[str, tuple[tree.Ident, tree.Statement]]

_MOST_EXPORTS_LISTED = 16


def name_diagnostics(modules: Mapping[str, Module]) -> list[Diagnostic]:
    diagnostics: list[Diagnostic] = []
    declared = {identity: _declare(module, diagnostics) for identity, module in modules.items()}
    exports = {identity: _exports(module) for identity, module in modules.items()}
    for identity, module in modules.items():
        for item, imported in module.imports.items():
            diagnostics += _check_import(module, item, modules[imported], declared[imported], exports[imported])
        if exports[identity]:
            diagnostics += _private_types_in_exports(module, declared[identity])
    return diagnostics


def _declared_names(item: tree.Statement) -> list[tree.Ident]:
    if isinstance(item, tree.FunctionDecl):
        return [item.signature.name]
    if isinstance(item, tree.Let):
        return _bound_names(item.pattern)
    if isinstance(item, tree.Const | tree.TypeDecl):
        return [item.name]
    if isinstance(item, tree.Import):
        return imported_names(item)
    return []


def _bound_names(node: tree.Node) -> list[tree.Ident]:
    if isinstance(node, tree.NamePattern | tree.TypedPattern):
        return [node.name]
    if isinstance(node, tree.OrPattern):
        return _bound_names(node.alternatives[0])
    parts = [child for child in children(node) if isinstance(child, tree.Pattern | tree.FieldPattern)]
    return [name for part in parts for name in _bound_names(part)]


def _is_exported(item: tree.Statement) -> bool:
    return isinstance(item, tree.Exportable) and item.exported


def _exports(module: Module) -> set[str]:
    return {name.text for item in module.program.items if _is_exported(item) for name in _declared_names(item)}


def _declare(module: Module, diagnostics: list[Diagnostic]) -> _Declarations:
    declared: _Declarations = {}
    for item in module.program.items:
        for name in _declared_names(item):
            first, first_item = declared.setdefault(name.text, (name, item))
            if first is not name and name.text != "_":
                diagnostics.append(_duplicate(module, name, item, first, first_item))
            if isinstance(item, tree.Let) and item.exported and item.mutable:
                message = f"cannot export `{name.text}`: an exported binding may not be `mut`"
                advice = "drop `mut`, or keep the variable private and export functions that read and change it"
                diagnostics.append(
                    Diagnostic(Code.MUTABLE_EXPORT, message, module.source, name.lo, name.hi, help=advice)
                )
    return declared


def _duplicate(
    module: Module, name: tree.Ident, item: tree.Statement, first: tree.Ident, first_item: tree.Statement
) -> Diagnostic:
    if isinstance(item, tree.Import) or isinstance(first_item, tree.Import):
        advice = f"give an import another name with `as`, as in `{name.text} as other`"
    elif isinstance(item, tree.Let) and isinstance(first_item, tree.Let):
        advice = (
            f"a second `let` does not shadow the first: declare `let mut {name.text}` once "
            f"and assign with `{name.text} = ...`, or choose another name"
        )
    elif isinstance(item, tree.FunctionDecl) and isinstance(first_item, tree.FunctionDecl):
        advice = "functions cannot be overloaded: rename one, or use a default parameter or a union type"
    else:
        advice = "values, types and imports share one name space at the top level: rename one"
    return Diagnostic(
        Code.DUPLICATE_TOP_LEVEL_NAME,
        f"`{name.text}` is already declared at the top level, on line {module.source.line_number(first.lo)}",
        module.source,
        name.lo,
        name.hi,
        secondary=(Label(module.source, first.lo, first.hi, "first declared here"),),
        help=advice,
    )


def _check_import(
    module: Module, item: tree.Import, imported: Module, declared: _Declarations, exports: set[str]
) -> Iterator[Diagnostic]:
    if not exports:
        module.lost_names.update(name.text for name in imported_names(item))
        message = f"module `{imported.identity}` exports nothing"
        advice = f"write `export` before each declaration of `{imported.source.name}` that other modules may use"
        yield Diagnostic(Code.NO_EXPORTS, message, module.source, *path_span(item), help=advice)
        return
    for selected in item.names or ():
        if selected.name.text not in exports:
            meant = nearest(selected.name.text, exports)
            module.lost_names.update(filter(None, ((selected.alias or selected.name).text, meant)))
            yield _not_exported(module, selected.name, imported, declared, exports)


def _not_exported(
    module: Module, name: tree.Ident, imported: Module, declared: _Declarations, exports: set[str]
) -> Diagnostic:
    message = f"module `{imported.identity}` does not export `{name.text}`"
    labels: tuple[Label, ...] = ()
    guesses: tuple[Fix, ...] = ()
    if name.text in declared and not imported.is_std:
        declaration, item = declared[name.text]
        if isinstance(item, tree.Import):
            label = "only imported here"
            advice = "imports are not passed on: import it from the module that declares it"
        else:
            label, advice = "declared here without `export`", "write `export` before its declaration"
        labels = (Label(imported.source, declaration.lo, declaration.hi, label),)
    elif near := nearest(name.text, exports):
        advice = f"did you mean `{near}`?"
        guesses = (Fix(f"import `{near}`", (Edit(name.lo, name.hi, near),)),)
    else:
        more = ", ..." if len(exports) > _MOST_EXPORTS_LISTED else ""
        advice = f"it exports {', '.join(sorted(exports)[:_MOST_EXPORTS_LISTED])}{more}"
    return Diagnostic(
        Code.NOT_EXPORTED, message, module.source, name.lo, name.hi, secondary=labels, help=advice, suggestions=guesses
    )


def _private_types_in_exports(module: Module, declared: _Declarations) -> Iterator[Diagnostic]:
    private = {
        text: name for text, (name, item) in declared.items() if isinstance(item, tree.TypeDecl) and not item.exported
    }
    for item in filter(_is_exported, module.program.items if private else ()):
        type_parameters, written = _public_types(item)
        hidden = private.keys() - {parameter.text for parameter in type_parameters}
        for node in (node for type_expr in written for node in descendants(type_expr)):
            if isinstance(node, tree.NamedType) and node.namespace is None and node.name.text in hidden:
                declaration = private[node.name.text]
                yield Diagnostic(
                    Code.PRIVATE_TYPE_IN_EXPORT,
                    f"exported `{_declared_names(item)[0].text}` names the private type `{declaration.text}`",
                    module.source,
                    node.name.lo,
                    node.name.hi,
                    secondary=(Label(module.source, declaration.lo, declaration.hi, "declared here without `export`"),),
                    help=f"write `export` before the declaration of `{declaration.text}` too",
                )


def _public_types(item: tree.Statement) -> tuple[list[tree.Ident], list[tree.TypeExpr]]:
    """A declaration's type parameters, and the types in it that an importer has to be able to name."""
    if isinstance(item, tree.FunctionDecl):
        signature = item.signature
        annotations = [*(parameter.annotation for parameter in signature.parameters), signature.result]
        return [parameter.name for parameter in signature.type_parameters], [found for found in annotations if found]
    if isinstance(item, tree.AliasDecl):
        return item.type_parameters, [item.type]
    if isinstance(item, tree.NewtypeDecl):
        return item.type_parameters, [item.base]
    if isinstance(item, tree.EnumDecl):
        return item.type_parameters, [payload for variant in item.variants for payload in variant.payloads]
    if isinstance(item, tree.RecordDecl):
        return item.type_parameters, [field.type for field in item.fields]
    return [], []
