"""Rewrites the links of one file so that, after a move, each leads to the file that it led to before.

Only a target changes, and only if it must. It keeps its form: for a move from `a/plan.md` to `b/Big plan.md`,

    before   [[plan#Goals|it]]       [[a/plan]]       [x](../a/plan.md)
    after    [[Big plan#Goals|it]]   [[b/Big plan]]   [x](../b/Big%20plan.md)

A link to another `Big plan`, which the moved note would now take over, gets that note's path.
"""

import json
import posixpath
import re
from collections.abc import Collection
from urllib.parse import quote

from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats import frontmatter
from topaz.workspace.formats.markdown.links import Link
from topaz.workspace.formats.markdown.resolving import Resolver, folded, is_relative
from topaz.workspace.notes.note import is_markdown, without_suffix
from topaz.workspace.vault.references import references_in

_TO_ENCODE = {"markdown": re.compile(r"""[\s()<>#%\\"'|?:`&]"""), "angled": re.compile(r"[<>#%\\|`]")}


class Relinking:
    def __init__(self, paths: Collection[str], old: str, new: str) -> None:
        self._old, self._new = old, new
        self._before, self._after = Resolver(paths), Resolver(map(self._moved, paths))

    def is_needed(self, path: str, text: str) -> bool:
        return any(self._target(link, path) != link.target for link in references_in(path, text))

    def text_of(self, path: str, text: str) -> str:
        """For the file that is now at `path`. The result is read back, and refused unless every link is as meant."""
        links, parts, done = references_in(path, text), [], 0
        targets = [self._target(link, path) for link in links]
        for link, target in zip(links, targets, strict=True):
            if target != link.target:
                parts += [text[done : link.start], _written(target, link)]
                done = link.end
        relinked = "".join([*parts, text[done:]])
        is_yaml_kept = bool(frontmatter.read(relinked).error) <= bool(frontmatter.read(text).error)
        if not is_yaml_kept or [link.target for link in references_in(path, relinked)] != targets:
            message = f"a link in {path!r} cannot hold the path {self._new!r}; avoid `#`, `|`, `[`, `]` and `: ` in it"
            raise WorkspaceError("invalid_path", message)
        return relinked

    def _moved(self, path: str) -> str:
        return self._new if path == self._old else path

    def _target(self, link: Link, source: str) -> str:
        target, new_source = link.target, self._moved(source)
        if link.style == "path":
            return self._new if folded(target) == folded(self._old) else target
        found = self._before.resolve(target, source, link.is_wikilink)
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(source), target))
        if found is None:
            # It may name a folder, a hidden file, one outside the vault, or a note that is yet to be written.
            is_moving = posixpath.dirname(new_source) != posixpath.dirname(source)
            return _relative(beside, new_source, link) if is_moving and is_relative(target) else target
        goal = self._moved(found)
        path = goal if is_markdown(target) else without_suffix(goal)
        is_still_found = self._after.resolve(target, new_source, link.is_wikilink) == goal
        # Obsidian would still find a Markdown link by its name alone, but no other program would.
        if is_relative(target) or (not link.is_wikilink and _is_same(beside, found)):
            is_unmoved = (goal, posixpath.dirname(new_source)) == (found, posixpath.dirname(source))
            forms = [target] * (is_unmoved and is_still_found) + [_relative(path, new_source, link)]
        else:
            name = posixpath.basename(path)
            is_short = "/" not in target and len(self._after.candidates(name)) == 1
            forms = [target] * is_still_found + [name] * is_short + [path] * (not target.startswith("/"))
        working = (form for form in forms if self._after.resolve(form, new_source, link.is_wikilink) == goal)
        return next(working, "/" + (path if self._after.resolve("/" + path, new_source) == goal else goal))


def _is_same(target: str, path: str) -> bool:
    return folded(without_suffix(target)) == folded(without_suffix(path))


def _relative(path: str, source: str, link: Link) -> str:
    here, there = source.split("/")[:-1], path.split("/")
    shared = len(posixpath.commonprefix([here, there[:-1]]))
    relative = "/".join([".."] * (len(here) - shared) + there[shared:]) + "/" * link.target.endswith("/")
    needs_dot = (link.is_wikilink or link.target.startswith("./")) and not is_relative(relative)
    return "./" * needs_dot + relative


def _written(target: str, link: Link) -> str:
    if pattern := _TO_ENCODE.get(link.style):
        target = pattern.sub(lambda found: quote(found[0], safe=""), target)
    if link.quote == '"':
        return json.dumps(target, ensure_ascii=False)[1:-1]
    return target.replace("'", "''") if link.quote else target
