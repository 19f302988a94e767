"""`topaz_test` and `topaz_symbols`, through the official MCP client."""

import json
import shutil

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from support import ENVIRONMENT, TOPAZ, Shell

MANIFEST = """[package]
name = "shop"
version = "0.1.0"
language = "5.20"
entry = "src/main.tpz"

[capabilities.fs]
read = ["data"]
"""
CART = """/// What was bought.
export record Cart {
    prices: Array<int>,
}

impl Cart {
    export function total(self) -> int { total(self.prices) }
}

/// Adds the prices.
/// They are in cents.
export function total(prices: Array<int>) -> int {
    prices.reduce(0, (total, price) => total + price)
}
"""
TESTS = """import src.cart { total as sum }
function testSum() { Test.assertEq(sum([1, 2]), 3) }
function testWrong() {
    print("looking")
    Test.assertEq(["a, b"], ["a", "b"])
}
function testCompares() { assert(sum([1]) == 2) }
function testReads() {
    Test.assertGolden("data/tx.csv", "a,b")
    Test.assertOk(FS.writeText("data/tx.csv", "new"))
    Test.assertErr(FS.readText("secret.txt"))
    Test.assertEq(Test.assertOk(FS.list("data")).length, 1)
}
"""
PACKAGE = {
    "shop/topaz.toml": MANIFEST,
    "shop/src/main.tpz": "import src.cart { Cart, total }\n// total\ntotal([1]) + Cart { prices: [] }.total()\n",
    "shop/src/cart.tpz": CART,
    "shop/tests/cart.tpz": TESTS,
    "shop/data/tx.csv": "a,b",
    "shop/secret.txt": "s",
    "private/tests/t.tpz": "function total() {}\nassert(false)\n",
}


