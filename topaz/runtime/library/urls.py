"""`URL`. `urllib.parse` accepts much that Topaz refuses."""

from __future__ import annotations

from topaz.runtime.library.common import WHITE_SPACE, optional, utf8
from topaz.runtime.library.declare import Table
from topaz.runtime.library.keyed import Keyed
from topaz.runtime.values import ERR, OK, Value

URL = Table("URL")

_FORBIDDEN = frozenset([*WHITE_SPACE, *map(chr, range(0x20)), *map(chr, range(0x7F, 0xA0))])
_SCHEME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789+.-"
_ASCII_LOWER = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}


class _Malformed(Exception):
    pass


class Url(Keyed):
    __slots__ = ("fragment", "host", "path", "query", "scheme")
    type_name = "URL"

    def __init__(self, text: str) -> None:
        if not text or not _FORBIDDEN.isdisjoint(text):
            raise _Malformed("URL is empty or contains whitespace/control characters")
        scheme, colon, rest = text.partition(":")
        if not colon:
            raise _Malformed("missing scheme")
        self.scheme = scheme.translate(_ASCII_LOWER)
        if not scheme[:1].isalpha() or self.scheme.strip(_SCHEME_CHARACTERS):
            raise _Malformed("invalid scheme")
        rest, hash_mark, fragment = rest.partition("#")
        path, question_mark, query = rest.partition("?")
        host, authority = None, ""
        if path.startswith("//"):
            written, _, path = path[2:].partition("/")
            host, port = _host_and_port(written)
            authority, path = f"//{host}{port}", f"/{path}"
        self.host = host
        self.path = path
        self.query = [_query_pair(part) for part in query.split("&")] if query else []
        self.fragment = fragment if hash_mark else None
        super().__init__(f"{self.scheme}:{authority}{path}{question_mark}{query}{hash_mark}{fragment}")


def _host_and_port(authority: str) -> tuple[str, str]:
    if not authority or "@" in authority:
        raise _Malformed("authority must contain a host and no userinfo")
    host, colon, port = authority.partition(":")
    if not host:
        raise _Malformed("host is empty")
    if colon and not (port.isascii() and port.isdigit()):
        raise _Malformed("invalid port")
    return host.translate(_ASCII_LOWER), colon + port


def _query_pair(part: str) -> tuple[str, str]:
    key, _, value = part.replace("+", " ").partition("=")
    return _unescaped(key), _unescaped(value)


def _unescaped(text: str) -> str:
    data = utf8(text)
    decoded = bytearray()
    start = 0
    while (percent := data.find(b"%", start)) >= 0:
        digits = data[percent + 1 : percent + 3]
        if len(digits) < 2:
            raise _Malformed("dangling percent escape")
        if digits.strip(b"0123456789abcdefABCDEF"):
            raise _Malformed("invalid percent escape")
        decoded += data[start:percent]
        decoded.append(int(digits, 16))
        start = percent + 3
    try:
        return (decoded + data[start:]).decode()
    except UnicodeDecodeError:
        raise _Malformed("invalid UTF-8 percent escape") from None


@URL.function("parse(text: string) -> Result<URL, string>")
def parse(text: str) -> Value:
    """Reads an absolute URL. White space, a user name, an IPv6 host or a bad escape in the query is an `Err`."""
    try:
        return (OK, Url(text))
    except _Malformed as error:
        return (ERR, f"URL.parse: {error}")


@URL.method("scheme() -> string")
def url_scheme(url: Url) -> str:
    """The scheme, in lower case and without its colon."""
    return url.scheme


@URL.method("host() -> Option<string>")
def url_host(url: Url) -> Value:
    """The host in lower case, without the port. `None` if there is no `//` part."""
    return optional(url.host)


@URL.method("path() -> string")
def url_path(url: Url) -> str:
    """The path as written, not decoded. It is `/` for a host with no path."""
    return url.path


@URL.method("query() -> Map<string, Array<string>>")
def url_query(url: Url) -> dict[str, list[str]]:
    """The decoded values of each query key, with the keys in the order they first appear."""
    values: dict[str, list[str]] = {}
    for key, value in url.query:
        values.setdefault(key, []).append(value)
    return values


@URL.method("fragment() -> Option<string>")
def url_fragment(url: Url) -> Value:
    """What follows the `#`, not decoded. `None` if there is no `#`."""
    return optional(url.fragment)


@URL.method("toString() -> string")
def to_string(url: Url) -> str:
    """The text as given, with scheme and host in lower case and `/` for a missing path."""
    return url.text()
