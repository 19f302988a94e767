"""The child process: takes one question after another, each with the editor's texts, and answers in LSP's JSON."""

import gc
import json
import sys
from collections.abc import Callable

from topaz.compiler.resolve import LoadError
from topaz.lsp import MEMORY_BYTES, completion, hover, navigation, outline, problems, renaming, signatures
from topaz.lsp.project import Question, Refusal
from topaz.sandbox import frames, system
from topaz.text import Json

_ANSWERS: dict[str, Callable[[Question], object]] = {
    "diagnostics": problems.diagnostics,
    "textDocument/codeAction": problems.quick_fixes,
    "textDocument/formatting": problems.formatting,
    "textDocument/hover": hover.hover,
    "textDocument/completion": completion.complete,
    "textDocument/signatureHelp": signatures.signature_help,
    "textDocument/definition": navigation.definition,
    "textDocument/references": navigation.references,
    "textDocument/prepareRename": renaming.prepare_rename,
    "textDocument/rename": renaming.rename,
    "textDocument/documentSymbol": outline.document_symbols,
}
# As in the pipeline, which not every answer goes through.
_RECURSION_LIMIT = 200_000


def main(parent: int) -> None:
    with frames.FailureReporter():
        measures = system.settle_child(parent) + system.limit_memory(MEMORY_BYTES)
        sys.stdout = sys.stderr
        sys.setrecursionlimit(_RECURSION_LIMIT)
        # Loads the parser's tables and the lazy imports before the user waits for them.
        answer({"method": "diagnostics", "uri": "untitled:", "documents": {"untitled:": 'print("{[1].length}")'}})
        gc.freeze()
        frames.send(frames.READY, " ".join(measures).encode())
        while True:
            frames.send(frames.REPORT, json.dumps(answer(frames.accept_job())).encode())


def answer(job: Json) -> Json:
    try:
        return {"result": _ANSWERS[job["method"]](Question(job))}
    except (Refusal, LoadError) as refusal:
        return {"refusal": str(refusal)}
    except OSError as error:
        return {"refusal": f"cannot read `{error.filename}`: {error.strerror}"}
