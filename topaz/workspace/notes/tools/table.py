"""The function that answers each tool of `catalog`. Importing this loads them all, and NumPy with them."""

from collections.abc import Callable

from topaz.server.calls import Call
from topaz.text import Json
from topaz.workspace.notes.index import Progress
from topaz.workspace.notes.paging import Page
from topaz.workspace.notes.tools import filing, indexing, reading, searching, suggesting, writing
from topaz.workspace.notes.vault import Vault

FUNCTIONS: dict[str, Callable[[Vault, Call], Json | Page]] = {
    "read_file": lambda vault, call: reading.read_file(vault, **call.arguments),
    "list_files": lambda vault, call: reading.list_files(vault, **call.arguments),
    "get_parents": lambda vault, call: reading.get_parents(vault, **call.arguments),
    "get_children": lambda vault, call: reading.get_children(vault, **call.arguments),
    "chunk_text": lambda vault, call: reading.chunk_text(vault, **call.arguments),
    "chunk_file": lambda vault, call: reading.chunk_file(vault, **call.arguments),
    "suggest_metadata": lambda vault, call: suggesting.suggest_metadata(vault, **call.arguments),
    "suggest_parents": lambda vault, call: suggesting.suggest_parents(vault, **call.arguments),
    "search_chunks": lambda vault, call: searching.search_chunks(vault, **call.arguments),
    "embed": lambda vault, call: searching.embed(vault, **call.arguments),
    "write_file": lambda vault, call: writing.write_file(vault, call.client, **call.arguments),
    "update_metadata": lambda vault, call: writing.update_metadata(vault, call.client, **call.arguments),
    "add_entity": lambda vault, call: filing.add_entity(vault, call.client, **call.arguments),
    "process_orphans": lambda vault, call: filing.process_orphans(
        vault, call.client, _progress(call), **call.arguments
    ),
    "index_all": lambda vault, call: indexing.index_all(vault, _progress(call), **call.arguments),
    "calibrate_cores": lambda vault, call: indexing.calibrate_cores(vault, **call.arguments),
    "recalc_signs": lambda vault, call: indexing.recalc_signs(vault, _progress(call), **call.arguments),
    "recalc_core_mix": lambda vault, call: indexing.recalc_core_mix(vault, **call.arguments),
}


def _progress(call: Call) -> Progress:
    def report(done: int, total: int) -> None:
        call.stop_if_cancelled()
        call.progress(done, total)

    return report
