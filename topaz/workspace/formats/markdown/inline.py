"""Reads the text inside blocks, from left to right, and notes where each link, tag and piece of markup stands.

markdown-it keeps no offsets below the line, and a link can be rewritten only if its place is known. Nor does it know
wikilinks, tags or `%%` comments. So one expression finds the next thing of interest, and whatever opens first wins:
in "`[[a]]` %%[[b]]%% [[c]]" the code span and the comment are passed over whole, and only `c` is a link.
"""

import html
import re
from typing import Literal, NamedTuple
from urllib.parse import unquote

_SCHEME = r"[A-Za-z][A-Za-z0-9+.-]{1,31}:"
_NEXT = re.compile(
    r"""(?=[\\`%<!\[\]&\#]|ht|f[ti]|ww|da)(?:  # how the forms begin, which saves trying each at every letter
    (?P<escape>\\[!-/:-@\[-`{-~])
    |(?P<code>`+)
    |(?P<opening>%%|<!--|<(?i:script|style|svg|code|pre)(?=[\s>])[^<>]*+(?<!/)>)
    |(?P<wikilink>!?\[\[(?!\[)(?P<name>(?:[^\[\]|\#\r\n]|\[[^\[\]|\#\r\n]*+\])*+)
        (?P<rest>[|\#](?:(?!\[\[)[^\r\n])*?)?\]\](?!\((?:https?:|\#)))
    |(?P<bracket>!?\[)
    |(?P<closing>\])
    |(?P<address><SCHEME[^\s<>]*+>|\b(?:https?://|ftp://|file://|www\.|data:\w+/)(?:[^\s<>()\[\]`|]|\([^\s()]*+\))++)
    |(?P<element></?[A-Za-z][A-Za-z0-9-]*+(?:\s[^<>]*+|/)?>)
    |(?P<entity>&\#?\w{1,31};)
    |(?<!\S)\#(?P<tag>[^\s\x00-,.:-@\[-^`{-~\u2000-\u200c\u200e-\u206f\u3000-\u3002\uff01-\uff0f\uff1a-\uff1f]++))
    """.replace("SCHEME", _SCHEME),
    re.VERBOSE,
)
_CLOSINGS = {"%%": "%%", "<!--": "-->"}
_TICKS = re.compile("`+")
_SPACE = re.compile(r"\s*")
_LINK_END = re.compile(r"""(?:\s++(?:"[^"]*+"|'[^']*+'|\([^()]*+\)))?\s*+\)""")
_EXTERNAL = re.compile(_SCHEME + r"(?!%20| )|//|www\.")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


class Link(NamedTuple):
    target: str
    """The name or path, decoded, without its `#heading` or label."""
    start: int
    """Of the target as it is written. `end` likewise."""
    end: int
    style: Literal["wikilink", "markdown", "angled", "path"]
    """`angled` is `[label](<a b.md>)`. A `path` is a whole path from the top of the vault, with no syntax."""
    quote: str = ""
    """That of the YAML text in which it stands."""

    @property
    def is_wikilink(self) -> bool:
        return self.style == "wikilink"


class Tag(NamedTuple):
    name: str
    start: int
    """Of its `#`."""
    end: int


class Piece(NamedTuple):
    """A stretch that is not plain prose."""

    start: int
    end: int
    kind: Literal["code", "comment", "markup", "drawing"]
    shown: str = ""
    """What a reader sees in place of markup."""


