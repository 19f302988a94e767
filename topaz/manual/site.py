"""The manual as static files, for assistants that read URLs."""

import json
from collections.abc import Mapping
from itertools import groupby

from topaz.installation import LANGUAGE_LINE, VERSION, bundled
from topaz.manual.pages import Section, pages

PRIMER_SLUG = "agents"
_INTRODUCTION = f"""# Topaz

> Topaz is a small, statically checked language by STUDIO HAZE. This is the manual of an independent toolchain for
> its {LANGUAGE_LINE} line. Read agents.md before writing Topaz: the language looks familiar and its library is not.
"""


def site_files(base_url: str = "") -> Mapping[str, str]:
    """Relative path to text. Links and routes are relative to the site's root unless `base_url` says where that is."""
    base = base_url.rstrip("/") + "/" if base_url else ""
    version = {"schema": "topaz.manual-version/v1", "version": LANGUAGE_LINE, "toolchain": VERSION}
    files = {
        "agents.md": next(page.markdown for page in pages() if page.page.slug == PRIMER_SLUG) + "\n",
        "llms.txt": _index(base),
        "llms-full.txt": "\n\n".join([_INTRODUCTION.rstrip(), *(page.markdown for page in pages())]) + "\n",
        "version.json": json.dumps(version, indent=2) + "\n",
        "mcp.json": bundled("mcp.json").read_text(encoding="utf-8"),
    }
    return files | {markdown_path(page): _with_front_matter(page, base) for page in pages()}


def groups() -> dict[str, list[Section]]:
    return {group: list(members) for group, members in groupby(pages(), key=lambda page: page.page.group)}


def markdown_path(page: Section) -> str:
    return f"docs/{page.page.slug}.md"


def _index(base: str) -> str:
    lines = [_INTRODUCTION]
    for group, members in groups().items():
        lines.append(f"## {group}\n")
        for page in members:
            path = "agents.md" if page.page.slug == PRIMER_SLUG else markdown_path(page)
            lines.append(f"- [{page.heading}]({base}{path}): {page.page.summary}")
        lines.append("")
    lines += [
        "## Optional\n",
        f"- [llms-full.txt]({base}llms-full.txt): every page in one file",
        f"- [mcp.json]({base}mcp.json): the MCP server's command, tools and limits",
        f"- [version.json]({base}version.json): the language line and the toolchain that these pages describe",
    ]
    return "\n".join(lines) + "\n"


def _with_front_matter(page: Section, base: str) -> str:
    fields = {"title": page.heading, "route": base + markdown_path(page), "covers": page.page.covers}
    # A JSON string is also a YAML string, whatever punctuation a title holds.
    front = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items())
    return f"---\n{front}---\n\n{page.markdown}\n"
