"""The operations of `edit_note`. Each takes a note and gives its new text, in which no other byte has changed."""

import re
from typing import Any

from topaz.text import line_end_of, with_line_end
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats import frontmatter
from topaz.workspace.formats.frontmatter import REMOVE, NoteText
from topaz.workspace.formats.markdown.blocks import LINE_END
from topaz.workspace.formats.markdown.body import Body
from topaz.workspace.formats.markdown.resolving import folded
from topaz.workspace.formats.properties import TAG_KEYS, listed
from topaz.workspace.vault.paging import clipped
from topaz.workspace.vault.sections import Section, find_section
from topaz.workspace.vault.summary import tag_key

_BLANK_LINES = re.compile(r"(?:[ \t]*+(?:\r\n|\r|\n))*+")
_ONLY_TAGS = re.compile(r"(?:[ \t]++#\S++)*+[ \t]*+(?![^\r\n])")
_TAG_SEPARATOR = re.compile(r"\s*[,，]\s*|\s+")


def append(note: NoteText, text: str, section: str = "") -> str:
    """On a line of its own. In a section it goes above the blank lines that close it."""
    place = len(note.text)
    if section:
        body = Body(note.below_head)
        place = len(note.bom + note.head) + _content_of(body, find_section(body, section))[1]
    return _with_lines(note, place, place, text)


def replace_section(note: NoteText, section: str, text: str) -> str:
    """The heading stays, and so do the blank lines around the content."""
    body, offset = Body(note.below_head), len(note.bom + note.head)
    found = find_section(body, section)
    text = text[_after_blank_lines(text, 0) :]
    # `read_note` gives a section with its heading, which must not be doubled when it is passed back.
    first = Body(text).headings[:1]
    if first and (first[0].start, first[0].level, first[0].text) == (0, found.heading.level, found.heading.text):
        text = text[_after_blank_lines(text, first[0].end) :]
    text = text[: _after_last_line(text, 0, len(text))]
    start, end = _content_of(body, found)
    if LINE_END.split(text) == LINE_END.split(body.text[start:end]):
        return note.text
    return _with_lines(note, offset + start, offset + end, text)


def replace(note: NoteText, old_text: str, text: str) -> str:
    """Any line end in `old_text` matches any in the note."""
    whole = note.text
    pattern = re.compile(r"(?>\r\n|\r|(?<!\r)\n)".join(map(re.escape, LINE_END.split(old_text))))
    if not (found := pattern.search(whole)):
        raise WorkspaceError("not_found", "`old_text` is not in the note; copy it exactly from read_note")
    if again := pattern.search(whole, found.start() + 1):
        lines = " and ".join(str(len(LINE_END.findall(whole, 0, it.start())) + 1) for it in (found, again))
        message = f"`old_text` occurs more than once, first on lines {lines}; add some of the text around it"
        raise WorkspaceError("invalid_argument", message)
    return whole[: found.start()] + with_line_end(text, line_end_of(whole)) + whole[found.end() :]


def set_property(note: NoteText, key: str, value: Any) -> str:
    key = _as_written(note, key)
    is_list = isinstance(note.values.get(key), list) or key in (*TAG_KEYS, "aliases")
    if is_list and isinstance(value, str) and value.lstrip().startswith("[") and listed(value) != [value]:
        value = listed(value)  # some clients send a list as its JSON text
    return frontmatter.edit(note, {key: value}).text


def remove_property(note: NoteText, key: str) -> str:
    return frontmatter.edit(_readable(note), {_as_written(note, key): REMOVE}).text


