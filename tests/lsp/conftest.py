import pytest
from editor_support import CURSOR, position
from support import write_files

from topaz.lsp.answers import answer

SHAPES = """\
/// A point on the plane.
export record Point {
    /// Across.
    x: int,
    y: int = 0
}
export enum Shape { Dot, Line(Point, int) }
impl Point {
    /// Moves it.
    export function shifted(self, dx: int) -> Point { Point { ...self, x: self.x + dx } }
    function hidden(self) -> int { 0 }
}
/// 넓이.
export function area(width: int, height: int = 1) -> int { width * height }
function private() {}
"""


@pytest.fixture
def ask(tmp_path):
    """`main.tpz` is open and unsaved; the other files are on the disk."""

    def call(method, text, files=None, opened="main.tpz", **params):
        write_files(tmp_path, {"shapes.tpz": SHAPES} | (files or {}))
        uri, plain = (tmp_path / opened).as_uri(), text.replace(CURSOR, "")
        params["position"] = position(plain, max(text.find(CURSOR), 0))
        params.setdefault("range", {"start": params["position"], "end": params["position"]})
        job = {"uri": uri, "documents": {uri: plain}, "folders": [str(tmp_path)], "params": params}
        reply = answer(
            job | {"method": method if method in ("diagnostics", "workspace/symbol") else f"textDocument/{method}"}
        )
        return reply.get("refusal") or reply["result"]

    return call
