"""Children that will not start, die when idle, or are cancelled, and the output budget."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import load_cases

from topaz.sandbox import frames
from topaz.sandbox.child import Cause, Child, Stopped, library_path, python_command
from topaz.sandbox.jobs import Sandbox
from topaz.sandbox.limits import KEPT_STDOUT_BYTES, MIB, Limits
from topaz.sandbox.output import json_bytes, stdout_head
from topaz.sandbox.supervisor import Allowance, Supervisor

CHECK = {
    "task": "check",
    "sources": {"main.tpz": "1\n"},
    "seconds": 30,
    "profile": None,
    "portable": False,
    "fix": False,
}
SLOW_TO_CHECK = {"main.tpz": "".join(f"function f{n}(a: int) -> int {{ a * {n} + 1 }}\n" for n in range(40_000))}


def patient(**limits):
    return Allowance(Limits(**{"seconds": 30} | limits))


@pytest.fixture(scope="module")
def sandbox():
    sandbox = Sandbox(run_slots=2, spares=1)
    yield sandbox
    sandbox.close()


def run(sandbox, source, **limits):
    return sandbox.run({"main.tpz": source}, patient(**limits))


@pytest.mark.parametrize("command", [["/no/such/python"], [sys.executable, "-S", "-c", ""]])
def test_a_child_that_cannot_start_ends_the_job(command):
    supervisor = Supervisor(command, keep=1, most=1, reusable=False)
    with pytest.raises(Stopped, match="did not start"), supervisor.lend({}, patient(), 512 * MIB):
        pass
    supervisor.close()


def test_a_checker_is_kept_until_it_dies_and_then_replaced_unnoticed():
    supervisor = Supervisor(python_command("topaz.sandbox.checker", library_path()), keep=1, most=1, reusable=True)

    def served_by():
        with supervisor.lend(CHECK, patient(), 512 * MIB) as child:
            assert child.expect(frames.REPORT, 1000) == b'{"diagnostics":[],"remarks":{"warnings":[]}}'
            child.expect(frames.SOURCES, 0)
            child.expect(frames.IMAGE, 0)
        return child

    first = served_by()
    assert served_by() is first
    first.process.kill()
    second = served_by()
    supervisor.close()
    assert second is not first and second.process.returncode is not None


def test_a_worker_is_reaped_when_its_job_is_abandoned():
    supervisor = Supervisor(python_command("topaz.sandbox.worker"), keep=1, most=1, reusable=False)
    with pytest.raises(KeyboardInterrupt), supervisor.lend({}, patient(), 512 * MIB) as child:
        raise KeyboardInterrupt
    assert child.process.returncode is not None
    supervisor.close()
    with pytest.raises(Stopped) as stopped, supervisor.lend({}, patient(), 512 * MIB):
        pass
    assert stopped.value.cause is Cause.CANCELLED


def test_the_watchdog_ends_a_child_that_it_cannot_watch_and_goes_on(sandbox, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(Child, "has_exhausted", lambda *_: 1 / 0)
        result = run(sandbox, "while true { }\n")
    assert result["status"] == "worker-fault" and "could not be watched: ZeroDivisionError" in result["reason"]
    assert run(sandbox, "while true { }\n", seconds=0.3)["status"] == "wall-limit"


def test_checking_is_bounded_in_time(sandbox):
    result = sandbox.check(SLOW_TO_CHECK, patient(seconds=0.05))
    assert (result["status"], result["limit"], result["exit_status"]) == ("limit-exceeded", "wall-clock", 2)
    assert sandbox.run(SLOW_TO_CHECK, patient(seconds=0.05))["reason"].startswith("checking had not finished")


def test_checking_can_be_cancelled(sandbox):
    assert sandbox.check({"main.tpz": "1\n"}, patient())["status"] == "clean"
    call = patient()
    threading.Timer(0.05, call.cancel).start()
    assert sandbox.check(SLOW_TO_CHECK, call)["reason"] == "the call was cancelled"


def test_more_runs_than_workers_wait_their_turn(sandbox):
    with ThreadPoolExecutor(6) as threads:
        values = threads.map(lambda n: run(sandbox, f"{n} * 2\n").get("value"), range(12))
        assert list(values) == [str(n * 2) for n in range(12)]


def test_the_data_library_imports_nothing_once_it_is_confined(sandbox):
    topics = tuple(f"library-{topic}/" for topic in ("bytes", "regex", "formats", "files", "numbers"))
    cases = {name: case for name, case in load_cases().items() if name.startswith(topics) and "source" in case}
    with ThreadPoolExecutor(2) as threads:
        results = dict(zip(cases, threads.map(lambda case: run(sandbox, case["source"]), cases.values()), strict=True))
    assert {name: result["reason"] for name, result in results.items() if "reason" in result} == {}
    assert any(result["status"] == "completed" for result in results.values())


def test_the_output_budget_is_exact(sandbox):
    source = f'print("{"é" * 3000}")\n"{"x" * 50}"\n'
    size = json_bytes(run(sandbox, source))
    assert run(sandbox, source, output_bytes=size)["status"] == "completed"
    over = run(sandbox, source, output_bytes=size - 1)
    assert over["status"] == "output-limit" and json_bytes(over) < size


def test_a_check_with_too_much_to_say_exceeds_the_limit(sandbox):
    result = sandbox.check({"main.tpz": "".join(f"missing{n}\n" for n in range(99))}, patient(output_bytes=4096))
    assert (result["status"], result["limit"]) == ("limit-exceeded", "subprocess-output")


@pytest.mark.parametrize("element", ["n + 1000", "[n]", "{ a: n }", '"{n}"', "Some(n)"])
def test_memory_that_fills_in_small_steps_is_a_host_limit(sandbox, element):
    source = f'print("filling")\nlet all = [for n in 0..<1000000000 => {element}]\nall.length\n'
    result = run(sandbox, source, memory_mib=48)
    assert (result["status"], result.get("limit"), result["stdout"]) == ("host-limit", "memory", ["filling"])


def test_the_kept_output_ends_at_a_line_or_else_at_a_character():
    assert stdout_head(["ab", "cd"], 6) == (["ab", "cd"], False)
    assert stdout_head(["ab", "cd"], 5) == (["ab"], True)
    assert stdout_head(["😀" * KEPT_STDOUT_BYTES])[0] == ["😀" * (KEPT_STDOUT_BYTES // 4 - 1)]


@pytest.mark.parametrize("work", ["n += 1", 'print("")'])
def test_a_run_that_is_out_of_time_says_where_it_was(sandbox, work):
    files = {
        "main.tpz": "import slow { spin }\n\nspin()\n",
        "slow.tpz": f"export function spin() {{\n    let mut n = 0\n    while true {{ {work} }}\n}}\n",
    }
    outcome = sandbox.run(files, patient(seconds=1.5, output_bytes=64 * MIB))
    assert (outcome["status"], outcome["stack"]) == (
        "wall-limit",
        [{"function": "spin", "line": 3, "file": "slow.tpz"}, {"function": "<top level>", "line": 3}],
    )
