"""`topaz docs` and `topaz explain`, through the real command."""

import http.client
import json
import re
import subprocess

import pytest
from support import ENVIRONMENT, TOPAZ

from topaz.manual import site_files, spec
from topaz.manual.web import web_files


def test_docs_prints_a_section_for_several_words(shell):
    done = shell.topaz("docs", "float", "to", "int")
    assert done.status == 0 and done.stdout.startswith(spec("Float to int")["markdown"] + "\n\nRelated: ")


def test_docs_alone_lists_the_manual(shell):
    assert "Types (language/types)\n    Built-in types\n" in shell.topaz("docs").stdout


def test_build_writes_the_site_with_absolute_links(shell):
    done = shell.topaz("docs", "build", "--out-dir", "my site", "--base-url", "https://example.org/topaz")
    assert (done.status, done.stdout) == (0, "")
    links = re.findall(r"\]\((.*?)\)", shell.read("my site/llms.txt"))
    assert len(links) > 30
    for link in links:
        assert shell.read("my site/" + link.removeprefix("https://example.org/topaz/"))
    assert shell.read("my site/docs/language/types.md").startswith(
        '---\ntitle: "Types"\nroute: "https://example.org/topaz/docs/language/types.md"\n'
        'covers: "§3, §4, §5, §7, §22"\n---\n\n# Types\n'
    )
    assert json.loads(shell.read("my site/version.json"))["version"] == "5.20"
    assert all(shell.read(f"my site/{path}") == text for path, text in web_files().items())


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["docs", "qzxv"], "nothing on `qzxv`"),
        (["docs", "build"], "`--out-dir DIR` is missing"),
        (["docs", "build", "--out-dir", "taken"], "`taken` is not a folder"),
        (["docs", "build", "--out-dir", "site", "--base-url", "a b"], "`--base-url` takes an address"),
        (["docs", "skill"], "`--out-dir DIR` is missing"),
        (["docs", "serve", "--port", "70000"], "from 0 to 65535"),
        (["explain"], "CODE"),
        (["explain", "5003x"], "`TPZ` and four digits"),
        (["explain", "TPZ7777"], "unknown diagnostic code `TPZ7777`"),
    ],
)
def test_a_mistake_is_named(shell, words, complaint):
    shell.write({"taken": ""})
    done = shell.topaz(*words)
    assert (done.status, done.stdout) == (1, "") and complaint in done.stderr


@pytest.fixture(scope="module")
def port():
    command = [*TOPAZ, "docs", "serve", "--port", "0"]
    with subprocess.Popen(command, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield int(re.search(r"http://127\.0\.0\.1:(\d+)/", server.stderr.readline())[1])
        finally:
            server.terminate()


def fetch(port, path, method="GET", accept="*/*"):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        connection.request(method, path, headers={"Accept": accept})
        response = connection.getresponse()
        return response.status, response.getheader("Content-Type"), response.read().decode()
    finally:
        connection.close()


def test_serve_gives_each_file_its_content_type(port):
    files = site_files(f"http://127.0.0.1:{port}")
    assert fetch(port, "/agents.md?fresh=1") == (200, "text/markdown; charset=utf-8", files["agents.md"])
    assert fetch(port, "/mcp.json") == (200, "application/json; charset=utf-8", files["mcp.json"])
    assert fetch(port, "/") == (200, "text/plain; charset=utf-8", files["llms.txt"])
    assert fetch(port, "/docs/recipes.md", "HEAD") == (200, "text/markdown; charset=utf-8", "")


def test_serve_gives_a_browser_the_web_pages(port):
    files = web_files()
    assert fetch(port, "/", accept="text/html,*/*;q=0.8") == (200, "text/html; charset=utf-8", files["index.html"])
    assert fetch(port, "/assets/manual.css") == (200, "text/css; charset=utf-8", files["assets/manual.css"])
    assert fetch(port, "/assets/search.js") == (200, "text/javascript; charset=utf-8", files["assets/search.js"])


def test_reading_the_manual_loads_nothing_for_web_pages():
    script = "import sys, topaz.cli.docs as docs; docs.main(['map']); print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([TOPAZ[0], "-c", script], env=ENVIRONMENT, capture_output=True, text=True, check=True)
    assert {"topaz.manual", "markdown_it", "pygments"} & set(done.stderr.split()) == {"topaz.manual"}


@pytest.mark.parametrize("path", ["/docs/", "/docs/../README.md", "/docs/..%2fREADME.md", "/contents.toml", "/%ff"])
def test_serve_has_nothing_but_the_site(port, path):
    assert fetch(port, path)[0] == 404


def test_a_port_in_use_is_named(shell, port):
    done = shell.topaz("docs", "serve", "--port", port)
    assert done.status == 1 and f"cannot listen on port {port}" in done.stderr


def test_explain_as_text(shell):
    head, summary, why, bad, good, advice = shell.topaz("explain", "TPZ5003").stdout.split("\n\n")
    assert head == "TPZ5003: change through an immutable name\nphase: check\nmachine.kind: immutable_assignment"
    assert summary in spec("TPZ5003")["markdown"] and why.startswith("why: ")
    assert bad == 'bad:\n    let names = ["Ada"]\n    names.push("Lin")'
    assert good.startswith("good:\n    let mut names") and advice.startswith("fix-it:\n  - ")


def test_explain_as_json(shell):
    explained = json.loads(shell.topaz("explain", "--json", "tpz4002").stdout)
    assert list(explained) == ["code", "phase", "machine", "title", "summary", "why", "examples", "fixits"]
    assert (explained["code"], explained["machine"]) == ("TPZ4002", {"kind": "division_by_zero"})
    assert list(explained["examples"]) == ["bad", "good"]
    assert json.loads(shell.topaz("explain", "TPZ5030", "--json").stdout)["examples"] is None
