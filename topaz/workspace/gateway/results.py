"""The results of the gateway's tools, as the source of their output schemas. No object is closed."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict  # pydantic refuses the one in `typing` before Python 3.12

from topaz.text import Json

State = Literal["awaiting_review", "applying", "applied", "rejected", "conflicted", "unknown"]


class Capabilities(TypedDict):
    version: int
    workspaceId: str
    policy: Json
    review: str
    batchAtomic: bool
    resources: list[str]
    writes: str


class Revision(TypedDict):
    workspaceId: str
    fileId: str
    path: str
    sha256: str


class Counted(TypedDict):
    total: int
    nextOffset: int | None


class Page(Counted):
    # A client validates each result, and spelling out the items would make a page of 200 slow to take.
    items: list[Json]


class Completeness(TypedDict):
    complete: bool
    errors: list[Json]
    errorsTotal: NotRequired[int]
    skippedFolders: NotRequired[list[str]]
    skippedTotal: NotRequired[int]


class ObjectPage(Page, Completeness):
    pass


class FilePage(ObjectPage):
    identitySource: str


class FileContent(Revision):
    encoding: Literal["utf8", "base64"]
    content: str


class TablePage(Revision, Page):
    encoding: Literal["utf8"]
    tableId: str
    name: str
    fields: list[Json]
    view: Json


class Relations(Counted):
    workspaceId: str
    sha256: str | None
    relations: list[Json]


class Rules(TypedDict):
    workspaceId: str
    rules: list[Json]


class DocumentList(Counted, Completeness):
    files: list[Json]


class DocumentByPath(TypedDict):
    path: str
    content: str
    sha256: str


class IdentifiedDocument(Revision):
    content: str


class ProposalState(TypedDict):
    proposalId: str
    status: State
    written: bool


class Findings(TypedDict):
    diagnostics: NotRequired[list[Json]]
    warnings: NotRequired[list[Json]]


class Item(ProposalState, Findings):
    unchecked: NotRequired[str]
    proposal: Json


class Operation(Findings):
    operationId: str
    atomic: bool
    written: bool
    items: list[Item]
    total: NotRequired[int]
    nextOffset: NotRequired[int | None]


class Written(TypedDict):
    path: str
    sha256: str
    changed: bool
    activityId: NotRequired[str]


class Write(TypedDict):
    id: str
    path: str
    status: Literal["prepared", "applied", "failed"]
    before_hash: str | None
    after_hash: str
    created_at: int
    error: str
    before_content: str | None
    after_content: str
