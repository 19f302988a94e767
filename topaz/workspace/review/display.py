"""Proposals as a terminal should get them. An assistant wrote their every word, so nothing in them may act on it."""

import re
from collections.abc import Iterator
from datetime import datetime

from topaz.diagnostics.display import visible
from topaz.text import Json
from topaz.workspace.review.diffing import unified
from topaz.workspace.store.activity import Write
from topaz.workspace.store.proposals import Operation, Proposal

_STYLES = {"+": "32", "-": "31", "@": "36", "heading": "1", "error": "1;31", "warning": "1;33"}
_BARE_LINE_FEED = re.compile(r"(?<!\r)\n")


def moment(epoch_ms: int) -> str:
    return datetime.fromtimestamp(epoch_ms / 1000).strftime("%Y-%m-%d %H:%M:%S")


class Painter:
    def __init__(self, *, colour: bool) -> None:
        self._colour = colour

    def line(self, text: str, style: str = "") -> str:
        text = visible(text)
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self._colour and style in _STYLES else text

    def heading(self, place: str, proposal: Proposal, operation: Operation | None, path: str) -> Iterator[str]:
        moved = f" (moved from {proposal.path})" if path != proposal.path else ""
        yield self.line(f"{place} {'create' if proposal.base_hash is None else 'edit'} {path}{moved}", "heading")
        yield from self._origin("proposal", proposal, operation)

    def write_heading(self, place: str, write: Write) -> Iterator[str]:
        source = f"{write.moved_from} to " if write.moved_from else ""
        yield self.line(f"{place} {write.kind} {source}{write.path}", "heading")
        yield from self._origin("write", write, write)

    def field(self, name: str, text: str) -> Iterator[str]:
        """Every line is labelled, so that a reason cannot pass for a diff or for another proposal."""
        yield from (self.line(f"  {name:10} {line}") for line in text.strip().split("\n") if text)

    def _origin(self, noun: str, change: Proposal | Write, sent: Operation | Write | None) -> Iterator[str]:
        yield from self.field(noun, change.id)
        if change.operation_id != change.id:
            yield from self.field("operation", change.operation_id)
        if sent:
            yield from self.field("from", f"{sent.client or 'an unnamed client'}, {moment(sent.created_at)}")
        yield from self.field("reason", change.reason)

    def diff(self, before: str, after: str) -> Iterator[str]:
        if before == after:
            yield "(no change)"
        # Where every line ends with CRLF on both sides, marking each would only hide the change.
        ending = "\n" if _BARE_LINE_FEED.search(before) or _BARE_LINE_FEED.search(after) else "\r\n"
        for text in unified(before, after):
            yield self.line(text.removesuffix("\n" if text[0] == "@" else ending), text[0])
            if not text.endswith("\n"):
                yield "\\ No newline at end of file"

    def findings(self, found: Json) -> Iterator[str]:
        for name, kind in (("diagnostics", "error"), ("warnings", "warning")):
            for finding in found[name]:
                data = finding["data"]
                place = f"{finding['file']}:{data['line']}:{data['column']}"
                yield self.line(f"{kind}[{finding['code']}] {place}: {finding['message']}", kind)
                yield from (self.line(f"  {text}") for text in data.get("excerpt", "").split("\n"))
                if "help" in data:
                    yield self.line(f"  help: {data['help']}")
        if "unchecked" in found:
            yield self.line(f"not fully checked: {found['unchecked']}", "warning")
        elif not found["diagnostics"]:
            yield "check: no errors"