class Project(Shell):
    def __init__(self, folder, portal, client):
        super().__init__(folder)
        self._portal, self.client = portal, client

    def reply(self, tool, **arguments):
        return self._portal.call(self.client.call_tool, tool, arguments)

    def call(self, tool, **arguments):
        reply = self.reply(tool, **arguments)
        assert not reply.is_error, reply.content[0].text
        assert len(reply.content[0].text) <= 30_000
        return reply.structured_content

    def snapshot(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder, data = tmp_path_factory.mktemp("my project"), tmp_path_factory.mktemp("data")
    flags = ["--workspace", str(folder), "--tools", "language,project", "--access", "read", "--directory", "shop"]
    flags += ["--data-dir", str(data), "--wall-seconds", "3"]
    server = StdioServerParameters(command=TOPAZ[0], args=[*TOPAZ[1:], "mcp", "serve", *flags], env=ENVIRONMENT)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield Project(folder, portal, client)


@pytest.fixture
def project(served):
    for inner in served.folder.iterdir():
        shutil.rmtree(inner)
    served.write(PACKAGE)
    return served


def test_the_tool_reports_what_the_command_does_and_writes_nothing(project):
    before = project.snapshot()
    found = project.call("topaz_test")
    assert project.snapshot() == before
    assert (found["status"], found["passed"], found["failed"]) == ("failed", 2, 2)
    wrong = found["tests"][0]
    assert (wrong["name"], wrong["stdout"]) == ("testWrong", "looking\n")
    place = {"file": "shop/tests/cart.tpz", "line": 5, "expected": '["a", "b"]', "actual": '["a, b"]'}
    assert place.items() <= wrong["failure"].items()
    command = json.loads(project.topaz("test", "shop/tests", "--format", "json").stdout)
    for report in (found, command):
        report["tests"] = {test["name"]: test | {"seconds": 0} for test in report["tests"]}
    assert found == command


def test_path_and_filter_choose_within_the_scope(project):
    found = project.call("topaz_test", path="shop/tests/cart.tpz", filter="Sum")
    assert (found["status"], [test["name"] for test in found["tests"]]) == ("passed", ["testSum"])
    assert project.call("topaz_test", path=".", filter="nothing")["status"] == "no-tests"
    for path, code in [("private", "out_of_scope"), ("../x", "invalid_path"), ("shop/none", "not_found")]:
        for tool in ("topaz_test", "topaz_symbols"):
            reply = project.reply(tool, path=path)
            assert (reply.is_error, reply.content[0].text.partition(":")[0]) == (True, code)


def test_a_limit_or_an_error_fails_one_test_and_skipped_ones_are_named(project):
    limits = """function testLoops() {
    while true {}
}
function testPrints() { while true { print("0123456789012345678901234567890123456789") } }
function testAfter() { assert(true) }
"""
    elsewhere = {"shop/test/a.tpz": "", "shop/tests/vendor/b.tpz": "", "shop/tests/target/c.tpz": ""}
    project.write({"shop/tests/cart.tpz": limits, "shop/tests/bad.tpz": "\nunknownName\n", **elsewhere})
    found = project.call("topaz_test")
    failures = [(test["name"], test["failure"]["kind"], test["failure"]["line"]) for test in found["tests"][:3]]
    assert failures == [(None, "check", 2), ("testLoops", "limit", 2), ("testPrints", "limit", 4)]
    assert (found["passed"], found["diagnostics"][0]["file"]) == (1, "shop/tests/bad.tpz")
    assert all(
        path in " ".join(found["notices"]) for path in ("shop/test/", "shop/tests/target/", "shop/tests/vendor/")
    )


def test_a_long_report_says_what_it_leaves_out(project):
    body = '{ print("{map(1..900, n => n)}"); Test.assertEq(map(1..900, n => n), []) }'
    project.write({"shop/tests/cart.tpz": "".join(f"function test{n}() {body}\n" for n in range(10))})
    found = project.call("topaz_test")
    assert found["failed"] == 10 > len(found["tests"]) > 0
    assert f"left out for size: {10 - len(found['tests'])} test" in found["notices"][-1]


def test_a_path_gives_an_outline(project):
    symbols = project.call("topaz_symbols", path="shop/src/cart.tpz")["symbols"]
    assert [(it["kind"], it.get("container"), it["line"], it["declaration"]) for it in symbols] == [
        ("record", None, 2, "export record Cart"),
        ("field", "Cart", 3, "prices: Array<int>"),
        ("impl", None, 6, "impl Cart"),
        ("method", "Cart", 7, "export function total(self) -> int"),
        ("function", None, 12, "export function total(prices: Array<int>) -> int"),
    ]


def test_a_name_gives_each_declaration_with_its_own_uses(project):
    method, function = project.call("topaz_symbols", name="total")["symbols"]
    assert function["documentation"] == "Adds the prices.\nThey are in cents."
    uses = [[(use["file"].removeprefix("shop/"), use["line"]) for use in it["uses"]] for it in (method, function)]
    assert uses[0] == [("src/main.tpz", 3)]
    in_tests = [("tests/cart.tpz", line) for line in (1, 1, 2, 7)]
    assert uses[1] == [("src/cart.tpz", 7), ("src/main.tpz", 1), ("src/main.tpz", 3), *in_tests]
    assert project.call("topaz_symbols", name="Cart.total")["symbols"] == [method]
    assert project.call("topaz_symbols", name="price")["status"] == "absent"


def test_what_cannot_be_read_or_does_not_fit_is_said(project):
    calls = "import src.cart\n" + "cart.total([])\n" * 900
    project.write({"shop/src/many.tpz": calls, "shop/src/broken.tpz": "let x = (\nlet f = x => x.total\n"})
    found = project.call("topaz_symbols", name="src.cart.total")
    function = found["symbols"][1]
    assert function["uses_total"] == 907 > len(function["uses"])
    assert found["notices"][0].startswith("shop/src/broken.tpz: it has syntax errors")
    assert f"{907 - len(function['uses'])} uses did not fit" in found["notices"][1]
