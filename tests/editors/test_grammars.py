"""The grammars in `editors/` colour a program as the real lexer does. `make test-editors` runs their real engines."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from support import REPOSITORY, load_cases

from topaz.compiler.syntax import parse
from topaz.compiler.syntax.colours import colours
from topaz.compiler.syntax.retag import _CONTEXTUAL
from topaz.compiler.syntax.tokens import KEYWORDS, STRING_TAGS
from topaz.diagnostics import SourceFile
from topaz.installation import PROFILES

HERE, EDITORS = Path(__file__).parent, REPOSITORY / "editors"
TEXTMATE = EDITORS / "vscode/syntaxes/topaz.tmLanguage.json"
VIM = EDITORS / "vim/syntax/topaz.vim"
# `use` is known to the lexer only as a mistake.
WORDS = KEYWORDS | _CONTEXTUAL - {"use"}

TRICKY = r'''
import std.math as m
import shapes { area as size }
export record Event derives Eq { kind: int }
protocol Named { function name(v: Self) -> string }
impl Event { export function map(self) -> int { 1 } }
newtype Id = int
let record = { type: 1, in: 2 }; let iffy = record.type + record?.in
let 값if = map { true: set { 1.5 } }; let x2 = [for as in 1..<3 by 1 => as]
using f = open("a\n\{ // { if x2 { "b{1}" } else { "/*" } } c") { f }
let text = sql"""
    one " } {match 1 { case _ => null }} /* two
    """ /* "three
    four */ // "five
let quick = concurrent(timeout: 50ms) { a: loop 'outer { break 'outer } } else { 0..if true { 1 } else { 2 } }
'''


def patterns(rule):
    """Of each TextMate rule that gives a keyword's scope."""
    if isinstance(rule, dict) and re.search("keyword.control|storage|constant.language", json.dumps(rule)):
        yield from [rule["match"]] if "match" in rule else (found for part in rule.values() for found in patterns(part))
    elif isinstance(rule, list):
        yield from (found for part in rule for found in patterns(part))


def words_in(regexes):
    return {word for regex in regexes for word in re.findall("[a-z]{2,}", re.sub(r"\\z?\w|\[:\^ascii:\]", " ", regex))}


def test_the_grammars_have_the_lexers_words():
    assert words_in(patterns(json.loads(TEXTMATE.read_text()))) == WORDS
    assert words_in(re.findall('syntax match topaz(?:Keyword|Constant) (".*")', VIM.read_text())) == WORDS
    assert "|".join(STRING_TAGS) in TEXTMATE.read_text()
    assert "\\|".join(STRING_TAGS) in VIM.read_text()


def test_the_extension_names_files_and_profiles_that_exist():
    manifest = json.loads((EDITORS / "vscode/package.json").read_text())
    (language,), (grammar,) = (manifest["contributes"][part] for part in ("languages", "grammars"))
    for name in (manifest["main"], language["configuration"], grammar["path"]):
        assert (EDITORS / "vscode" / name).is_file()
    assert manifest["contributes"]["configuration"]["properties"]["topaz.checkProfile"]["enum"] == ["none", *PROFILES]


@pytest.fixture(scope="module")
def programs():
    assert not parse(SourceFile("", TRICKY)).diagnostics
    examples = [path.read_text(encoding="utf-8") for path in sorted(REPOSITORY.glob("examples/*.tpz"))]
    cases = [case.get("source", "") for case in load_cases().values()]
    # Editors take a CR as a line end and drop a byte-order mark, so a grammar never sees either.
    plain = [text for text in cases if 0 < len(text) < 2000 and not re.search("[\r\0\ufeff]", text)]
    return [TRICKY, *examples, *(text for text in plain if not parse(SourceFile("", text)).diagnostics)]


def disagreements(text, shown):
    """`shown` has a colour, or None, for each character that is no line end."""
    wanted = [None] * len(text)
    for lo, hi, colour in colours(SourceFile("", text)):
        wanted[lo:hi] = [None if colour in ("name", "symbol") else colour] * (hi - lo)
    offsets = [offset for offset, character in enumerate(text) if character != "\n"]
    differing = [(offset, got) for offset, got in zip(offsets, shown, strict=True) if got != wanted[offset]]
    return [(text[max(offset - 20, 0) : offset], text[offset : offset + 20], got) for offset, got in differing[:1]]


SCOPES = {
    "storage.type.string": "string",
    "keyword.control": "keyword",
    "storage": "keyword",
    "constant.language": "constant",
    "constant.numeric": "number",
    "constant.character.escape": "escape",
    "entity.name.label": "label",
    "punctuation.section.embedded": "interpolation",
    "string": "string",
    "comment": "comment",
}


@pytest.mark.editors
def test_the_textmate_grammar(programs):
    command = ["node", HERE / "textmate_scopes.js", TEXTMATE]
    done = subprocess.run(command, input=json.dumps(programs).encode(), stdout=subprocess.PIPE, check=True)
    found = []
    for text, tokens in zip(programs, json.loads(done.stdout), strict=True):
        shown = []
        for spelling, scopes in tokens:
            colour = next((colour for scope, colour in SCOPES.items() if scopes[-1].startswith(scope)), None)
            shown += [colour] * len(spelling)
        found += disagreements(text, shown)
    assert not found, "\n".join(map(repr, found))


GROUPS = {f"topaz{name}": name.lower() for name in ("Keyword", "Constant", "Number", "Escape", "Label", "String")}
GROUPS |= {"topazComment": "comment", "topazInterpolationBrace": "interpolation"}


@pytest.mark.editors
def test_the_vim_syntax_file(programs, tmp_path):
    paths = [tmp_path / f"{number}.tpz" for number in range(len(programs))]
    for path, text in zip(paths, programs, strict=True):
        path.write_text(text, encoding="utf-8")
    setup = f"set encoding=utf-8 runtimepath^={EDITORS / 'vim'} | filetype plugin on | syntax on"
    command = ["vim", "-esnN", "-u", "NONE", "-i", "NONE", "-c", setup, "-S", HERE / "vim_groups.vim", *paths]
    subprocess.run(command, stdin=subprocess.DEVNULL, check=True)
    found = []
    for path, text in zip(paths, programs, strict=True):
        found += disagreements(text, map(GROUPS.get, json.loads(Path(f"{path}.groups").read_text())))
    assert not found, "\n".join(map(repr, found))
