"""Which lines the tests reached. A line counts if something to run starts on it, and is reached if any of that ran."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from topaz.compiler.instruments.lines import points
from topaz.compiler.syntax import tree
from topaz.diagnostics import SourceFile
from topaz.diagnostics.display import visible, width

Points = list[tuple[str, int]]
"""The file and line of each point of one program, by the point's number."""


class Coverage:
    def __init__(self) -> None:
        self.hits: dict[str, dict[int, int]] = {}
        """By file, and then by line."""

    def include(self, path: str, source: SourceFile, program: tree.Program) -> Points:
        """Call it before the program is instrumented."""
        lines = [source.line_number(point.lo) for point in points(program)]
        self.hits.setdefault(path, dict.fromkeys(sorted(lines), 0))
        return [(path, line) for line in lines]

    def add(self, numbered: Points, hits: Sequence[int]) -> None:
        most: dict[tuple[str, int], int] = {}
        for place, count in zip(numbered, hits, strict=True):
            most[place] = max(most.get(place, 0), count)
        for (path, line), count in most.items():
            self.hits[path][line] = self.hits[path].get(line, 0) + count

    def table(self) -> Iterator[str]:
        rows = [("file", "lines", "covered", "missed lines")]
        rows += [(visible(path), *_share(list(hits.values())), _missed(hits)) for path, hits in self._files()]
        rows.append(("total", *_share([count for hits in self.hits.values() for count in hits.values()]), ""))
        names, counts = max(width(row[0]) for row in rows), max(len(row[1]) for row in rows)
        for name, count, share, missed in rows:
            yield f"{name}{' ' * (names - width(name))}  {count:>{counts}}  {share:>7}  {missed}".rstrip()

    def summary(self) -> list[dict[str, object]]:
        return [
            {"file": path, "lines": len(hits), "missed": [line for line, count in hits.items() if not count]}
            for path, hits in self._files()
        ]

    def lcov(self) -> str:
        lines = []
        for path, hits in self._files():
            lines += ["TN:", f"SF:{path if path.isprintable() else visible(path)}"]
            lines += [f"DA:{line},{count}" for line, count in hits.items()]
            lines += [f"LF:{len(hits)}", f"LH:{sum(map(bool, hits.values()))}", "end_of_record"]
        return "".join(f"{line}\n" for line in lines)

    def _files(self) -> list[tuple[str, dict[int, int]]]:
        return [(path, hits) for path, hits in sorted(self.hits.items()) if hits]


def _share(counts: list[int]) -> tuple[str, str]:
    reached = sum(map(bool, counts))
    # Rounded down, so that 100% means that nothing was missed.
    return f"{reached}/{len(counts)}", f"{1000 * reached // len(counts) / 10:.1f}%" if counts else "-"


def _missed(hits: dict[int, int]) -> str:
    """As `3, 7-9`. A range may span lines that do not count."""
    runs = [list(lines) for is_missed, lines in groupby(hits, lambda line: not hits[line]) if is_missed]
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
