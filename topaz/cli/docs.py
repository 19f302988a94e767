"""`topaz docs`: the language manual in the terminal, as static files, or served on this machine."""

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
       topaz docs serve [--port N]"""


def main(words: list[str]) -> int:
    if words[:1] == ["build"]:
        return _build(words[1:])
    if words[:1] == ["serve"]:
        return _serve(words[1:])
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
    from topaz.tools.artifact.folder import write_outputs

    parser = Parser("docs build", "--out-dir DIR [--base-url URL]", "Write the manual as a static site, into DIR.")
    parser.add_argument("--base-url", default="", metavar="URL", help="where it will be served; makes links absolute")
    options = parser.parse(words)
    if not options.out_dir:
        parser.error("`--out-dir DIR` is missing")
    if options.base_url and not re.fullmatch(r"(https?://[^/]|/)[^\s()<>?#]*", options.base_url):
        parser.error(f"`--base-url` takes an address such as https://example.org/topaz/, not `{options.base_url}`")
    files = manual.site_files(options.base_url)
    write_outputs(options.out_dir, files, "docs")
    tell(f"wrote {counted(len(files), 'file')} to {options.out_dir}")
    return 0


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
