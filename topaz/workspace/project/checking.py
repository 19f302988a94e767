"""`topaz_check` of a folder: every source under it, as one outcome.

A check takes an entry and all that it imports. So the likely entries go first, and a file that one of them has covered
is not checked again: for `main.tpz` that imports `lib/a.tpz`, and a loose `tool.tpz`, there are two checks.
"""

from collections.abc import Callable
from typing import Literal

from topaz.packages import VENDOR_FOLDER
from topaz.sandbox.limits import MOST_FINDINGS_SENT
from topaz.sandbox.messages import CheckOutcome, LspDiagnostic
from topaz.sandbox.sources import Sources
from topaz.sandbox.supervisor import Allowance
from topaz.text import compact_json, counted
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.place import Workspace
from topaz.workspace.project.common import Deadline, Listing
from topaz.workspace.review.checking import project

CheckOne = Callable[[Sources, set[str]], CheckOutcome]
"""Checks one program, and adds to the set the files that this covered."""

_MOST_UNCHECKED_NAMED = 20


def check_folder(workspace: Workspace, path: str, allowance: Allowance, check_one: CheckOne) -> CheckOutcome:
    listing = Listing(workspace)
    files = _likely_entries_first(listing, listing.place(path))
    if not files:
        raise WorkspaceError("not_found", f"there is no .tpz file at or under {path!r}")
    deadline, findings = Deadline(allowance.limits), _Findings()
    covered: set[str] = set()
    stopped: CheckOutcome | None = None
    for file in files:
        if file in covered:
            continue
        if allowance.cancelled or deadline.has_passed():
            stopped = stopped or _out_of_time(deadline)
            break
        allowance.seconds_left = allowance.limits.seconds
        outcome = check_one(project(workspace, file, findings.fixed_files, {}), covered)
        if "reason" in outcome:
            outcome["reason"] = f"{file}: {outcome['reason']}"
            stopped = stopped or outcome
        else:
            covered.add(file)
            findings.add(file, outcome)
            if outcome.get("fixes_applied") and outcome["fixed_source"] != listing.text(file):
                findings.fixed_files[file] = outcome["fixed_source"]
    if listing.problems and not stopped:
        stopped = _unfinished("infrastructure-error", "; ".join(listing.problems[:_MOST_UNCHECKED_NAMED]))
    whole = findings.outcome(stopped)
    unchecked = [file for file in files if file not in covered]
    whole["files_checked"] = len(files) - len(unchecked)
    if unchecked:
        whole["unchecked"] = unchecked[:_MOST_UNCHECKED_NAMED]
        whole["reason"] = f"{counted(len(unchecked), 'file')} went unchecked; {whole['reason']}"
    return whole


def _likely_entries_first(listing: Listing, folder: str) -> list[str]:
    under = [file for file in listing.sources if file.startswith(folder)]
    own = [file for file in under if VENDOR_FOLDER not in file.removeprefix(folder).split("/")]
    return sorted(own, key=lambda file: (file.rpartition("/")[2] != "main.tpz", file.count("/")))


def _out_of_time(deadline: Deadline) -> CheckOutcome:
    outcome = _unfinished("limit-exceeded", f"the call had taken {deadline.seconds:g} s, so check smaller folders")
    outcome["limit"] = "wall-clock"
    return outcome


def _unfinished(status: Literal["limit-exceeded", "infrastructure-error"], reason: str) -> CheckOutcome:
    return {"status": status, "diagnostics": [], "warnings": [], "reason": reason, "exit_status": 2}


class _Distinct:
    """Findings of one kind. Several programs may import one module, and each then reports its mistakes."""

    def __init__(self) -> None:
        self._by_identity: dict[str, LspDiagnostic] = {}
        self._never_sent = 0

    def add(self, entry: str, findings: list[LspDiagnostic], total: int) -> None:
        before = len(self._by_identity)
        for found in findings:
            found.setdefault("file", entry)
            for other in found.get("data", {}).get("related", ()):
                other.setdefault("file", entry)
            identity = [found["file"], found["range"], found["code"], found["message"]]
            self._by_identity.setdefault(compact_json(identity), found)
        if len(self._by_identity) > before:
            self._never_sent += max(0, total - len(findings))

    def first(self) -> list[LspDiagnostic]:
        return list(self._by_identity.values())[:MOST_FINDINGS_SENT]

    def total(self) -> int:
        return len(self._by_identity) + self._never_sent


class _Findings:
    def __init__(self) -> None:
        self._errors, self._warnings = _Distinct(), _Distinct()
        self._fixes_applied: int | None = None
        self.fixed_files: dict[str, str] = {}
        """Later programs are checked with these texts, so no fix is applied or counted twice."""

    def add(self, entry: str, outcome: CheckOutcome) -> None:
        self._errors.add(entry, outcome["diagnostics"], outcome.get("diagnostics_total", 0))
        self._warnings.add(entry, outcome["warnings"], outcome.get("warnings_total", 0))
        if "fixes_applied" in outcome:
            self._fixes_applied = (self._fixes_applied or 0) + outcome["fixes_applied"]
            self.fixed_files |= outcome.get("fixed_files", {})

    def outcome(self, stopped: CheckOutcome | None) -> CheckOutcome:
        """Errors that were found outrank a check that did not finish, and both outrank `clean`."""
        outcome: CheckOutcome = stopped or {"status": "clean", "diagnostics": [], "warnings": [], "exit_status": 0}
        outcome["diagnostics"], outcome["warnings"] = self._errors.first(), self._warnings.first()
        if outcome["diagnostics"]:
            outcome["status"], outcome["exit_status"] = "diagnostics", 1
            outcome.pop("limit", None)
        if self._errors.total() > MOST_FINDINGS_SENT:
            outcome["diagnostics_total"] = self._errors.total()
        if self._warnings.total() > MOST_FINDINGS_SENT:
            outcome["warnings_total"] = self._warnings.total()
        if self._fixes_applied is not None:
            outcome["fixes_applied"], outcome["fixed_files"] = self._fixes_applied, self.fixed_files
        return outcome
