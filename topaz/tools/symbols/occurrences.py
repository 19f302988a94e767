"""Each written name in a program's entry, with the declaration that it stands for."""

from collections import ChainMap
from functools import lru_cache
from typing import NamedTuple

from topaz.compiler.checker.facts import Facts, FunctionCall, MethodCall, Place
from topaz.compiler.checker.symbols import Namespace
from topaz.compiler.resolve import Module
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import children
from topaz.tools.symbols.reading import Reading

_DECLARERS = (tree.TypeDecl, tree.FieldDecl, tree.Variant, tree.Signature, tree.TypeParameter, tree.ProtocolDecl)

WHOLE_MODULE = tree.Ident(0, 0, "")
"""The name in the `Place` of a module."""


class Occurrence(NamedTuple):
    node: tree.Name | tree.Ident
    parent: tree.Node
    declared: Place | None
    spelled: Place | None
    """Where this spelling comes from: the declaration, or the `as` of an import."""

    @property
    def declares(self) -> bool:
        return self.declared is not None and self.declared.name is self.node


def occurrences(reading: Reading) -> list[Occurrence]:
    """In the order of the tree."""
    return _occurrences(reading.facts, reading.entry)


def occurrence_of(reading: Reading, name: tree.Node) -> Occurrence:
    return next(occurrence for occurrence in occurrences(reading) if occurrence.node is name)


@lru_cache(maxsize=1)
def _occurrences(facts: Facts, module: Module) -> list[Occurrence]:
    finder = _Finder(facts, module)
    finder.visit(module.program, {})
    return finder.found


@lru_cache(maxsize=1)
def _named_arguments(facts: Facts) -> dict[tree.Node, Place]:
    """The parameter of each. The calls are taken from the facts, since that of a pipeline is not in the tree."""
    parameters: dict[tree.Node, Place] = {}
    for call, plan in facts.calls.items():
        function = plan.function if isinstance(plan, FunctionCall | MethodCall) else None
        if function and function.declaration and function.module:
            names = {parameter.name.text: parameter.name for parameter in function.declaration.signature.parameters}
            for argument in call.arguments:
                if isinstance(argument, tree.FieldValue) and argument.name.text in names:
                    parameters[argument.name] = Place(function.module, names[argument.name.text])
    return parameters


@lru_cache(maxsize=1)
def _modules_by_identity(facts: Facts) -> dict[str, Module]:
    return {module.identity: module for module in facts.namespaces}


class _Finder:
    def __init__(self, facts: Facts, module: Module) -> None:
        self.found: list[Occurrence] = []
        self._facts = facts
        self._module = module
        self._known = ChainMap[tree.Node, Place]({}, _named_arguments(facts), facts.mentions)
        self._aliases: dict[tuple[str, Place | None], tree.Ident] = {}
        for item in self._module.program.items:
            if isinstance(item, tree.Import):
                self._link_import(item)
            elif isinstance(item, tree.ImplDecl) and item.protocol in self._known:
                self._link_protocol_methods(item)

    def visit(self, node: tree.Node, variables: dict[str, tree.Ident]) -> None:
        if own := _type_parameters(node):
            variables = variables | {name.text: name for name in own}
            self._known.update((name, Place(self._module, name)) for name in own)
        for child in children(node):
            if isinstance(child, tree.Name | tree.Ident):
                declared = self._known.get(child) or self._declared(child, node, variables)
                is_foreign_spelling = isinstance(node, tree.Member | tree.ImportName) and child is node.name
                is_foreign_spelling |= isinstance(node, tree.NamedType) and bool(node.namespace) and child is node.name
                alias = None if is_foreign_spelling else self._aliases.get((child.text, declared))
                self.found.append(Occurrence(child, node, declared, Place(self._module, alias) if alias else declared))
            else:
                self.visit(child, variables)

    def _declared(
        self, name: tree.Name | tree.Ident, parent: tree.Node, variables: dict[str, tree.Ident]
    ) -> Place | None:
        facts = self._facts
        if isinstance(name, tree.Name):
            binding = facts.names.get(name)
        else:
            binding = facts.names.get(parent) if isinstance(parent, tree.Member) else facts.definitions.get(name)
        if binding:
            return Place(binding.module, binding.name)
        if isinstance(name, tree.Name) or (isinstance(parent, tree.NamedType) and name is parent.namespace):
            imported = facts.scopes[self._module.program].values.get(name.text)
            return Place(imported.module, WHOLE_MODULE) if isinstance(imported, Namespace) else None
        if isinstance(parent, tree.ConstructorPattern) and (newtype := facts.nominals.get(parent)):
            return Place(newtype.module, newtype.declaration.name)  # tried on a union, or on an unknown value
        declaration = None
        if isinstance(parent, tree.NamedType):
            declaration = None if parent.namespace else variables.get(name.text)
        elif isinstance(parent, tree.Break | tree.Continue):
            loop = facts.jumps.get(parent)
            declaration = loop.label if isinstance(loop, tree.Loop) else None
        elif isinstance(parent, tree.Loop) or (isinstance(parent, _DECLARERS) and name is parent.name):
            declaration = name
        return Place(self._module, declaration) if declaration else None

    def _link_import(self, item: tree.Import) -> None:
        if module := _modules_by_identity(self._facts).get(self._module.imports.get(item, "")):
            self._known.update(dict.fromkeys(item.path, Place(module, WHOLE_MODULE)))
        for name, alias in [(item.path[-1], item.alias), *((one.name, one.alias) for one in item.names or ())]:
            if alias and name in self._known:
                self._known[alias] = self._known[name]
                self._aliases[alias.text, self._known[name]] = alias

    def _link_protocol_methods(self, item: tree.ImplDecl) -> None:
        assert item.protocol
        declaration = self._known[item.protocol].name
        for protocol in self._module.program.items:
            if isinstance(protocol, tree.ProtocolDecl) and protocol.name is declaration:
                declared = {signature.name.text: signature.name for signature in protocol.methods}
                for name in (method.signature.name for method in item.methods):
                    self._known[name] = Place(self._module, declared.get(name.text, name))


def _type_parameters(node: tree.Node) -> list[tree.Ident]:
    if isinstance(node, tree.FunctionDecl):
        return [parameter.name for parameter in node.signature.type_parameters]
    return node.type_parameters if isinstance(node, tree.TypeDecl | tree.ProtocolDecl) else []
