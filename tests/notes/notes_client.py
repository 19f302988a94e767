"""A real server over a vault, and the environment that keeps it away from the user's settings and endpoint."""

import json
import shutil

from jsonschema import Draft202012Validator
from server.served import PATIENCE, Served
from support import ENVIRONMENT, write_files

ETALONS = {"S": "systems v(1, 0, 0, 1)", "D": "data v(0, 1, 0, 1)", "E": "engineering v(0, 0, 1, 1)"}


def config_text(mode):
    etalons = "".join(f"  - {{sign: {sign}, text: '{text}'}}\n" for sign, text in ETALONS.items())
    return f"mode: {mode}\nmeta_root: Root\netalons:\n{etalons}"


def environment(url, **variables):
    settings = ("EMBED_", "NOUZ_", "OBSIDIAN_", "PROFILE")
    clean = {name: value for name, value in ENVIRONMENT.items() if not name.startswith(settings)}
    return clean | {"EMBED_API_URL": url, "EMBED_MODEL": "stated"} | variables


def note(body="text", **keys):
    lines = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in keys.items())
    return f"---\n{lines}---\n{body}"


class NotesServer(Served):
    """Its vault is `folder/my vault`, named relatively, and its store is in `folder/data`."""

    def __init__(self, folder, url, mode="prizma", flags=("--access", "write"), **variables):
        self.vault = folder / "my vault"
        self.vault.mkdir(exist_ok=True)
        self.notifications = []
        (folder / "config.yaml").write_text(config_text(mode))
        env = environment(url, OBSIDIAN_ROOT="my vault", **variables)
        super().__init__("--tools", "notes", "--data-dir", "data", *flags, env=env, cwd=folder)

    def put(self, files):
        write_files(self.vault, files)

    def text(self, path):
        return (self.vault / path).read_bytes().decode()

    def empty(self):
        for entry in self.vault.iterdir():
            shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()

    def receive(self):
        line = self._lines.get(timeout=PATIENCE)
        assert line, f"the server ended: {self.stderr()}"
        message = json.loads(line)
        (self.unclaimed if "id" in message else self.notifications).append(message)

    def reply(self, number):
        while not any(message["id"] == number for message in self.unclaimed):
            self.receive()
        return super().reply(number)

    def outcome(self, tool, /, **arguments):
        """Whether it is an error, and each block of the reply."""
        answer = self.request("tools/call", name=tool, arguments=arguments)
        assert "result" in answer, answer
        reply = answer["result"]
        blocks = [json.loads(block["text"]) for block in reply["content"]]
        if isinstance(blocks[0], dict):
            assert reply["structuredContent"] == blocks[0]
            Draft202012Validator(self.tools.get(tool, {}).get("outputSchema", {})).validate(blocks[0])
        assert str(self.vault) not in json.dumps(blocks), "no result has an absolute path"
        return reply["isError"], blocks

    def call(self, tool, /, **arguments):
        is_error, [result] = self.outcome(tool, **arguments)
        assert not is_error, result
        return result

    def refusal(self, tool, /, **arguments):
        is_error, [result] = self.outcome(tool, **arguments)
        assert is_error, result
        return result

    def path_fault(self, tool, /, **arguments):
        """The code that begins a refusal in plain text."""
        reply = self.request("tools/call", name=tool, arguments=arguments)["result"]
        assert reply["isError"] and "structuredContent" not in reply, reply
        return reply["content"][0]["text"].partition(": ")[0]

    def embed_all(self):
        return self.call("index_all", with_embeddings=True)

    def signs(self):
        return {row["path"]: row["sign"] for row in self.call("list_files")}
