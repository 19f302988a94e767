"""How the time of work on a whole project grows with it. Fails if 200 modules cost over 13 times as much as 20.

Usage: python bench/projects.py

The work is `topaz check .`, and the editor's references and rename of a field that every module uses. Each figure is
the least CPU time of three runs in this process, so start-up does not flatter it. A last row shows what the editor
saves by reusing an analysis.
"""

import gc
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir, redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path

from topaz import cli
from topaz.lsp.answers import answer

SMALL, LARGE, TARGET = 20, 200, 13.0
REUSE_TARGET = 0.2
MANIFEST = '[package]\nname = "p"\nversion = "1"\nlanguage = "5.20"\nentry = "src/m0.tpz"\n'

Files = dict[str, str]


def module(number: int, imports: list[int]) -> str:
    calls = "".join(f" + m{other}.total{other}(xs)" for other in imports)
    # Each module reads a field of the first module's record, which reaches it through its imports.
    first = f"m{imports[0]}.first" if imports else 'Row0 { name: "first", n: 0 }'
    return (
        "".join(f"import src.m{other}\n" for other in imports)
        + f"export record Row{number} {{ name: string, n: int }}\n"
        + f"export let first = {first}\nlet label = first.name\n"
        + f"export function total{number}(xs: Array<int>) -> int {{\n"
        + f'    let rows = xs.map(n => Row{number} {{ name: "row {{n}}", n: n }})\n'
        + f"    let mut sum = 0\n    for row in rows {{ sum += row.n }}\n    sum{calls}\n}}\n"
    )


def chain(size: int) -> Files:
    return {f"src/m{n}.tpz": module(n, [n - 1] if n else []) for n in range(size)}


def tested_chain(size: int) -> Files:
    tests = {f"tests/t{n}.tpz": f"import src.m{n}\nassert(m{n}.total{n}([]) == 0)\n" for n in range(size // 2)}
    return chain(size // 2) | tests | {"topaz.toml": MANIFEST}


def star(size: int) -> Files:
    return {f"src/m{n}.tpz": module(n, [0] if n else []) for n in range(size)}


def check() -> None:
    if cli.main(["check", "."]):
        sys.exit("the generated project does not check")


def search(method: str) -> None:
    file = Path("src/m0.tpz").resolve()
    text = file.read_text(encoding="utf-8")
    position = {"line": 0, "character": text.index("name")}
    params = {"position": position, "newName": "title", "context": {"includeDeclaration": True}}
    uri, folder = file.as_uri(), str(file.parents[1])
    job = {"method": f"textDocument/{method}", "uri": uri, "documents": {uri: text}, "folders": [folder]}
    result = answer(job | {"params": params})["result"]
    reached = result["changes"] if method == "rename" else {use["uri"] for use in result}
    if len(reached) != len(list(file.parent.iterdir())):
        sys.exit(f"{method} did not reach every module")


def seconds(files: Files, work: Callable[[], None]) -> float:
    with tempfile.TemporaryDirectory() as folder, chdir(folder), redirect_stdout(StringIO()):
        for name, text in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        times = []
        for _ in range(3):
            gc.collect()
            began = time.process_time()
            work()
            times.append(time.process_time() - began)
        return min(times)


def hover_seconds() -> list[float]:
    """Twice in a file of 5,000 lines, with no edit between."""
    body = "{\n    let ys = xs.map(x => x + 1)\n    let n = ys.length\n    n * 2\n}\n"
    text = "".join(f"function f{number}(xs: Array<int>) -> int {body}" for number in range(1000))
    times = []
    for line in (4001, 4006):
        params = {"position": {"line": line, "character": 9}}
        began = time.process_time()
        reply = answer({"method": "textDocument/hover", "uri": "a:", "documents": {"a:": text}, "params": params})
        times.append(time.process_time() - began)
        if "ys: Array<int>" not in reply["result"]["contents"]["value"]:
            sys.exit("the hover is wrong")
    return times


def main() -> int:
    shapes: list[Callable[[int], Files]] = [chain, tested_chain, star]
    ratios = []
    works = {"check": check, "references": partial(search, "references"), "rename": partial(search, "rename")}
    for name, work in works.items():
        for shape in shapes:
            small, large = seconds(shape(SMALL), work), seconds(shape(LARGE), work)
            ratios.append(large / small)
            times = f"{small * 1000:6.0f} ms{large * 1000:7.0f} ms"
            print(f"{name:12}{shape.__name__:14}{times}{ratios[-1]:6.1f}x  (target {TARGET}x)")
    first, second = hover_seconds()
    times = f"{first * 1000:6.0f} ms{second * 1000:7.0f} ms"
    print(f"{'hover, then again':26}{times}{second / first:6.2f}x  (target {REUSE_TARGET}x)")
    return int(max(ratios) > TARGET or second / first > REUSE_TARGET)


if __name__ == "__main__":
    sys.exit(main())
