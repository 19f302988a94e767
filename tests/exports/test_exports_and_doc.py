import hashlib
import json

from support import analyze

from topaz.tools.exports.surface import exports_of

SHAPES = """\
/// A point.
///
/// On the **plane**.
export record Point derives Show, Eq {
    /// Across.
    x: int,
    y: int = 0
}
export enum Tree<T> { Leaf, Node(T, int) }
export newtype Id = int
export type Pair<T> = { left: T, right: T }
impl Point {
    /// The sum.
    export function total(self) -> int { self.x + self.y }
    function hidden(self) -> int { 0 }
}

/// Not directly above.

export const LIMIT: int = 3
export let twice = (n: int) => n * 2
/// 더 큰 값.
export function pick<T: Order + Show>(
    a: T, // the first
    times: int = 1
) -> T { a }
function private() {}
"""
PACKAGE = {
    "topaz.toml": '[package]\nname = "geo"\nversion = "0.2.0"\nlanguage = "5.20"\nentry = "main.tpz"\n',
    "main.tpz": "import shapes\nimport std.io\n",
    "shapes.tpz": SHAPES,
}
PAGE = """\
# geo 0.2.0

- Entry: `main.tpz`
- Language: `topaz-5.20`

## Modules

### main

### shapes

#### Values

- `LIMIT: int`
- `pick<T: Order + Show>(a: T, times: int = 1) -> T`

  더 큰 값.
- `twice: (int) -> int`

#### Type Aliases

- `Pair<T> = { left: T, right: T }`

#### Records

- `Point`

  A point.

  On the **plane**.
  - `x: int`

    Across.
  - `y: int = 0`
  - `total(self) -> int`

    The sum.

#### Enums

- `Tree<T>`
  - `Leaf`
  - `Node(T, int)`

#### Newtypes

- `Id = int`

#### Conformances

- `Eq<Point>`
- `Show<Point>`
"""


def exports(text):
    analysis = analyze(text)
    assert not analysis.diagnostics
    return exports_of(analysis.unit, analysis.facts)["modules"][0]


def test_the_shape_and_hash_of_a_module():
    module = exports(SHAPES)
    assert list(module)[:4] == ["identity", "signatureHash", "ambient", "values"]
    digest = module.pop("signatureHash")
    assert digest == "sha256:" + hashlib.sha256(json.dumps(module, separators=(",", ":")).encode()).hexdigest()
    assert [list(value.values()) for value in module.pop("values")] == [
        ["LIMIT", "int", 0, [], 0, False, [], []],
        ["pick", "(?0, int) -> ?0", 1, [["Order", "Show"]], 1, True, ["a", "times"], [False, True]],
        ["twice", "(int) -> int", 0, [], 1, False, [], []],
    ]
    fields = [{"name": "x", "type": "int", "hasDefault": False}, {"name": "y", "type": "int", "hasDefault": True}]
    variants = [{"name": "Leaf", "payloads": []}, {"name": "Node", "payloads": ["?0", "int"]}]
    assert module == {
        "identity": "main",
        "ambient": False,
        "aliases": [{"name": "Pair", "params": 1, "type": "{ left: ?0, right: ?0 }"}],
        "records": [{"name": "Point", "params": 0, "fields": fields}],
        "enums": [{"name": "Tree", "params": 1, "variants": variants}],
        "newtypes": [{"name": "Id", "params": 0, "base": "int"}],
        "conformances": [{"protocol": "Eq", "type": "Point"}, {"protocol": "Show", "type": "Point"}],
    }


def test_the_hash_follows_signatures_however_long_and_not_bodies():
    fields = "".join(f"field{number}: int, " for number in range(40))
    first, other_body, other_type = (
        exports(f"export function f(a: {{ {fields}z: {last} }}) -> int {{ {body} }}")["signatureHash"]
        for last, body in [("int", 1), ("int", 2), ("bool", 1)]
    )
    assert first == other_body != other_type


def test_doc_writes_the_page_and_what_check_prints(shell):
    shell.write(PACKAGE)
    done = shell.topaz("doc", "--out-dir", "api/v1")
    assert (done.status, done.stdout) == (0, "")
    assert shell.read("api/v1/index.md") == PAGE
    printed = shell.topaz("check", "main.tpz", "--exports-json").stdout
    assert shell.read("api/v1/exports.json") == printed
    assert [module["identity"] for module in json.loads(printed)["modules"]] == ["main", "shapes", "std.io"]


def test_a_program_with_a_mistake_has_no_exports(shell):
    shell.write(PACKAGE | {"main.tpz": 'export let n: int = ""\n'})
    for words in (["doc", "--out-dir", "api"], ["check", "--exports-json"]):
        done = shell.topaz(*words)
        assert (done.status, done.stdout, (shell.folder / "api").exists()) == (1, "", False)


def test_doc_does_not_replace_a_page_of_the_users(shell):
    shell.write(PACKAGE | {"docs/index.md": "mine"})
    done = shell.topaz("doc", "--out-dir", "docs")
    assert (done.status, shell.read("docs/index.md")) == (1, "mine")
    assert "is not from an earlier build" in done.stderr


def test_doc_replaces_only_its_own_unchanged_files(shell):
    shell.write(PACKAGE | {"mine/exports.json": "{}"})
    assert (shell.topaz("doc", "--out-dir", "mine").status, shell.read("mine/exports.json")) == (1, "{}")
    shell.topaz("doc", "--out-dir", "api")
    shell.write({"main.tpz": "import __util__\n", "__util__.tpz": "/// \x1b[2J\nexport let n = 1\n"})
    assert shell.topaz("doc", "--out-dir", "api").status == 0
    assert "### \\_\\_util\\_\\_\n" in shell.read("api/index.md")
    assert "  \u241b[2J\n" in shell.read("api/index.md")