def add_tag(note: NoteText, text: str) -> str:
    tag = text.strip().removeprefix("#")
    if Body("#" + tag).tags != [tag]:
        rule = "a tag has letters, digits, `_`, `-` and `/`, and not digits alone"
        raise WorkspaceError("invalid_argument", f"{clipped(text, 80)!r} is not a tag: {rule}")
    key = next((key for key in _tag_keys(note)), TAG_KEYS[0])
    value, written = note.values.get(key), note.spellings.get(key)
    if any(tag_key(tag) == _key_of(item) for key in _tag_keys(note) for item in _items(note.spellings[key])):
        return note.text
    if isinstance(written, str) and listed(written) == [written] and (separator := _TAG_SEPARATOR.search(written)):
        return frontmatter.edit(note, {key: written + separator[0] + tag}).text
    return frontmatter.edit(note, {key: [*listed(value if isinstance(value, list) else written), tag]}).text


def remove_tag(note: NoteText, text: str) -> str:
    """From the properties and the body. Inside a sentence the word stays, and only its `#` goes."""
    tag, changes = tag_key(text), dict[str, Any]()
    for key in _tag_keys(_readable(note)):
        value, written = note.values[key], note.spellings[key]
        pairs = zip(value if isinstance(value, list) else _items(written), _items(written), strict=True)
        kept = [item for item, spelling in pairs if _key_of(spelling) != tag]
        if len(kept) < len(_items(written)):
            separator = _TAG_SEPARATOR.search(written) if listed(written) == [written] else None
            changes[key] = separator[0].join(kept) if separator else kept
    note = frontmatter.edit(note, changes)
    body, parts, done = note.body, [], 0
    for found in Body(body).tag_places:
        if tag_key(found.name) == tag:
            before = body[done : found.start]
            if _ONLY_TAGS.match(body, found.end):
                parts.append(before.removesuffix(" "))
                done = found.end + (not before.endswith(" ") and body.startswith(" ", found.end))
            else:
                parts.append(before)
                done = found.start + 1
    return note.bom + note.head + "".join(parts) + body[done:]


def _readable(note: NoteText) -> NoteText:
    """Where the properties are not known, finding nothing to remove would be a wrong answer."""
    if note.error:
        raise WorkspaceError("invalid_content", f"the frontmatter is not valid YAML ({note.error}); mend it first")
    return note


def _as_written(note: NoteText, key: str) -> str:
    """Obsidian takes `Status` and `status` for one property."""
    return key if key in note.values else next((own for own in note.values if folded(own) == folded(key)), key)


def _tag_keys(note: NoteText) -> list[str]:
    return [key for key in TAG_KEYS if key in note.values]


def _items(written: Any) -> list[Any]:
    is_one_text = isinstance(written, str) and listed(written) == [written]
    return _TAG_SEPARATOR.split(written) if is_one_text else listed(written)


def _key_of(item: Any) -> str | None:
    return tag_key(item) if isinstance(item, str) else None


def _content_of(body: Body, section: Section) -> tuple[int, int]:
    """Its whole lines, without the heading and the blank lines at either end."""
    end = _after_last_line(body.text, section.heading.end, section.end)
    return min(_after_blank_lines(body.text, section.heading.end), end), end


def _after_blank_lines(text: str, start: int) -> int:
    return blank.end() if (blank := _BLANK_LINES.match(text, start)) else start


def _after_last_line(text: str, start: int, end: int) -> int:
    """Of those in the stretch that are not blank. `start` if there is none."""
    if not (length := len(text[start:end].rstrip())):
        return start
    return line_end.end() if (line_end := LINE_END.search(text, start + length, end)) else end


def _with_lines(note: NoteText, start: int, end: int, lines: str) -> str:
    whole = note.text
    line_end = line_end_of(whole)
    before, lines, after = whole[:start], with_line_end(lines, line_end), whole[end:]
    if lines and before != note.bom and not before.endswith(("\n", "\r")):
        lines = line_end + lines
    if lines and not lines.endswith("\n") and (after or whole.endswith(("\n", "\r")) or whole == note.bom):
        lines += line_end
    # The next heading may be an underlined one, which would take in the line above it.
    if lines and after[:1].strip() not in ("", "#"):
        lines += line_end
    return before + lines + after
