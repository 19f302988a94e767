"""Runs `topaz notes map`, and reads what it wrote."""

import json
from html.parser import HTMLParser

from notes_client import environment

HOSTILE = "</script><img src=x onerror=alert(1)><!-- {{script}} &amp; \x1b[2J"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.path, self.tags, self.addresses, self.scripts = path, [], [], []
        self.feed(path.read_text("utf-8"))
        self.data = json.loads(self.scripts[0])
        self.notes = {note["path"]: note for note in self.data["notes"]}

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.scripts += [data] if self.cdata_elem == "script" else []

    def paths(self, numbers):
        return [self.data["notes"][number]["path"] for number in numbers]


def map_of(shell, files, endpoint=None):
    """With an endpoint, the notes get the vectors that they state, as in `v(1, 0)`."""
    (shell.folder / "my vault").mkdir()
    shell.write({f"my vault/{path}": text for path, text in files.items()})
    words = ["notes", "map", "--workspace", "my vault", "--data-dir", "data", "--out", "out/map.html"]
    done = shell.topaz(*words, "--embeddings", env=environment(endpoint.url)) if endpoint else shell.topaz(*words)
    assert done.status == 0, done.stderr
    return Page(shell.folder / "out/map.html")
