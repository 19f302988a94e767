"""Turns a `TypedDict` into a JSON Schema that every client accepts, and holds a call's arguments to it.

There is one rule for the arguments of every tool, and it follows the declaration into nested objects:

- `null` for an optional key means that it is absent. So does `""` for an optional `path`, and for `source` beside a
  `path`. Clients in strict mode cannot leave a key out.
- `"true"` and `"false"` are booleans where a boolean is declared.
- The keys that clients add by themselves are dropped.
- Any other unknown key is refused by name, since ignoring a misspelt `dry_run` would do harm. A nested `TypedDict`
  that takes further keys says so with `@with_config(ConfigDict(extra="allow"))`.

So `{"source": "1", "input": null, "fix": "true", "toolCallId": "c1"}` means `{"source": "1", "fix": true}`.
"""

from functools import cache, cached_property
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import ErrorDetails

from topaz.text import Json

# Gemini CLI adds the first, and n8n the second.
_ADDED_BY_CLIENTS = ("wait_for_previous", "toolCallId")
_BOOLEANS = {"true": True, "false": False}
# llama.cpp builds a grammar that repeats a rule as often as the bound says, and fails on a large one.
_LARGEST_PUBLISHED_BOUND = 999
_BOUNDS = {"maxLength": "characters", "maxItems": "entries"}

_MOST_COMPLAINTS = 8
_LONGEST_QUOTE = 60
_JSON_KINDS = {
    type(None): "null",
    bool: "a boolean",
    int: "a number",
    float: "a number",
    str: "a string",
    list: "an array",
    dict: "an object",
}
_EXPECTED_KINDS = {"string_type": str, "bool_type": bool, "list_type": list, "dict_type": dict}


class BadArguments(Exception):
    def __init__(self, tool: str, complaints: list[str]) -> None:
        super().__init__(" ".join(complaints))
        self.tool = tool
        self.complaints = complaints
        """For each argument that is wrong, a sentence that names it and says what is accepted."""


class Shape:
    """Nothing is built until it is needed, which keeps it off the way to the server's first reply."""

    def __init__(self, fields: type) -> None:
        self._fields = fields

    @staticmethod
    @cache
    def of_arguments(fields: type) -> "Shape":
        # A nested `TypedDict` that has no configuration of its own takes this one.
        return Shape(with_config(ConfigDict(extra="forbid"))(fields))

    @staticmethod
    @cache
    def of_result(fields: type) -> "Shape":
        """No object is closed, so a field can be added without breaking a client that validates."""
        return Shape(fields)

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self._fields)

    @cached_property
    def schema(self) -> Json:
        generated = self._adapter.json_schema(schema_generator=_PlainSchema)
        portable: Json = _portable(generated, generated.pop("$defs", {}))
        return portable

    def accept(self, tool: str, given: Json) -> Json:
        """The arguments as the client meant them, or else `BadArguments`."""
        arguments = {name: value for name, value in given.items() if name not in _ADDED_BY_CLIENTS}
        if arguments.get("path") in ("", None) and "path" not in self.schema.get("required", ()):
            arguments.pop("path", None)
        if "path" in arguments and arguments.get("source") == "":
            del arguments["source"]
        meant: Json = _as_meant(arguments, self.schema)
        try:
            self._adapter.validate_python(meant, strict=True)
        except ValidationError as error:
            raise BadArguments(tool, [self._complaint(found) for found in error.errors()[:_MOST_COMPLAINTS]]) from None
        return meant

    def _complaint(self, error: ErrorDetails) -> str:
        name, *inner = error["loc"]
        properties, kind, given = self.schema["properties"], error["type"], error["input"]
        if kind == "extra_forbidden" and not inner:
            accepted = ", ".join(f"`{known}`" for known in properties)
            others = f"The arguments are {accepted}." if accepted else "The tool takes none."
            return f"There is no argument {quote(name)}. {others}"
        if kind == "missing":
            problem = "is required"
        elif kind == "extra_forbidden":
            problem = "is not a known key"
        elif kind in _EXPECTED_KINDS:
            problem = f"must be {_JSON_KINDS[_EXPECTED_KINDS[kind]]}, not {_JSON_KINDS[type(given)]}"
        elif kind == "literal_error":
            problem = f"must be {error['ctx']['expected']}, not {quote(given)}"
        else:
            problem = f"is not accepted: {error['msg'].removeprefix('Value error, ')}"
        subject = f"Entry {quote(inner[0])} of `{name}`" if inner else f"`{name}`"
        if len(inner) > 1:
            subject = f"{quote('.'.join(map(str, inner[1:])))} in {subject[0].lower()}{subject[1:]}"
        description = properties[name].get("description")
        return f"{subject} {problem}." + (f" ({description})" if description else "")


def quote(value: object) -> str:
    """A client's value, short enough to send back."""
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"


def _as_meant(value: Any, schema: Json) -> Any:
    """Only what the schema declares is touched: in a free-form object, `null` and `"true"` are the user's data."""
    if isinstance(value, str) and schema.get("type") == "boolean":
        return _BOOLEANS.get(value, value)
    if isinstance(value, list) and "items" in schema:
        return [_as_meant(item, schema["items"]) for item in value]
    if isinstance(value, dict) and "properties" in schema:
        declared = schema["properties"]
        optional = declared.keys() - schema.get("required", ())
        present = {key: inner for key, inner in value.items() if inner is not None or key not in optional}
        return {key: _as_meant(inner, declared.get(key, {})) for key, inner in present.items()}
    return value


class _PlainSchema(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def literal_schema(self, schema: Any) -> JsonSchemaValue:
        """Some clients know `enum` but not `const`, and Google's API knows it only for strings."""
        generated, choices = super().literal_schema(schema), list(schema["expected"])
        if generated.get("type") == "integer":
            return {"type": "integer", "minimum": min(choices), "maximum": max(choices)}
        generated.pop("const", None)
        return generated | {"enum": choices}

    def typed_dict_schema(self, schema: Any) -> JsonSchemaValue:
        """A class's name and docstring are for us. What a model reads is a field's `description`."""
        generated = super().typed_dict_schema(schema)
        return {key: value for key, value in generated.items() if key not in ("title", "description")}


def _portable(schema: Any, definitions: Json) -> Any:
    """Without `$ref`, on which several clients fail, and with large bounds in words. They are still enforced."""
    if isinstance(schema, list):
        return [_portable(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        target = definitions[schema["$ref"].rpartition("/")[2]]
        return _portable(target | {key: value for key, value in schema.items() if key != "$ref"}, definitions)
    portable = {key: _portable(value, definitions) for key, value in schema.items()}
    for keyword, unit in _BOUNDS.items():
        if isinstance(bound := portable.get(keyword), int) and bound > _LARGEST_PUBLISHED_BOUND:
            del portable[keyword]
            portable["description"] = f"{portable.get('description', '')} At most {bound:,} {unit}.".lstrip()
    return portable
