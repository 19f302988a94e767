"""`topaz notes index`, `search` and `map`. They share the server's index, and change no note."""

from __future__ import annotations

import argparse
import os
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

from topaz.cli.arguments import Parser
from topaz.cli.output import ToolError, json_line, say, tell
from topaz.cli.progress import ProgressBar
from topaz.text import counted
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.notes import require_extra
from topaz.workspace.notes.embedding.model import EmbeddingError

if TYPE_CHECKING:
    from topaz.workspace.notes.graph import Graph
    from topaz.workspace.notes.tools.indexing import Embedding
    from topaz.workspace.notes.vault import Vault
    from topaz.workspace.place import Workspace

_SYNOPSIS = """index [--embeddings | --no-embeddings] [--rebuild] [--json]
       topaz notes search QUERY [--top-k N] [--folder DIR] [--tag TAG]... [--json]
       topaz notes search QUERY --chunks [--top-k N] [--note PATH] [--score-mode MODE] [--json]
       topaz notes map [--out FILE] [--embeddings | --no-embeddings]"""
_ABOUT = (
    "Index a folder of Markdown notes, search it, or draw it as one HTML page. The folder is --workspace, "
    "else OBSIDIAN_ROOT, else ./obsidian if there is one, else the current folder."
)
_EXCERPT_COLUMNS = 100
_MOST_MATCHES = 50
_MOST_LISTED = 20
_MOST_NAMED = 3


def main(words: list[str]) -> int:
    action = words[0] if words and words[0] in _ACTIONS else None
    parser = _parser(action)
    end = words.index("--") if action == "search" and "--" in words else len(words)
    options = parser.parse(words[bool(action) : end])
    options.after_dashes = words[end + 1 :]
    if action is None:
        parser.error(f"`topaz notes` has no action `{options.action[0]}`" if options.action else "an action is missing")
    try:
        if action == "search" and not (options.chunks or options.note or options.score_mode):
            return _search_notes(_workspace(options), options)
        if action == "search" and (options.folder or options.tag):
            parser.error("`--folder` and `--tag` do not go with `--chunks`, `--note` or `--score-mode`")
        require_extra()
        return _ACTIONS[action](_open(options), options)
    except WorkspaceError as error:
        raise ToolError(error.message) from None
    except EmbeddingError as error:
        raise ToolError(str(error)) from None


def _parser(action: str | None) -> Parser:
    parser = Parser("notes", _SYNOPSIS, _ABOUT, ["--workspace", "--data-dir", *(["--json"] if action != "map" else [])])
    if action is None:
        parser.add_argument("action", nargs="*", help=argparse.SUPPRESS)
    if action == "search":
        query = "what to look for, in your own words; put one that begins with `-` last, after `--`"
        parser.add_argument("query", nargs="*", metavar="QUERY", help=query)
        parser.add_argument("--top-k", type=int, default=8, metavar="N", help="how many matches, up to 50 (default 8)")
        parser.add_argument("--folder", default="", metavar="DIR", help="only notes in this folder of the vault")
        parser.add_argument("--tag", action="append", default=[], help="only notes with this tag")
        parser.add_argument("--chunks", action="store_true", help="embed what is new, and find passages by meaning")
        parser.add_argument("--note", default="", metavar="PATH", help="as --chunks, in this note only")
        centring = "as --chunks, and whether to subtract the mean vector"
        parser.add_argument("--score-mode", choices=("auto", "raw", "centered"), help=centring)
    else:
        embeds = "embed new and changed text (default: in the modes prizma and sloi)"
        parser.add_argument("--embeddings", action=argparse.BooleanOptionalAction, help=embeds)
    if action == "index":
        parser.add_argument("--rebuild", action="store_true", help="embed everything again")
    if action == "map":
        page = "the page to write (default notes-map.html)"
        parser.add_argument("-o", "--out", "--output", default="notes-map.html", metavar="FILE", help=page)
    return parser


def _workspace(options: argparse.Namespace) -> Workspace:
    from topaz.workspace.place import Workspace
    from topaz.workspace.policy import policy_from_flags

    root = options.workspace or os.environ.get("OBSIDIAN_ROOT") or ("obsidian" if os.path.isdir("obsidian") else ".")
    return Workspace(os.path.expanduser(root), options.data_dir, policy_from_flags("review", (), ()))


def _open(options: argparse.Namespace) -> Vault:
    from topaz.workspace.notes import config
    from topaz.workspace.notes.vault import Vault

    return Vault(_workspace(options), config.load(os.environ, tell), os.environ)


def _scan(vault: Vault) -> Graph:
    with ProgressBar("reading") as bar:
        return vault.index.scan(bar.show)


def _embed(vault: Vault, graph: Graph, *, rebuild: bool = False) -> Embedding:
    from topaz.workspace.notes.tools.indexing import embed_notes

    with ProgressBar("embedding") as bar:
        return embed_notes(vault, graph, bar.show, rebuild=rebuild)


def _wants_embeddings(vault: Vault, options: argparse.Namespace) -> bool:
    from topaz.workspace.notes.embedding.choice import is_enabled

    by_default = vault.config.is_semantic and is_enabled(os.environ)
    return by_default if options.embeddings is None else bool(options.embeddings)


