"""All that differs between operating systems: how a child is started, tied to its parent, bounded and confined.

A safeguard that the system lacks or refuses is skipped. The functions return the names of those really applied.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` would bring in `enum`, and slow every worker's start
import _thread
import os
import struct
import sys
import time

from topaz.sandbox import seccomp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType

SECCOMP = "seccomp"
NO_NEW_PRIVILEGES = "no-new-privileges"
MEMORY_LIMIT = "memory-limit"
MEMORY_WATCH = "memory-watch"
CPU_LIMIT = "cpu-limit"
NO_CORE_FILE = "no-core-file"
NO_NEW_DESCRIPTORS = "no-new-descriptors"
EMPTY_ENVIRONMENT = "empty-environment"
SAFEGUARDS = (
    SECCOMP,
    NO_NEW_PRIVILEGES,
    MEMORY_LIMIT,
    MEMORY_WATCH,
    CPU_LIMIT,
    NO_CORE_FILE,
    NO_NEW_DESCRIPTORS,
    EMPTY_ENVIRONMENT,
)

# Some builds of Python cannot start without these. The child drops them before it takes a job.
_LOADER_VARIABLES = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT")

_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_SECCOMP_MODE_FILTER = 2
_SIGKILL = 9
_MADV_DONTNEED = 4

# The supervisor's clock must run out first, or a slow program would look like a crash.
_CPU_MARGIN_SECONDS = 2
_PARENT_POLL_SECONDS = 0.2


def interpreter() -> str:
    if sys.platform == "win32":
        # In a virtual environment `sys.executable` is only a launcher; we must hold the real process.
        return getattr(sys, "_base_executable", sys.executable)
    return sys.executable


def child_environment() -> dict[str, str]:
    return {name: os.environ[name] for name in _LOADER_VARIABLES if name in os.environ}


def use_blocking_binary_mode(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.setmode(descriptor, os.O_BINARY)
    else:
        os.set_blocking(descriptor, True)


def settle_child(parent: int) -> list[str]:
    """What every child does first."""
    os.environ.clear()
    use_blocking_binary_mode(1)
    _end_with(parent)
    applied = [EMPTY_ENVIRONMENT]
    if _set_limit("RLIMIT_CORE", 0):
        applied.append(NO_CORE_FILE)
    if _prctl(_PR_SET_NO_NEW_PRIVS, 1):
        applied.append(NO_NEW_PRIVILEGES)
    return applied


def limit_cpu(seconds: float, *, final: bool) -> list[str]:
    """Ends the process once it has computed for a little over `seconds` more. A final limit cannot be raised again."""
    total = int(time.process_time() + seconds) + _CPU_MARGIN_SECONDS
    return [CPU_LIMIT] if _set_limit("RLIMIT_CPU", total, final=final) else []


def limit_memory(most_bytes: int) -> list[str]:
    """Where the kernel will not cap the address space, the parent has to watch the resident size."""
    # macOS may accept this limit and then not enforce it.
    return [MEMORY_LIMIT if sys.platform != "darwin" and _set_limit("RLIMIT_AS", most_bytes) else MEMORY_WATCH]


def interrupt_after(
    seconds: float, interval: float, handler: Callable[[int, FrameType | None], None], *, of_computing: bool = False
) -> None:
    """Has the main thread call the handler after `seconds`, and then at each interval. Call it before `confine`.

    With `of_computing`, waiting does not count, where the system can tell. So no write is cut short by the signal.
    """
    if sys.platform == "win32":
        _signal.signal(_signal.SIGABRT, handler)
        _thread.start_new_thread(_interrupt_without_a_timer, (seconds, interval, handler))
    else:
        _signal.signal(_signal.SIGVTALRM if of_computing else _signal.SIGALRM, handler)
        _signal.setitimer(_signal.ITIMER_VIRTUAL if of_computing else _signal.ITIMER_REAL, seconds, interval)


def stop_interrupting() -> None:
    """Ends what `interrupt_after` began with `of_computing`."""
    if sys.platform == "win32":
        _signal.signal(_signal.SIGABRT, _signal.SIG_IGN)
    else:
        _signal.setitimer(_signal.ITIMER_VIRTUAL, 0)


def _interrupt_without_a_timer(seconds: float, interval: float, handler: object) -> None:
    time.sleep(seconds)
    while _signal.getsignal(_signal.SIGABRT) is handler:
        _thread.interrupt_main(_signal.SIGABRT)  # only calls the handler; no real signal is sent
        time.sleep(interval)


def input_arrives_within(seconds: float) -> bool:
    """Windows cannot wait for a pipe, and always says no."""
    if sys.platform == "win32":
        return False
    import select

    return bool(select.select([0], [], [], seconds)[0])


def give_back_code(library_path: str) -> None:
    """Unmaps the pages of a loaded library that are plain copies of its file. Those needed again come back unasked.

    Linux maps many pages around each one that is touched, and a process that holds them takes longer to end.
    """
    if sys.platform != "linux":
        return
    try:
        with open("/proc/self/maps", "rb") as maps:
            mappings = [line.split(maxsplit=5) for line in maps]
    except OSError:
        return
    import ctypes

    name = os.fsencode(f"/{os.path.basename(library_path)}\n")
    for addresses, rights, offset, *_, path in mappings:
        # The loader has written to the other parts, even those that are now read-only.
        if path.endswith(name) and (rights == b"r-xp" or (rights == b"r--p" and int(offset, 16) == 0)):
            start, end = (int(address, 16) for address in addresses.split(b"-"))
            ctypes.CDLL(None).madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), _MADV_DONTNEED)


def confine(seconds: float, memory_bytes: int) -> list[str]:
    """Takes away all that a running program does not need. Nothing can be imported afterwards."""
    applied = limit_cpu(seconds, final=True) + limit_memory(memory_bytes)
    _set_limit("RLIMIT_FSIZE", 0)
    _set_limit("RLIMIT_NPROC", 0)
    if _set_limit("RLIMIT_NOFILE", 0):
        applied.append(NO_NEW_DESCRIPTORS)
    machine = filterable_machine()
    if machine and install_filter(seccomp.allow_list(machine)):
        applied.append(SECCOMP)
    return applied


def filterable_machine() -> str | None:
    """This machine's name, if we have a filter for it. A 32-bit Python on a 64-bit kernel makes other calls."""
    if sys.platform != "linux" or sys.maxsize < 2**32:
        return None
    machine = os.uname().machine
    return machine if machine in seccomp.MACHINES else None


