"""Values between a native program's memory and the form in which the library takes them. Both ways make copies.

A value of a library type that has no native form, such as a `Regex`, stays in Python. The program holds a *handle*: an
object whose address is the value's key here, until a collection finds the handle dead.
"""

from __future__ import annotations

from codecs import utf_32_le_decode

from topaz.compiler.native import layout, objects
from topaz.compiler.native.running import library_values
from topaz.compiler.native.running.ledger import Ledger
from topaz.compiler.native.running.wasmtime import Instance
from topaz.compiler.tiers import StaysInPython
from topaz.runtime import values
from topaz.runtime.descriptions import Descriptions
from topaz.runtime.keys import freeze, thaw
from topaz.runtime.values import OrderedSet, Shape, Signature, Value

_SIZE, _LENGTH, _DATA = layout.SIZE // 4, layout.LENGTH // 4, layout.DATA // 4
# One claim serves many small objects. A handle takes a whole line, so that collections keep pace with what they hold.
_CLAIMED_BYTES = 1 << 16
_HANDLE, _HANDLE_BYTES = objects.of_words(layout.HANDLE_TAG, [0]), layout.LINE_BYTES
# The ledger is told of a collection that has more objects than this. So many small ints are copied as fast as one.
_MANY_OBJECTS, _INTS_AS_AN_OBJECT = 1000, 16


class _Closure(values.Function):
    """The library only ever renders one."""

    def __init__(self, name: str) -> None:
        self.signature = Signature(name, (), (), (), None)


