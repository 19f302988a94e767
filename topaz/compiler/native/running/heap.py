"""Values between a native program's memory and the form in which the library takes them. Both ways make copies.

A value of a library type, such as a `Date`, stays in Python. The program holds a *handle*: an object whose address is
the value's key here, until a collection finds the handle dead.
"""

from __future__ import annotations

from codecs import utf_32_le_decode

from topaz.compiler.native import layout, objects
from topaz.compiler.native.running.ledger import Ledger
from topaz.compiler.native.running.wasmtime import Instance
from topaz.compiler.tiers import StaysInPython
from topaz.runtime import values
from topaz.runtime.descriptions import Descriptions
from topaz.runtime.keys import freeze, thaw
from topaz.runtime.values import OrderedSet, Shape, Signature, Value

# One claim serves many small objects. A handle takes a whole line, so that collections keep pace with what they hold.
_CLAIMED_BYTES = 1 << 14
_HANDLE_BYTES = layout.LINE_BYTES
_OBJECTS_BETWEEN_CHARGES = 1024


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
        self._floats = self._bytes.cast("d")
        self._objects_copied = 0
        self._ledger = ledger
        self._closure_names = tables["closures"]
        built_in = (values.SOME, values.OK, values.ERR, values.structural_shape("key", "value"))
        own = (
            values.structural_shape(*name) if declaration is None else known.declaration(declaration).shapes[name]
            for declaration, name in tables["shapes"]
        )
        self._shapes = dict(enumerate((*built_in, *own), layout.SOME_TAG))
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

    def _count_object(self) -> None:
        self._objects_copied += 1
        if not self._objects_copied % _OBJECTS_BETWEEN_CHARGES:
            self._ledger.charge_for_copying()

    def notice_collection(self) -> None:
        epoch = self.halves[layout.EPOCH >> 2]
        if epoch != self._epoch:
            self._epoch, self._cursor, self._limit = epoch, 0, 0
            marks = self._bytes[layout.MARK :]
            # A line that holds a dead handle may be reused, but not before this has run.
            self._handles = {address: value for address, value in self._handles.items() if marks[address] == epoch}

    def read(self, word: int, seen: dict[int, Value], most: int = 1 << 31) -> Value:
        """`seen` keeps what is shared, or cyclic, so. Of each array only the first `most` elements are read."""
        if word & 1:
            return word >> 1
        if word in self._singletons:
            return self._singletons[word]
        if word in seen:
            return seen[word]
        self._count_object()
        halves, head = self.halves, word >> 2
        tag = halves[head] & 0xFFFF
        if tag == layout.STRING_TAG:
            start, length = halves[head + layout.DATA // 4], halves[head + layout.LENGTH // 4]
            return utf_32_le_decode(self._bytes[start : start + 4 * length], "surrogatepass")[0]
        if tag >= layout.SOME_TAG:
            parts = self.words[word // 8 + 1 : (word + halves[head + layout.SIZE // 4]) // 8]
            found = seen[word] = (self._shapes[tag], *[self.read(part, seen, most) for part in parts])
            return found
        if tag == layout.FLOAT_TAG or tag == layout.INT_TAG:
            return (self._floats if tag == layout.FLOAT_TAG else self.words)[word // 8 + 1]
        if tag == layout.HANDLE_TAG:
            return self._handles[word]
        if tag == layout.CLOSURE_TAG:
            return _Closure(self._closure_names[self.words[word // 8 + 1] >> 1])
        return self._read_collection(word, tag, seen, most)

    def _read_collection(self, word: int, tag: int, seen: dict[int, Value], most: int) -> Value:
        halves, head = self.halves, word >> 2
        if tag == layout.ARRAY_TAG:
            start, length = halves[head + layout.DATA // 4] // 8, min(halves[head + layout.LENGTH // 4], most)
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
        start = halves[head + layout.STORE // 4] // 8 + 1
        for entry in range(start, start + 3 * halves[head + layout.USED // 4], 3):
            if self.words[entry]:
                self._count_object()
                key = freeze(self.read(self.words[entry + 1], seen))
                entries[key] = self.read(self.words[entry + 2], seen, most)
        return entries

    def write(self, value: Value) -> int:
        """The word for a value that the library made."""
        kind = type(value)
        if kind is int:
            return value * 2 + 1 if objects.is_small(value) else self._new(objects.of_words(layout.INT_TAG, [value]))
        if kind is str:
            address = self._room(size := objects.string_bytes(value))
            self._bytes[address : address + size] = objects.of_string(value, address)
            return address
        if kind is float:
            return self._new(objects.of_float(value))
        if kind is bool:
            return layout.TRUE if value else layout.FALSE
        if value is None or value is values.NULL or value is values.NONE:
            return layout.UNIT if value is None else layout.NULL if value is values.NULL else layout.NONE
        if kind is tuple:
            return self._new(objects.of_words(self._tag(value[0]), [self.write(part) for part in value[1:]]))
        if kind is list:
            return self._write_array(value)
        if kind is dict:
            pairs = [half for key, held in value.items() for half in (thaw(key), held)]
            return self._instance.call(b"map", self._write_array(pairs))
        if kind not in values.ADOPTED and not isinstance(value, values.Opaque | values.Range | bytes | bytearray):
            raise StaysInPython(f"the library gave a `{values.kind_of(value)}`")
        address = self._new(objects.of_words(layout.HANDLE_TAG, [0]), _HANDLE_BYTES)
        self._handles[address] = value
        return address

    def _write_array(self, items: list[Value]) -> int:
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
        self._count_object()
        if self._cursor + size > self._limit:
            claimed = max(size, _CLAIMED_BYTES)
            self._cursor = self._instance.call(b"claim", claimed)
            self._limit = self._cursor + claimed
        self._cursor += size
        return self._cursor - size