def install_filter(program: bytes) -> bool:
    if not _prctl(_PR_SET_NO_NEW_PRIVS, 1):
        return False
    import ctypes

    instructions = ctypes.create_string_buffer(program)
    count = len(program) // seccomp.INSTRUCTION.size
    header = ctypes.create_string_buffer(struct.pack("HP", count, ctypes.addressof(instructions)))
    return _prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(header))


def _prctl(option: int, first: int, second: int = 0) -> bool:
    if sys.platform != "linux":
        return False
    try:
        import ctypes

        prctl = ctypes.CDLL(None).prctl
    except (ImportError, OSError, AttributeError):
        return False
    return bool(prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))) == 0)


def _set_limit(name: str, value: int, *, final: bool = True) -> bool:
    if sys.platform == "win32":
        return False
    import resource

    try:
        kind = getattr(resource, name)
        _, ceiling = resource.getrlimit(kind)
        if ceiling != resource.RLIM_INFINITY:
            value = min(value, ceiling)
        resource.setrlimit(kind, (value, value if final else ceiling))
    except (AttributeError, OSError, OverflowError, ValueError):
        return False
    return True


def _end_with(parent: int) -> None:
    """A parent that is killed outright cannot clean up, so the child sees to its own end."""
    if not _prctl(_PR_SET_PDEATHSIG, _SIGKILL):
        _thread.start_new_thread(_exit_after, (parent,))
    elif os.getppid() != parent:
        os._exit(1)


def _exit_after(parent: int) -> None:
    try:
        if sys.platform == "win32":
            import _winapi

            _winapi.WaitForSingleObject(_winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent), _winapi.INFINITE)
        else:
            while os.getppid() == parent:
                time.sleep(_PARENT_POLL_SECONDS)
    finally:
        os._exit(1)
