"""The manual as an Agent Skill: the primer becomes `SKILL.md`, and the other pages are its references."""

import json
import posixpath
import re

from topaz.installation import LANGUAGE_LINE
from topaz.manual.pages import Section, pages
from topaz.manual.site import PRIMER_SLUG, groups

SKILL_NAME = "topaz"

# A client shows only this until it decides that the skill is needed, so it says when that is.
_DESCRIPTION = (
    f"Write, check, fix, run and test programs in Topaz {LANGUAGE_LINE}, STUDIO HAZE's programming language. Use this "
    "for any work on .tpz files or a topaz.toml package, for a diagnostic code such as TPZ5001, and whenever Topaz "
    "code is asked for. Topaz resembles TypeScript and Rust, but guesses at its syntax and library usually fail."
)
_COMMANDS = """## In a shell

Where the `topaz_` tools are not served, the `topaz` command of this independent toolchain does the same work.

| Tool | Command |
|---|---|
| `topaz_check` | `topaz check FILE`, or `topaz check` for a whole package |
| `fix` | `topaz check --fix FILE`, which rewrites the file |
| `topaz_run` | `topaz run FILE -- ARGS`, with `input` on standard input |
| `topaz_test` | `topaz test` |
| `topaz_spec`, `topaz_examples` | `topaz docs QUERY`, or one of the pages below |"""
_PAGE_LINK = re.compile(r"(?<=\]\()([\w./-]+)\.md(?=\))")


def skill_files() -> dict[str, str]:
    """Relative path to text."""
    files = {_path(page.page.slug): _relinked(page) + "\n" for page in pages()}
    front_matter = f"---\nname: {SKILL_NAME}\ndescription: {json.dumps(_DESCRIPTION)}\n---"
    files["SKILL.md"] = "\n\n".join([front_matter, files["SKILL.md"].rstrip(), _COMMANDS, _references()]) + "\n"
    return files


def _path(slug: str) -> str:
    return "SKILL.md" if slug == PRIMER_SLUG else f"references/{slug}.md"


def _relinked(page: Section) -> str:
    """The primer no longer lies beside the other pages, so the links between it and them change."""
    slug = page.page.slug

    def moved(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(slug), link[1]))
        return posixpath.relpath(f"/{_path(target)}", posixpath.dirname(f"/{_path(slug)}"))

    return _PAGE_LINK.sub(moved, page.markdown)


def _references() -> str:
    lines = ["## The rest of the manual", "", "Read a page when the work needs it."]
    for group, members in groups().items():
        others = (page for page in members if page.page.slug != PRIMER_SLUG)
        lines += ["", f"### {group}", ""]
        lines += [f"- [{page.heading}]({_path(page.page.slug)}): {page.page.summary}" for page in others]
    return "\n".join(lines)
