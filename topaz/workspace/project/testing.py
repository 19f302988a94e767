"""`topaz_test`: the runner of `topaz.tools.testing`, with a checker to plan each file and a worker for each test."""

import posixpath
from functools import partial

from topaz.diagnostics import SourceFile
from topaz.packages import MANIFEST_NAME, PackageError
from topaz.packages.manifest import parse_manifest
from topaz.sandbox.child import Stopped
from topaz.sandbox.jobs import Sandbox, why_stopped
from topaz.sandbox.limits import MIB, Limits
from topaz.sandbox.output import Transcript
from topaz.server.calls import Call
from topaz.text import Json, counted
from topaz.tools.testing import selection
from topaz.tools.testing.model import Declared, Failure, Plan, Report, Result
from topaz.tools.testing.observing import Observation, cut_short
from topaz.tools.testing.reports import report_json
from topaz.tools.testing.suite import FileRun, NotRun, Run, helpers_among, nothing_ran, unchecked
from topaz.workspace.disk.paths import folders_around, is_topaz
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.place import Workspace
from topaz.workspace.project.common import Deadline, Listing, Room, is_folder
from topaz.workspace.project.observations import read_observation
from topaz.workspace.review.checking import distinct, project

_PLANNER, _DRIVER = "topaz.tools.testing.in_checker", "topaz.tools.testing.in_worker"
# Every worker is sent its own copy.
_HANDED_IN_BYTES = 8 * MIB
_GRACE_SECONDS = 1.0
_LONGEST_TEXT = 2000
_MOST_DEFERRED_ERRORS = 3


