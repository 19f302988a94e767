"""Reads and parses modules, breadth first from the entry."""

from collections import deque
from collections.abc import Callable
from functools import partial

from topaz.compiler.resolve.import_advice import unknown_std_module, with_library_advice
from topaz.compiler.resolve.loader import Loader, LoadError, Segments
from topaz.compiler.resolve.unit import Module, imported_names, path_span
from topaz.compiler.syntax import Parsed, tree
from topaz.diagnostics import Code, Diagnostic, Label, SourceFile

Parser = Callable[[SourceFile], Parsed]

_DECLARATIONS = (tree.Import, tree.Exportable, tree.ImplDecl, tree.ProtocolDecl)


def load_modules(loader: Loader, parse: Parser) -> tuple[dict[str, Module], list[Diagnostic]]:
    """The modules by identity, the entry first."""
    loading = _Loading(loader, parse)
    loading.start_from(loader.entry_identity, loader.entry_name, loader.read_entry)
    for identity, name in loader.other_entries.items():
        loading.start_from(identity, name, partial(loader.read_other_entry, identity))
    if loader.other_entries:
        for identity, module in loading.modules.items():
            if identity in loading.entries and identity in loading.imported:
                loading.refuse_free_statements(module)
    return loading.modules, loading.diagnostics


class _Loading:
    def __init__(self, loader: Loader, parse: Parser) -> None:
        self.loader = loader
        self.parse = parse
        self.pending: deque[tuple[str, SourceFile]] = deque()
        self.entries: set[str] = set()
        self.imported: set[str] = set()
        self.unparsed: set[str] = set()
        self.modules: dict[str, Module] = {}
        self.diagnostics: list[Diagnostic] = []

    def start_from(self, identity: str, name: str, read: Callable[[], SourceFile]) -> None:
        if identity in self.modules:
            return
        try:
            self.pending.append((identity, read()))
        except LoadError as error:
            self.diagnostics.append(error.at(SourceFile(name, ""), 0, 0))
            return
        self.entries.add(identity)
        while self.pending:
            self.add(*self.pending.popleft())

    def refuse_free_statements(self, module: Module) -> None:
        if module.identity not in self.unparsed:
            items = module.program.items
            self.diagnostics += [_free_statement(module, item) for item in items if not isinstance(item, _DECLARATIONS)]

    def add(self, identity: str, source: SourceFile) -> None:
        parsed = self.parse(source)
        self.diagnostics += parsed.diagnostics
        module = Module(identity, source, parsed)
        self.modules[identity] = module
        # Recovery from a syntax error can leave fragments that look like free statements, or like half an import.
        broken_lines = {source.line_number(found.lo) for found in parsed.diagnostics}
        if broken_lines:
            self.unparsed.add(identity)
        if identity not in self.entries:
            self.refuse_free_statements(module)
        first_imports: dict[Segments, tree.Import] = {}
        for item in module.program.items:
            if isinstance(item, tree.Import) and source.line_number(item.lo) not in broken_lines:
                path = self.loader.qualify(tuple(segment.text for segment in item.path), identity)
                problem = self._follow(module, item, path, first_imports.setdefault(path, item))
                if problem:
                    self.diagnostics.append(problem)
            if isinstance(item, tree.Import) and item not in module.imports:
                module.lost_names.update(name.text for name in imported_names(item))

    def _follow(self, module: Module, item: tree.Import, path: Segments, first: tree.Import) -> Diagnostic | None:
        identity = ".".join(path)
        if path[0] == "topaz":
            message = f"cannot import `{identity}`: the module root `topaz` is reserved"
            advice = "the standard library is under `std`; give a file or folder of your own another name"
            return Diagnostic(Code.RESERVED_MODULE_ROOT, message, module.source, *path_span(item), help=advice)
        if first is not item:
            return _repeated_import(module, item, first, identity)
        # Among several entries, one that is imported is looked up like any module: its spelling may be ambiguous.
        is_sole_entry = identity in self.entries and not self.loader.other_entries
        if path == ("std",) or not (identity in self.imported or is_sole_entry):
            if path[0] == "std":
                source = _std_module(identity)
                if source is None:
                    return unknown_std_module(module.source, item, path)
            else:
                try:
                    source = self.loader.read_module(path)
                except LoadError as error:
                    return with_library_advice(error.at(module.source, *path_span(item)), item, path)
            self.imported.add(identity)
            if identity not in self.entries:
                self.pending.append((identity, source))
        module.imports[item] = identity
        return None


def _std_module(identity: str) -> SourceFile | None:
    from topaz.runtime.library.std import std_source

    text = std_source(identity)
    return None if text is None else SourceFile(f"<{identity}>", text)


def _free_statement(module: Module, item: tree.Statement) -> Diagnostic:
    return Diagnostic(
        Code.STATEMENT_IN_MODULE,
        f"module `{module.identity}` is imported, so it may only declare things: only an entry may run statements",
        module.source,
        item.lo,
        item.hi,
        help="move this into a function, or make it an initialiser: `let ready = setup()`",
    )


def _repeated_import(module: Module, item: tree.Import, first: tree.Import, identity: str) -> Diagnostic:
    return Diagnostic(
        Code.DUPLICATE_IMPORT,
        f"module `{identity}` is imported twice",
        module.source,
        *path_span(item),
        secondary=(Label(module.source, *path_span(first), "first imported here"),),
        help=f"keep one import: either `import {identity}`, or one list, `import {identity} {{ a, b }}`",
    )
