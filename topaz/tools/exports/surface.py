"""The exports of each module as plain data, with a hash that changes only when they do."""

import hashlib

from topaz.compiler.checker import Facts, types
from topaz.compiler.checker.symbols import Alias, Binding, Namespace, new_variable
from topaz.compiler.checker.types import UNKNOWN, Function, Nominal, Type
from topaz.compiler.resolve import Unit
from topaz.text import Json, compact_json

# Only a type that inference has doubled many times comes near this.
LONGEST_TYPE = 65_536


def exports_of(unit: Unit, facts: Facts) -> Json:
    """The unit must have no diagnostics."""
    modules = sorted(unit.modules, key=lambda module: module.identity)
    return {"modules": [module_exports(facts.namespaces[module]) for module in modules]}


def module_exports(namespace: Namespace) -> Json:
    names = sorted(namespace.exported)
    declared = [namespace.types[name] for name in names if name in namespace.types]
    nominals = [found for found in declared if isinstance(found, Nominal)]
    conformances = {
        (protocol.name, nominal.name) for nominal in nominals for protocol in (*nominal.derived, *nominal.implemented)
    }
    identity = {"identity": namespace.module.identity}
    surface = {
        "ambient": False,
        "values": [_value(namespace.values[name]) for name in names if name in namespace.values],
        "aliases": [
            _head(found) | {"type": _spelled(found.body or UNKNOWN, found)}
            for found in declared
            if isinstance(found, Alias)
        ],
        "records": [_head(found) | {"fields": _fields(found)} for found in nominals if found.kind == "record"],
        "enums": [_head(found) | {"variants": _variants(found)} for found in nominals if found.kind == "enum"],
        "newtypes": [
            _head(found) | {"base": _spelled(found.variants[found.name][0], found)}
            for found in nominals
            if found.kind == "newtype"
        ],
        "conformances": [{"protocol": protocol, "type": name} for protocol, name in sorted(conformances)],
    }
    compact = compact_json(identity | surface)
    digest = hashlib.sha256(compact.encode(errors="backslashreplace")).hexdigest()
    return identity | {"signatureHash": f"sha256:{digest}"} | surface


def _value(binding: Binding) -> Json:
    function = binding.function
    if function is None:
        function = Function.of_type(binding.type) if binding.type.kind == "function" else Function("", (), None)
    return {
        "name": binding.name.text,
        "type": _spelled(binding.function.type if binding.function else binding.type, function),
        "vars": len(function.variables),
        "bounds": [[protocol.name for protocol in variable.variable.bounds] for variable in function.variables],
        "required": function.defaulted.count(False),
        "namesKnown": binding.function is not None,
        "names": list(function.names),
        "defaulted": list(function.defaulted) if binding.function else [],
    }


def _head(declared: Nominal | Alias) -> Json:
    return {"name": declared.name, "params": len(declared.variables)}


def _fields(record: Nominal) -> list[Json]:
    return [
        {"name": name, "type": _spelled(type_, record), "hasDefault": field.default is not None}
        for (name, field), type_ in zip(record.fields.items(), record.variants[record.name], strict=True)
    ]


def _variants(enum: Nominal) -> list[Json]:
    return [
        {"name": name, "payloads": [_spelled(payload, enum) for payload in payloads]}
        for name, payloads in enum.variants.items()
    ]


def _spelled(type_: Type, owner: Function | Nominal | Alias) -> str:
    """The owner's type parameters are written by position, so that renaming one does not change the hash."""
    numbered = {variable: new_variable(f"?{position}") for position, variable in enumerate(owner.variables)}
    return types.substitute(types.unlisted(type_), numbered).text(LONGEST_TYPE)
