"""What Python code can and cannot do inside a worker, and what its parent makes of the things that it sends."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from topaz.sandbox import frames, seccomp, system
from topaz.sandbox.child import python_command
from topaz.sandbox.jobs import Sandbox
from topaz.sandbox.limits import Limits
from topaz.sandbox.supervisor import Allowance

pytestmark = pytest.mark.skipif(not system.filterable_machine(), reason="there is no filter for this system")


@pytest.fixture(scope="module")
def python():
    sandbox = Sandbox(
        run_slots=1, spares=1, worker_command=python_command("python_worker", [str(Path(__file__).parent)])
    )

    def evaluate(expression, **limits):
        allowance = Allowance(Limits(**{"seconds": 30} | limits))
        return sandbox.run({"main.tpz": "1\n"}, allowance, input_text=expression) | {"isolation": allowance.isolation}

    yield evaluate
    sandbox.close()


@pytest.fixture
def targets(tmp_path):
    (tmp_path / "secret").write_text("secret")
    bystander = subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE)
    with bystander, socket.create_server(("127.0.0.1", 0)) as listener:
        yield {
            "folder": str(tmp_path),
            "port": listener.getsockname()[1],
            "pid": bystander.pid,
            "python": sys.executable,
        }
        bystander.kill()


ATTEMPTS = {
    "read a file": "open({folder!r} + '/secret').read()",
    "create a file": "os.open({folder!r} + '/new', os.O_CREAT | os.O_WRONLY)",
    "look at a file": "os.stat({folder!r} + '/secret')",
    "list a folder": "os.listdir({folder!r})",
    "delete a file": "os.unlink({folder!r} + '/secret')",
    "connect": "socket.socket().connect(('127.0.0.1', {port}))",
    "fork": "os.fork() or os._exit(0)",
    "exec": "os.execv({python!r}, [{python!r}, '-S', '-c', ''])",
    "signal": "os.kill({pid}, 9)",
    "make a descriptor": "os.dup(1)",
    "change a limit": "resource.prlimit(0, resource.RLIMIT_CORE, (0, 0))",
}


@pytest.mark.parametrize("name", ATTEMPTS)
def test_the_filter_denies_what_an_unconfined_process_may_do(python, targets, name):
    attempt = ATTEMPTS[name].format(**targets)
    result = python(attempt)
    # The resource limits would refuse some of these too, but with another error than the filter's.
    assert result["status"] == "worker-fault" and "PermissionError" in result["reason"]
    assert os.listdir(targets["folder"]) == ["secret"]
    assert psutil.Process(targets["pid"]).status() != psutil.STATUS_ZOMBIE
    subprocess.run([sys.executable, "-S", "-c", f"import os, resource, socket; {attempt}"], check=True)


def test_a_worker_can_start_no_thread(python):
    assert "RuntimeError" in python("_thread.start_new_thread(int, ())")["reason"]


def test_a_worker_reports_every_safeguard(python):
    assert python("6 * 7") == {
        "status": "completed",
        "warnings": [],
        "value": "42",
        "stdout": [],
        "deferred_errors": [],
        "isolation": [name for name in system.SAFEGUARDS if name != system.MEMORY_WATCH],
    }


def test_a_worker_inherits_no_environment_and_no_descriptor(python, monkeypatch, tmp_path):
    monkeypatch.setenv("TOKEN", "secret")
    with open(tmp_path / "inheritable", "wb") as file:
        os.set_inheritable(file.fileno(), True)
        python("0")  # uses up the worker that started before these existed
        assert python("len(os.environ)")["value"] == "0"
        assert "OSError" in python(f"os.write({file.fileno()}, b'x')")["reason"]
    assert (tmp_path / "inheritable").read_bytes() == b""


def test_memory_is_capped_where_the_limit_says(python):
    assert python("len(bytes(40 << 20))", memory_mib=100)["status"] == "completed"
    result = python("len(bytes(110 << 20))", memory_mib=100)
    assert (result["status"], result["limit"]) == ("host-limit", "memory")


def fault_frame(*texts):
    return f"frames.send(frames.FAULT, {frames.pack_texts(list(texts))!r})"


@pytest.mark.parametrize(
    "expression",
    [
        "frames.send(b'?', b'')",
        "frames.send(frames.CONFINED, b'seccomp')",
        "os.write(1, frames.PRINTED + b'\\xff\\xff\\xff\\xff')",
        "frames.send(frames.FAULT, b'\\x00\\x00\\xff')",
        fault_frame("TPZ0000", "main.tpz", "0", "1", "0", "no such code"),
        fault_frame("TPZ4002", "other.tpz", "0", "1", "0", "no such file"),
        fault_frame("TPZ4002", "main.tpz", "0", "99", "0", "no such place"),
        fault_frame("TPZ4002", "main.tpz", "0", "1", "0", "half a frame", "f"),
    ],
)
def test_a_forged_answer_is_a_protocol_failure(python, expression):
    assert python(expression)["status"] == "protocol-failure"


def test_broken_text_from_a_worker_is_replaced(python):
    assert python("frames.send(frames.PRINTED, b'a\\xed\\xa0\\x80')")["stdout"] == ["a\ufffd\ufffd\ufffd"]


def test_a_worker_that_stalls_in_a_frame_meets_the_deadline(python):
    result = python("os.write(1, frames.PRINTED + b'\\x00') and os.read(0, 1)", seconds=0.5)
    assert result["status"] == "wall-limit"


def answer_of(program, architecture, number):
    """Interprets the three instructions that our filters use, so that another machine's filter can be tried here."""
    instructions = list(seccomp.INSTRUCTION.iter_unpack(program))
    place = accumulator = 0
    while True:
        code, if_equal, otherwise, constant = instructions[place]
        place += 1
        if code == 0x06:
            return constant
        if code == 0x20:
            accumulator = {0: number, 4: architecture}[constant]
        else:
            place += if_equal if accumulator == constant else otherwise


@pytest.mark.parametrize("machine", seccomp.MACHINES)
def test_each_machines_filter_allows_its_list_and_nothing_else(machine):
    architecture, column = seccomp.MACHINES[machine]
    program = seccomp.allow_list(machine)
    listed = {numbers[column] for numbers in seccomp.ALLOWED_CALLS.values()}
    x32_calls = [number | 0x40000000 for number in listed]
    assert {n for n in [*range(600), *x32_calls] if answer_of(program, architecture, n) == seccomp.ALLOW} == listed
    i386 = 0x40000003
    assert all(answer_of(program, i386, number) != seccomp.ALLOW for number in listed)
