"""Answers a query with a section: an exact heading, slug, code or library name first, else the best ranked."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from topaz.diagnostics.spelling import edit_distance
from topaz.manual import library
from topaz.manual.explanations import by_code
from topaz.manual.pages import Section, pages, sections
from topaz.manual.ranking import Document, Index, Speller
from topaz.manual.samples import runnable_samples
from topaz.runtime.library.declare import Member

_CODE = re.compile(r"\btpz[ -]?(\d{4})\b|^(\d{4})$")
_ADDRESS = re.compile(r"^(?:\w+://\S*?/)?(?:docs/)?|(?:\.md)?/?(?:#\S*)?$")
_DECORATION = re.compile(r"^[#`'\"\s]+|(?<=\w)(?:<[^<>]*>)?(?:\([^()]*\))?[`'\"\s]*$")
_CODE_BLOCK = re.compile(r"^```.*?^```$", re.MULTILINE | re.DOTALL)
_MOST_RELATED = 5
_LONGEST_MESSAGE = 300
_CLOSE_SHARE = 0.65
# A title names several topics, and the section on one of them is the better answer.
_WHOLE_PAGE_WEIGHT = 0.85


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
        self.index = Index([_document(section, titles[section.page]) for section in sections()])

    def find(self, query: str) -> tuple[Answer | None, list[Section]]:
        """The answer, and other sections worth reading: the nearest ones when there is no answer."""
        hits, understood = self.index.rank(query)
        ranked = [sections()[hit.position] for hit in hits[: _MOST_RELATED + 1]]
        answer = self._exact(query) or self._pasted_message(query) or self._misspelt_member(query)
        if answer is None and understood:
            # Too close to call: sending both saves the reader a second query.
            is_close = len(hits) > 1 and hits[1].score >= hits[0].score * _CLOSE_SHARE
            answer = _with_runner_up(*ranked[:2]) if is_close else _whole(ranked[0])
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
        spellings = (" ".join(query.casefold().split()), folded, folded.replace("_", ""))
        section = next(filter(None, map(self._by_name.get, spellings)), None)
        receiver, _, member = folded.replace("_", "").rpartition(".")
        # In `xs.push` the receiver is only somebody's variable.
        members = self._members.get(folded) or (
            self._members.get(member) if len(receiver) < 3 and not section else None
        )
        if members:
            return self._member_answer(members, section)
        return _whole(section) if section else None

    def _pasted_message(self, query: str) -> Answer | None:
        """The names and types in a diagnostic are its longest words, and would lead the ranking astray."""
        message = query[:_LONGEST_MESSAGE].casefold()
        for code, entry in sorted(by_code().items()):
            if entry.says and re.search(entry.says, message):
                return _whole(self._by_code[code[3:]])
        return None

    def _misspelt_member(self, query: str) -> Answer | None:
        """Only for what is written like a library name: a plain word is left to the ranking."""
        name = _DECORATION.sub("", query)
        receiver, dot, member = name.casefold().rpartition(".")
        if " " in name or member in self._members or (not dot and name[1:].islower()):
            return None
        corrected = self._member_speller.correct(member)
        # Two slips would turn another language's name into an unrelated one of ours.
        if corrected is None or edit_distance(member, corrected) > 1:
            return None
        members = self._members.get(receiver + dot + corrected)
        return self._member_answer(members, None) if members else None

    def _member_answer(self, members: list[Member], topic: Section | None) -> Answer:
        """`topic` is a section that goes by the same name: "union" is a kind of type, and also a method of sets."""
        parts = [library.entry(member) for member in members]
        if topic:
            return Answer(topic, topic.heading, "\n\n".join([topic.markdown, *parts]))
        home = self._by_table[members[0].table.name]
        used = re.compile(library.usage(members[0]))
        if uses := [sample for sample in runnable_samples() if not sample.files and used.search(sample.source)]:
            best = min(uses, key=lambda sample: (sample.section is not home, len(sample.source)))
            parts.append(f'Used in "{best.section.heading}":\n\n```topaz\n{best.source}\n```')
        heading = members[0].qualified_name if len(members) == 1 else members[0].name
        return Answer(home, heading, "\n\n".join(parts))


@cache
def catalogue() -> Catalogue:
    return Catalogue()


def _whole(section: Section) -> Answer:
    return Answer(section, section.heading, section.markdown)


def _with_runner_up(best: Section, second: Section) -> Answer:
    # A whole page is long enough already, and may hold the other section.
    if 1 in (best.level, second.level) or second in best.children or best in second.children:
        return _whole(best)
    return Answer(best, best.heading, f"{best.markdown}\n\n{second.markdown}")


def _document(section: Section, title: str) -> Document:
    members = " ".join(member.name for member in library.all_members() if member.table.name in section.tables)
    # The names in a code's examples say nothing about the code.
    text = _CODE_BLOCK.sub("", section.own_text) if section.heading.startswith("TPZ") else section.own_text
    weight = section.page.weight * (_WHOLE_PAGE_WEIGHT if section.level == 1 else 1)
    return Document(section.heading, section.aliases, members, title, text, weight)
