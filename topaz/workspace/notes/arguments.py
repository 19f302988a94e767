"""The tools' arguments."""

from typing import Annotated, Any, Literal, NotRequired, Required

from pydantic import BeforeValidator, ConfigDict, Field, with_config
from typing_extensions import TypedDict  # pydantic refuses the one in `typing` before Python 3.12

_Path = Annotated[str, Field(description="A note's path, relative to the vault, such as ideas/Entropy.md.")]
_Body = Annotated[str, Field(description="The note's Markdown, without frontmatter.")]
_Hash = Annotated[
    str,
    Field(
        min_length=1, description="The `sha256` that read_file gave. If the file has changed since, nothing is written."
    ),
]
_Offset = Annotated[int, Field(ge=0, description="How many items to skip: a cut result's `next_offset`.")]
_DryRun = Annotated[bool, Field(description="Report, and change nothing.")]
_AutoParents = Annotated[bool, Field(description="Choose missing parents by meaning (default true).")]
_LEVELS = "1 domain, 2 topic, 3 group, 4 single idea, 5 raw material."
_LinkType = Literal["hierarchy", "derived_from", "semantic", "temporary", "tag", "analogy", "error"]
_Type = Literal["meta", "core", "pattern", "module", "quant", "artifact"]


def _whole_number(value: object) -> object:
    """A `Literal` alone takes `true` and 1.0 for 1."""
    if isinstance(value, bool | float):
        raise ValueError("it must be a whole number")
    return value


def _list_from_text(value: object) -> object:
    """Some clients send a list as its JSON text. The tool reads that, so a text is let through."""
    return [value] if isinstance(value, str) else value


_Level = Annotated[Literal[1, 2, 3, 4, 5], BeforeValidator(_whole_number)]


@with_config(ConfigDict(extra="allow"))
class _Link(TypedDict):
    entity: Annotated[str, Field(min_length=1)]
    link_type: NotRequired[_LinkType]


class NewKeys(TypedDict, total=False):
    """What `write_file` holds a key to, unless the note has that value already."""

    level: Annotated[Literal[0, 1, 2, 3, 4, 5], BeforeValidator(_whole_number)]
    parents_meta: list[_Link]


class _Paged(TypedDict, total=False):
    offset: _Offset
    limit: Annotated[int, Field(ge=1, description="The most items to return (default: as many as fit).")]


class _Sized(_Paged, total=False):
    max_chars: Annotated[int, Field(description="A chunk's size (default 1200).")]
    overlap_chars: Annotated[int, Field(description="Characters repeated from before a chunk (default 120).")]


class Nothing(TypedDict):
    pass


class OneNote(TypedDict):
    path: _Path


class Relatives(OneNote, _Paged):
    pass


class ListFiles(_Paged, total=False):
    level: Annotated[_Level, Field(description=_LEVELS)]
    sign: Annotated[str, Field(description="Text that the sign contains; case counts.")]
    subfolder: Annotated[str, Field(description="Only notes below this folder.")]
    no_metadata: Annotated[bool, Field(description="Only notes without frontmatter.")]


class WriteFile(OneNote, total=False):
    content: Required[_Body]
    metadata: Annotated[
        dict[str, Any],
        Field(
            description="The whole frontmatter: type, level (0 to 5), sign, status, tags, parents (names), "
            "parents_meta ({entity, link_type}) and any others. Keys left out are removed. Omit it to keep them all."
        ),
    ]
    content_lock: Annotated[bool, Field(description="Keep an existing note's body, and ignore `content`.")]
    expected_hash: _Hash


class UpdateMetadata(OneNote):
    metadata: Annotated[dict[str, Any], Field(description="The keys to set. null or [] removes a key.")]
    expected_hash: NotRequired[_Hash]


class AddEntity(OneNote, total=False):
    content: Required[_Body]
    level: Annotated[_Level, Field(description=f"{_LEVELS} Default 5.")]
    type: Annotated[_Type, Field(description="Default: by level.")]
    sign: Annotated[str, Field(description="Default: computed from the text.")]
    parents: Annotated[list[_Link], Field(description="`entity` is a note's name.")]
    tags: Annotated[list[str], BeforeValidator(_list_from_text)]
    auto_parents: _AutoParents
    expected_hash: Annotated[str, Field(description="Leave it out: a new note has no hash, so any hash is stale.")]


class ProcessOrphans(TypedDict, total=False):
    dry_run: _DryRun
    auto_parents: _AutoParents
    limit: Annotated[int, Field(ge=0, description="The most notes to take (default 50).")]
    offset: Annotated[int, Field(ge=0, description="How many waiting notes to skip.")]
    expected_hash: Annotated[
        str,
        Field(
            min_length=1, description="The `sha256` of a dry run. If its notes have changed since, nothing is written."
        ),
    ]


class SuggestMetadata(OneNote, total=False):
    context: Annotated[
        dict[str, Any],
        Field(description="Frontmatter keys, such as `level` or `tags`, laid over the note's for this call only."),
    ]


class SuggestParents(OneNote, total=False):
    top_n: Annotated[int, Field(description="How many candidates (default 3).")]


class RecalcSigns(TypedDict, total=False):
    dry_run: _DryRun


class IndexAll(_Paged, total=False):
    with_embeddings: Annotated[bool, Field(description="Also embed new and changed text (PRIZMA and SLOI).")]
    rebuild: Annotated[bool, Field(description="With embeddings: embed everything again.")]


class ChunkText(_Sized, total=False):
    text: Required[str]
    source_id: Annotated[str, Field(description="Goes into each chunk's id.")]


class ChunkFile(OneNote, _Sized):
    pass


class SearchChunks(TypedDict, total=False):
    query: Required[Annotated[str, Field(description="What to look for, in your own words.")]]
    top_k: Annotated[int, Field(description="How many matches, 1 to 50 (default 8).")]
    path: Annotated[str, Field(description="Search only this note.")]
    score_mode: Annotated[
        Literal["auto", "raw", "centered"],
        Field(description="`centered` first subtracts the mean vector; `auto`, the default, does from 50 chunks."),
    ]


class Embed(TypedDict):
    text: str
