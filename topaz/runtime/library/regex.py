"""`Regex` and `Match`."""

from __future__ import annotations

from functools import lru_cache

from topaz.runtime.library.declare import Table
from topaz.runtime.library.regex_search import searcher
from topaz.runtime.library.regex_syntax import InvalidPattern, Syntax
from topaz.runtime.render import render
from topaz.runtime.values import ERR, NONE, OK, SOME, Opaque, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from topaz.runtime.library.regex_search import Found

REGEX = Table("Regex")
MATCH = Table("Match")


class Regex(Opaque):
    __slots__ = ("group_count", "names", "pattern", "search", "searcher")
    type_name = "Regex"

    def __init__(self, pattern: str) -> None:
        syntax = Syntax(pattern)
        self.pattern = pattern
        self.names = sorted(syntax.names.items())
        self.group_count = syntax.group_count
        self.searcher = searcher(syntax)
        self.search = self.searcher.quickest_search()

    def render(self) -> str:
        return f"Regex({self.pattern})"


class Match(Opaque):
    __slots__ = ("found", "regex")
    type_name = "Match"
    comparable = True

    def __init__(self, regex: Regex, found: Found) -> None:
        self.regex = regex
        self.found = found

    def fields(self) -> dict[str, Value]:
        return {name: member.call(self) for name, member in MATCH.members.items()}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Match) and self.fields() == other.fields()

    def render(self) -> str:
        return f"Match {{ {', '.join(f'{name}: {render(value)}' for name, value in self.fields().items())} }}"


MATCH.shared = {"new": Match}

_cached_regex = lru_cache(maxsize=256)(Regex)


@REGEX.function("compile(pattern: string) -> Result<Regex, string>")
def compile_pattern(pattern: str) -> Value:
    r"""The dialect has `.`, `^`, `$`, `*`, `+`, `?`, `|`, classes, `\d`, `\w`, `\s` and plain, `(?:` and `(?<name>`
    groups. It has no flags, `{n}`, lazy forms, lookaround or `\b`. In source, double each backslash."""
    try:
        return (OK, _cached_regex(pattern))
    except InvalidPattern as error:
        return (ERR, f"Regex.compile: invalid pattern: {error}")


@REGEX.method("isMatch(text: string) -> bool")
def is_match(regex: Regex, text: str) -> bool:
    """Whether the pattern matches anywhere in the text. For the whole text, anchor it with `^` and `$`."""
    return regex.search(text) is not None


@REGEX.method("find(text: string) -> Option<Match>")
def find(regex: Regex, text: str) -> Value:
    """The leftmost match, or `None`."""
    found = regex.search(text)
    return (SOME, Match(regex, found)) if found else NONE


@REGEX.method("findAll(text: string) -> Array<Match>")
def find_all(regex: Regex, text: str) -> list[Match]:
    """Every match from left to right, without overlaps. After an empty match the search moves one scalar on."""
    matches = []
    for found in regex.searcher.scan(text):  # a comprehension would cost as much as a short search
        matches.append(Match(regex, found))
    return matches


@REGEX.method("split(text: string) -> Array<string>")
def split(regex: Regex, text: str) -> list[str]:
    """The pieces around the matches, empty ones included. Captures are not inserted."""
    return regex.searcher.split(text)


@REGEX.method("replaceAll(text: string, replacement: string) -> string")
def replace_all(regex: Regex, text: str, replacement: str) -> str:
    """Replaces every match. The replacement is plain text: `$1` means nothing in it."""
    return replacement.join(regex.searcher.split(text))


@MATCH.property("start: int")
def match_start(match: Match) -> int:
    """The position, in scalars, where the match begins."""
    return match.found.start()


@MATCH.property("end: int")
def match_end(match: Match) -> int:
    """The position just past the match."""
    return match.found.end()


@MATCH.property("text: string")
def match_text(match: Match) -> Value:
    """The matched text."""
    return match.found[0]


@MATCH.property("groups: Array<Option<string>>")
def groups(match: Match) -> list[Value]:
    """What each capture group took, or `None` if it took no part. Index 0 is the first group, not the whole match."""
    return [NONE if capture is None else (SOME, capture) for capture in match.found.groups()]


@MATCH.property("named: Map<string, string>")
def named(match: Match) -> dict[str, str]:
    """The named groups that took part, sorted by name."""
    return {name: capture for name, index in match.regex.names if (capture := match.found[index + 1]) is not None}
