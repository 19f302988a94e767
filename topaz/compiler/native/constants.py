"""The objects that a program's memory starts with. No two of them are equal."""

from topaz.compiler.native import layout, objects


class Constants:
    """Each method gives the address, or the word, of its constant."""

    def __init__(self) -> None:
        self.content = bytearray()
        self._addresses: dict[str | bytes, int] = {}
        for tag in range(layout.UNIT_TAG, layout.NONE_TAG + 1):
            self.of_words(tag, [])
        for text in ("", *map(chr, range(128))):
            self.string(text)

    def string(self, text: str) -> int:
        return self.of_content(text)

    def boxed_float(self, x: float) -> int:
        return self.of_content(objects.of_float(x))

    def int_word(self, n: int) -> int:
        return n * 2 + 1 if objects.is_small(n) else self.of_words(layout.INT_TAG, [n])

    def of_words(self, tag: int, words: list[int]) -> int:
        return self.of_content(objects.of_words(tag, words))

    def of_content(self, content: str | bytes) -> int:
        if content not in self._addresses:
            address = self._addresses[content] = layout.CONSTANTS + len(self.content)
            self.content += objects.of_string(content, address) if isinstance(content, str) else content
        return self._addresses[content]
