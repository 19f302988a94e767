"""`topaz workspace review`, `show`, `accept`, `reject`, `undo` and `log`."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from topaz.cli.output import ToolError, complain, say, wants_colour
from topaz.text import Json, counted
from topaz.workspace.disk.paths import is_topaz
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.notes.cycles import CycleGuard
from topaz.workspace.place import Workspace
from topaz.workspace.review.decisions import OPEN_STATES, Preview, Review
from topaz.workspace.review.display import Painter, moment
from topaz.workspace.store.activity import Write
from topaz.workspace.store.proposals import Proposal

if TYPE_CHECKING:
    from topaz.sandbox.jobs import Sandbox

_SHORTEST_PREFIX = 6
_CHECK_SECONDS = 30.0
_ANSWERS = {"a": "accept", "y": "accept", "yes": "accept", "r": "reject", "s": "skip", "": "skip", "q": "quit"}


class Desk:
    """Each command returns its exit status."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._review = Review(workspace, CycleGuard(workspace).refuse_cycles)
        self._painter = Painter(colour=wants_colour(sys.stdout))
        self._sandbox: Sandbox | None = None
        self._input_ended = False
        with suppress(WorkspaceError):  # the log can be read from a full disk
            self._review.settle()

    def close(self) -> None:
        if self._sandbox:
            self._sandbox.close()

    def accept(self, given: str, reopen: bool) -> int:
        return self._decide(given, reopen, "applied", self._accept)

    def reject(self, given: str, reopen: bool) -> int:
        return self._decide(given, reopen, "rejected", self._reject)

    def undo(self, given: str) -> int:
        named = self._named(given)
        try:
            writes, gone = self._review.undo(named)
        except WorkspaceError as error:
            kept = "; nothing was written" if error.code != "write_uncertain" else ""
            alone = "; each change can also be undone by its own id" if named[1:] and error.code == "conflict" else ""
            raise ToolError(f"cannot undo {given}: {error}{kept}{alone}") from None
        for write in writes:
            how = {"delete": ", which is removed", "move": f", moved back from {write.moved_from}"}.get(write.kind, "")
            say(f"undone {write.path}{how} ({write.id})")
        for path in gone:
            say(f"nothing to undo: {path} is gone")
        if not (writes or gone):
            say(f"nothing to undo: {', '.join(change.path for change in named)} is already as it was")
        return 0

    def show(self, given: str) -> int:
        named = self._named(given)
        for number, change in enumerate(named, start=1):
            place = f"[{number}/{len(named)}]"
            _print(self._shown_write(change, place) if isinstance(change, Write) else self._shown(change, place))
            print()
        return 0

    def review(self, given: str | None) -> int:
        proposals = self._workspace.proposals
        named = self._named_proposals(given) if given else proposals.with_status(*OPEN_STATES, "unknown")
        waiting = [proposal for proposal in named if proposal.status in OPEN_STATES]
        for proposal in named:
            if proposal.state == "unknown":
                say(f"unknown {proposal.path} ({proposal.id}): look at the file, then accept or reject with --reopen")
        status = 0
        with suppress(EOFError):
            for number, proposal in enumerate(waiting, start=1):
                status |= _attempt(self._walk_through, proposal, f"[{number}/{len(waiting)}]")
        left = len(proposals.with_status(*OPEN_STATES))
        say(f"{counted(left, 'proposal')} still waiting" if left else "no proposals are waiting")
        return status

    def log(self) -> int:
        workspace, members = self._workspace, defaultdict(list)
        for outline in workspace.proposals.outlines():
            members[outline.operation_id].append(outline)
        entries = []
        for it in workspace.proposals.operations():
            lines = [f"{moment(it.created_at)}  operation {it.id}  {it.client}"]
            for member in members[it.id]:
                state = "awaiting_review" if member.status == "ready" else member.status
                lines.append(f"  {member.id}  {self._state(member.id, state):15}  {member.path}")
            entries.append((it.created_at, lines))
        writes = defaultdict(list)
        for write in workspace.activity.all():
            writes[write.operation_id].append(write)
        for operation_id, (first, *others) in writes.items():
            what = (first.reason or f"undo of {first.undoes}") if first.undoes else f"direct write  {first.client}"
            lines = [
                f"{moment(first.created_at)}  {f'operation {operation_id}  ' if operation_id != first.id else ''}{what}"
            ]
            for write in (first, *others):
                place = f"{write.moved_from} -> {write.path}" if write.moved_from else write.path
                lines.append(f"  {write.id}  {self._state(write.id, write.status):15}  {place}  {write.error}")
            entries.append((first.created_at, lines))
        for _, lines in sorted(entries, key=lambda entry: entry[0])[::-1]:
            for line in lines:
                say(line.rstrip())
        if not entries:
            say("nothing has been proposed or written yet")
        return 0

    def _state(self, change_id: str, state: str) -> str:
        undone = state == "applied" and self._workspace.activity.is_undone(change_id)
        return "applied, undone" if undone else state

    def _decide(self, given: str, reopen: bool, goal: str, decide: Callable[[Proposal], None]) -> int:
        """Of an operation, the proposals that are still open. Repeating a decision does no harm."""
        named = self._named_proposals(given)
        undecided = [proposal for proposal in named if proposal.state not in ("applied", "rejected")]
        if not undecided and all(proposal.state == goal for proposal in named):
            for proposal in named:
                say(f"already {goal}: {proposal.path} ({proposal.id})")
            return 0
        for proposal in undecided if reopen else ():
            self._review.reopen(proposal.id)
        return max(_attempt(decide, proposal) for proposal in undecided or named)

    def _accept(self, proposal: Proposal, shown: Preview | None = None) -> None:
        preview = self._review.accept(proposal.id, shown).preview or {}
        merged = ", merged with later changes" if preview["after"] != proposal.content else ""
        say(f"applied {preview['path']}{merged} ({proposal.id})")

    def _reject(self, proposal: Proposal) -> None:
        self._review.reject(proposal.id)
        say(f"rejected {proposal.path} ({proposal.id})")

    def _shown_write(self, write: Write, place: str) -> Iterator[str]:
        painter = self._painter
        yield from painter.write_heading(place, write)
        yield from painter.field("status", self._state(write.id, write.status))
        yield from painter.field("error", write.error)
        if write.kind != "move":
            before, after = self._workspace.activity.texts(write)
            yield from painter.diff(before or "", after)

    def _shown(self, proposal: Proposal, place: str) -> Iterator[str]:
        """What was written; else what accepting would write now; else what was proposed."""
        painter, state, problem = self._painter, self._state(proposal.id, proposal.state), proposal.error
        before, after, path = proposal.base, proposal.content, proposal.outline.path
        if proposal.applied:
            before, after = proposal.applied["before"], proposal.applied["after"]
        elif proposal.status in OPEN_STATES:
            try:
                before, after, _, path = self._review.outcome(proposal)
                state, problem = "awaiting_review", ""
            except WorkspaceError as error:
                problem = f"it cannot be accepted now: {error}"
        yield from painter.heading(place, proposal, self._workspace.proposals.operation(proposal.operation_id), path)
        yield from painter.field("status", state)
        yield from painter.field("error", problem)
        yield from painter.diff(before, after)
        if proposal.findings:
            yield from painter.findings(proposal.findings)

    def _walk_through(self, proposal: Proposal, place: str) -> None:
        while True:
            preview = self._show(proposal, place)
            answer = self._ask(["accept", "reject", "skip", "quit"][preview is None :])
            try:
                if answer == "accept":
                    self._accept(proposal, preview)
                elif answer == "reject":
                    self._reject(proposal)
                elif answer == "quit":
                    raise EOFError
                print()
                return
            except WorkspaceError as error:
                if error.code not in ("stale_revision", "conflict"):
                    raise
                say(f"not written: {error.message}; here it is again")

    def _show(self, proposal: Proposal, place: str) -> Preview | None:
        painter, preview, problem = self._painter, None, ""
        try:
            preview = self._review.preview(proposal.id)
        except WorkspaceError as error:
            if (stored := self._workspace.proposals.find(proposal.id)) is None or stored.status != "conflicted":
                raise
            problem = error.message
        operation = self._workspace.proposals.operation(proposal.operation_id)
        _print(painter.heading(place, proposal, operation, preview.path if preview else proposal.path))
        if preview is None:
            print(painter.line(f"conflicted: {problem}; this is what was proposed:", "error"))
        _print(painter.diff(*(preview[:2] if preview else (proposal.base, proposal.content))))
        if found := self._findings(proposal, preview) if preview and is_topaz(preview.path) else proposal.findings:
            _print(painter.findings(found))
        return preview

    def _findings(self, proposal: Proposal, preview: Preview) -> Json:
        """Checked again, since the files may have changed: with the merged texts of what is open in its operation."""
        from topaz.sandbox.jobs import Sandbox
        from topaz.sandbox.limits import Limits
        from topaz.workspace.review.checking import findings

        self._sandbox = self._sandbox or Sandbox(run_slots=1, spares=0)
        edits = {other.path: other.after for other in self._open_siblings(proposal)} | {preview.path: preview.after}
        return findings(self._workspace, self._sandbox, Limits(_CHECK_SECONDS), edits, preview.path)[preview.path]

    def _open_siblings(self, proposal: Proposal) -> Iterator[Preview]:
        for other in self._workspace.proposals.of_operation(proposal.operation_id):
            if other.id != proposal.id and other.status in OPEN_STATES and is_topaz(other.path):
                with suppress(WorkspaceError):
                    yield self._review.preview(other.id)

    def _ask(self, choices: list[str]) -> str:
        """At the end of input, the remaining proposals are shown and skipped."""
        while not self._input_ended:
            print(", ".join(f"[{choice[0]}]{choice[1:]}" for choice in choices) + "? ", end="", flush=True)
            line = sys.stdin.buffer.readline().decode(errors="replace")
            self._input_ended = not line
            if not (line and sys.stdin.isatty()):
                print()
            word = line.strip().lower()
            if (answer := _ANSWERS.get(word, word)) in choices:
                return answer
        return "skip"

    def _named_proposals(self, given: str) -> list[Proposal]:
        if proposals := [change for change in self._named(given) if isinstance(change, Proposal)]:
            return proposals
        raise ToolError(f"{given} is a direct write, not a proposal; `undo` takes it back")

    def _named(self, given: str) -> list[Proposal | Write]:
        proposals, activity = self._workspace.proposals, self._workspace.activity
        known = {name for it in activity.all() for name in (it.id, it.operation_id)}
        known |= {name for it in proposals.outlines() for name in (it.id, it.operation_id)}
        if given not in known:
            fitting = [it for it in known if len(given) >= _SHORTEST_PREFIX and it.lower().startswith(given.lower())]
            if len(fitting) > 1:
                raise ToolError(f"several ids begin with `{given}`; give more of it")
            if not fitting:
                advice = "`topaz workspace log` lists the ids; use the same `--data-dir` as the server"
                raise WorkspaceError("not_found", f"no proposal, operation or write has the id `{given}`; {advice}")
            given = fitting[0]
        one = activity.find(given) or proposals.find(given)
        return [one] if one else [*proposals.of_operation(given), *activity.of_operation(given)]


def _attempt(action: Callable[..., None], change: Proposal, *more: object) -> int:
    """One item's failure does not stop the others."""
    try:
        action(change, *more)
    except WorkspaceError as error:
        kept = "; nothing was written" if error.code == "conflict" else ""
        complain(f"topaz: {change.path} ({change.id}): {error}{kept}")
        return 1
    return 0


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        print(line)
