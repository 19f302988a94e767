"""`topaz_symbols`. A checker reads each file as an entry of its own, and this joins their answers."""

from topaz.sandbox.child import Stopped
from topaz.sandbox.jobs import Sandbox, why_stopped
from topaz.sandbox.limits import Limits
from topaz.server.calls import Call
from topaz.text import Json, counted
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.place import Workspace
from topaz.workspace.project.common import Deadline, Listing, Room, is_folder
from topaz.workspace.review.checking import project

_ANSWERER = "topaz.tools.symbols.in_checker"


class Symbols:
    def __init__(self, workspace: Workspace, sandbox: Sandbox, limits: Limits) -> None:
        self._workspace = workspace
        self._sandbox = sandbox
        self._limits = limits

    def answer(self, call: Call) -> Json:
        path, name = call.arguments.get("path"), call.arguments.get("name", "").strip()
        if path is None and not name:
            raise WorkspaceError(
                "invalid_argument", "give `path` for an outline, or `name` for a declaration and its uses"
            )
        listing = Listing(self._workspace)
        place = listing.place(path or "")
        within = [file for file in listing.sources if file.startswith(place)] if is_folder(place) else [place]
        return self._about_name(call, listing, name, set(within)) if name else self._outline(call, within)

    def _outline(self, call: Call, files: list[str]) -> Json:
        symbols, _, notices = self._ask(call, files, {})
        room = Room(self._limits)
        notices = room.take(notices, 0.1)
        shown = room.take(symbols)
        if len(shown) < len(symbols):
            first = symbols[len(shown)]
            place = f"from {first['file']}:{first['line']} on"
            notices.append(
                f"{counted(len(symbols) - len(shown), 'symbol')} did not fit, {place}; ask for one file or name"
            )
        return {"status": "found" if symbols else "absent", "notices": notices, "symbols": shown}

    def _about_name(self, call: Call, listing: Listing, name: str, within: set[str]) -> Json:
        qualifier, _, word = name.rpartition(".")
        # Even a use under another name stands in a file whose `import` says this one.
        files = [file for file in dict.fromkeys([*sorted(within), *listing.sources]) if word in listing.text(file)]
        declared, uses, notices = self._ask(call, files, {"name": word})
        symbols = [symbol for symbol in declared if symbol["file"] in within and _fits(symbol, qualifier)]
        room = Room(self._limits)
        notices = room.take(notices, 0.1)
        shown = room.take(symbols, 0.5)
        if len(shown) < len(symbols):
            notices.append(f"{len(symbols) - len(shown)} more declarations did not fit; give `path` to choose one")
        if not symbols:
            notices.append(
                f"nothing there declares `{name}`; topaz_spec has the library, and local names are not listed"
            )
        by_key: dict[object, list[Json]] = {}
        for use in uses:
            by_key.setdefault(tuple(use.pop("key") or ()), []).append(use)
        for position, symbol in enumerate(shown):
            own = by_key.get(tuple(symbol.pop("key")), [])
            symbol["uses_total"], symbol["uses"] = len(own), room.take(own, 0.9 / (len(shown) - position))
        if left_out := sum(symbol["uses_total"] - len(symbol["uses"]) for symbol in shown):
            notices.append(f"{counted(left_out, 'use')} did not fit; `uses_total` counts them all")
        result: Json = {"status": "found" if symbols else "absent", "notices": notices, "symbols": shown}
        if symbols and (unknown := by_key.get((), [])):
            result["possible_uses"] = room.take(unknown)
            if left_out := len(unknown) - len(result["possible_uses"]):
                notices.append(f"{counted(left_out, 'possible use')} did not fit")
        return result

    def _ask(self, call: Call, files: list[str], question: Json) -> tuple[list[Json], list[Json], list[str]]:
        """The symbols and uses in the files, and what could not be read."""
        symbols: list[Json] = []
        uses: list[Json] = []
        notices: list[str] = []
        deadline = Deadline(self._limits)
        for done, file in enumerate(files):
            call.stop_if_cancelled()
            call.progress(done, len(files), file)
            if deadline.has_passed():
                notices.insert(0, f"{counted(len(files) - done, 'file')} were not read within {deadline.seconds:g} s")
                break
            try:
                sources = project(self._workspace, file, {}, {})
                found, _ = self._sandbox.consult(_ANSWERER, sources, question, call.allowance(self._limits))
            except Stopped as stop:
                found = {"symbols": [], "uses": [], "problem": why_stopped(stop, self._limits, "checking")}
            symbols += found["symbols"]
            uses += found["uses"]
            notices += [f"{file}: {found['problem']}"] if found["problem"] else []
        return symbols, uses, notices


def _fits(symbol: Json, qualifier: str) -> bool:
    """`Cart` and `cart.Cart` fit a member of `Cart` in `src/cart.tpz`; `cart` and `src.cart` fit all that is in it."""
    module = "." + symbol["file"].rpartition(".")[0].replace("/", ".")
    return not qualifier or any(it.endswith(f".{qualifier}") for it in (module, f"{module}.{symbol.get('container')}"))
