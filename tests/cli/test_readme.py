"""The README's first example is true, and the documents' links lead somewhere."""

import re

import pytest
from support import REPOSITORY

PAGES = [*sorted(REPOSITORY.glob("*.md")), *sorted(REPOSITORY.glob("docs/*.md"))]


def test_the_first_example_shows_what_the_commands_print(shell):
    example = (REPOSITORY / "README.md").read_text(encoding="utf-8").split("```console\n")[1].split("```\n")[0]
    draft, answer, output = re.split(r"^\$ .*\n", example, flags=re.MULTILINE)[1:]
    shell.write({"prices.tpz": draft})
    shown = shell.topaz("check", "prices.tpz").stderr.splitlines()
    assert [line for line in shown if re.search("error|help", line)] == answer.splitlines()
    assert shell.topaz("check", "--fix", "prices.tpz").status == 0
    assert shell.topaz("run", "prices.tpz").stdout == output


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file_and_its_heading(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "code", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    broken = []
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []
