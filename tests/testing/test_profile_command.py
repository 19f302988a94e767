import os
import re
import signal
import subprocess
import sys

import pytest
from support import ENGINES, ENVIRONMENT, TOPAZ

# `mix` has no loop and no call, so only a checkpoint lets a sample land in it.
PROGRAM = f"""function mix(n: int) -> int {{
    {" + ".join(f"n * {k} % 7919" for k in range(2, 40))}
}}
function cheap(n: int) -> int {{ n + 1 }}
function work(rounds: int) -> int {{
    let mut total = 0
    for i in 1..rounds {{
        total = cheap(mix(i))
    }}
    total
}}
print("{{work(toInt(input()) ?? 0) > 0}}")
[1][toInt(input()) ?? 0]
"""


@pytest.mark.parametrize(("engine", "rounds"), [("self", "150000"), ("reference", "1000")])
def test_the_hottest_function_and_line_are_named_even_after_a_fault(shell, engine, rounds):
    shell.write({"p.tpz": PROGRAM})
    done = shell.topaz("profile", "p.tpz", "--compiler", engine, input=rounds)
    _, functions, lines, *_ = done.stderr.split("\n\n")
    rows = {
        name: (float(own), float(total)) for own, total, name in re.findall(r"([\d.]+)% +([\d.]+)% +(\S+)", functions)
    }
    assert (done.status, done.stdout, "TPZ4001" in done.stderr) == (1, "true\n", True)
    assert rows["mix"][0] > 50 > rows["work"][0]
    assert rows["work"][1] > 80
    assert lines.splitlines()[1].split()[1] == "p.tpz:2"


def test_a_short_run_says_that_it_was_too_short(shell):
    shell.write({"p.tpz": 'print("hi")\n'})
    done = shell.topaz("profile", "p.tpz")
    assert (done.status, done.stdout, "too short" in done.stderr) == (0, "hi\n", True)


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
@pytest.mark.parametrize("engine", ENGINES)
def test_ctrl_c_on_a_terminal_says_where_the_program_was(shell, engine):
    shell.write({"p.tpz": '\nfunction spin() { while true { print("round") } }\n\nspin()\n'})
    screen, terminal = os.openpty()
    with subprocess.Popen(
        [*TOPAZ, "run", "p.tpz", "--compiler", engine],
        cwd=shell.folder,
        env=ENVIRONMENT,
        stdout=subprocess.PIPE,
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    os.write(terminal, b"end")
    shown = b""
    while not shown.endswith(b"end"):
        shown += os.read(screen, 4096)
    os.close(screen), os.close(terminal)
    assert process.returncode == 130
    assert re.search(r"interrupted\s+in spin at p.tpz:2:\d+\s+in <top level> at p.tpz:4:1", shown.decode())