def _index(vault: Vault, options: argparse.Namespace) -> int:
    from topaz.workspace.notes.tools.indexing import Embedding, summary

    if not vault.may_cache:
        raise ToolError("NOUZ_READ_ONLY is on, so the index cannot be written; NOUZ_CACHE_WRITE=1 allows it")
    graph = _scan(vault)
    embeds = _wants_embeddings(vault, options) or (options.rebuild and options.embeddings is None)
    work = _embed(vault, graph, rebuild=options.rebuild) if embeds else Embedding()
    result = summary(vault, graph, work)
    if options.json:
        print(json_line(result), end="")
        return 1 if result["errors"] else 0
    remarks = [problem["error"] for problem in result.get("problems", ())]
    remarks += [
        f"{it['child']}: `{it['name']}` fits {', '.join(it['candidates'])}" for it in result.get("ambiguous", ())
    ]
    remarks += [
        f"{path}: no note is called `{link.name}`" for path, link, to in graph.doubtful_links if not to.candidates
    ]
    for remark in remarks[:_MOST_LISTED] + ["there is more; `--json` lists it"] * (len(remarks) > _MOST_LISTED):
        tell(remark)
    for group in result.get("left_out", ()):
        named = ", ".join(group["paths"][:_MOST_NAMED]) + (", …" if group["count"] > _MOST_NAMED else "")
        tell(f"left out {counted(group['count'], 'note')} ({named}): {group['reason']}")
    if work.failure:
        tell(f"{counted(work.failed, 'note')} could not be embedded: {work.failure}")
    vectors = f"; {work.embedded} embedded, {counted(work.chunk_embedded, 'new chunk')}" if embeds else ""
    say(f"indexed {counted(result['indexed'], 'note')}{vectors}; {counted(result['errors'], 'error')}")
    return 1 if result["errors"] else 0


def _query(options: argparse.Namespace) -> str:
    if not (query := " ".join([*options.query, *options.after_dashes])).strip():
        raise ToolError("the query is blank")
    return query


def _search_notes(workspace: Workspace, options: argparse.Namespace) -> int:
    from topaz.workspace.vault.index import Index
    from topaz.workspace.vault.search import Search

    query, limit = _query(options), min(max(options.top_k, 1), _MOST_MATCHES)
    search = Search(workspace, result_chars=sys.maxsize)
    with ProgressBar("reading") as bar:
        result = Index(workspace).ask(
            lambda snapshot: search.notes(snapshot, query, options.folder, options.tag, limit=limit), bar.show
        )
    if options.json:
        print(json_line(result), end="")
        return 0
    for match in result["matches"]:
        _show_match(match["path"], match["heading"], match["snippet"], indent=4)
    problems = result.get("problems", [])
    for remark in [*problems, *filter(None, [result.get("hint")])]:
        tell(remark)
    if unnamed := result.get("problems_total", 0) - len(problems):
        tell(f"and {counted(unnamed, 'more problem')}; `topaz notes index` lists them")
    if not result["matches"]:
        left_out = f"; Obsidian's settings leave out {counted(n, 'note')}" if (n := result.get("left_out")) else ""
        tell(f"no note in {workspace.root} matches{left_out}")
    return 0


def _show_match(place: str, heading: str, text: str, indent: int) -> None:
    say(place + (f"  # {heading}" if heading else ""))
    for line in textwrap.wrap(" ".join(text.split()), _EXCERPT_COLUMNS - indent, max_lines=2, placeholder="…"):
        say(" " * indent + line)


def _search_chunks(vault: Vault, options: argparse.Namespace) -> int:
    from topaz.workspace.notes.tools.searching import search_chunks

    query, graph = _query(options), _scan(vault)
    if options.note and vault.admit(options.note) not in graph.notes:
        raise ToolError(f"the vault has no note `{options.note}`")
    work = _embed(vault, graph)
    if work.failure and not work.embedded:
        raise ToolError(work.failure)
    result = search_chunks(vault, query, options.top_k, options.note, options.score_mode or "auto")
    if "error" in result:
        raise ToolError(result["error"])
    if work.failure:
        tell(f"{counted(work.failed, 'note')} could not be embedded, and were not searched: {work.failure}")
    if options.json:
        print(json_line(result), end="")
        return 0
    for match in result["matches"]:
        text = match["text"][match["body_start_char"] - match["start_char"] :]
        _show_match(f"{match['score']:7.4f}  {match['path']}", match["heading"], text, indent=9)
    if not result["matches"]:
        tell(result.get("hint") or "there is no text to search")
    return 0


def _map(vault: Vault, options: argparse.Namespace) -> int:
    from topaz.workspace.notes import map as vault_map

    target = Path(options.out_dir or ".", os.path.expanduser(options.out))
    if target.resolve().suffix.lower() in (".md", ".markdown"):
        raise ToolError(f"`{target}` would be a note; give `--out` a name that ends in .html")
    graph, space = _scan(vault), None
    why_no_space = "embeddings are off; `topaz notes map --embeddings` places notes by meaning"
    if _wants_embeddings(vault, options):
        work = _embed(vault, graph)
        why_no_space = work.failure or "the notes have no text"
        if work.embedded:
            space = max(vault.spaces(graph).of_notes.values(), key=lambda space: len(space.places))
        if work.failure and space:
            tell(f"{counted(work.failed, 'note')} could not be embedded: {work.failure}")
    if space is None:
        tell(f"the map shows only folders and links: {why_no_space}")
    content = vault_map.page(vault, graph, space, why_no_space, target.parent).encode()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)
    except OSError as error:
        raise ToolError(f"cannot write `{target}`: {error.strerror}") from None
    say(f"wrote {target}: {counted(len(graph.notes), 'note')}")
    return 0


_ACTIONS = {"index": _index, "search": _search_chunks, "map": _map}
