"""A report for other programs to read: as JSON, and as JUnit XML."""

from itertools import groupby

from topaz.diagnostics.display import visible
from topaz.text import Json
from topaz.tools.testing.model import Failure, Report, Result

SCHEMA = "topaz.test-report/v1"


def report_json(report: Report, diagnostics: list[Json], warnings: list[Json], *, is_denied: bool = False) -> Json:
    """`is_denied` says that warnings fail the run."""
    is_green = report.count("passed") == len(report.results) and not is_denied
    return {
        "status": "no-tests" if not report.results else "passed" if is_green else "failed",
        "passed": report.count("passed"),
        "failed": report.count("failed"),
        "not_run": report.count("not-run"),
        "notices": report.doubts + report.notices,
        "diagnostics": diagnostics,
        "warnings": warnings,
        "tests": [_result_json(result) for result in report.results],
        "schema": SCHEMA,
    }


def _result_json(result: Result) -> Json:
    optional = {
        "failure": result.failure and _failure_json(result.failure),
        "reason": result.reason,
        "deferred_errors": result.deferred_errors,
        "stdout": result.stdout,
    }
    return {
        "file": result.file,
        "name": result.name,
        "line": result.line,
        "status": result.status,
        "assertions": result.assertions,
        "seconds": round(result.seconds, 3),
        **{name: value for name, value in optional.items() if value},
    }


def _failure_json(failure: Failure) -> Json:
    line, column = failure.source.line_and_column(failure.lo)
    stack = [
        {"function": frame.function, "file": frame.source.name, "line": frame.source.line_number(frame.offset)}
        for frame in failure.stack
    ]
    optional = {"code": failure.code, **failure.values, "notes": list(failure.notes), "stack": stack[1:] and stack}
    return {
        "kind": failure.kind,
        "message": failure.message,
        "file": failure.source.name,
        "line": line,
        "column": column,
        **{name: value for name, value in optional.items() if value},
    }


def junit_xml(report: Report) -> bytes:
    """A file is a suite. A file that does not check and a test that was not run are errors, not skips."""
    from xml.etree import ElementTree

    def add(parent: ElementTree.Element, tag: str, text: str = "", **attributes: object) -> ElementTree.Element:
        element = ElementTree.SubElement(parent, tag, {key: _as_xml(str(value)) for key, value in attributes.items()})
        element.text = _as_xml(text) or None
        return element

    root = ElementTree.Element("testsuites", _totals(report.results))
    for file, grouped in groupby(report.results, lambda result: result.file):
        results = list(grouped)
        suite = add(root, "testsuite", name=file, **_totals(results))
        for result in results:
            place = {"classname": file, "file": file, "line": str(result.line), "time": f"{result.seconds:.3f}"}
            case = add(suite, "testcase", name=result.name or file, **place)
            if failure := result.failure:
                tag = "error" if _is_error(result) else "failure"
                add(case, tag, _described(failure), message=failure.message, type=failure.code or failure.kind)
            elif result.reason:
                add(case, "error", message=f"not run: {result.reason}", type="not-run")
            if result.stdout:
                add(case, "system-out", result.stdout)
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _is_error(result: Result) -> bool:
    return result.failure.kind == "check" if result.failure else result.status == "not-run"


def _totals(results: list[Result]) -> dict[str, str]:
    errors = sum(map(_is_error, results))
    failures = sum(result.status != "passed" for result in results) - errors
    seconds = sum(result.seconds for result in results)
    return {"tests": str(len(results)), "failures": str(failures), "errors": str(errors), "time": f"{seconds:.3f}"}


def _described(failure: Failure) -> str:
    line, column = failure.source.line_and_column(failure.lo)
    return "\n".join([f"{failure.source.name}:{line}:{column}: {failure.message}", *failure.notes])


def _as_xml(text: str) -> str:
    """XML cannot hold most control characters, nor U+FFFE and U+FFFF, even escaped."""
    return "\n".join(map(visible, text.split("\n"))).translate({0xFFFE: "<U+FFFE>", 0xFFFF: "<U+FFFF>"})
