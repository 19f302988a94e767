"""`topaz docs`: the language manual in the terminal, as a site, served on this machine, or as a skill."""

import os
import re
from contextlib import suppress

from topaz import manual
from topaz.cli.arguments import Parser
from topaz.cli.output import ToolError, tell
from topaz.text import counted

_DEFAULT_PORT = 8520
_LAST_PORT = 65535

_SYNOPSIS = """[QUERY]
       topaz docs build --out-dir DIR [--base-url URL]
       topaz docs serve [--port N]
       topaz docs skill --out-dir DIR"""


def main(words: list[str]) -> int:
    subcommands = {"build": _build, "serve": _serve, "skill": _skill}
    if words and words[0] in subcommands:
        return subcommands[words[0]](words[1:])
    parser = Parser("docs", _SYNOPSIS, "Print a section of the language manual, or list them all.")
    parser.add_argument("query", nargs="*", metavar="QUERY", help="a heading, slug, code, library name or question")
    query = " ".join(parser.parse(words).query)
    return _show(query) if query else _list()


def _list() -> int:
    route = None
    for row in manual.spec(None)["sections"]:
        is_title = row["route"] != route
        route = row["route"]
        print(f"{row['heading']} ({route.removeprefix(manual.AUTHORITY)})" if is_title else f"    {row['heading']}")
    return 0


def _show(query: str) -> int:
    result = manual.spec(query)
    if result["status"] == "absent":
        nearest = "; ".join(row["heading"] for row in result["sections"][:5])
        raise ToolError(f"the manual has nothing on `{result['query']}`\ntry: {nearest}\n`topaz docs` lists it all")
    print(f"{result['markdown']}\n\nRelated: {'; '.join(result['related'])}")
    return 0


def _build(words: list[str]) -> int:
    from topaz.manual.web import web_files

    description = "Write the manual as a static site: web pages for people, and Markdown for assistants."
    parser = Parser("docs build", "--out-dir DIR [--base-url URL]", description, ["--out-dir"])
    parser.add_argument("--base-url", default="", metavar="URL", help="where it will be served, for llms.txt")
    options = parser.parse(words)
    if not options.out_dir:
        parser.error("`--out-dir DIR` is missing")
    if options.base_url and not re.fullmatch(r"(https?://[^/]|/)[^\s()<>?#]*", options.base_url):
        parser.error(f"`--base-url` takes an address such as https://example.org/topaz/, not `{options.base_url}`")
    _write(options.out_dir, {**manual.site_files(options.base_url), **web_files()}, "docs")
    return 0


def _skill(words: list[str]) -> int:
    from topaz.manual.skill import SKILL_NAME, skill_files

    description = f"Write the manual as an Agent Skill, into a folder such as .claude/skills/{SKILL_NAME}."
    parser = Parser("docs skill", "--out-dir DIR", description, ["--out-dir"])
    folder = parser.parse(words).out_dir
    if not folder:
        parser.error("`--out-dir DIR` is missing")
    _write(folder, skill_files(), "skill")
    if os.path.basename(os.path.abspath(folder)) != SKILL_NAME:
        tell(f"a skill's folder must have its name, so install this one as `{SKILL_NAME}`")
    return 0


def _write(folder: str, files: dict[str, str], kind: str) -> None:
    from topaz.tools.artifact.folder import write_outputs

    write_outputs(folder, files, kind)
    tell(f"wrote {counted(len(files), 'file')} to {folder}")


def _serve(words: list[str]) -> int:
    from topaz.manual.serving import SiteServer

    parser = Parser("docs serve", "[--port N]", "Serve the manual's site to this machine only, until interrupted.")
    parser.add_argument("--port", type=int, default=_DEFAULT_PORT, metavar="N", help="0 picks a free one")
    port = parser.parse(words).port
    if not 0 <= port <= _LAST_PORT:
        parser.error(f"`--port` takes a number from 0 to {_LAST_PORT}, not {port}")
    try:
        server = SiteServer(port)
    except OSError as error:
        raise ToolError(f"cannot listen on port {port}: {error.strerror}; choose another with `--port`") from None
    with server, suppress(KeyboardInterrupt):
        tell(f"serving the manual at {server.url}")
        server.serve_forever()
    return 0
