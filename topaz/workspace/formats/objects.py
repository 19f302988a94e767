"""Typed objects, each a record under `.tano/objects`, and the relations between them."""

from collections.abc import Iterator
from datetime import datetime

from topaz.text import Json
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats import schemas
from topaz.workspace.formats.values import invalid, parse

FOLDER = ".tano/objects/"
SUFFIX = ".tano.json"
RELATIONS_PATH = ".tano/relations.tano-relations.json"
FILE_TYPES = ("document", "asset")
"""They have no records: they stand for a file, by its id."""


def is_record(path: str) -> bool:
    return path.startswith(FOLDER) and path.endswith(SUFFIX)


def read_object(text: str, path: str) -> Json:
    """Checks the envelope alone."""
    record: Json = parse(text, path)
    schemas.OBJECT.check(record, path)
    return record


def claimed_type(text: str) -> str | None:
    """The type of a record that may be broken in other ways."""
    try:
        record = parse(text, "")
    except WorkspaceError:
        return None
    found = record.get("type") if isinstance(record, dict) else None
    return found if isinstance(found, str) else None


def check_type(record: Json, path: str) -> None:
    """What a proposal must satisfy beyond the envelope."""
    if record["type"] not in schemas.PROPERTIES:
        known = ", ".join(schemas.PROPERTIES)
        raise WorkspaceError(
            "unsupported_format", f"objects of type {record['type']!r} cannot be proposed, only {known}"
        )
    properties = {key: value for key, value in record["properties"].items() if value != ""}
    schemas.PROPERTIES[record["type"]].check(properties, path, "properties")
    is_event = record["type"] == "event"
    can_be_completed = record["type"] == "task" or (is_event and properties.get("checkable") is True)
    for problem in (
        *(_event_problems(properties) if is_event else ()),
        *_repeat_problems(properties, can_be_completed),
        *_review_problems(properties, record["type"], can_be_completed),
    ):
        raise invalid(path, problem)


def _event_problems(properties: Json) -> Iterator[str]:
    if ("start" in properties) != ("end" in properties):
        yield "an event's `start` and `end` come together"
    elif "start" in properties:
        if _is_before(properties["end"], properties["start"]):
            yield "an event's `end` is before its `start`"
        if "date" in properties:
            yield "an event has a `date` or else `start` and `end`, not both"
    if properties.get("completed") and not properties.get("checkable"):
        yield "an event with `completed: true` needs `checkable: true`"


def _repeat_problems(properties: Json, can_be_completed: bool) -> Iterator[str]:
    repeat = properties.get("repeat")
    siblings = properties.keys() & {"repeatSourceId", "repeatOccurrence"}
    if siblings and not (repeat and len(siblings) == 2):
        yield "`repeatSourceId` and `repeatOccurrence` come together, and need `repeat`"
    if repeat and repeat.get("until", repeat["anchor"]) < repeat["anchor"]:
        yield "`repeat.until` is before `repeat.anchor`"
    if repeat and repeat.get("mode") != "schedule" and not can_be_completed:
        yield "unless its mode is `schedule`, `repeat` is only for tasks and checkable events"


def _review_problems(properties: Json, object_type: str, can_be_completed: bool) -> Iterator[str]:
    if not (review := properties.get("deliveryReview")):
        return
    if not can_be_completed:
        yield "`deliveryReview` is only for tasks and checkable events"
    if review["state"] == "pending":
        if review.keys() & {"decidedAt", "comment"}:
            yield "a pending `deliveryReview` has neither `decidedAt` nor `comment`"
    elif "decidedAt" not in review or _is_before(review["decidedAt"], review["submittedAt"]):
        yield "a decided `deliveryReview` needs a `decidedAt` that is not before its `submittedAt`"
    if review["state"] == "changes-requested" and not review.get("comment", "").strip():
        yield "a `deliveryReview` that requests changes needs a `comment`"
    done = properties.get("completed") or (object_type == "task" and properties.get("status") in ("done", "completed"))
    if done and review["state"] != "approved":
        yield "it cannot be completed until its `deliveryReview` is approved"


def _is_before(moment: str, other: str) -> bool:
    return datetime.fromisoformat(moment) < datetime.fromisoformat(other)


def read_relations(text: str) -> list[Json]:
    content = parse(text, RELATIONS_PATH)
    schemas.RELATIONS.check(content, RELATIONS_PATH)
    relations: list[Json] = content["relations"]
    if len({relation["id"] for relation in relations}) < len(relations):
        raise invalid(RELATIONS_PATH, "two relations have the same id")
    return relations
