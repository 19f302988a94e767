"""Turns a `TypedDict` into a JSON Schema that every client accepts, and into a validator with readable complaints."""

from functools import cached_property
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import ErrorDetails

from topaz.text import Json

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


class Shape:
    """Nothing is built until it is needed, which keeps it off the way to the server's first reply."""

    def __init__(self, fields: type) -> None:
        self._fields = fields

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self._fields)

    @cached_property
    def schema(self) -> Json:
        generated = self._adapter.json_schema(schema_generator=_PlainSchema)
        flat: Json = _inline(generated, generated.pop("$defs", {}))
        return flat

    def complaints(self, arguments: Json) -> list[str]:
        """For each argument that is wrong, a sentence that names it and says what is accepted."""
        try:
            self._adapter.validate_python(arguments, strict=True)
        except ValidationError as error:
            return [self._complaint(found) for found in error.errors()[:_MOST_COMPLAINTS]]
        return []

    def _complaint(self, error: ErrorDetails) -> str:
        name, *inner = error["loc"]
        properties, kind, given = self.schema["properties"], error["type"], error["input"]
        if kind == "extra_forbidden" and not inner:
            accepted = ", ".join(f"`{known}`" for known in properties)
            return f"There is no argument {quote(name)}. The arguments are {accepted}."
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


class _PlainSchema(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def literal_schema(self, schema: Any) -> JsonSchemaValue:
        """Some clients know `enum` but not `const`."""
        generated = super().literal_schema(schema)
        generated.pop("const", None)
        return generated | {"enum": list(schema["expected"])}


def _inline(schema: Any, definitions: Json) -> Any:
    """Several clients fail on `$ref`. The names of our own classes, which become titles, mean nothing to any."""
    if isinstance(schema, list):
        return [_inline(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        target = definitions[schema["$ref"].rpartition("/")[2]]
        return _inline(target | {key: value for key, value in schema.items() if key != "$ref"}, definitions)
    kept = ((key, value) for key, value in schema.items() if not (key == "title" and isinstance(value, str)))
    return {key: _inline(value, definitions) for key, value in kept}
