"""An independent toolchain for STUDIO HAZE's Topaz language.

The names in `__all__` are the whole public API. They load on first use, because every command and every worker
imports this package as it starts.
"""

__all__ = ["CheckResult", "Finding", "RunResult", "check", "run"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from topaz.api import CheckResult, Finding, RunResult, check, run
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'topaz' has no attribute {name!r}")
        from topaz import api

        return getattr(api, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
