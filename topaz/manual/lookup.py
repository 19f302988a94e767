"""Answers a query with a section: an exact heading, slug, code or library name first, else the best ranked."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from topaz.manual import library
from topaz.manual.pages import Section, pages, sections
from topaz.manual.ranking import Document, Index, Speller
from topaz.manual.samples import runnable_samples
from topaz.runtime.library.declare import Member

_CODE = re.compile(r"\btpz[ -]?(\d{4})\b|^(\d{4})$")
_ADDRESS = re.compile(r"^(?:\w+://\S*?/)?(?:docs/)?|(?:\.md)?/?(?:#\S*)?$")
_DECORATION = re.compile(r"^[#`'\"\s]+|(?<=\w)(?:<[^<>]*>)?(?:\([^()]*\))?[`'\"\s]*$")
_MOST_RELATED = 5


class Answer(NamedTuple):
    section: Section
    heading: str
    markdown: str


class Catalogue:
    def __init__(self) -> None:
        self._by_heading = {section.heading: section for section in reversed(sections())}
        self._by_slug = {page.page.slug: page for page in pages()}
        self._by_table = {name: section for section in sections() for name in section.tables}
        self._by_code = {found.heading[3:7]: found for found in sections() if found.heading.startswith("TPZ")}
        # Later entries win: a heading over an alias, and the earlier of two sections.
        self._by_name = {alias.casefold(): found for found in reversed(sections()) for alias in found.aliases}
        self._by_name |= {section.heading.casefold(): section for section in reversed(sections())}
        self._members: defaultdict[str, list[Member]] = defaultdict(list)
        for member in library.all_members():
            for name in {member.name.casefold(), member.qualified_name.casefold()}:
                self._members[name].append(member)
        self._member_speller = Speller(list(self._members))
        self._heading_speller = Speller(heading.casefold() for heading in self._by_heading)
        titles = {page.page: page.heading for page in pages()}
        self._index = Index(
            [
                Document(found.heading, found.aliases, titles[found.page], found.own_text, found.page.weight)
                for found in sections()
            ]
        )

    def find(self, query: str) -> tuple[Answer | None, list[Section]]:
        """The answer, and other sections worth reading: the nearest ones when there is no answer."""
        hits, understood = self._index.rank(query)
        ranked = [sections()[hit.position] for hit in hits[: _MOST_RELATED + 1]]
        answer = self._exact(query) or self._misspelt_member(query, ranked)
        if answer is None and understood:
            answer = _whole(ranked[0])
        if answer is None:
            alike = self._heading_speller.alike(query.casefold(), len(query))
            return None, list(dict.fromkeys([*ranked, *(self._by_name[name] for name in alike)]))[:_MOST_RELATED]
        neighbours = [answer.section, *ranked, *self._by_slug[answer.section.page.slug].walk()]
        return answer, [found for found in dict.fromkeys(neighbours) if found.heading != answer.heading][:_MOST_RELATED]

    def _exact(self, query: str) -> Answer | None:
        if not query.strip():
            return _whole(pages()[0])
        name = _DECORATION.sub("", query)
        folded = " ".join(name.casefold().split())
        code = _CODE.search(folded)
        section = (
            self._by_heading.get(query.strip())
            or self._by_heading.get(name)
            or (self._by_code.get(code[1] or code[2]) if code else None)
            or (self._by_table.get(name) if name else None)
            or self._by_slug.get(_ADDRESS.sub("", folded))
        )
        if section:
            return _whole(section)
        section = self._by_name.get(" ".join(query.casefold().split())) or self._by_name.get(folded)
        receiver, _, member = folded.rpartition(".")
        # In `xs.push` the receiver is only somebody's variable.
        members = self._members.get(folded) or (
            self._members.get(member) if len(receiver) < 3 and not section else None
        )
        if members:
            return self._member_answer(members, section)
        return _whole(section) if section else None

    def _misspelt_member(self, query: str, ranked: list[Section]) -> Answer | None:
        """Only for what is written like a library name: a plain word is left to the ranking."""
        name = _DECORATION.sub("", query)
        if " " in name or (ranked and "." not in name and name[1:].islower()):
            return None
        corrected = self._member_speller.correct(name.casefold())
        if corrected is None or ("." in name and len(name.rpartition(".")[2]) < 4):
            return None
        return self._member_answer(self._members[corrected], None)

    def _member_answer(self, members: list[Member], topic: Section | None) -> Answer:
        """`topic` is a section of the same name: "union" is a method of sets, and also a kind of type."""
        home = self._by_table[members[0].table.name]
        parts = [library.entry(member) for member in members]
        if topic:
            parts.append(topic.markdown)
        else:
            used = re.compile(library.usage(members[0]))
            uses = [sample for sample in runnable_samples() if used.search(sample.source) and not sample.files]
            if uses:
                best = min(uses, key=lambda sample: (sample.section is not home, len(sample.source)))
                parts.append(f'Used in "{best.section.heading}":\n\n```topaz\n{best.source}\n```')
        heading = members[0].qualified_name if len(members) == 1 else members[0].name
        return Answer(home, heading, "\n\n".join(parts))


@cache
def catalogue() -> Catalogue:
    return Catalogue()


def _whole(section: Section) -> Answer:
    return Answer(section, section.heading, section.markdown)
