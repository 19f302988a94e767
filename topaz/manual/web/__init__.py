"""The manual as web pages, for people. Every address is relative and nothing is fetched, so they work from a disk too.

Importing this loads a Markdown parser and Pygments, so `topaz.manual` does not import it.
"""

from pathlib import Path

from topaz.manual.pages import pages
from topaz.manual.web import layout, search
from topaz.manual.web.addresses import HOME, page_path


def web_files() -> dict[str, str]:
    """Relative path to text. The pages link to the files of `site_files`, and belong in one folder with them."""
    files = {HOME: layout.home_page(), "assets/search-index.js": search.index_script()}
    for name in ("manual.css", "manual.js", "search.js"):
        files[f"assets/{name}"] = Path(__file__).with_name(name).read_text(encoding="utf-8")
    return files | {page_path(page.page): layout.manual_page(page) for page in pages()}
