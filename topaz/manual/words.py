"""Text to search terms. Queries and the manual go through the same steps, so the stems need only agree."""

import re
from functools import cache, lru_cache

from topaz.manual.pages import contents

# A lone `?` counts only where it does not end a word, or every question would be about the `?` operator.
TOKEN = re.compile(r"[^\W_]+|\?\?=?|\?\.|\|>|\.\.[<.]?|>>|=>|->|\*\*|&&|\|\||\+\+|\+=|[=!]=|(?<![\w)\]])[?%]")
# This frames a question with a word that elsewhere names a subject: "date difference".
_FRAMING = re.compile(r"\b(?:the differences?|^differences?) between(?! (?:two )?(?:dates|sets|days))")
_HUMP = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_ENDINGS = (("ies", "y"), ("sses", "ss"), ("ing", ""), ("ed", ""), ("es", ""), ("s", ""), ("ly", ""), ("e", ""))
_SHORTEST_STEM = 3
# Stemming would merge each of these with an unrelated word: `using` with "use", `string` with "str".
_UNSTEMMED = {"using": "using", "string": "string", "strings": "string", "alias": "alias", "aliases": "alias"}


def words(text: str) -> list[str]:
    """In lower case and in order, without the filler words."""
    filler = _filler()
    return [word for word in TOKEN.findall(_FRAMING.sub(" ", text.casefold())) if word not in filler]


def terms(text: str) -> list[str]:
    return [term(word) for word in words(text)]


def humps(name: str) -> list[str]:
    return _HUMP.findall(name)


def name_parts(text: str) -> list[str]:
    """The terms inside names such as `startsWith`."""
    humped = (parts for token in TOKEN.findall(text) if not token.islower() and len(parts := humps(token)) > 1)
    return terms(" ".join(part for parts in humped for part in parts))


@lru_cache(maxsize=16384)
def term(word: str) -> str:
    stem = _stem(word)
    return _synonyms().get(stem, stem)


@cache
def weak_terms() -> frozenset[str]:
    return frozenset(terms(contents()["weak"]))


def synonym_words() -> list[str]:
    return [word for others in contents()["synonyms"].values() for word in others.split()]


def _stem(word: str) -> str:
    if word in _UNSTEMMED:
        return _UNSTEMMED[word]
    for ending, replacement in _ENDINGS:
        stem = word.removesuffix(ending)
        if stem != word and len(stem) >= _SHORTEST_STEM and not (ending == "s" and stem.endswith("s")):
            if ending in ("ing", "ed") and stem[-1] == stem[-2] and stem[-1] not in "lsd":
                return stem[:-1]
            return stem + replacement
    return word


@cache
def _filler() -> frozenset[str]:
    return frozenset(contents()["filler"].split())


@cache
def _synonyms() -> dict[str, str]:
    return {_stem(other): _stem(word) for word, others in contents()["synonyms"].items() for other in others.split()}
