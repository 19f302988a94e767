"""A server process behind a bare JSON-RPC client, which can say things that the official one would not."""

import json
import queue
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from itertools import count

import psutil
from jsonschema import Draft202012Validator
from support import ENVIRONMENT, TOPAZ

ANSWER = "let answer = 40 + 2\nanswer\n"
SPIN = "let mut n = 0\nwhile true { n = 1 - n }\n"
# It first takes 26 MiB, by which its worker can be told from an idle one on any system and under any load.
HEAVY_SPIN = 'let mut s = "0123456789abc"\nfor _ in 0..<21 { s = s + s }\n' + SPIN + "s\n"

# Only a failing test waits this long.
PATIENCE = 60


class Served:
    def __init__(self, *flags, command=TOPAZ, env=ENVIRONMENT, cwd=None, revision="2025-11-25"):
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self._stderr}
        self.process = subprocess.Popen([*command, "mcp", "serve", *flags], env=env, cwd=cwd, **pipes)
        self._lines = queue.Queue()
        self.unclaimed = []
        self._ids = count(1)
        threading.Thread(target=self._read, daemon=True).start()
        client = {"name": "tests", "version": "1"}
        hello = self.request("initialize", protocolVersion=revision, capabilities={}, clientInfo=client)
        self.hello = hello["result"]
        self.write({"jsonrpc": "2.0", "method": "notifications/initialized"})
        self.tools = {tool["name"]: tool for tool in self.request("tools/list")["result"]["tools"]}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self.process.stdin.close()
        self._stderr.close()

    def stderr(self):
        self._stderr.seek(0)
        return self._stderr.read().decode()

    def write(self, message):
        self.process.stdin.write((message if isinstance(message, bytes) else json.dumps(message).encode()) + b"\n")
        self.process.stdin.flush()

    def send(self, method, **params):
        number = next(self._ids)
        self.write({"jsonrpc": "2.0", "id": number, "method": method, "params": params})
        return number

    def reply(self, number):
        while not (
            found := [
                message for message in self.unclaimed if isinstance(message, dict) and message.get("id") == number
            ]
        ):
            line = self._lines.get(timeout=PATIENCE)
            assert line, f"the server ended: {self.stderr()}"
            self.unclaimed.append(json.loads(line))
        self.unclaimed.remove(found[0])
        return found[0]

    def next_line(self):
        return json.loads(self._lines.get(timeout=PATIENCE))

    def request(self, method, **params):
        return self.reply(self.send(method, **params))

    def start(self, tool, **arguments):
        return self.send("tools/call", name=tool, arguments=arguments)

    def cancel(self, number):
        self.write({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": number}})

    def finish(self, tool, number):
        """The structured result, having passed all that holds for every result."""
        reply = self.reply(number)["result"]
        result = reply["structuredContent"]
        Draft202012Validator(self.tools[tool]["outputSchema"]).validate(result)
        assert reply["content"][0]["text"] == json.dumps(result, ensure_ascii=False, separators=(",", ":"))
        assert next(iter(result)) == "status"
        answered = ("completed", "clean", "diagnostics", "index", "found", "absent")
        assert reply["isError"] == (result["status"] not in answered)
        return result

    def call(self, tool, **arguments):
        return self.finish(tool, self.start(tool, **arguments))

    def run(self, source, **arguments):
        return self.call("topaz_run", source=source, **arguments)

    def check(self, source, **arguments):
        return self.call("topaz_check", source=source, **arguments)

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def spinning_workers(self, number):
        """Waits until so many workers are running `HEAVY_SPIN`."""

        def found():
            workers = []
            for child in self.children():
                with suppress(psutil.Error, OSError):  # it may be just starting or ending
                    if "sandbox.worker" in " ".join(child.cmdline()) and child.memory_info().rss > 32 << 20:
                        workers.append(child)
            return len(workers) == number and workers

        return eventually(found)

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put(b"")


def eventually(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return value


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
