"""A run that moves between the tiers, through the real command, server and workers."""

import json
import signal
import subprocess
import sys
import time

import pytest
from served import Served
from support import ENVIRONMENT, TOPAZ, analyze

import topaz
from topaz.compiler.native.timing import seconds_in_python

LONG = """
function spin(rounds: int) -> int {
    let mut total = 0
    for n in 0..<rounds { total = (total + n) % 1000003 }
    total
}
"""
PRINTS_AS_IT_GOES = LONG + 'for line in 0..<6 { print("{line} {spin(10 ** (line + 2))} {input()}") }\n"done"\n'
PRINTED = [f"{line} {sum(range(10 ** (line + 2))) % 1000003} in" for line in range(6)]
# Native code leaves a fault in a deferred action to Python, and by then it has printed more than Python has.
GIVES_UP = (
    LONG
    + 'print("first")\nprint("{spin(3000000)}")\n{ defer print("{[1][spin(3)]}")\nprint("third") }\nprint("last")\n'
)
SLOW_FAULT = LONG + "function at(xs: Array<int>, i: int) -> int { xs[i] }\nat([1, 2], spin(3000000))\n"


@pytest.fixture(scope="module")
def servers():
    flags = ("--wall-seconds", "120", "--tier")
    with Served(*flags, "auto") as auto, Served(*flags, "python") as python, Served(*flags, "native") as native:
        yield {"auto": auto, "python": python, "native": native}


def tier_and_rest(result):
    return result["execution_identity"].pop("tier"), result


def test_a_short_run_stays_in_python_unless_it_is_pinned(servers):
    found = {name: tier_and_rest(server.run("1 + 1")) for name, server in servers.items()}
    assert {name: tier for name, (tier, _) in found.items()} == {
        "auto": "python",
        "python": "python",
        "native": "native",
    }
    assert found["native"][1] == found["python"][1]


def test_a_long_run_moves_and_prints_no_line_twice(servers):
    tier, result = tier_and_rest(servers["auto"].run(PRINTS_AS_IT_GOES, input="in"))
    assert (tier, result["stdout"], result["value"]) == ("native", PRINTED, "done")


@pytest.mark.parametrize(("source", "tier"), [(SLOW_FAULT, "native"), (GIVES_UP, "python")])
def test_nothing_but_the_tier_differs(servers, source, tier):
    _, expected = tier_and_rest(servers["python"].run(source))
    assert tier_and_rest(servers["auto"].run(source)) == (tier, expected)
    assert tier_and_rest(servers["native"].run(source)) == (tier, expected)


def test_the_fixed_program_and_its_modules_are_what_moves(servers):
    source = "import work { spin }\nconsole.log(spin(20000000))\n"
    result = servers["auto"].run(source, files={"work.tpz": "export " + LONG.strip()}, fix=True)
    assert (tier_and_rest(result)[0], result["stdout"]) == ("native", [str(sum(range(20_000_000)) % 1000003)])


def test_native_code_out_of_time_says_where_it_was():
    source = 'function stuck() {\n    print("begun")\n    while true {}\n}\nstuck()\n'
    result = topaz.run(source, seconds=4)
    assert (result.status, result.tier, result.stdout) == ("wall-limit", "native", ["begun"])
    assert result.stack == [{"function": "stuck", "line": 3}, {"function": "<top level>", "line": 5}]
    if sys.platform == "linux":
        assert "seccomp" in result.isolation


def test_native_code_is_held_to_the_limits_on_output_and_memory(servers):
    flood = servers["native"].run('let mut s = "x"\nfor _ in 0..<12 { s += s }\nloop { print(s) }\n')
    assert (flood["status"], tier_and_rest(flood)[0]) == ("output-limit", "native")
    hoard = servers["native"].run('let mut s = "x"\nloop { s += s }\n')
    assert (hoard["status"], hoard["limit"]) == ("host-limit", "memory")


def test_a_cancelled_native_run_frees_its_slot(servers):
    server = servers["native"]
    for _ in range(3):
        server.cancel(server.start("topaz_run", source="while true {}"))
    assert server.run("1")["status"] == "completed"


