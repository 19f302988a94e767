"""The compiler names library members in strings and lists. These hold them to what the library declares."""

import ast
import re

from support import REPOSITORY

from topaz.compiler.checker.symbols import RESERVED_METHOD_NAMES
from topaz.compiler.lints import walk
from topaz.runtime import library

TABLES = {name: library.table(name) for name in library.TABLE_NAMES}
MEMBERS = [member for table in TABLES.values() for member in (*table.statics.values(), *table.members.values())]
QUALIFIED_NAMES = {member.qualified_name for member in MEMBERS}
SOURCES = [
    path
    for part in ("checker", "lints", "codegen")
    for path in (REPOSITORY / "topaz" / "compiler" / part).rglob("*.py")
]


def strings_in(node):
    return [part.value for part in ast.walk(node) if isinstance(part, ast.Constant) and isinstance(part.value, str)]


def test_the_reserved_method_names_are_the_members_of_all_types():
    newtypes = {"value"}
    assert {name for table in TABLES.values() for name in table.members} | newtypes == RESERVED_METHOD_NAMES


def test_a_string_that_looks_like_a_member_is_one():
    shaped = re.compile(rf"({'|'.join(filter(None, TABLES))})\.\w+")
    named = {text for path in SOURCES for text in strings_in(ast.parse(path.read_bytes())) if shaped.fullmatch(text)}
    assert len(named) > 30
    assert named - QUALIFIED_NAMES == set()


def test_a_members_name_is_compared_only_with_real_ones():
    names = {"qualified_name": set(), "name": set()}
    for path in SOURCES:
        for node in ast.walk(ast.parse(path.read_bytes())):
            subject = ast.unparse(node.left) if isinstance(node, ast.Compare) else ""
            if subject.endswith(("member.name", "member.qualified_name")) or "member_called(" in subject:
                key = "name" if subject.endswith("member.name") else "qualified_name"
                names[key].update(strings_in(node.comparators[0]))
    assert len(names["name"]) > 2 and len(names["qualified_name"]) > 5
    assert names["name"] - {member.name for member in MEMBERS} == set()
    assert names["qualified_name"] - QUALIFIED_NAMES == set()


def test_warnings_are_registered_for_real_members():
    assert walk.CALL_RULES and walk.CALL_RULES.keys() <= QUALIFIED_NAMES
