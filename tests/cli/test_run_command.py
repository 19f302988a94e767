import signal
import subprocess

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


def test_file_paths_start_at_the_working_directory_and_a_manifest_is_ignored(shell):
    copy = with_main('FS.writeText("out.txt", FS.readText("in.txt")?)?; Ok(0)')
    shell.write({"app/main.tpz": copy, "app/topaz.toml": "not toml", "work/in.txt": "a\r\n"})
    assert shell.topaz("run", "../app/main.tpz", cwd="work").status == 0
    assert shell.read("work/out.txt") == "a\r\n"


@pytest.mark.parametrize(("ending", "status"), [("interrupt", 130), ("close", 141)])
def test_an_interrupt_or_a_closed_pipe_ends_quietly(shell, ending, status):
    shell.write({"main.tpz": ENDLESS})
    with subprocess.Popen(
        [*TOPAZ, "run", "main.tpz"],
        cwd=shell.folder,
        env=ENVIRONMENT,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A runner in the background has this signal ignored, and its children would inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert process.stdout.readline() == b"again\n"
            if ending == "interrupt":
                process.send_signal(signal.SIGINT)
            else:
                process.stdout.close()
            _, stderr = process.communicate(timeout=60)
            assert (process.returncode, stderr) == (status, b"")
        finally:
            process.kill()


@pytest.mark.parametrize("command", ["check", "run"])
def test_checking_and_running_leave_the_heavy_libraries_alone(shell, command):
    shell.write({"main.tpz": 'print("hi")\n'})
    done = shell.topaz(command, "main.tpz", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert done.status == 0
    assert "topaz" in imported
    assert imported & {"mcp", "pydantic", "jsonschema", "psutil", "anyio", "tomllib"} == set()
