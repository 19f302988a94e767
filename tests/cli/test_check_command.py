import json
import os
import subprocess

import pytest
from support import ENVIRONMENT, TOPAZ

WRONG_TYPE = 'let 값: int = "x"\n'
COMPOSES = "let f = (n: int) => n + 1\nlet g = f >> f\nassert(g(1) == 3)\n"
WARNED = 'let xs = [1, 2]\nfor i in 0..xs.length { print("{xs[i]}") }\n'


def passed(entry, modules="1 module"):
    return f"{entry}: types-ok ({modules})\n{entry}: resolve-ok ({modules})\n"


def test_a_clean_unit_counts_its_modules(shell):
    shell.write({"my app/main.tpz": "import std.math\nimport util\n", "my app/util.tpz": "export let n = 1\n"})
    done = shell.topaz("check", "my app\\main.tpz")
    assert (done.status, done.stdout, done.stderr) == (0, passed("my app/main.tpz", "3 modules"), "")


def test_errors_are_counted_by_kind(shell):
    shell.write({"types.tpz": WRONG_TYPE, "names.tpz": "import gone\nimport lost\n", "fine.tpz": "1\n"})
    done = shell.topaz("check", "types.tpz", "names.tpz", "fine.tpz")
    assert (done.status, done.stdout) == (1, passed("fine.tpz"))
    assert done.stderr.startswith("error[TPZ5001]: ")
    assert " --> types.tpz:1:14\n" in done.stderr
    assert "\n\ntypes.tpz: 1 type diagnostic\n" in done.stderr
    assert done.stderr.endswith("\n\nnames.tpz: 2 diagnostics\n")


def test_json_has_the_originals_keys_in_order(shell):
    shell.write({"main.tpz": WRONG_TYPE})
    done = shell.topaz("--format", "json", "check", "main.tpz")
    row = json.loads(done.stderr)
    assert (done.status, done.stdout) == (1, "")
    assert list(row) == ["code", "severity", "message", "primary", "secondary", "notes", "data"]
    assert (row["code"], row["severity"]) == ("TPZ5001", "error")
    place = {"file": "main.tpz", "line": 1, "col": 14, "endLine": 1, "endCol": 17, "lo": 15, "hi": 18}
    assert list(row["primary"].items())[:7] == list(place.items())
    assert "값" in done.stderr


def test_a_clean_json_check_prints_nothing(shell):
    done = shell.topaz("check", "-", "--format=json", input="1\n")
    assert (done.status, done.stdout, done.stderr) == (0, "", "")


def test_standard_input_imports_from_the_root(shell):
    shell.write({"lib/util.tpz": "export let n = 1\n"})
    assert shell.topaz("check", "-", "--root", "lib", input="import util\n").stdout == passed("<stdin>", "2 modules")


def test_a_profile_lists_its_findings_after_ordinary_errors(shell):
    shell.write({"main.tpz": COMPOSES + "let total = 1\nlet more = totla\n"})
    done = shell.topaz("check", "main.tpz", "--profile", "agent-pack", "--format", "json")
    rows = [json.loads(line) for line in done.stderr.splitlines()]
    assert done.stdout == (
        '{"schema":"topaz.profile-check/v1","profile":"agent-pack","language":"topaz-5.20",'
        '"status":"fail","diagnosticCount":3,"errorCount":3}\n'
    )
    assert [row["rule"] for row in rows] == [None, "agent-pack/no-composition", "agent-pack/no-assert"]
    assert list(rows[0]) == ["schema", "profile", "rule", "diagnostic", "fix"]
    assert rows[1]["fix"] is None
    rule_note, _advice = rows[1]["diagnostic"]["notes"]
    assert rule_note == "profile rule: agent-pack/no-composition"


def test_a_profile_offers_a_respelling_as_an_edit(shell):
    done = shell.topaz("check", "-", "--profile=agent-pack", "--format=json", input="import std.math { flor }\n")
    fix = json.loads(done.stderr)["fix"]
    assert fix["applicability"] == "maybe-incorrect"
    assert (fix["edit"]["lo"], fix["edit"]["hi"], fix["edit"]["replacement"]) == (18, 22, "floor")


