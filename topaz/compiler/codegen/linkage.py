"""All that compiled code needs besides itself, as plain data for `runtime.program`."""

import ast

from topaz.compiler.checker.reflection import Reflection
from topaz.compiler.checker.types import Nominal, Type
from topaz.compiler.codegen import py
from topaz.runtime.library.declare import Member
from topaz.runtime.sites import FaultSite
from topaz.runtime.values import Value

_LINK = "link"


class Linkage:
    def __init__(self) -> None:
        self.reflection = Reflection()
        self.links: dict[tuple[Value, ...], str] = {}
        """The global that each shape, type, operator and library member is given as."""
        self.sites = [FaultSite("", "", "", 0, 0)]
        self.constant_sites: list[int] = []
        """Those in top-level constants, where any arithmetic fault is TPZ5001."""
        self.signatures: dict[str, Value] = {}
        self.dispatch_tables: dict[str, py.Expr] = {}
        self.tables: set[str] = set()
        self.looks_members_up = False

    def link(self, *description: Value) -> py.Expr:
        return py.name(self.links.setdefault(description, f"{_LINK}{len(self.links)}"))

    def is_a_link(self, value: py.Expr) -> bool:
        return isinstance(value, ast.Name) and value.id.startswith(_LINK)

    def type(self, type_: Type) -> py.Expr:
        return self.link("type", self.reflection.type(type_))

    def shape(self, nominal: Nominal, variant: str) -> py.Expr:
        return self.link("shape", self.reflection.declaration(nominal), variant)

    def bare_variant(self, nominal: Nominal, variant: str) -> py.Expr:
        return self.link("variant", self.reflection.declaration(nominal), variant)

    def structural_shape(self, names: tuple[str, ...]) -> py.Expr:
        return self.link("structural", *names)

    def member(self, member: Member, part: str = "implementation") -> py.Expr:
        """`part` is `member` for the declaration itself, and `constant` for a constant's value."""
        self.tables.add(member.table.name)
        if member.qualified_name == "open":
            self.tables.add("File")
        return self.link(part, member.role in ("function", "constant"), member.table.name, member.name)

    def shared(self, table: str, name: str) -> py.Expr:
        """See `Table.shared`."""
        self.tables.add(table)
        return self.link("shared", table, name)

    def image(self, **about_the_run: Value) -> dict[str, Value]:
        return {
            "links": self.links,
            "sites": [site.row() for site in self.sites],
            "constant_sites": self.constant_sites,
            "signatures": self.signatures,
            "tables": sorted(self.tables),
            "looks_members_up": self.looks_members_up,
            "types": self.reflection.types,
            "declarations": self.reflection.declarations,
            **about_the_run,
        }
