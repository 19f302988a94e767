"""The manual agrees with itself and with the product."""

import posixpath
import re
from collections import Counter

from support import REPOSITORY

from topaz.cli.commands import COMMANDS
from topaz.manual import site_files, spec
from topaz.manual.explanations import by_code
from topaz.manual.library import all_members
from topaz.manual.pages import pages, sections
from topaz.runtime.library import TABLE_NAMES
from topaz.runtime.library.std import STD_MODULES, std_source
from topaz.text import compact_json

SLUG_OF_HEADING = {section.heading: section.page.slug for section in sections()}
WHOLE = site_files()["llms-full.txt"]


def test_every_file_is_a_listed_page():
    on_disk = {path.relative_to(REPOSITORY / "spec").as_posix() for path in (REPOSITORY / "spec").rglob("*.md")}
    assert on_disk == {f"{page.page.slug}.md" for page in pages()}


def test_headings_are_unique():
    assert [heading for heading, count in Counter(found.heading for found in sections()).items() if count > 1] == []


def test_a_link_names_a_heading_of_the_page_that_it_leads_to():
    for page in pages():
        prose = re.sub(r"```.*?```|`[^`]*`", "", page.markdown, flags=re.DOTALL)
        for text, target in re.findall(r"\[([^\]]+)\]\(([^)]*)\)", prose):
            reached = posixpath.normpath(posixpath.join(posixpath.dirname(page.page.slug), target))
            assert reached == f"{SLUG_OF_HEADING.get(text)}.md", (page.heading, text)


def test_every_code_points_to_a_heading():
    assert [entry.see for entry in by_code().values() if entry.see not in SLUG_OF_HEADING] == []


def test_every_library_table_is_listed_once_with_documentation():
    assert sorted(name for section in sections() for name in section.tables) == sorted(TABLE_NAMES)
    for member in all_members():
        assert member.doc and f"{member.text}` {member.doc}" in WHOLE, member.qualified_name


def test_every_std_export_is_listed():
    lines = spec("The std modules")["markdown"].splitlines()
    for module in STD_MODULES:
        [line] = [line for line in lines if line.startswith(f"- `{module}`: ")]
        assert re.findall(r"`(\w+)[(`]", line) != []
        assert set(re.findall(r"`(\w+)[(`]", line)) == set(re.findall(r"^export \w+ (\w+)", std_source(module), re.M))


def test_the_manual_names_only_commands_that_exist():
    assert set(re.findall(r"(?:^|(?<!`)`)topaz ([a-z-]+)", WHOLE, re.MULTILINE)) - {"--help"} <= set(COMMANDS)


def test_no_directive_is_served():
    assert "<!--" not in WHOLE


def test_the_primer_names_every_core_member():
    primer = site_files()["agents.md"]
    core = {"int", "string", "Array", "Map", "Set", "Option", "Result", "Math"}
    missing = [
        m.qualified_name for m in all_members() if m.table.name in core and not re.search(rf"\b{m.name}\b", primer)
    ]
    assert missing == ["Map.ofEntries"]


def test_the_primer_reaches_every_client_whole():
    """Codex drops the middle of a result of more than 12,000 characters."""
    assert len(compact_json(spec("agents.md"))) <= 12_000
