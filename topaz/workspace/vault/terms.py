"""Turns text into the terms that FTS5 holds, and a person's query into one that FTS5 reads.

FTS5's own tokenisers stem only English, take a Chinese sentence for one word, and drop the signs of `C++`. So text is
cut up here, and FTS5 only splits at the spaces:

    Running C++ with --fast 東京    run c++ with -- fast 東 京

A query is a list of phrases, any of which may match. What was written as one word stays a phrase too, so `--fast` is
`-- fast` or `fast`. Where a script has no spaces, each two neighbours are a phrase.
"""

import re
import threading
import unicodedata
from functools import lru_cache
from itertools import pairwise

from Stemmer import Stemmer

TOKENISER = "ascii tokenchars '+#-'"

# Thai, Lao, Burmese, Khmer, kana, Han and Hangul. Korean has spaces, but joins its particles to its nouns.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003ffff"
_PICTURES = "\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
# To `\w`, the vowel signs of Indian scripts are not letters.
_TOKEN = re.compile(
    rf"(?:[^\W_{_UNSPACED}]++|[\u0900-\u0963\u0970-\u0dff])++(?:(?:\+\+|#)(?!\w))?"
    rf"|[{_UNSPACED}{_PICTURES}]|(?<![\w-])--(?=\w)"
)
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
# Accents on Latin and Greek letters, and the vowel points of Hebrew and Arabic. A mark on a Cyrillic letter stays.
_ACCENTS = re.compile("(?<=[a-zα-ω])[\u0300-\u036f]+|[\u0591-\u05bd\u05c1\u05c2\u064b-\u065f]")
_QUERY_WORD = re.compile(r'"[^"]+"|\S+')
_MOST_PHRASES = 64
# Where most notes are short, these words are rare enough to decide a question's ranking.
_FILLER = """a about am an and any are as at be been but by can could d did do does for from had has have how i if in is
    it its ll m me my of on or our re s should so t than that the their them there these they this to ve was we were
    what when where which who whom why will with would you your
    а бы был была были было в во вы где для до его ее если есть же за зачем и из или к как какая какие какой когда кто
    ли мне мои мой моя мы на о об от по почему при про с со у что чтобы это я"""

_ENGLISH, _RUSSIAN = Stemmer("english", 0), Stemmer("russian", 0)
_STEMMING = threading.Lock()  # a stemmer keeps its word in itself


def terms_of(text: str) -> list[str]:
    return list(map(_stem, _tokens(text)))


def phrases_of(query: str) -> list[str]:
    """Each is terms joined by spaces. Filler words are left out, unless the query has no others."""
    phrases, filler = [], []
    for word in _QUERY_WORD.findall(query):
        tokens = _tokens(word)
        is_unspaced = [bool(_IS_UNSPACED.match(token)) for token in tokens]
        for number, token in enumerate(tokens):
            if token in _FILLER_WORDS:
                filler.append(_stem(token))
            elif token != "--" and not (is_unspaced[number] and sum(is_unspaced[max(0, number - 1) : number + 2]) > 1):
                phrases.append(_stem(token))
        phrases += [" ".join(pair) for pair in pairwise(tokens) if all(map(_IS_UNSPACED.match, pair))]
        if len(tokens) > 1 and not _FILLER_WORDS.issuperset(tokens):
            phrases.append(" ".join(map(_stem, tokens)))
    return list(dict.fromkeys(phrases or filler))[:_MOST_PHRASES]


def any_of(phrases: list[str], *, as_prefixes: bool = False) -> str:
    """In FTS5's syntax. No term can hold a quote, so nothing that a person types is an operator."""
    return " OR ".join(f'"{phrase}"' + "*" * as_prefixes for phrase in phrases)


def _tokens(text: str) -> list[str]:
    if not text.isascii():
        plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
        return _TOKEN.findall(unicodedata.normalize("NFC", plain).replace("ё", "е"))
    return _TOKEN.findall(text.lower())


@lru_cache(maxsize=1 << 17)
def _stem(token: str) -> str:
    with _STEMMING:
        return str((_RUSSIAN if "а" <= token[-1] <= "я" else _ENGLISH).stemWord(token))


_FILLER_WORDS = frozenset(_FILLER.split())
