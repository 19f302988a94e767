"""A real server with the vault tools, and what holds for every one of its results."""

import json
import shutil

from jsonschema import Draft202012Validator
from served import Served
from support import ENVIRONMENT, Shell, write_files

CLEAN = {name: value for name, value in ENVIRONMENT.items() if not name.startswith(("EMBED_", "NOUZ_", "OBSIDIAN_"))}


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and ".tano" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


class VaultServer(Served):
    """Its vault is `folder/my vault`, and its store is in `folder/data`."""

    def __init__(self, folder, *flags, **variables):
        self.vault, self.env = folder / "my vault", CLEAN | {"OBSIDIAN_ROOT": "my vault"} | variables
        self.vault.mkdir(exist_ok=True)
        super().__init__("--tools", "vault", "--data-dir", "data", *flags, env=self.env, cwd=folder)

    def put(self, files):
        write_files(self.vault, files)

    def text(self, path):
        return (self.vault / path).read_bytes().decode()

    def empty(self):
        for entry in self.vault.iterdir():
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()

    def command(self, *words):
        return Shell(self.vault.parent).topaz(*words, "--workspace", "my vault", "--data-dir", "data", env=self.env)

    def call(self, tool, /, **arguments):
        reply = self.request("tools/call", name=tool, arguments=arguments)["result"]
        text = reply["content"][0]["text"]
        assert not reply["isError"] and len(text) <= 12_000, text
        Draft202012Validator(self.tools[tool]["outputSchema"]).validate(reply["structuredContent"])
        return json.loads(text)

    def refusal(self, tool, /, **arguments):
        before = files_in(self.vault)
        reply = self.request("tools/call", name=tool, arguments=arguments)["result"]
        assert reply["isError"] and files_in(self.vault) == before, reply
        return reply["content"][0]["text"]

    def found(self, query="", **arguments):
        return [match["path"] for match in self.call("search_notes", query=query, **arguments)["matches"]]

    def pages(self, tool, /, **arguments):
        yield (page := self.call(tool, **arguments))
        while page.get("truncated"):
            yield (page := self.call(tool, **arguments, offset=page["next_offset"]))
