"""Proposals as a terminal should get them. An assistant wrote their every word, so nothing in them may act on it."""

import re
from collections.abc import Iterator
from datetime import datetime
from difflib import unified_diff
from itertools import islice

from topaz.diagnostics.display import visible
from topaz.text import Json
from topaz.workspace.review.diffing import split_lines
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
        yield self.line(f"  proposal   {proposal.id}")
        if proposal.operation_id != proposal.id:
            yield self.line(f"  operation  {proposal.operation_id}")
        if operation:
            yield self.line(f"  from       {operation.client or 'an unnamed client'}, {moment(operation.created_at)}")
        # Every line is labelled, so that a reason cannot pass for a diff or for another proposal.
        yield from (self.line(f"  reason     {text}") for text in proposal.reason.strip().split("\n"))

    def diff(self, before: str, after: str) -> Iterator[str]:
        if before == after:
            yield "(no change)"
        # Where every line ends with CRLF on both sides, marking each would only hide the change.
        ending = "\n" if _BARE_LINE_FEED.search(before) or _BARE_LINE_FEED.search(after) else "\r\n"
        for text in islice(unified_diff(split_lines(before), split_lines(after)), 2, None):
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
