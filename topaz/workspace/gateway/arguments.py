"""The arguments of the gateway's tools. Paths and sizes are left to the tools, which have codes for their faults."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import AfterValidator, ConfigDict, Field, with_config
from typing_extensions import TypedDict  # pydantic refuses the one in `typing` before Python 3.12

from topaz.text import utf16_length
from topaz.workspace import marker

DEFAULT_LIMIT = 100
MOST_EDITS = 20


def _units_at_most(most: int, *, blank: bool = True) -> AfterValidator:
    def validate(text: str) -> str:
        if utf16_length(text) > most:
            raise ValueError(f"it is longer than {most:,} UTF-16 units")
        if not (blank or text.strip()):
            raise ValueError("it is blank")
        return text

    return AfterValidator(validate)


def _distinct(items: list[Any]) -> list[Any]:
    if len(set(items)) < len(items):
        raise ValueError("it has an entry twice")
    return items


_ShortId = Annotated[str, Field(pattern="^[0-9a-f]{6}$")]
_Hash = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
_Uuid = Annotated[str, Field(pattern=f"^{marker.UUID.pattern}$")]
_Type = Annotated[str, Field(pattern="^[a-z][a-z0-9.-]{0,79}$")]
_FileId = Annotated[_ShortId, Field(description="A file's id, from tano_query_files: 6 hex digits.")]
_Path = Annotated[str, Field(description="A path relative to the workspace, with `/` between folders.")]
_Query = Annotated[str, Field(max_length=200, description="Text that the path must contain, in any case.")]
_Content = Annotated[str, Field(description="The file's complete new text. Keep its line ends and byte-order mark.")]
_BaseHash = Annotated[_Hash | None, Field(description="The sha256 of the text you read, or null for a new file.")]
_Reason = Annotated[
    str, Field(max_length=4_000, description="Why, for the person who decides."), _units_at_most(4_000, blank=False)
]
_NewOperationId = Annotated[
    _Uuid, Field(description="A UUID that you make. Sending it again with the same input queues nothing more.")
]
_Offset = Annotated[int, Field(ge=0, default=0, description="How many to skip: `nextOffset`.")]
_Operator = Literal["equals", "contains", "empty"]
_Direction = Literal["asc", "desc"]
_FileField = Annotated[str, Field(pattern="^(path|name|type|size|modified|tags|property:.{1,100})$")]
_ObjectField = Annotated[str, Field(pattern="^(name|type|description|archived|property:.{1,100})$")]


class Nothing(TypedDict):
    pass


class Paged(TypedDict):
    offset: NotRequired[_Offset]
    limit: NotRequired[
        Annotated[int, Field(ge=1, le=200, description="From 1 to 200. By default, as many as fit, up to 100.")]
    ]


class ListDocuments(Paged):
    query: NotRequired[_Query]


class FileFilter(TypedDict):
    field: _FileField
    operator: _Operator
    value: Annotated[str, Field(max_length=1_000)]


class FileSort(TypedDict):
    field: _FileField
    direction: _Direction


class Database(TypedDict):
    directory: str
    recursive: bool
    filters: Annotated[list[FileFilter], Field(max_length=20)]
    sort: FileSort
    groupBy: Annotated[str, Field(pattern="^(|path|name|type|size|modified|tags|property:.{1,100})$")]


class QueryFiles(ListDocuments):
    database: NotRequired[
        Annotated[
            Database,
            Field(
                description="A folder, filters and an order; every key is required. Fields: path, name, type, size, "
                'modified, tags, property:<key>. `directory` and `groupBy` may be "".'
            ),
        ]
    ]


class ReadFile(TypedDict):
    fileId: _FileId


class ObjectFilter(TypedDict):
    field: _ObjectField
    operator: _Operator
    value: Annotated[str, Field(max_length=2_000)]


class ObjectSort(TypedDict):
    field: _ObjectField
    direction: _Direction


class Reference(TypedDict):
    type: _Type
    id: _ShortId


class ObjectQuery(TypedDict):
    layout: Literal["table", "board", "gallery"]
    types: Annotated[list[_Type], Field(max_length=100), AfterValidator(_distinct)]
    includeArchived: bool
    filters: Annotated[list[ObjectFilter], Field(max_length=20)]
    sort: ObjectSort
    groupBy: _ObjectField
    relatedTo: NotRequired[Reference]


class QueryObjects(Paged):
    query: NotRequired[
        Annotated[
            ObjectQuery,
            Field(
                description="Every key but `relatedTo` is required. Fields: name, type, description, archived, "
                "property:<key>. Empty `types` means all that are allowed."
            ),
        ]
    ]


class QueryTable(Paged):
    fileId: _FileId
    viewId: NotRequired[Annotated[str, Field(max_length=80, description="A view's id; by default the first view.")]]


class ReadDocument(TypedDict):
    path: _Path


@with_config(ConfigDict(extra="forbid"))
class Edit(TypedDict):
    path: _Path
    content: _Content
    reason: _Reason
    expectedHash: _BaseHash
    fileId: NotRequired[Annotated[_ShortId, Field(description="Required for an existing file, absent for a new one.")]]


class ProposeChanges(TypedDict):
    operationId: _NewOperationId
    edits: Annotated[
        list[Edit],
        Field(
            min_length=1,
            max_length=MOST_EDITS,
            description=f"1 to {MOST_EDITS} of {{path, content, reason, expectedHash, fileId?}}, one for each file.",
        ),
    ]


class ProposeDocument(TypedDict):
    operationId: _NewOperationId
    path: _Path
    content: _Content
    expectedHash: _BaseHash
    reason: _Reason


class GetProposal(TypedDict):
    operationId: Annotated[_Uuid, Field(description="The UUID that was sent with the proposal.")]


class GetOperation(GetProposal):
    offset: NotRequired[_Offset]
    fullTexts: NotRequired[Annotated[bool, Field(description="Give whole texts and not diffs, however long they are.")]]


class CreateDocument(TypedDict):
    path: _Path
    content: _Content


class WriteDocument(CreateDocument):
    expectedHash: Annotated[_Hash, Field(description="The sha256 of the text you read.")]


class ReadActivity(TypedDict):
    id: Annotated[_Uuid, Field(description="A direct write's `activityId`.")]
