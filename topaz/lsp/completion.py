"""Completion. A made-up name is put at the cursor, and its place in the tree says what could stand there."""

from collections.abc import Iterable, Iterator

from topaz.compiler.checker.symbols import Namespace, nominal_of
from topaz.compiler.checker.types import UNKNOWN
from topaz.compiler.resolve import LoadError
from topaz.compiler.resolve.loader import EXTENSION
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.names import name_end
from topaz.compiler.syntax.tokens import KEYWORDS
from topaz.lsp import offers
from topaz.lsp.offers import Kind, Offer
from topaz.lsp.question import Question
from topaz.lsp.unfinished import focus, word_around
from topaz.packages.disk_loader import DiskLoader
from topaz.packages.package import PackageLoader
from topaz.runtime.library.std import STD_MODULES
from topaz.text import Json
from topaz.tools.symbols.reading import Reading, path_to_name

_MARKER = "__cursor__"
_WORDS = sorted(KEYWORDS | {"import", "export", "record", "enum", "newtype", "impl", "protocol", "using", "loop"})
_CONSTRUCTORS = {"Option": ("Some", "None"), "Result": ("Ok", "Err")}
_TRIGGER_CHARACTER = 2
# How far below its arm a name can lie and still be offered variants, as in `case Some(Ok(`.
_PATTERN_DEPTH = 5


def complete(question: Question) -> Json:
    text = question.source.text
    start, _ = word_around(text, question.cursor)
    found = None if text[start : start + 1].isdigit() else focus(question, question.cursor, _MARKER)
    # After every space, the whole scope would only be in the way.
    is_unasked = question.params.get("context", {}).get("triggerKind") == _TRIGGER_CHARACTER
    distinct: dict[str, Offer] = {}
    if found and not (is_unasked and isinstance(found.path[-1], tree.Name)):
        for offer in _offers(*found):
            distinct.setdefault(offer.name, offer)
    distinct.pop(_MARKER, None)
    return {"isIncomplete": False, "items": [_item(place, offer) for place, offer in enumerate(distinct.values())]}


def _item(place: int, offer: Offer) -> Json:
    item: Json = {"label": offer.name, "kind": offer.kind, "sortText": f"{place:05}"}
    if offer.type:
        item["detail"] = offer.signature() or str(offer.type)
    if offer.doc:
        item["documentation"] = {"kind": "markdown", "value": offer.doc}
    return item


def _offers(reading: Reading, path: list[tree.Node]) -> Iterable[Offer]:
    parent, name = path[-2:]
    outer = path[-3] if len(path) > 2 else None
    if isinstance(name, tree.Name):
        keywords = (Offer(word, Kind.KEYWORD) for word in _WORDS)
        return [*offers.values_in_scope(reading, path), *_parameter_names(reading, parent, name), *keywords]
    if isinstance(parent, tree.Member):
        return offers.members(reading, parent)
    if isinstance(parent, tree.NamedType):
        if parent.namespace is None or parent.namespace is name:
            return offers.types_in_scope(reading, path)
        imported = reading.facts.scopes[path[0]].values.get(parent.namespace.text)
        if isinstance(imported, Namespace):
            return offers.exports(reading, imported, values=False, type_names=True)
        return ()
    if isinstance(parent, tree.Import) and isinstance(name, tree.Ident) and name in parent.path:
        return _modules(reading, tuple(segment.text for segment in parent.path[: parent.path.index(name)]))
    if isinstance(parent, tree.ImportName) and isinstance(outer, tree.Import) and name is parent.name:
        module = reading.module(outer)
        return offers.exports(reading, reading.facts.namespaces[module], values=True, type_names=True) if module else ()
    if isinstance(parent, tree.FieldValue) and isinstance(outer, tree.Update):
        return _missing_fields(reading, outer)
    is_in_arm = any(isinstance(node, tree.Arm) for node in path[-_PATTERN_DEPTH:])
    if isinstance(parent, tree.NamePattern | tree.ConstructorPattern) and is_in_arm:
        subject = reading.facts.types.get(parent, UNKNOWN)
        if enum := nominal_of(subject):
            return offers.variants(enum, subject)
        return [Offer(constructor, Kind.ENUM_MEMBER) for constructor in _CONSTRUCTORS.get(subject.kind, ())]
    bounds = parent.bounds if isinstance(parent, tree.TypeParameter) else getattr(parent, "derives", ())
    return offers.protocols_in_scope(reading) if name in bounds else ()


def _parameter_names(reading: Reading, call: tree.Node, name: tree.Name) -> Iterator[Offer]:
    if isinstance(call, tree.Call) and name is not call.callee:
        path = path_to_name(reading.entry.program, call.callee.hi)
        callee = offers.offer_named(reading, path) if path else None
        given = {argument.name.text for argument in call.arguments if isinstance(argument, tree.FieldValue)}
        if callee and callee.function:
            taken_by_position = call.arguments.index(name) - len(given)
            later = callee.function.names[taken_by_position:]
            yield from (Offer(f"{parameter}:", Kind.FIELD) for parameter in later if parameter not in given)


def _missing_fields(reading: Reading, update: tree.Update) -> Iterator[Offer]:
    given = {field.name.text for field in update.fields}
    for offer in offers.members_of_value(reading, reading.facts.types.get(update, UNKNOWN)):
        if offer.kind is Kind.FIELD and offer.name not in given:
            yield offer


def _modules(reading: Reading, folder: tuple[str, ...]) -> Iterator[Offer]:
    if folder == ("std",):
        yield from (Offer(name.removeprefix("std."), Kind.MODULE) for name in STD_MODULES)
        return
    loader = reading.loader
    if not folder:
        yield Offer("std", Kind.FOLDER)
        if isinstance(loader, PackageLoader):
            yield from (Offer(name, Kind.MODULE) for name in loader.dependencies)
    if isinstance(loader, DiskLoader):
        try:
            files = sorted(loader.listing(loader.root, folder, want_folders=False))
            folders = sorted(loader.listing(loader.root, folder, want_folders=True))
        except LoadError:
            return
        modules = (file.removesuffix(EXTENSION) for file in files if file.endswith(EXTENSION))
        for kind, names in ((Kind.MODULE, modules), (Kind.FOLDER, folders)):
            for name in names:
                if name_end(name, 0) == len(name) and ".".join((*folder, name)) != loader.entry_identity:
                    yield Offer(name, kind)