def test_a_profile_names_itself_on_every_line(shell):
    shell.write({"bad.tpz": COMPOSES, "good.tpz": "assert(true)\n"})
    done = shell.topaz("check", "bad.tpz", "good.tpz", "--profile", "test-profile")
    assert done.stdout == passed("profile[test-profile] good.tpz")
    assert done.stderr.startswith("profile[test-profile]\nerror[TPZ5801]")
    assert done.stderr.endswith("profile[test-profile] bad.tpz: 1 diagnostic\n")


def test_a_folder_is_checked_whole_and_each_mistake_shown_once(shell):
    shell.write(
        {
            "all/app/main.tpz": "import lib.shared\n",
            "all/app/lib/shared.tpz": "export " + WRONG_TYPE,
            "all/app/lib/unused.tpz": "import lib.shared\n",
            "all/solo.tpz": "1\n",
            "all/.hidden/broken.tpz": "(",
            "all/node_modules/broken.tpz": "(",
        }
    )
    done = shell.topaz("check", "all")
    assert (done.status, done.stdout) == (1, passed("all/solo.tpz"))
    assert done.stderr.count("error[") == 1
    assert " --> all/app/lib/shared.tpz:1:21\n" in done.stderr


def test_warnings_fail_only_when_denied(shell):
    shell.write({"main.tpz": WARNED})
    allowed, denied = shell.topaz("check", "main.tpz"), shell.topaz("check", "main.tpz", "--deny-warnings")
    assert (allowed.status, allowed.stdout) == (0, passed("main.tpz"))
    assert allowed.stderr.startswith("warning[TPZ9")
    assert (denied.status, denied.stdout, denied.stderr) == (1, "", allowed.stderr + "main.tpz: 1 warning denied\n")


def test_fix_rewrites_every_file_as_it_was_saved(shell):
    main = "\ufeffimport {0}\r\nimport util {{ double }}\r\nlet n = double(math.abs({1}))\r\n"
    util = "import std.math {{ floor }}\n// 두 배\nexport function double(x: float) -> float {{ floor(x) * {0} }}"
    shell.write({"main.tpz": main.format("math", "1"), "util.tpz": util.format("2")})
    (shell.folder / "main.tpz").chmod(0o751)
    done = shell.topaz("check", "--fix", "main.tpz")
    assert (done.status, done.stdout) == (0, passed("main.tpz", "3 modules"))
    assert done.stderr == "topaz: applied 2 fixes to main.tpz\ntopaz: applied 1 fix to util.tpz\n"
    assert (shell.read("main.tpz"), shell.read("util.tpz")) == (main.format("std.math", "1.0"), util.format("2.0"))
    assert (shell.folder / "main.tpz").stat().st_mode & 0o777 == (0o666 if os.name == "nt" else 0o751)
    assert sorted(os.listdir(shell.folder)) == ["main.tpz", "util.tpz"]


def test_fix_of_standard_input_prints_the_source_and_what_is_left(shell):
    done = shell.topaz("check", "--fix", "-", input="import math\nnothingLikeIt\n")
    assert (done.status, done.stdout) == (1, "import std.math\nnothingLikeIt\n")
    assert done.stderr.count("error[") == 1


def test_colour_is_for_terminals_that_want_it(shell):
    pty = pytest.importorskip("pty")

    def on_terminal(**variables):
        ours, theirs = pty.openpty()
        with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
            environment = ENVIRONMENT | {"TERM": "xterm", "NO_COLOR": ""} | variables
            subprocess.run([*TOPAZ, "check", "gone.tpz"], cwd=shell.folder, stderr=terminal, env=environment)
            return screen.read(4096)

    assert on_terminal().startswith(b"\x1b[1;31merror[TPZ3001]")
    assert on_terminal(NO_COLOR="1").startswith(b"error[TPZ3001]")
    assert shell.topaz("check", "gone.tpz", env={"FORCE_COLOR": "1", "NO_COLOR": ""}).stderr.startswith("\x1b[")
