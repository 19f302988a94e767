"""One child process, as its parent sees it."""

import marshal
import os
import subprocess
import sys
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

# Never imported late: a limit must hold even if the installation is taken away under a running server.
import psutil

from topaz.sandbox import frames, system
from topaz.sandbox.limits import MIB

_PACKAGE_ROOT = str(Path(__file__).resolve().parents[2])
_SHORT_FRAME_BYTES = 1024
# CPython asks the kernel for small objects' memory in pieces of this size.
_ALLOCATOR_STEP_BYTES = MIB


class Cause(Enum):
    CANCELLED = auto()
    TIME = auto()
    MEMORY = auto()
    OUTPUT = auto()
    CRASH = auto()
    GARBLED = auto()


class Stopped(Exception):
    """A job ended without its answer."""

    def __init__(self, cause: Cause, detail: str = "") -> None:
        super().__init__(cause, detail)
        self.cause = cause
        self.detail = detail


def python_command(module: str, search_path: Iterable[str] = (), *arguments: str) -> list[str]:
    """Calls `module.main` in a Python that ignores the environment, the working folder and `site`.

    The collector starts off, since what loading allocates is all kept.
    """
    call = f"from {module} import main; main(*{(os.getpid(), *arguments)!a})"
    boot = f"import gc, sys; gc.disable(); sys.path += sys.argv[1:]; {call}"
    return [system.interpreter(), "-I", "-S", "-X", "utf8", "-c", boot, _PACKAGE_ROOT, *search_path]


def library_path() -> list[str]:
    """Where this process finds its dependencies, less the working folder, which `python -m` puts among them."""
    return [entry for entry in sys.path if os.path.isabs(entry) and not _is_working_folder(entry)]


def _is_working_folder(path: str) -> bool:
    try:
        return os.path.samefile(path, os.curdir)
    except OSError:
        return False


class Child:
    def __init__(self, command: list[str]) -> None:
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # a traceback could quote the program
            env=system.child_environment(),
            cwd=os.sep,
            start_new_session=True,  # no terminal to read, and no Ctrl-C but through the parent
        )
        assert self.process.stdin and self.process.stdout
        self._input, self._output = self.process.stdin, self.process.stdout
        self.isolation: list[str] = []
        """The safeguards that hold it, in the order of `system.SAFEGUARDS`."""
        self.uncounted_bytes = 0
        """Memory that it may use on top of its job's limit."""
        self._has_worked = False
        self.killed_for: Cause | None = None
        self._kill_detail = ""
        self.reaped = threading.Event()

    def offer(self, job: Mapping[str, object]) -> bool:
        """False if the child was dead before it took the job, so that another can have it."""
        self._has_worked = True
        try:
            self.send(frames.JOB, marshal.dumps(dict(job)))
            self.expect(frames.ACCEPTED, 0)
        except (OSError, Stopped) as error:
            if self.killed_for:
                raise Stopped(self.killed_for, self._kill_detail) from None
            if isinstance(error, Stopped) and error.cause is not Cause.CRASH:
                raise
            return False
        return True

    def send(self, kind: bytes, payload: bytes) -> None:
        """Raises `OSError` if the child is dead."""
        self._input.write(frames.encode(kind, payload))
        self._input.flush()

    def receive(self, most_bytes: int) -> tuple[bytes, bytes]:
        """The next frame's kind and payload. An oversized one is refused before it is read."""
        header = self._read(frames.HEADER_BYTES)
        kind, length = header[:1], int.from_bytes(header[1:])
        if kind == frames.OUT_OF_MEMORY:
            raise Stopped(Cause.MEMORY)
        if kind == frames.FAILED and length <= _SHORT_FRAME_BYTES:
            raise Stopped(Cause.CRASH, self._read(length).decode(errors="replace"))
        if length > most_bytes:
            raise Stopped(Cause.OUTPUT if kind == frames.REPORT else Cause.GARBLED)
        return kind, self._read(length)

    def expect(self, kind: bytes, most_bytes: int) -> bytes:
        received, payload = self.receive(most_bytes)
        if received != kind:
            raise Stopped(Cause.GARBLED)
        return payload

    def receive_safeguards(self, kind: bytes) -> None:
        names = set(self.expect(kind, _SHORT_FRAME_BYTES).decode(errors="replace").split())
        if not names.issubset(system.SAFEGUARDS):
            raise Stopped(Cause.GARBLED)
        self.isolation = [name for name in system.SAFEGUARDS if name in names or name in self.isolation]

    def resident_bytes(self) -> int:
        return self._memory()[0]

    def has_exhausted(self, memory_bytes: int) -> bool:
        resident, mapped = self._memory()
        memory_bytes += self.uncounted_bytes
        if system.MEMORY_LIMIT in self.isolation:
            # At the kernel's cap, CPython can retry for ever to allocate what it needs to raise `MemoryError`.
            return mapped > memory_bytes - _ALLOCATOR_STEP_BYTES
        return resident > memory_bytes

    def kill(self, cause: Cause, detail: str = "") -> None:
        if self.killed_for is None and not self.reaped.is_set():
            self.killed_for, self._kill_detail = cause, detail
            try:
                if self._has_worked and system.SECCOMP not in self.isolation:
                    self._kill_descendants()
            finally:
                self.process.kill()

    def close_pipes(self) -> None:
        with suppress(OSError):
            self._input.close()
        self._output.close()

    def _memory(self) -> tuple[int, int]:
        try:
            sizes = psutil.Process(self.process.pid).memory_info()
        except psutil.Error:
            return 0, 0
        return sizes.rss, sizes.vms

    def _read(self, length: int) -> bytes:
        data = self._output.read(length)
        if len(data) < length:
            raise Stopped(self.killed_for or Cause.CRASH, self._kill_detail or "the process died")
        return data

    def _kill_descendants(self) -> None:
        """Without the filter, nothing proves that the child started no process of its own."""
        with suppress(psutil.Error, OSError):
            for descendant in psutil.Process(self.process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    descendant.kill()
