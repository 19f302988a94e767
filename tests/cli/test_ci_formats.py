import json
import os
from pathlib import Path

import pytest

MANIFEST = '[package]\nname = "p"\nversion = "1"\nlanguage = "5.20"\nentry = "main.tpz"\n'
REPOSITORY = {
    ".git/HEAD": "",
    "my app/topaz.toml": MANIFEST,
    "my app/main.tpz": "import math\r\nassert(true)\r\n",
    "my app/a,b.tpz": 'let 값: int = "100%"\nlet 값 = 1\n',
    "my app/tests/t.tpz": "let xs = [1]\nfor i in 0..xs.length { assert(xs[i] == 1) }\n",
}


def sarif(shell, *words):
    shell.write(REPOSITORY)
    done = shell.topaz("check", "--format", "sarif", "--profile", "agent-pack", *words, cwd="my app/tests")
    assert (done.status, done.stderr) == (1, "")
    return json.loads(done.stdout)


def test_sarif_places_each_finding_from_the_top_of_the_repository(shell):
    (run,) = sarif(shell)["runs"]
    results = {result["ruleId"]: result for result in run["results"]}
    place = results["TPZ5001"]["locations"][0]["physicalLocation"]
    assert place["artifactLocation"] == {"uri": "my%20app/a%2Cb.tpz"}
    assert place["region"] == {"startLine": 1, "startColumn": 14, "endLine": 1, "endColumn": 20}
    assert results["TPZ5801"]["properties"] == {"profileRule": "agent-pack/no-assert"}
    assert results["TPZ3008"]["relatedLocations"][0]["physicalLocation"]["region"]["startLine"] == 1
    (replacement,) = results["TPZ3001"]["fixes"][0]["artifactChanges"][0]["replacements"]
    assert replacement["insertedContent"]["text"].startswith("std.")
    rules = run["tool"]["driver"]["rules"]
    assert all(rules[result["ruleIndex"]]["id"] == code for code, result in results.items())
    assert {result["level"] for result in results.values()} == {"error", "warning"}


def test_a_clean_check_gives_an_empty_log_and_no_annotations(shell):
    assert json.loads(shell.topaz("check", "-", "--format=sarif", input="1\n").stdout)["runs"][0]["results"] == []
    done = shell.topaz("check", "-", "--format=github", input="1\n")
    assert (done.status, done.stdout, done.stderr) == (0, "", "")


def test_github_gets_one_escaped_line_for_each_finding(shell):
    shell.write(REPOSITORY)
    done = shell.topaz("check", "my app", "--format", "github")
    lines = done.stdout.splitlines()
    assert (done.status, done.stderr) == (1, "")
    assert all(line.startswith(("::error file=my app/", "::warning file=my app/tests/t.tpz,")) for line in lines)
    assert "\n::error file=my app/a%2Cb.tpz,line=1,endLine=1,col=14,endColumn=20,title=TPZ5001::" in done.stdout
    assert "%0Ahelp: " in lines[0]


@pytest.mark.sarif
def test_the_log_is_valid_by_the_published_schema(shell):
    import jsonschema

    schema = json.loads(Path(os.environ["TOPAZ_SARIF_SCHEMA"]).read_text(encoding="utf-8"))
    for words in ([], ["gone.tpz"], ["../../my app"]):
        jsonschema.validate(sarif(shell, *words), schema, format_checker=jsonschema.FormatChecker())
