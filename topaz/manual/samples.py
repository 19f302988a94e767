"""The programs in the manual's code blocks. The words after a block's opening fence say what it is:

topaz               a whole program that completes under `topaz_run`
topaz files         the same in several files, each starting at a line `// file: <path>`
topaz test-profile  a program that uses assertions
topaz disk          a program that needs file access, so it is not offered as an example
topaz tests         a file of named tests, which is not offered either; its output is that of `topaz test`
text TPZ5001        a program that fails with that code
text input          the input of the next program; `text args` likewise, one argument to a line
text output         what the program before it prints
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from topaz.manual.pages import Section, sections

ENTRY = "main.tpz"

_BLOCK = re.compile(r"^```(\w+) ?([^\n]*)\n(.*?)\n```$", re.MULTILINE | re.DOTALL)
_FILE_MARKER = re.compile(r"^// file: (\S+)\n", re.MULTILINE)


@dataclass(eq=False, slots=True)
class Sample:
    section: Section
    tag: str
    source: str
    files: dict[str, str]
    input: str = ""
    args: list[str] = field(default_factory=list)
    stdout: list[str] = field(default_factory=list)
    """One entry for each `print`, so a sample never prints a string that holds a line break."""

    @property
    def failure(self) -> str | None:
        return self.tag if self.tag.startswith("TPZ") else None


def split_files(text: str) -> dict[str, str]:
    """Path to source. Text with no marker is the entry."""
    unmarked, *parts = _FILE_MARKER.split(text)
    files = {path: source.strip("\n") + "\n" for path, source in zip(parts[::2], parts[1::2], strict=True)}
    return files or {ENTRY: unmarked}


@cache
def samples() -> tuple[Sample, ...]:
    # The code pages' programs are too small to learn from; their tests read them from the explanations.
    chosen = (section for section in sections() if not section.heading.startswith("TPZ"))
    return tuple(sample for section in chosen for sample in _samples_of(section))


@cache
def runnable_samples() -> tuple[Sample, ...]:
    return tuple(sample for sample in samples() if not sample.failure and sample.tag not in ("disk", "tests"))


def _samples_of(section: Section) -> Iterator[Sample]:
    blocks = _BLOCK.findall(section.own_text)
    given: dict[str, str] = {}
    for position, (language, tag, text) in enumerate(blocks, 1):
        if tag in ("input", "args"):
            given[tag] = text + "\n"
        elif language == "topaz" or tag.startswith("TPZ"):
            files = split_files(text)
            source = files.pop(ENTRY).rstrip("\n")
            printed = [output for _, next_tag, output in blocks[position : position + 1] if next_tag == "output"]
            stdout = printed[0].split("\n") if printed else []
            yield Sample(
                section, tag, source, files, given.get("input", ""), given.get("args", "").splitlines(), stdout
            )
            given = {}
