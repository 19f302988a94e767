"""What each diagnostic code means, from `spec/diagnostics/*.toml`: the text of `topaz explain` and the code pages."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from topaz.diagnostics.codes import Code
from topaz.installation import bundled


@dataclass(frozen=True, slots=True)
class Explanation:
    """One `[TPZnnnn]` table, whose keys are these fields. In `bad` and `good`, `// file: <path>` starts a file."""

    code: Code
    title: str
    summary: str
    why: str
    fixits: Sequence[str]
    see: str
    """The heading of the section that has the rule."""
    bad: str = ""
    good: str = ""
    reported_as: str = ""
    """The code that `bad` really gets, where an earlier phase always catches the mistake."""
    says: str = ""
    """A regular expression for the code's messages, in lower case, by which a pasted one finds this entry."""
    profile: str | None = None
    shell: bool = False
    """The examples are shell commands, because no source text causes the mistake."""

    @property
    def heading(self) -> str:
        return f"{self.code}: {self.title}"

    @property
    def markdown(self) -> str:
        parts = [f"### {self.heading}", f"<!-- also: {self.code.kind} -->", f"{self.summary} {self.why}"]
        if self.bad:
            bad, good = ("sh", "sh") if self.shell else ("text", "topaz files" if "// file: " in self.good else "topaz")
            parts += ["Warned about:" if self.code.is_warning else "Fails:", f"```{bad}\n{self.bad.rstrip()}\n```"]
            parts += ["Corrected:", f"```{good}\n{self.good.rstrip()}\n```"]
        parts += ["\n".join(f"- {advice}" for advice in self.fixits), f'See "{self.see}".']
        return "\n\n".join(parts).replace("\n\n<!--", "\n<!--")


@cache
def family(name: str) -> tuple[Explanation, ...]:
    entries = tomllib.loads((bundled("spec") / "diagnostics" / f"{name}.toml").read_text(encoding="utf-8"))
    return tuple(Explanation(Code(code), **fields) for code, fields in sorted(entries.items()))


@cache
def by_code() -> dict[Code, Explanation]:
    names = sorted(path.stem for path in (bundled("spec") / "diagnostics").glob("*.toml"))
    return {entry.code: entry for name in names for entry in family(name)}
