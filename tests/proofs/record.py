"""Runs the foreign program of every proof in its own language, and writes what it prints into the proof.

Usage: python tests/proofs/record.py [FILE...]. It needs `node` and `rustc`; the tests need neither.
"""

import json
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

INTERPRETERS = {"python": [sys.executable, "-X", "utf8", "-c"], "javascript": ["node", "-e"]}
PROOF_START = re.compile(r"^(?=\[\[proof\]\]$)", re.MULTILINE)
RECORDING = re.compile(r"^stdout = .*\n", re.MULTILINE)


def compile_rust(proofs, folder):
    """One binary for all, since each call of `rustc` takes a second. Its argument names the proof to run."""
    programs = [proof for proof in proofs if proof["language"] == "rust"]
    binary = folder / "proofs"
    if programs:
        lines = [f"fn proof_{number}() {{\n{proof['foreign']}\n}}" for number, proof in enumerate(programs)]
        lines.append("fn main() { match std::env::args().nth(1).unwrap().as_str() {")
        lines += [f'"{proof["name"]}" => proof_{number}(),' for number, proof in enumerate(programs)]
        lines.append("_ => unreachable!() } }")
        source = folder / "proofs.rs"
        source.write_text("\n".join(lines), encoding="utf-8")
        subprocess.run(["rustc", "--edition", "2021", "-A", "warnings", "-o", binary, source], check=True)
    return binary


def printed_by(proof, rust_binary):
    if proof["language"] == "rust":
        command = [rust_binary, proof["name"]]
    else:
        command = [*INTERPRETERS[proof["language"]], proof["foreign"]]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8", timeout=60).stdout
    return output.removesuffix("\n").split("\n") if output else []


def record(paths):
    texts = {path: path.read_text(encoding="utf-8") for path in paths}
    proofs = {path: tomllib.loads(text)["proof"] for path, text in texts.items()}
    with tempfile.TemporaryDirectory() as folder:
        rust_binary = compile_rust([proof for listed in proofs.values() for proof in listed], Path(folder))
        for path, text in texts.items():
            heading, *entries = PROOF_START.split(text)
            recorded = []
            for proof, entry in zip(proofs[path], entries, strict=True):
                lines = json.dumps(printed_by(proof, rust_binary), ensure_ascii=False)
                recorded.append(f"{RECORDING.sub('', entry).rstrip()}\nstdout = {lines}\n")
            path.write_text(heading + "\n".join(recorded), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    record([Path(name) for name in sys.argv[1:]] or sorted(Path(__file__).parent.glob("*.toml")))
