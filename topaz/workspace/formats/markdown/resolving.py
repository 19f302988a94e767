"""Finds the file that a link names, as Obsidian does.

A target is a name or the end of a path, in any letter case, with or without `.md`. From `work/a.md`, `[[plan]]` is
`plan.md` at the top if there is one, else the shortest such path below `work/`, else the shortest anywhere.
`./plan` and `../plan` are relative to the note, and `/plan` to the vault. A Markdown link is first tried as relative,
which is how every other program reads it. An alias is not a target.
"""

import posixpath
from collections.abc import Iterable

from topaz.workspace.disk.paths import nfc


def folded(text: str) -> str:
    return nfc(text).casefold()


def name_key(target: str) -> str:
    """Equal for a file's path and for every target that can name it."""
    return folded(target.rpartition("/")[2]).removesuffix(".md")


def is_relative(target: str) -> bool:
    return target.startswith(("./", "../"))


class Resolver:
    def __init__(self, paths: Iterable[str]) -> None:
        """`paths` are those of all files, attachments included."""
        self._named: dict[str, list[str]] = {}
        for path in paths:
            self._named.setdefault(name_key(path), []).append(path)
        self._endings: dict[str, dict[str, list[str]]] = {}
        self._resolved: dict[tuple[str, str, bool], str | None] = {}

    def resolve(self, target: str, source: str, is_wikilink: bool = True) -> str | None:
        """The file that a link in the note at `source` leads to, or None if it is broken."""
        link = (target, source.rpartition("/")[0], is_wikilink)
        if link not in self._resolved:  # a much-linked note has thousands of links, from a few folders
            self._resolved[link] = self._resolve(*link)
        return self._resolved[link]

    def _resolve(self, target: str, folder: str, is_wikilink: bool) -> str | None:
        target = nfc(target)
        if is_relative(target) or not is_wikilink:
            beside = self._at(posixpath.normpath(posixpath.join(folder, target)))
            if beside or is_relative(target):
                return beside
        if (found := self._at(target.lstrip("/"))) or target.startswith("/"):
            return found
        candidates = self.candidates(target)
        nearby = (path for path in candidates if path.startswith(folder + "/"))
        return next(nearby, candidates[0] if candidates else None)

    def candidates(self, target: str) -> list[str]:
        """The files whose path ends with the target, shortest first."""
        key = name_key(target)
        if key not in self._endings:  # a vault may have thousands of `index.md`, so they are sorted out once
            endings: dict[str, list[str]] = {}
            for path in sorted(self._named.get(key, ()), key=lambda path: (len(path), path)):
                names = folded(path).removesuffix(".md").split("/")
                for first in range(len(names)):
                    endings.setdefault("/".join(names[first:]), []).append(path)
            self._endings[key] = endings
        return self._endings[key].get(folded(target).removesuffix(".md"), [])

    def _at(self, target: str) -> str | None:
        whole = [path for path in self.candidates(target) if path.count("/") == target.count("/")]
        return next((path for path in (target, target + ".md") if path in whole), whole[0] if whole else None)
