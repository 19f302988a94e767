"""The data that `search.js` searches: the index of `topaz docs QUERY`, with each word's scores worked out."""

from topaz.manual import words
from topaz.manual.lookup import catalogue
from topaz.manual.pages import Section, contents, pages, sections
from topaz.manual.web.addresses import address, members_of, page_path
from topaz.manual.web.prose import opening_words
from topaz.runtime.library.declare import Member
from topaz.text import Json, compact_json

_LONGEST_SUMMARY = 200


def index_script() -> str:
    """A script and not JSON, because a page that was opened from a disk may not fetch a file."""
    index = catalogue().index
    titles = {page.page: page.heading for page in pages()}
    data = {
        # JavaScript's `\w` knows only ASCII.
        "token": words.TOKEN.pattern.replace(r"[^\W_]", r"[\p{L}\p{N}]"),
        "filler": contents()["filler"].split(),
        "sections": [_section(section, titles[section.page]) for section in sections()],
        "members": [_member(member, found, titles[found.page]) for found in sections() for member in members_of(found)],
        "terms": {word: words.term(word) for word in index.vocabulary if words.term(word) != word},
        "scores": index.scores(),
    }
    return f"const SEARCH_INDEX = {compact_json(data)};\n"


def _section(section: Section, title: str) -> Json:
    return {
        "title": section.heading.replace("`", ""),
        "place": title if section.level > 1 else section.page.group,
        "address": address(section),
        "summary": opening_words(section.own_text)[:_LONGEST_SUMMARY],
        "names": [name.casefold() for name in (section.heading.replace("`", ""), *section.aliases)],
        "phrases": [" ".join(words.terms(name)) for name in (section.heading, *section.aliases)],
    }


def _member(member: Member, section: Section, title: str) -> Json:
    return {
        "title": member.qualified_name,
        "place": title,
        "address": f"{page_path(section.page)}#{member.qualified_name}",
        "summary": opening_words(member.doc)[:_LONGEST_SUMMARY],
        "names": [member.qualified_name.casefold(), member.name.casefold()],
    }