class Inline:
    """Give it the blocks of one text in order."""

    def __init__(self, text: str) -> None:
        self.links: list[Link] = []
        self.tags: list[Tag] = []
        self.pieces: list[Piece] = []
        self.position = 0
        """How far it has read. A comment can take it past the end of a block."""
        self._text = text
        self._never_closed: set[str] = set()

    def read(self, start: int, end: int) -> None:
        text, brackets = self._text, []
        last_ticks = {len(run[0]): run.start() for run in _TICKS.finditer(text, start, end)}
        self.position = max(self.position, start)
        while found := _NEXT.search(text, self.position, end):
            self.position = found.end()
            match found.lastgroup:
                case "escape" | "entity":
                    self._markup(*found.span(), html.unescape(found[0].removeprefix("\\")))
                case "code" if last_ticks.get(len(found[0]), 0) >= found.end():
                    self._code_span(found, end)
                case "opening":
                    self._enclosed(found)
                case "wikilink":
                    self._wikilink(found)
                case "bracket":
                    brackets.append(found)
                case "closing" if brackets:
                    self._markdown_link(brackets.pop(), end)
                case "address":
                    self._markup(*found.span())
                case "element":
                    self._markup(*found.span(), " ")
                case "tag" if not found["tag"].isdigit():
                    self.tags.append(Tag(found["tag"], *found.span()))

    def read_definition(self, start: int, end: int) -> None:
        """A block such as `[label]: note.md`."""
        if self.position <= start:
            self.links += self._destination(self._text.index("]:", start) + 2, end)[0]
            self._markup(start, end, "\n")

    def _markup(self, start: int, end: int, shown: str = "") -> None:
        self.pieces.append(Piece(start, end, "markup", shown))

    def _code_span(self, opening: re.Match[str], end: int) -> None:
        closing = next(run for run in _TICKS.finditer(self._text, opening.end(), end) if run[0] == opening[0])
        self._code(opening, closing)

    def _code(self, opening: re.Match[str], closing: re.Match[str]) -> None:
        self._markup(*opening.span())
        self.pieces.append(Piece(opening.end(), closing.start(), "code"))
        self._markup(*closing.span())
        self.position = closing.end()

    def _enclosed(self, opening: re.Match[str]) -> None:
        """A comment, or an HTML element that holds no prose. One that is never closed is text."""
        name = opening[0][1:-1].lower().split()[:1]
        mark = _CLOSINGS.get(opening[0]) or f"</{name[0]}>"
        pattern = re.compile(mark, re.IGNORECASE)
        if mark in self._never_closed or not (closing := pattern.search(self._text, opening.end())):
            self._never_closed.add(mark)
        elif mark in ("</code>", "</pre>"):
            self._code(opening, closing)
        else:
            self.pieces.append(Piece(opening.start(), closing.end(), "drawing" if mark == "</svg>" else "comment"))
            self.position = closing.end()

    def _wikilink(self, found: re.Match[str]) -> None:
        written, rest = found["name"], found["rest"] or ""
        # In a table the bar before a label is written `\|`.
        name = (written.removesuffix("\\") if rest.startswith("|") else written).strip()
        if name:
            start = found.start("name") + written.index(name)
            self.links.append(Link(name, start, start + len(name), "wikilink"))
        heading, _, label = rest.partition("|")
        is_attachment = found[0][0] == "!" and re.search(r"\.(?!md\Z)[A-Za-z]\w{1,9}\Z", name)
        heading = "" if heading.startswith("#^") else heading.replace("#", " ").rstrip("\\")
        self._markup(*found.span(), "" if is_attachment else label or (name.rpartition("/")[2] + heading).strip())

    def _markdown_link(self, opening: re.Match[str], end: int) -> None:
        start = self.position - 1
        if not self._text.startswith("(", self.position, end):
            return
        links, after = self._destination(self.position + 1, end)
        if closing := _LINK_END.match(self._text, after, end):
            self.links += links
            self._markup(*opening.span())
            self._markup(start, closing.end())
            self.position = closing.end()

    def _destination(self, start: int, end: int) -> tuple[list[Link], int]:
        """The link, unless it leads out of the vault or only to a heading, and where the destination ends."""
        from markdown_it.helpers import parseLinkDestination

        text = self._text
        start = space.end() if (space := _SPACE.match(text, start, end)) else start
        if start == end or not (parsed := parseLinkDestination(text, start, end)).ok:
            return [], start
        is_angled = text[start] == "<"
        start += is_angled
        written = text[start : parsed.pos - is_angled].partition("#")[0]
        if not written or _EXTERNAL.match(written):
            return [], parsed.pos
        target = unquote(_ESCAPE.sub(r"\1", written))
        return [Link(target, start, start + len(written), "angled" if is_angled else "markdown")], parsed.pos
