"""However the server ends, its children do too, also where the kernel gives us nothing."""

import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from served import ANSWER, HEAVY_SPIN, SPIN, Served, eventually, has_ended
from support import ENVIRONMENT, REPOSITORY, TOPAZ

from topaz.installation import wasmtime_library
from topaz.sandbox import system

# Runs a command under a filter that denies prctl, setrlimit and prlimit64: a kernel that refuses all our safeguards.
REFUSING_KERNEL = """
import os, sys
from topaz.sandbox import seccomp, system
machine = system.filterable_machine()
calls = {"x86_64": [157, 160, 302], "aarch64": [167, 164, 261]}[machine]
assert system.install_filter(seccomp.assemble(machine, calls, seccomp.DENY, seccomp.ALLOW))
os.execv(sys.argv[1], sys.argv[1:])
"""
UNCONFINABLE = [sys.executable, "-c", REFUSING_KERNEL, *TOPAZ]

needs_filter = pytest.mark.skipif(not system.filterable_machine(), reason="there is no filter for this system")


def assert_nothing_survives(server, ending):
    """The time limit must be far off, or it would end the worker for us."""
    server.start("topaz_run", source=HEAVY_SPIN)
    server.spinning_workers(1)
    children = server.children()
    server.process.send_signal(ending) if ending else server.process.stdin.close()
    server.process.wait(10)
    eventually(lambda: all(map(has_ended, children)), 10)


# On Windows, SIGTERM stands for `TerminateProcess`, which ends the server as abruptly as SIGKILL does.
ENDINGS = [("SIGTERM", 1)] if sys.platform == "win32" else [("SIGTERM", 143), ("SIGINT", 130), ("SIGKILL", -9)]


@pytest.mark.parametrize(("ending", "status"), [(None, 0), *ENDINGS])
def test_no_child_outlives_the_server(ending, status):
    with Served("--wall-seconds", "120") as server:
        assert_nothing_survives(server, ending and getattr(signal, ending))
        assert (server.process.returncode, server.stderr()) == (status, "")


def test_the_launch_loads_no_compiler_and_no_client(tmp_path):
    flags = ["--workspace", tmp_path, "--tools", "language,project"]
    command = [sys.executable, "-X", "importtime", "-m", "topaz", "mcp", "serve", *flags]
    imports = subprocess.run(command, env=ENVIRONMENT, input="", capture_output=True, text=True, timeout=120).stderr
    assert "topaz.workspace.project" in imports and "topaz.compiler" not in imports
    assert "mcp.server.stdio" in imports and "mcp.client.client" not in imports


def test_the_rest_of_the_sdk_is_loaded_if_it_is_asked_for():
    script = """
from topaz.server import sdk
with sdk.only_what_is_imported():
    import topaz.server.protocol
from mcp.server import MCPServer
import mcp
print(MCPServer.__name__, mcp.Client.__name__, mcp.server.Server is topaz.server.protocol.Server)
"""
    done = subprocess.run([sys.executable, "-c", script], env=ENVIRONMENT, capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("MCPServer Client True\n", "")


@pytest.mark.skipif(sys.platform != "linux" or not wasmtime_library(), reason="only Linux is asked to take them back")
def test_idle_workers_give_back_the_pages_of_wasmtime_and_can_still_use_it():
    def has_rested(worker):
        sizes = [part.rss for part in worker.memory_maps() if "wasmtime" in part.path]
        sleeps_on_its_pipe = worker.status() == psutil.STATUS_SLEEPING
        return sleeps_on_its_pipe and sizes and sum(sizes) < 1 << 20

    with Served("--tier", "native", "--wall-seconds", "120") as server:
        eventually(lambda: any(map(has_rested, server.children())))
        result = server.run(ANSWER)
    assert (result["value"], result["execution_identity"]["tier"]) == ("42", "native")


def test_dead_idle_children_are_replaced_unnoticed(server):
    assert server.run(ANSWER)["value"] == "42"
    for child in server.children():
        with suppress(psutil.Error):
            child.kill()
    assert server.run(ANSWER)["value"] == "42"


@pytest.mark.skipif(sys.platform == "win32", reason="a folder whose libraries are loaded cannot be renamed")
def test_limits_hold_when_the_installation_is_taken_away(tmp_path):
    packages = tmp_path / "site-packages"
    shutil.copytree(REPOSITORY / "topaz", packages / "topaz")
    shutil.copytree(REPOSITORY / "grammar", packages / "grammar")
    for folder in reversed([Path(entry) for entry in sys.path if entry.endswith("-packages")]):
        for package in folder.glob("*"):
            if not (packages / package.name).exists():
                (packages / package.name).symlink_to(package)
    environment = ENVIRONMENT | {"PYTHONPATH": str(packages)}
    with Served("--wall-seconds", "2", command=[sys.executable, "-S", "-P", "-m", "topaz"], env=environment) as server:
        eventually(lambda: server.check("1\n")["status"] == "clean")
        packages.rename(tmp_path / "moved")
        assert server.run(SPIN)["status"] == "wall-limit"
        assert "needs a restart" in server.reply(server.start("topaz_spec", section="match"))["error"]["message"]
        for child in server.children():
            with suppress(psutil.Error):
                child.kill()
        assert "needs a restart" in server.check(ANSWER)["reason"]


@needs_filter
def test_without_the_kernels_help_the_parent_watches_memory_and_says_so():
    with Served("--wall-seconds", "120", "--memory-mib", "64", command=UNCONFINABLE) as server:
        result = server.run("let all = [for n in 0..<30000000 => n]\n" + SPIN)
        assert (result["status"], result["limit"]) == ("host-limit", "memory")
        assert result["execution_identity"]["isolation"] == ["memory-watch", "empty-environment"]
        bounds = result["resource_profile"]
        assert not bounds["operating_system_memory_ceiling"] and not bounds["cpu_hard_bound_claimed"]
        assert_nothing_survives(server, signal.SIGKILL)


@needs_filter
def test_require_isolation_serves_only_under_the_filter():
    command = [*UNCONFINABLE, "mcp", "serve", "--require-isolation"]
    refused = subprocess.run(command, env=ENVIRONMENT, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert (refused.returncode, refused.stdout) == (1, "") and "refused the system-call filter" in refused.stderr
    with Served("--require-isolation") as server:
        assert "seccomp" in server.run(ANSWER)["execution_identity"]["isolation"]
