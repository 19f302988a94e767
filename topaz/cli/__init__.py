"""The `topaz` command. However a command ends, the user gets at most one line about it, never a traceback."""

import errno
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress

# What a shell reports for a process that the signal ended.
_INTERRUPTED = 128 + 2
_PIPE_CLOSED = 128 + 13

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def main(argv: list[str] | None = None) -> int:
    return guarded(lambda: _dispatch(sys.argv[1:] if argv is None else argv))


def guarded(command: Callable[[], int]) -> int:
    """Runs a command, or a built program, and gives its exit status."""
    try:
        _settle_streams()
        status = _run(command)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except OSError as error:
        status = _PIPE_CLOSED if _is_closed_pipe(error) else 1
        if status == 1:
            with suppress(OSError):
                sys.stderr.write(f"topaz: cannot write the output: {error.strerror}\n")
    _abandon_streams()
    return status


def _dispatch(words: list[str]) -> int:
    from topaz.cli.commands import dispatch
    from topaz.cli.output import ToolError
    from topaz.packages import PackageError

    try:
        return dispatch(words)
    except PackageError as error:
        raise ToolError(str(error)) from None


def _run(command: Callable[[], int]) -> int:
    from topaz.cli.output import ToolError, tell

    try:
        return command()
    except ToolError as error:
        tell(str(error))
    except MemoryError:
        tell("out of memory")
    except OSError as error:
        # The tools name every file that they write, so such an error with no name is that of a standard stream.
        if _is_closed_pipe(error) or (error.errno in _NO_ROOM and not error.filename):
            raise
        tell(f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error))
    except Exception as error:
        if os.environ.get("TOPAZ_TRACEBACK"):
            raise
        tell(f"internal error: {error!r}. This is a bug in the toolchain; TOPAZ_TRACEBACK=1 shows where")
    return 1


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to one as an invalid argument."""
    return isinstance(error, BrokenPipeError) or (
        os.name == "nt" and error.errno == errno.EINVAL and not error.filename
    )


def _settle_streams() -> None:
    """Topaz text is UTF-8 with LF whatever the locale, and a closed stream counts as an empty one."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def _abandon_streams() -> None:
    """Python flushes once more as it exits, and complains aloud if that fails."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except (OSError, KeyboardInterrupt):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
