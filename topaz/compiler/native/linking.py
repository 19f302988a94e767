"""The runtime's `.wat` files, and the part of them that one program needs. Compiling takes time for each line.

Beyond plain WebAssembly text, the files may write a scalar as `(i32.const 'x')` and a string as `(i32.const "text")`.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

_FOLDER = Path(__file__).parent / "runtime"
_COMMENT = re.compile(r";;.*")
_SCALAR = re.compile(r"const '(.)'")
_TEXT = re.compile(r'const "([^"]*)"')
_NAME_OF_TEXT = re.compile(r"TEXT_([0-9A-F]+)")
_HEAD = re.compile(r"\(func \S+((?: \(param \S+ \w+\))*)(?: \(result \w+\))?")
_PARAMETER = re.compile(r"\(param (\S+) (\w+)\)")
_LOCAL_READ = re.compile(r"\(local\.get (\$\w+)\)")
_MENTION = re.compile(r"(?:call|global\.[gs]et) (\$[\w.]+)")
_CALL = re.compile(r"\(call (\$[\w.]+)")
_BRACKET = re.compile(r"[()]")
_SIMPLE_OPERAND = re.compile(r"\((?:local\.get|\w+\.const) [^()]+\)")


class _Inline(NamedTuple):
    parameters: list[tuple[str, str]]
    """Each with its WebAssembly type."""
    pieces: list[str]
    """The body, cut so that every second piece is a parameter's name."""


@cache
def _source(name: str) -> dict[str, str]:
    """Each definition starts a line, after a comment or another definition."""
    _, *found = (_FOLDER / f"{name}.wat").read_text(encoding="utf-8").split("\n(")
    return {text.split(None, 2)[1]: text for text in found}


def _plain(name: str) -> str:
    text = _COMMENT.sub("", definitions()[name])
    text = _SCALAR.sub(lambda found: f"const {ord(found[1])}", text)
    return "(" + _TEXT.sub(lambda found: f"const TEXT_{found[1].encode().hex().upper()}", text).strip()


def texts_in(code: str) -> dict[str, str]:
    """The runtime's strings, each by the name that stands for its address."""
    return {found[0]: bytes.fromhex(found[1]).decode() for found in _NAME_OF_TEXT.finditer(code)}


@cache
def definitions() -> dict[str, str]:
    """The text of each function and global, by its name."""
    return {name: text for file in _FOLDER.glob("*.wat") for name, text in _source(file.stem).items()}


@cache
def _inline(name: str) -> _Inline:
    text = _plain(name)
    head = _HEAD.match(text)
    assert head, name
    scratch: dict[str, str] = {}
    body = _expand_calls(text[head.end() : -1].strip(), scratch)
    assert not scratch, f"{name} gives another inline function an operand that it would have to keep"
    return _Inline(_PARAMETER.findall(head[1]), _LOCAL_READ.split(body))


def call(name: str, operands: list[str], scratch: dict[str, str]) -> str:
    """The text of a call, or of the function's body in its place. Any locals that this needs are added to `scratch`."""
    if name not in _source("inline"):
        return f"(call {name} {' '.join(operands)})"
    parameters, pieces = _inline(name)
    given, setup = {}, ""
    for (parameter, wasm_type), operand in zip(parameters, operands, strict=True):
        if pieces.count(parameter) > 1 and not _SIMPLE_OPERAND.fullmatch(operand):
            local = f"$kept{len(scratch)}"
            scratch[local] = wasm_type
            setup += f"(local.set {local} {operand}) "
            operand = f"(local.get {local})"
        given[parameter] = operand
    return setup + "".join([given[piece] if position % 2 else piece for position, piece in enumerate(pieces)])


def _expand_calls(text: str, scratch: dict[str, str]) -> str:
    done, position = [], 0
    while found := _CALL.search(text, position):
        if found[1] in _source("inline"):
            operands, end = _operands(text, found.end())
            expanded = [_expand_calls(operand, scratch) for operand in operands]
            done += [text[position : found.start()], call(found[1], expanded, scratch)]
        else:
            end = found.end()
            done.append(text[position:end])
        position = end
    return "".join(done) + text[position:]


def _operands(text: str, start: int) -> tuple[list[str], int]:
    """The bracketed forms from `start` up to the bracket that closes their list, and the position after that."""
    operands: list[str] = []
    depth = 0
    for bracket in _BRACKET.finditer(text, start):
        if bracket[0] == "(":
            start = start if depth else bracket.start()
            depth += 1
        elif not depth:
            return operands, bracket.end()
        elif not (depth := depth - 1):
            operands.append(text[start : bracket.end()])
    raise ValueError("a bracket is not closed")


@cache
def _expanded(name: str) -> str:
    text = _plain(name)
    head = _HEAD.match(text)
    if not head:
        return text
    scratch: dict[str, str] = {}
    body = _expand_calls(text[head.end() :], scratch)
    return head[0] + "".join(f" (local {local} {wasm_type})" for local, wasm_type in scratch.items()) + body


def needed_by(code: str) -> str:
    """The runtime's functions and globals that the code mentions, and those that they do."""
    needed: dict[str, str] = {}
    pending = [code]
    for text in pending:
        for name in _MENTION.findall(text):
            if name in definitions() and name not in needed:
                needed[name] = _expanded(name)
                pending.append(needed[name])
    return "\n".join(needed.values())
