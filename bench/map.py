"""What a frame of the notes map costs while its cloud is dragged round, at 150 notes and at 5,000.

Usage: python bench/map.py [--notes 5000]

It needs Chromium and the `browser-tests` extra. The cost is the processor time of the page's main thread, which runs
the script, lays out the labels and, with no graphics card, paints the canvas. A screen of 60 Hz allows 16.7 ms.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

TESTS = Path(__file__).parents[1] / "tests"
sys.path[:0] = [str(TESTS), str(TESTS / "notes" / "map")]

from chromium import launch  # noqa: E402
from linked_vault import linked_vault  # noqa: E402
from support import Shell, write_files  # noqa: E402

SMALL = 150
FRAMES = 60
TURN = """async (frames) => {
  for (let frame = 0; frame < frames; frame++) {
    cloud.camera.turn(frame % 20 < 10 ? 4 : -4, 0);
    await new Promise(requestAnimationFrame);
  }
}"""


def milliseconds_a_frame(page: Page) -> float:
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable")

    def spent() -> float:
        return next(
            it["value"] for it in session.send("Performance.getMetrics")["metrics"] if it["name"] == "ThreadTime"
        )

    page.evaluate(TURN, 20)
    before = spent()
    page.evaluate(TURN, FRAMES)
    return 1000 * (spent() - before) / FRAMES


def costs(page: Page) -> dict[str, float]:
    found = {"whole": milliseconds_a_frame(page)}
    page.click("#overview .notes a")
    found["the most linked note open"] = milliseconds_a_frame(page)
    page.fill("#query", "e")
    found["nearly every note found"] = milliseconds_a_frame(page)
    page.fill("#query", "")
    for zoom in (2, 4, 10):
        page.evaluate("(zoom) => void cloud.camera.target.call(cloud.camera.zoom.scaleTo, zoom)", zoom)
        found[f"zoomed {zoom} times"] = milliseconds_a_frame(page)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--notes", type=int, default=5000)
    large = parser.parse_args().notes
    found = {}
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser, shell = launch(playwright), Shell(Path(scratch))
        for count in (SMALL, large):
            write_files(shell.folder / str(count), linked_vault(count))
            shell.topaz("notes", "map", "--workspace", count, "--data-dir", "data", "--out", f"{count}.html")
            page = browser.new_page(viewport={"width": 1440, "height": 820})
            page.goto((shell.folder / f"{count}.html").as_uri())
            found[count] = costs(page)
    print(f"{'ms a frame':28}{SMALL:>8}{large:>8}   ratio")
    for name, cost in found[large].items():
        print(f"{name:28}{found[SMALL][name]:8.1f}{cost:8.1f}{cost / found[SMALL][name]:8.1f}")


if __name__ == "__main__":
    main()
