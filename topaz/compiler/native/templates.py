"""How native code writes a tuple as text. The library itself is asked, so each spelling stays defined once.

A *template* lists pieces of text, and between them the positions of the tuple's parts. To find it, the library writes
a tuple whose parts are -1, -2 and so on, since no name holds a minus sign:

    Point { x: -1, y: -2 }     gives     "Point { x: ", 1, ", y: ", 2, " }"
"""

import re
from collections.abc import Callable

from topaz.compiler.native import form, layout, objects
from topaz.runtime import library, values
from topaz.runtime.descriptions import Descriptions
from topaz.runtime.values import Shape, Value

_PART = re.compile(r"-(\d+)")


def as_json(value: Value) -> str:
    """Empty if there is no way to write it."""
    stringify = library.static("JSON", "stringify")
    assert stringify
    outcome, text = stringify.call(value)
    return str(text) if outcome is values.OK else ""


def table_of(program: form.Program, write: Callable[[Value], str]) -> int:
    """The address of a constant that holds a template, or 0 for none, for each tag from `UNIT_TAG` on."""
    tables, constants = program.tables, program.constants
    shapes = objects.shapes_by_tag(tables["shapes"], Descriptions(tables["types"], tables["declarations"]))
    samples = (None, values.NULL, False, True, values.NONE, *map(_sample, shapes.values()))

    def template(text: str) -> int:
        pieces = enumerate(_PART.split(text))
        words = [constants.int_word(int(piece)) if at % 2 else constants.string(piece) for at, piece in pieces]
        return constants.of_words(layout.WORDS_TAG, words) if text else 0

    return constants.of_words(layout.WORDS_TAG, [template(write(sample)) for sample in samples])


def _sample(shape: Shape) -> Value:
    count = len(shape.declaration.parts[shape]) if shape.declaration else len(shape.fields)
    return (shape, *range(-1, -1 - (1 if shape.kind in ("Option", "Result") else count), -1))
