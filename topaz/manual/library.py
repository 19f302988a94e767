"""The library's declarations as Markdown."""

import re
from collections.abc import Iterator

from topaz.runtime.library import TABLE_NAMES, table
from topaz.runtime.library.declare import Member, Table
from topaz.runtime.library.std import STD_MODULES, std_source

_PARAMETER = re.compile(r"(\w+):")


def all_members() -> Iterator[Member]:
    for name in TABLE_NAMES:
        if found := table(name):
            yield from found.statics.values()
            yield from found.members.values()


def listing(table_name: str) -> str:
    found = table(table_name)
    if found is None:
        return ""
    parts = ["\n".join(f"- {describe(member)}" for member in found.statics.values())]
    if found.members:
        parts.append(f"On a value of type `{_type_text(found)}`:")
        parts.append("\n".join(f"- {describe(member)}" for member in found.members.values()))
    return "\n\n".join(filter(None, parts))


def entry(member: Member) -> str:
    kind = {"function": "Function", "constant": "Constant"}.get(member.role)
    kind = kind or f"{member.role.capitalize()} of `{_type_text(member.table)}`"
    return f"### {member.qualified_name}\n\n{kind}: {describe(member)}"


def usage(member: Member) -> str:
    """A regular expression for a use of the member in source text."""
    if member.role in ("method", "property"):
        return rf"[a-z0-9)\]\"?]\.{member.name}\b"
    return rf"(?<![.\w]){member.qualified_name}\b" + (r"[(<]" if member.role == "function" else "")


def module_listing() -> str:
    return "\n".join(f"- `{name}`: {_exports(std_source(name) or '')}" for name in STD_MODULES)


def _exports(source: str) -> str:
    """Types by name, and functions with the names of their parameters."""
    types = re.findall(r"^export (?:type|record|enum) (\w+)", source, re.MULTILINE)
    functions = re.findall(r"^export function (\w+)[^(]*\((.*?)\) ->[^>]", source, re.MULTILINE | re.DOTALL)
    calls = [f"{name}({', '.join(_PARAMETER.findall(parameters))})" for name, parameters in functions]
    return ", ".join(f"`{export}`" for export in [*types, *calls])


def describe(member: Member) -> str:
    on_value = member.role in ("method", "property")
    head = "." if on_value else member.qualified_name.removesuffix(member.name)
    mutation = " Needs `let mut`." if member.mutates else ""
    return f"`{head}{member.text}` {member.doc}{mutation}"


def _type_text(found: Table) -> str:
    return f"{found.name}<{', '.join(found.type_parameters)}>" if found.type_parameters else found.name
