"""The five tools as a client sees them."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict  # pydantic refuses the one in `typing` before Python 3.12

from topaz.server.tool import READ_ONLY, Tool

INSTRUCTIONS = "For the Markdown vault: find notes with search_notes, and read_note before edit_note."

_Note = Annotated[str, Field(description="A note's path, name or alias, or a [[wikilink]].")]
_Section = Annotated[str, Field(description="A heading's text, or its entry in the outline. Subsections are included.")]
_Offset = Annotated[int, Field(ge=0, description="Where to go on: the `next_offset` of the last result.")]
_Names = Annotated[list[Annotated[str, Field(max_length=100)]], Field(max_length=20)]
_Operation = Literal[
    "create", "append", "replace", "replace_section", "set_property", "remove_property", "add_tag", "remove_tag"
]


class SearchArguments(TypedDict, total=False):
    query: Annotated[str, Field(max_length=4000, description="Words, a title or a question. It has no operators.")]
    folder: Annotated[str, Field(description="Only notes in this folder or below it.")]
    tags: Annotated[_Names, Field(description="Only notes with all of these tags. `a` also matches `a/b`.")]
    properties: Annotated[
        dict[str, Any],
        Field(description="Only notes with these values, by name. A list matches by any item, and Books [[Books]]."),
    ]
    show: Annotated[_Names, Field(description="The properties to give with each match.")]
    sort: Annotated[str, Field(description="A property, `title`, `path` or `modified`. A leading `-` reverses it.")]
    limit: Annotated[int, Field(ge=1, description="How many matches at most; 10 by default.")]
    offset: _Offset


class ReadArguments(TypedDict):
    note: _Note
    section: NotRequired[_Section]
    offset: NotRequired[_Offset]


class LinksArguments(TypedDict, total=False):
    note: _Note
    offset: _Offset


class EditArguments(TypedDict):
    note: _Note
    operation: _Operation
    text: NotRequired[Annotated[str, Field(description="The new text, or the tag.")]]
    old_text: NotRequired[Annotated[str, Field(description="Text that occurs exactly once in the note.")]]
    section: NotRequired[_Section]
    key: NotRequired[Annotated[str, Field(description="A property's name.")]]
    value: NotRequired[Annotated[Any, Field(description="A text, number, boolean or list. A link is '[[Name]]'.")]]
    expected_hash: NotRequired[
        Annotated[str, Field(pattern="^[0-9a-f]{64}$", description="Refuse the edit unless this is still the sha256.")]
    ]


class MoveArguments(TypedDict):
    note: _Note
    to: Annotated[str, Field(description="The new path from the top of the vault, or a folder that ends with `/`.")]


class _Remarks(TypedDict, total=False):
    total: int
    truncated: bool
    next_offset: int
    left_out: Annotated[int, Field(description="How many notes Obsidian's settings exclude.")]
    problems: list[str]
    problems_total: int
    hint: str


class _Match(TypedDict):
    path: str
    title: str
    heading: str
    snippet: str
    properties: NotRequired[dict[str, Any]]


class Found(_Remarks):
    matches: list[_Match]
    tags: dict[str, int]


class Read(_Remarks):
    path: str
    sha256: str
    properties: dict[str, Any]
    outline: list[str]
    outline_total: NotRequired[int]
    content: str


class _Line(TypedDict):
    path: str
    line: int
    text: str


class _Broken(_Line):
    target: str


class Links(_Remarks):
    path: NotRequired[str]
    counts: dict[str, int]
    outgoing: NotRequired[list[_Line]]
    backlinks: NotRequired[list[_Line]]
    broken: list[_Broken]


class Edited(TypedDict):
    status: Literal["applied", "unchanged", "awaiting_review"]
    path: str
    sha256: str
    activity_id: NotRequired[str]
    proposal_id: NotRequired[str]


class Moved(_Remarks):
    status: Literal["applied", "unchanged"]
    path: str
    updated: list[str]
    activity_id: NotRequired[str]


_WRITES = {"readOnlyHint": False, "destructiveHint": True, "idempotentHint": False, "openWorldHint": False}

SEARCH = Tool(
    "search_notes",
    "Search notes",
    "Finds notes by their name, aliases, headings, properties and text, best first, each with a snippet. Without "
    "`query` it lists the notes that pass the filters, newest first. `tags` counts the commonest tags of all matches.",
    SearchArguments,
    Found,
    READ_ONLY | {"openWorldHint": True},  # the query may go to the user's embedding endpoint
)
READ = Tool(
    "read_note",
    "Read a note",
    "Gives a note's properties, its outline, and its text below the frontmatter, or one section of that.",
    ReadArguments,
    Read,
)
LINKS = Tool(
    "get_links",
    "Get a note's links",
    "Gives the links from a note, the links to it, and its broken links, each with its line. Links in properties "
    "count. Without `note` it gives the broken links of the whole vault.",
    LinksArguments,
    Links,
)
EDIT = Tool(
    "edit_note",
    "Edit a note",
    "Makes one small change and leaves every other byte alone. The operations: `create` (`note` is a new path; "
    "`text`); `append` (`text`, on the next line, at the end of the note or of a `section`); `replace` (`old_text`, "
    "`text`); `replace_section` (`section`, `text`; the heading stays, and subsections are replaced too); "
    "`set_property` (`key`, `value`); `remove_property` (`key`); `add_tag` and `remove_tag` (`text`). The status "
    "`awaiting_review` means that the note is unchanged until a person accepts the edit.",
    EditArguments,
    Edited,
    _WRITES,
)
MOVE = Tool(
    "move_note",
    "Move or rename a note",
    "Moves or renames a note, and rewrites every link that would break. It never overwrites a file.",
    MoveArguments,
    Moved,
    _WRITES,
)