def test_garbage_is_collected_within_a_worker():
    source = "let mut total = 0\nfor n in 0..<30000000 { total += [n, n, n].length }\ntotal\n"
    result = topaz.run(source, seconds=100, memory_mib=128)
    assert (result.value, result.tier) == ("90000000", "native")


def test_a_worker_with_little_memory_runs_in_python():
    result = topaz.run(LONG + "spin(1000000)", seconds=100, memory_mib=32 if sys.platform == "linux" else 96)
    assert (result.status, result.tier) == ("completed", "python")


def test_a_run_that_mostly_calls_the_library_goes_back_to_python(shell):
    shell.write({"main.tpz": 'for n in 0..<1000000 { Math.tan(toFloat(n)) };\nprint("end")\n'})
    done = shell.topaz("run", "--verbose", "main.tpz")
    assert done.stdout == "end\n"
    assert "tier: python, because most of its time goes to the library" in done.stderr


def test_only_a_program_that_repeats_work_on_the_librarys_own_values_waits_longer():
    def wait(source):
        analysis = analyze("let mut n = BigInt.fromInt(1)\n" + source)
        return seconds_in_python(analysis.unit, analysis.facts, "auto")

    assert wait("for _ in 0..9 { n = n + n };") > 50 * wait("n = n + n\nfor _ in 0..9 {};")


def test_a_run_with_a_slow_start_moves_at_a_later_attempt(servers):
    start = 'print("begun")\nfor n in 0..<40000 { Math.tan(toFloat(n)) };\n'
    result = servers["auto"].run(LONG + start + "spin(200000000)\n")
    assert (tier_and_rest(result)[0], result["stdout"]) == ("native", ["begun"])
    assert result["value"] == str(200_000_000 * 199_999_999 // 2 % 1000003)


@pytest.mark.parametrize("tier", ["auto", "native"])
def test_the_command_moves_too(shell, tier):
    shell.write({"main.tpz": PRINTS_AS_IT_GOES})
    done = shell.topaz("run", "--verbose", "--tier", tier, "main.tpz", input="in")
    assert done.stdout.splitlines() == PRINTED
    assert done.stderr.endswith("tier: native\n")


def test_a_slow_reader_of_unbuffered_output_loses_nothing(shell):
    shell.write({"main.tpz": 'let mut s = "x"\nfor _ in 0..<20 { s += s }\nfor _ in 0..<3 { print(s) };\n'})
    command, unbuffered = [*TOPAZ, "run", "main.tpz"], ENVIRONMENT | {"PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(command, cwd=shell.folder, env=unbuffered, stdout=subprocess.PIPE) as process:
        first = process.stdout.read(1)
        time.sleep(0.2)  # the writer is now blocked in the middle of a line
        assert first + process.stdout.read() == (b"x" * 2**20 + b"\n") * 3


def test_a_program_that_touches_a_file_is_never_begun_again(shell):
    source = 'let old = match FS.readText("log") { case Ok(text) => text; case _ => "" }\n'
    shell.write({"main.tpz": LONG + source + 'FS.writeText("log", old + "x")\nspin(2000000)\n'})
    done = shell.topaz("run", "--verbose", "main.tpz")
    assert shell.read("log") == "x"
    assert "tier: python, because" in done.stderr
    assert "uses files" in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="there is no signal for one process")
def test_ctrl_c_stops_native_code(shell):
    shell.write({"main.tpz": "while true {}"})
    command = [*TOPAZ, "run", "--verbose", "--tier", "native", "main.tpz"]
    with subprocess.Popen(command, cwd=shell.folder, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True) as process:
        assert any("tier: native" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, "")


def test_without_wasmtime_the_python_tier_serves(shell):
    shell.write({"hidden/wasmtime/__init__.py": "", "main.tpz": 'print("ran")'})
    hidden = {"PYTHONPATH": ENVIRONMENT["PYTHONPATH"] + (";" if sys.platform == "win32" else ":") + "hidden"}
    assert shell.topaz("run", "--tier", "native", "main.tpz", env=hidden).stdout == "ran\n"
    assert "tier native: not available" in shell.topaz("compiler", "status", env=hidden).stdout
    assert json.loads(shell.topaz("compiler", "status", "--json").stdout)["tiers"] == ["python", "native"]
