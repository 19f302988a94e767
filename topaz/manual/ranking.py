"""Ranks documents for a query: BM25 over names and text, plus a bonus for a name that the query holds as a phrase.

The phrase bonus is what tells "int to float" from "float to int". A word that the manual never uses is replaced by
the nearest one that it does.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from topaz.diagnostics.spelling import edit_distance
from topaz.manual import words

_HEADING_WEIGHT, _ALIAS_WEIGHT, _CONTEXT_WEIGHT = 1.3, 0.9, 0.3
_PHRASE_WEIGHT, _WEAK_WEIGHT = 2.0, 0.4
_SATURATION, _LENGTH_PENALTY = 1.2, 0.45
# Bounds on the work for one query, whatever it holds.
_MOST_TERMS, _LONGEST_PHRASE, _SPELLINGS_TRIED = 16, 6, 12


class Document(NamedTuple):
    heading: str
    aliases: Sequence[str]
    keywords: str
    """Words that count as much as an alias does, but make no phrase."""
    context: str
    text: str
    weight: float


class Hit(NamedTuple):
    position: int
    score: float


class Speller:
    def __init__(self, vocabulary: Iterable[str]) -> None:
        self._counts = Counter(vocabulary)
        self._by_pair: defaultdict[str, list[str]] = defaultdict(list)
        for word in self._counts:
            for pair in _pairs(word):
                self._by_pair[pair].append(word)

    def correct(self, word: str) -> str | None:
        """The commonest of the nearest known words, if it is near enough to be a slip."""
        if len(word) < 4:
            return None
        allowed = 1 if len(word) < 8 else 2
        # Slips rarely hit the first letter, and allowing them to turns unknown words into unrelated known ones.
        close = [(edit_distance(word, known), -self._counts[known], known) for known in self.alike(word, allowed)]
        close = [found for found in close if found[0] <= allowed and (found[2][0] == word[0] or len(word) > 5)]
        return min(close)[2] if close else None

    def alike(self, word: str, length_slack: int) -> list[str]:
        shared = Counter(
            known
            for pair in sorted(_pairs(word))
            for known in self._by_pair.get(pair, ())
            if abs(len(known) - len(word)) <= length_slack
        )
        return [known for known, _ in shared.most_common(_SPELLINGS_TRIED)]


class Index:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._weights = [document.weight for document in documents]
        self._postings: defaultdict[str, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
        self._phrases: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)
        texts = [Counter(words.terms(document.text) + words.name_parts(document.text)) for document in documents]
        usual_length = sum(text.total() for text in texts) / len(texts)
        for position, (document, text) in enumerate(zip(documents, texts, strict=True)):
            damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * text.total() / usual_length)
            for term, count in text.items():
                self._postings[term][position] += count / (count + damping)
            fields = (document.heading, " ".join([*document.aliases, document.keywords]), document.context)
            for field, weight in zip(fields, (_HEADING_WEIGHT, _ALIAS_WEIGHT, _CONTEXT_WEIGHT), strict=True):
                for term in {*words.terms(field), *words.name_parts(field)}:
                    self._postings[term][position] += weight
            for name in (document.heading, *document.aliases):
                self._phrases[tuple(words.terms(name))].add(position)
        everything = " ".join(" ".join((found.heading, *found.aliases, found.text)) for found in documents)
        spellings = [*words.words(everything), *words.synonym_words()]
        self.vocabulary = sorted(set(spellings))
        self._speller = Speller(spellings)

    def rank(self, query: str) -> tuple[list[Hit], bool]:
        """The documents that match, best first, and whether enough of the query was understood to trust them."""
        spaced = re.sub(r"\b[A-Za-z]+\b", lambda name: self._spaced(name[0]), query)
        asked = words.words(spaced)[:_MOST_TERMS]
        known = [term for word in asked if (term := self._known_term(word))]
        rarity = {term: self._rarity(term) for term in known}
        total = sum(rarity.values())
        scores: defaultdict[int, float] = defaultdict(float)
        covered: defaultdict[int, float] = defaultdict(float)
        for term, worth in rarity.items():
            for position, strength in self._postings[term].items():
                scores[position] += worth * strength
                covered[position] += worth / total
        for position, worth in self._phrase_worths(known, rarity).items():
            scores[position] += _PHRASE_WEIGHT * worth * (worth / total) ** 2
        hits = [Hit(at, score * self._weights[at] * (0.5 + covered[at])) for at, score in scores.items()]
        hits.sort(key=lambda hit: (-hit.score, hit.position))
        # Guessed spellings alone, beside a word that is simply foreign, are a query about something else.
        is_anchored = len(known) == len(asked) or any(words.term(word) in self._postings for word in asked)
        return hits, bool(known) and is_anchored and len(known) * 2 >= len(asked)

    def scores(self) -> dict[str, list[tuple[int, float]]]:
        """What each term alone is worth to the documents that hold it, by their positions, for a search elsewhere."""
        return {
            term: [(at, round(self._rarity(term) * strength * self._weights[at], 2)) for at, strength in found.items()]
            for term, found in sorted(self._postings.items())
        }

    def _rarity(self, term: str) -> float:
        rarity = math.log(1 + len(self._weights) / len(self._postings[term]))
        return rarity * _WEAK_WEIGHT if term in words.weak_terms() else rarity

    def _spaced(self, name: str) -> str:
        """Another language's `assertEquals` means nothing here, but its parts do."""
        return name if words.term(name.casefold()) in self._postings else " ".join(words.humps(name))

    def _known_term(self, word: str) -> str | None:
        if (term := words.term(word)) in self._postings:
            return term
        corrected = self._speller.correct(word)
        return term if corrected and (term := words.term(corrected)) in self._postings else None

    def _phrase_worths(self, terms: Sequence[str], rarity: dict[str, float]) -> dict[int, float]:
        best: defaultdict[int, float] = defaultdict(float)
        for start in range(len(terms)):
            for end in range(start + 1, min(start + _LONGEST_PHRASE, len(terms)) + 1):
                phrase = tuple(terms[start:end])
                for position in self._phrases.get(phrase, ()):
                    best[position] = max(best[position], sum(rarity[term] for term in dict.fromkeys(phrase)))
        return best


def _pairs(word: str) -> set[str]:
    """Neighbouring letters in either order, so that a swap still shares its pair."""
    padded = f"^{word}$"
    return {"".join(sorted(padded[at : at + 2])) for at in range(len(padded) - 1)}