class Heap:
    def __init__(
        self, instance: Instance, memory_bytes: int, tables: dict[str, Value], known: Descriptions, ledger: Ledger
    ) -> None:
        self._instance = instance
        self._bytes = instance.memory(memory_bytes)
        self.halves = self._bytes.cast("I")
        self.words = self._bytes.cast("q")
        self.floats = self._bytes.cast("d")
        self._ledger = ledger
        self._closure_names = tables["closures"]
        self._shapes = objects.shapes_by_tag(tables["shapes"], known)
        self._tags = {shape: tag for tag, shape in self._shapes.items()}
        self._singletons = {
            layout.UNIT: None,
            layout.NULL: values.NULL,
            layout.FALSE: False,
            layout.TRUE: True,
            layout.NONE: values.NONE,
        }
        self._handles: dict[int, Value] = {}
        self._epoch = self._cursor = self._limit = 0

    def _foresee(self, objects: int) -> None:
        if objects > _MANY_OBJECTS:
            self._ledger.foresee_copying(objects)

    def notice_collection(self) -> None:
        epoch = self.halves[layout.EPOCH >> 2]
        if epoch != self._epoch:
            self._epoch, self._cursor, self._limit = epoch, 0, 0
            marks = self._bytes[layout.MARK :]
            # A line that holds a dead handle may be reused, but not before this has run.
            self._handles = {address: value for address, value in self._handles.items() if marks[address] == epoch}

    def take_printed_lines(self) -> list[str]:
        size, self.halves[layout.PRINTED_BYTES // 4] = self.halves[layout.PRINTED_BYTES // 4], 0
        return utf_32_le_decode(self._bytes[layout.PRINTED :][:size], "surrogatepass")[0].split("\0")[:-1]

    def read(self, word: int, seen: dict[int, Value], most: int = 1 << 31) -> Value:
        """`seen` keeps what is shared, or cyclic, so. Of each array only the first `most` elements are read."""
        if word & 1:
            return word >> 1
        halves, head = self.halves, word >> 2
        tag = halves[head] & 0xFFFF
        if tag == layout.STRING_TAG:
            start, size = halves[head + _DATA], 4 * halves[head + _LENGTH]
            return utf_32_le_decode(self._bytes[start : start + size], "surrogatepass")[0]
        if tag == layout.HANDLE_TAG:
            return self._handles[word]
        if word in self._singletons:
            return self._singletons[word]
        if word not in seen:
            seen[word] = self._read_object(word, tag, seen, most)
        return seen[word]

    def _read_object(self, word: int, tag: int, seen: dict[int, Value], most: int) -> Value:
        halves, head = self.halves, word >> 2
        if tag >= layout.JSON_TAG:
            words = self.words[word // 8 + 1 : (word + halves[head + _SIZE]) // 8]
            parts = [self.read(part, seen, most) for part in words]
            return (self._shapes[tag], *parts) if tag >= layout.SOME_TAG else library_values.from_parts(tag, parts)
        if tag == layout.FLOAT_TAG or tag == layout.INT_TAG:
            return (self.floats if tag == layout.FLOAT_TAG else self.words)[word // 8 + 1]
        if tag == layout.BYTES_TAG or tag == layout.BUFFER_TAG:
            content = self._bytes[word + layout.CONTENT :][: halves[head + _LENGTH]]
            return bytes(content) if tag == layout.BYTES_TAG else bytearray(content)
        if tag == layout.ROUNDING_TAG:
            return library_values.rounding_mode(self.words[word // 8 + 1])
        if tag == layout.CLOSURE_TAG:
            return _Closure(self._closure_names[self.words[word // 8 + 1] >> 1])
        return self._read_collection(word, tag, seen, most)

    def _read_collection(self, word: int, tag: int, seen: dict[int, Value], most: int) -> Value:
        halves, head = self.halves, word >> 2
        if tag == layout.ARRAY_TAG:
            start, length = halves[head + _DATA] // 8, min(halves[head + _LENGTH], most)
            self._foresee(length // _INTS_AS_AN_OBJECT if length and self.words[start] & 1 else length)
            items: list[Value] = []
            seen[word] = items
            items += [
                part >> 1 if part & 1 else self.read(part, seen, most) for part in self.words[start : start + length]
            ]
            return items
        if tag not in (layout.MAP_TAG, layout.SET_TAG):
            raise StaysInPython(f"an object has the unknown tag {tag}")
        entries: dict[Value, Value] = {} if tag == layout.MAP_TAG else OrderedSet()
        seen[word] = entries
        self._foresee(2 * halves[head + _LENGTH])
        start = halves[head + layout.STORE // 4] // 8 + 1
        for entry in range(start, start + 3 * halves[head + layout.USED // 4], 3):
            if self.words[entry]:
                key = freeze(self.read(self.words[entry + 1], seen))
                entries[key] = self.read(self.words[entry + 2], seen, most)
        return entries

    def write(self, value: Value) -> int:
        """The word for a value that the library made."""
        if value is None:
            return layout.UNIT
        kind = type(value)
        if kind is int:
            return value * 2 + 1 if objects.is_small(value) else self._new(objects.of_words(layout.INT_TAG, [value]))
        if kind is bool:
            return layout.TRUE if value else layout.FALSE
        if value is values.NULL or value is values.NONE:
            return layout.NULL if value is values.NULL else layout.NONE
        if kind is str:
            address = self._room(size := objects.string_bytes(value))
            self._bytes[address : address + size] = objects.of_string(value, address)
            return address
        if kind is tuple:
            return self._new(objects.of_words(self._tag(value[0]), [self.write(part) for part in value[1:]]))
        if kind is float:
            return self._new(objects.of_float(value))
        if kind is list:
            return self._write_array(value)
        if kind is dict:
            pairs = [half for key, held in value.items() for half in (thaw(key), held)]
            return self._instance.call(b"map", self._write_array(pairs))
        return self._write_library_value(value, values.kind_of(value))

    def _write_library_value(self, value: Value, kind: str) -> int:
        if kind in ("Bytes", "ByteBuffer"):
            return self._new(objects.of_bytes(layout.BYTES_TAG if kind == "Bytes" else layout.BUFFER_TAG, value))
        if kind == "RoundingMode":
            return self._new(objects.of_rounding_mode(value))
        if kind in library_values.TAGS:
            parts = library_values.parts_of(kind, value)
            words = [self._new_handle(value) if part is value else self.write(part) for part in parts]
            return self._new(objects.of_words(library_values.TAGS[kind], words))
        if kind in ("function", "Set"):
            raise StaysInPython(f"the library gave a `{kind}`")
        return self._new_handle(value)

    def _new_handle(self, value: Value) -> int:
        address = self._new(_HANDLE, _HANDLE_BYTES)
        self._handles[address] = value
        return address

    def _write_array(self, items: list[Value]) -> int:
        self._foresee(len(items))
        store = self._new(objects.of_words(layout.WORDS_TAG, [self.write(item) for item in items]))
        return self._new(objects.of_array(store, len(items)))

    def _tag(self, shape: Shape) -> int:
        if shape not in self._tags:  # a structural record that the program never spells out
            self._tags[shape] = tag = layout.SOME_TAG + len(self._shapes)
            self._shapes[tag] = shape
        return self._tags[shape]

    def _new(self, content: bytes, room: int = 0) -> int:
        address = self._room(room or len(content))
        self._bytes[address : address + len(content)] = content
        return address

    def _room(self, size: int) -> int:
        if self._cursor + size > self._limit:
            claimed = max(size, _CLAIMED_BYTES)
            self._cursor = self._instance.call(b"claim", claimed)
            self._limit = self._cursor + claimed
        self._cursor += size
        return self._cursor - size
