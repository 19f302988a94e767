import json
import re

import pytest
from support import REPOSITORY

from topaz.cli import main
from topaz.cli.commands import COMMANDS, NOT_BUILT
from topaz.installation import VERSION


@pytest.fixture
def answer(capsys):
    """The status, output and errors of a command that ends before it compiles anything, in this process."""

    def call(line):
        try:
            status = main(line.split())
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return call


@pytest.mark.parametrize("line", ["", "help", "--help", "-h"])
def test_usage_lists_every_command(answer, line):
    status, stdout, stderr = answer(line)
    assert (status, stderr) == (0, "")
    assert re.findall(r"^  (\S+)", stdout, re.M) == list(COMMANDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_is_documented(answer, command):
    status, stdout, stderr = answer(f"{command} --help")
    assert (status, stderr) == (0, "")
    assert f"topaz {command}" in stdout
    assert answer(f"help {command}")[1] == stdout
    assert f"topaz {command}" in (REPOSITORY / "docs/cli.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("line", [*NOT_BUILT, "compiler observe", "init --target web-app"])
def test_what_we_do_not_build_gets_one_line(answer, line):
    status, stdout, stderr = answer(line)
    assert (status, stdout) == (1, "")
    assert re.fullmatch(r"topaz: .* not part of this toolchain: .*\n", stderr)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("chekc", "did you mean `check`?"),
        ("main.tpz", "did you mean `topaz run main.tpz`?"),
        ("--locked", "a command is missing"),
        ("run a.tpz --profile agent-pack", "has no flag `--profile`"),
        ("run a.tpz b", "arguments for the program go after `--`"),
        ("check a.tpz -- x", "nothing may follow `--`"),
        ("check --format yaml", "--format"),
        ("run a.tpz --format json", "--format"),
        ("check --root", "--root"),
        ("run --compiler gcc", "--compiler"),
        ("run --language-version 5.21", "5.20"),
        ("fetch", "`--from DIR` is missing"),
        ("vendor --language-version 5.18", "takes no `--language-version`"),
        ("add rates@1 --path x", "not both"),
        ("parse", "FILE"),
        ("add rates", "`--path` is missing"),
    ],
)
def test_a_usage_error_names_its_cause(answer, line, cause):
    status, stdout, stderr = answer(line)
    first_line, _, rest = stderr.partition("\n")
    assert (status, stdout) == (1, "")
    assert first_line.startswith("topaz: ")
    assert cause in first_line
    assert "usage: topaz" in rest


@pytest.mark.parametrize("line", ["version", "--version", "check x.tpz -V", "version --format human"])
def test_version(answer, line):
    assert answer(line) == (0, f"Topaz {VERSION}\n", "")


def test_the_long_version_has_four_lines(answer):
    compiler, language, runtime, _backend = answer("-v version")[1].splitlines()
    assert (compiler, language) == (f"Topaz compiler {VERSION}", "Language mode: topaz-5.20")
    assert runtime.startswith("Runtime: Python 3.")


def test_flags_may_come_before_the_command_and_the_last_one_wins(answer):
    support = json.loads(answer("--compiler self --json compiler status --compiler=rust")[1])
    assert (support["schema"], support["selection"]) == ("topaz.compiler-support/v2", "reference")
    assert support["engines"][0]["name"] == "self"


def test_parse_looks_at_syntax_only(shell):
    shell.write({"good.tpz": 'import gone\nlet n: int = "x"\n', "bad.tpz": "let = 1\n"})
    assert shell.topaz("parse", "good.tpz").stdout == "good.tpz: parse-ok\n"
    done = shell.topaz("parse", "bad.tpz")
    assert (done.status, done.stdout) == (1, "")
    assert done.stderr.endswith("\n\nbad.tpz: 1 diagnostic\n")


def test_dump_ast_shows_each_node_at_its_place(shell):
    assert shell.topaz("dump-ast", "-", input="1 + x").stdout.splitlines()[2:] == [
        "    Binary 1:1 operator='+' operator_lo=2",
        "      IntLiteral 1:1 value=1",
        "      Name 1:5 text='x'",
    ]


def test_bench_runs_nothing(shell):
    row = json.loads(shell.topaz("bench", "-", "--json", input='import std.io\nprint("ran")\n').stdout)
    assert (row["entry"], row["modules"], list(row)[-1]) == ("<stdin>", 2, "elapsedMs")