class TestCall:
    def __init__(self, workspace: Workspace, sandbox: Sandbox, limits: Limits, call: Call) -> None:
        self._workspace = workspace
        self._sandbox = sandbox
        self._limits = limits
        self._call = call
        self._filter: str = call.arguments.get("filter", "")
        self._listing = Listing(workspace)
        self._deadline = Deadline(limits)
        self._report = Report(notices=list(self._listing.problems))
        self._diagnostics: list[Json] = []
        self._warnings: list[Json] = []
        self._handed_in: dict[str, dict[str, bytes]] = {}

    def result(self) -> Json:
        report = self._report
        files = self._chosen(self._listing.place(self._call.arguments.get("path", "")))
        prepared = [self._prepare(file) for file in files]
        plans = [found for found in prepared if isinstance(found, Plan)]
        helpers = helpers_among(plans)
        for done, found in enumerate(prepared):
            self._call.progress(done, len(files), files[done])
            if isinstance(found, Result):
                report.results.append(found)
                continue
            file_run = FileRun(found, partial(self._execute, found), is_helper=found.label in helpers)
            report.results += file_run.results()
            report.doubts += file_run.doubts()
        if not report.results:
            report.notices.insert(0, nothing_ran(plans, self._filter))
        return _fitted(report_json(report, distinct(self._diagnostics), distinct(self._warnings)), Room(self._limits))

    def _chosen(self, place: str) -> list[str]:
        if not is_folder(place):
            return [place]
        listing = self._listing
        below = [file.removeprefix(place) for file in listing.sources if file.startswith(place)]
        own = [file for file in below if "vendor" not in file.split("/")]

        def read(file: str) -> str:
            return listing.text(place + file)

        strays: list[str] = []
        if "path" in self._call.arguments:
            files = selection.in_named_folder(own, read)
            inner = f"{place}{selection.TESTS_FOLDER}/"
            searched = [inner if any(file.startswith(inner) for file in listing.sources) else place]
        else:
            packages = [
                path.removesuffix(MANIFEST_NAME) for path in listing.sizes if path.endswith(f"/{MANIFEST_NAME}")
            ]
            homes = [""] if MANIFEST_NAME in listing.sizes else ["", *packages]
            files, strays = selection.in_tests_folders(own, read, homes)
            searched = [f"{home}{selection.TESTS_FOLDER}/" for home in homes]
        self._report.notices += selection.notices(strays, self._skipped(tuple(searched), place))
        return [place + file for file in files]

    def _skipped(self, searched: tuple[str, ...], place: str) -> list[str]:
        listing = self._listing
        vendored = (f"/{file.removeprefix(place)}".partition("/vendor/") for file in listing.sources)
        skipped = [f"{place}{f'{before}/vendor/'[1:]}" for before, found, _ in vendored if found]
        skipped += [link for link in listing.links if is_topaz(link) or "." not in link.rpartition("/")[2]]
        for folder in listing.skipped_folders:
            if folder.startswith(searched) and any(map(is_topaz, self._workspace.files.scan(start=folder).files)):
                skipped.append(f"{folder}/")
        return sorted({path for path in skipped if path.startswith(searched)})

    def _prepare(self, file: str) -> Plan | Result:
        try:
            self._stop_if_over()
            question = {"label": file, "engine": self._sandbox.engine, "filter": self._filter}
            sources, allowance = project(self._workspace, file, {}, {}), self._call.allowance(self._limits)
            found, images = self._sandbox.consult(_PLANNER, sources, question, allowance)
        except NotRun as refusal:
            return Result(file, None, 1, "not-run", reason=str(refusal))
        except Stopped as stop:
            return Result(file, None, 1, "not-run", reason=why_stopped(stop, self._limits, "checking"))
        self._diagnostics += found["diagnostics"]
        self._warnings += found["warnings"]
        if place := found.get("first_error"):
            first = found["diagnostics"][0]
            source = SourceFile(first["file"], place["text"])
            failure = Failure("check", first["message"], source, place["lo"], place["hi"], first["code"])
            return unchecked(file, place["count"], failure)
        cut = found["file_image_bytes"]
        plan = Plan(**found["plan"], file_image=images[:cut], tests_image=images[cut:])
        plan.tests, plan.bystanders = ([Declared(*row) for row in rows] for rows in (plan.tests, plan.bystanders))
        plan.idle_main = plan.idle_main and Declared(*plan.idle_main)
        return plan

    def _stop_if_over(self) -> None:
        self._call.stop_if_cancelled()
        if self._deadline.has_passed():
            raise NotRun(f"the call had used its {self._deadline.seconds:g} s; choose tests with `path` or `filter`")

    def _execute(self, plan: Plan, run: Run) -> Observation:
        self._stop_if_over()
        details: Json = {
            "test": run.test,
            "repeats_top_level": run.repeats_top_level,
            "files": self._readable(plan.entry),
        }
        transcript, allowance = Transcript(self._limits.output_bytes), self._call.allowance(self._limits)
        # The worker watches the clock itself, so that it can say where the test was. It is killed if it fails to.
        details["seconds"] = allowance.seconds_left
        allowance.seconds_left += _GRACE_SECONDS
        try:
            written = self._sandbox.drive(_DRIVER, run.image, details, allowance, transcript)
            seen = read_observation(written, plan.sources)
        except Stopped as stop:
            seen = cut_short(why_stopped(stop, self._limits, "the test", self._limits.memory_bytes))
        seen.stdout = "".join(f"{line}\n" for line in transcript.stdout)
        seen.deferred_errors = transcript.deferred_errors
        return seen

    def _readable(self, file: str) -> dict[str, bytes]:
        """By their paths from the folder of the file's package: the files in scope that the package may read."""
        homes = (folder and f"{folder}/" for folder in folders_around(file))
        home = next((home for home in homes if home + MANIFEST_NAME in self._listing.sizes), None)
        if home is not None and home not in self._handed_in:
            self._handed_in[home] = self._read_for(home)
        return {} if home is None else self._handed_in[home]

    def _read_for(self, home: str) -> dict[str, bytes]:
        listing, manifest = self._listing, home + MANIFEST_NAME
        try:
            roots = [posixpath.normpath(root) for root in parse_manifest(listing.text(manifest), manifest).read]
        except PackageError:
            return {}  # it has changed since the checker read it
        inside = (path.removeprefix(home) for path in listing.sizes if path.startswith(home))
        wanted = [path for path in inside if any(root == "." or f"{path}/".startswith(f"{root}/") for root in roots)]
        files, left_out, room = {}, [], _HANDED_IN_BYTES
        for path in sorted(wanted, key=lambda path: listing.sizes[home + path]):
            try:
                files[path] = self._workspace.read(home + path, room).data
                room -= len(files[path])
            except WorkspaceError:
                left_out.append(home + path)
        if left_out:
            reason = f"they are unreadable, or past the {_HANDED_IN_BYTES // MIB} MiB that a package's tests are handed"
            self._report.notices.append(f"tests could not see {selection.listed(left_out)}: {reason}")
        return files


def _fitted(result: Json, room: Room) -> Json:
    """Failures come first and passes last, so that what is left out matters least."""
    tests = sorted(
        map(_shortened, result["tests"]), key=lambda test: ("failed", "not-run", "passed").index(test["status"])
    )
    failed, others = tests[: result["failed"]], tests[result["failed"] :]
    kept = {"notices": room.take(result["notices"], 0.15), "diagnostics": room.take(result["diagnostics"], 0.4)}
    kept["tests"] = room.take(failed, 0.9)
    kept["warnings"] = room.take(result["warnings"], 0.5)
    kept["tests"] += room.take(others)
    left_out = [
        counted(len(result[key]) - len(kept[key]), key[:-1]) for key in kept if len(kept[key]) < len(result[key])
    ]
    if left_out:
        advice = "the counts include them, and `path` or `filter` shows the rest"
        kept["notices"].append(f"left out for size: {', '.join(left_out)}; {advice}")
    return result | kept


def _shortened(test: Json) -> Json:
    if "stdout" in test:
        test["stdout"] = _clipped(test["stdout"])
    if "deferred_errors" in test:
        test["deferred_errors"] = [_clipped(text) for text in test["deferred_errors"][:_MOST_DEFERRED_ERRORS]]
    if "failure" in test:
        test["failure"]["message"] = _clipped(test["failure"]["message"])
    return test


def _clipped(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}... (the rest is left out)"
