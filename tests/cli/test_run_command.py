import os
import signal
import subprocess
from functools import partial

import pytest
from support import ENVIRONMENT, TOPAZ

ENDLESS = 'loop { print("again") }\n'


def with_main(body):
    return f"export function main(args: Array<string>, stdin: string) -> Result<int, string> {{ {body} }}\n"


def test_main_gets_arguments_and_input_as_utf8_in_any_locale(shell):
    shell.write({"main.tpz": with_main('print("{args} {stdin == input()} {stdin}"); Ok(7)')})
    locale = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = shell.topaz("run", "main.tpz", "--", "--help", "-V", "--", "é 값", input="줄\r\n", env=locale)
    assert (done.status, done.stdout, done.stderr) == (7, "[--help, -V, --, é 값] true 줄\r\n\n", "")


@pytest.mark.parametrize(
    ("program", "engine"),
    [
        ('print("[{input()}]")\n', "self"),
        ("import std.io\ndefer { let _ = io.readStdin() }\n", "reference"),
        (with_main('print("[{stdin}]"); Ok(0)'), "self"),
    ],
)
def test_input_that_is_not_utf8_stops_a_program_that_reads_it(shell, program, engine):
    shell.write({"main.tpz": program})
    done = shell.topaz("run", "main.tpz", "--compiler", engine, input=b"one\ncaf\xe9\n")
    assert (done.status, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert done.stderr.startswith("topaz: standard input is not UTF-8: byte 0xE9 at offset 7, on line 2")


def test_a_main_that_never_looks_at_its_input_may_be_given_any(shell):
    shell.write({"main.tpz": with_main("Ok(3)")})
    assert shell.topaz("run", "main.tpz", input=b"\xff").status == 3


def test_warnings_and_a_last_err_are_shown_unless_quiet_and_leave_the_status_alone(shell):
    warned = 'let xs = [1]\nif xs.length == 0 { for i in 0..xs.length { print("{xs[i]}") } }\n'
    shell.write({"main.tpz": warned + 'function f() -> Result<int, string> { Err("lost") }\nf()\n'})
    loud, quiet = shell.topaz("run", "main.tpz"), shell.topaz("run", "main.tpz", "--quiet")
    assert (loud.status, loud.stdout, quiet.status, quiet.stderr) == (0, "", 0, "")
    assert loud.stderr.startswith("warning[TPZ9")
    assert "\ntopaz: warning: main.tpz ended with Err(lost)" in loud.stderr


@pytest.mark.parametrize(
    ("result", "stderr"),
    [
        ('Err("no good")', "no good\n"),
        ("Ok(256)", "topaz: `main` returned Ok(256), but an exit status must be in 0..255\n"),
    ],
)
def test_a_failed_main_exits_with_one(shell, result, stderr):
    shell.write({"main.tpz": with_main(result)})
    done = shell.topaz("run", "main.tpz")
    assert (done.status, done.stdout, done.stderr) == (1, "", stderr)


def test_nothing_runs_with_arguments_but_no_main(shell):
    shell.write({"main.tpz": 'print("ran")\n'})
    done = shell.topaz("run", "main.tpz", "--", "x")
    assert (done.status, done.stdout) == (1, "")
    assert done.stderr.startswith("topaz: main.tpz takes no arguments")


def test_nothing_runs_with_a_type_error(shell):
    shell.write({"main.tpz": 'print("ran")\nlet n: int = "x"\n'})
    done = shell.topaz("run", "main.tpz")
    assert (done.status, done.stdout) == (1, "")
    assert done.stderr.endswith("\n\nmain.tpz: 1 type diagnostic\n")


def test_a_fault_in_an_initialiser_names_the_chain_of_imports(shell):
    shell.write(
        {
            "main.tpz": "import shop\n",
            "shop.tpz": "import rates\nexport let open = true\n",
            "rates.tpz": 'let _ = print("so far")\nfunction per(n: int) -> int { 1 / n }\nexport let rate = per(0)\n',
        }
    )
    done = shell.topaz("run", "main.tpz")
    assert (done.status, done.stdout) == (1, "so far\n")
    assert done.stderr.startswith("error[TPZ4002]")
    assert "main -> shop -> rates" in done.stderr
    assert "per at rates.tpz:2:31\n" in done.stderr


def test_a_failed_deferred_action_leaves_the_status_alone(shell):
    shell.write({"main.tpz": 'function fail() -> Result<int, string> { Err("late") }\ndefer fail()\n'})
    done = shell.topaz("run", "main.tpz")
    assert (done.status, done.stderr) == (0, "deferred action error: late\n")


def test_file_paths_start_at_the_working_directory_and_another_programs_manifest_is_ignored(shell):
    copy = with_main('FS.writeText("out.txt", FS.readText("in.txt")?)?; Ok(0)')
    shell.write({"app/main.tpz": copy, "app/topaz.toml": "not toml", "work/in.txt": "a\r\n"})
    assert shell.topaz("run", "../app/main.tpz", cwd="work").status == 0
    assert shell.read("work/out.txt") == "a\r\n"


def ending_of_an_endless_run(shell, end, **settings):
    shell.write({"main.tpz": ENDLESS})
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*TOPAZ, "run", "main.tpz"], cwd=shell.folder, env=ENVIRONMENT, **pipes, **settings) as run:
        try:
            assert run.stdout.readline() == b"again\n"
            end(run)
            return run.stderr.read(), run.wait(timeout=60)
        finally:
            run.kill()


def test_a_closed_pipe_ends_quietly(shell):
    assert ending_of_an_endless_run(shell, lambda run: run.stdout.close()) == (b"", 141)


@pytest.mark.skipif(os.name == "nt", reason="Ctrl-C cannot be sent to one process")
def test_an_interrupt_ends_quietly(shell):
    def interrupt(run):
        run.send_signal(signal.SIGINT)
        run.stdout.read()

    # A runner in the background has this signal ignored, and its children would inherit that.
    listening = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    assert ending_of_an_endless_run(shell, interrupt, preexec_fn=listening) == (b"", 130)


@pytest.mark.parametrize("command", ["check", "run"])
def test_checking_and_running_leave_the_heavy_libraries_alone(shell, command):
    shell.write({"main.tpz": 'print("hi")\n'})
    done = shell.topaz(command, "main.tpz", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert done.status == 0
    assert "topaz" in imported
    assert imported & {"mcp", "pydantic", "jsonschema", "psutil", "anyio", "tomllib", "dataclasses"} == set()
