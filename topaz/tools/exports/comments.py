"""Documentation comments. To the language, `///` is a comment like any other."""

from topaz.diagnostics import SourceFile


def documentation(source: SourceFile, offset: int) -> str:
    """The `///` lines directly above the declaration that starts at `offset`, if it is the first on its line."""
    number = source.line_number(offset)
    if source.text[source.line_start(number) : offset].strip():
        return ""
    lines = []
    while (number := number - 1) and (line := source.line_text(number).strip()).startswith("///"):
        if line.startswith("////"):
            break  # a rule drawn across the page
        lines.append(line[3:].removeprefix(" "))
    return "\n".join(reversed(lines)).strip("\n")
