"""The child process: takes one question after another, each with the editor's texts, and answers in LSP's JSON."""

import gc
import json
import sys
from collections.abc import Callable

from topaz.compiler import pipeline
from topaz.compiler.resolve import LoadError
from topaz.lsp import (
    MEMORY_BYTES,
    actions,
    colouring,
    completion,
    hints,
    hover,
    navigation,
    outline,
    problems,
    signatures,
)
from topaz.lsp.question import Job, Question
from topaz.sandbox import frames, system
from topaz.text import Json
from topaz.tools.symbols.reading import Refusal

_ANSWERS: dict[str, Callable[[Question], object]] = {
    "diagnostics": problems.diagnostics,
    "textDocument/codeAction": actions.code_actions,
    "textDocument/formatting": actions.formatting,
    "textDocument/hover": hover.hover,
    "textDocument/completion": completion.complete,
    "textDocument/signatureHelp": signatures.signature_help,
    "textDocument/definition": navigation.definition,
    "textDocument/references": navigation.references,
    "textDocument/prepareRename": actions.prepare_rename,
    "textDocument/rename": actions.rename,
    "textDocument/documentSymbol": outline.document_symbols,
    "textDocument/documentHighlight": navigation.highlights,
    "textDocument/semanticTokens/full": colouring.semantic_tokens,
    "textDocument/inlayHint": hints.inlay_hints,
    "workspace/symbol": outline.workspace_symbols,
}


def main(parent: int) -> None:
    with frames.FailureReporter():
        measures = system.settle_child(parent) + system.limit_memory(MEMORY_BYTES)
        sys.stdout = sys.stderr
        pipeline.allow_deep_trees()
        # Loads the parser's tables and the lazy imports before the user waits for them.
        answer({"method": "diagnostics", "uri": "untitled:", "documents": {"untitled:": 'print("{[1].length}")'}})
        gc.freeze()
        frames.send(frames.READY, " ".join(measures).encode())
        while True:
            frames.send(frames.REPORT, json.dumps(answer(frames.accept_job())).encode())


def answer(job: Job) -> Json:
    # An analysis keeps nearly all that it makes, so the collector would only walk the growing trees again and again.
    gc.disable()
    try:
        return {"result": _ANSWERS[job["method"]](Question(job))}
    except (Refusal, LoadError) as refusal:
        return {"refusal": str(refusal)}
    except OSError as error:
        return {"refusal": f"cannot read `{error.filename}`: {error.strerror}"}
    finally:
        gc.enable()
