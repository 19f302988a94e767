"""The saved parser tables."""

import subprocess
import sys

import pytest
from lark.exceptions import GrammarError

from topaz.compiler.syntax.reductions import Reductions
from topaz.compiler.syntax.tables import GRAMMAR_FILE, TABLES_FILE, build_tables, load_tables
from topaz.installation import bundled


def reductions_in(folder):
    return {reduction for _, _, reduction, _ in load_tables(folder).rules}


def test_tables_are_saved_and_rebuilt_when_the_grammar_changes_or_they_are_damaged(tmp_path):
    grammar, saved = tmp_path / GRAMMAR_FILE, tmp_path / TABLES_FILE
    grammar.write_text('program: "a" -> old\n')
    assert reductions_in(tmp_path) == {"old"}
    first_saved = saved.stat().st_ino
    assert reductions_in(tmp_path) == {"old"}
    assert saved.stat().st_ino == first_saved
    grammar.write_text('program: "a" -> new\n')
    assert reductions_in(tmp_path) == {"new"}
    saved.write_bytes(saved.read_bytes()[:20])
    assert reductions_in(tmp_path) == {"new"}


def test_tables_that_cannot_be_saved_are_still_built(tmp_path):
    (tmp_path / GRAMMAR_FILE).write_text('program: "a" -> only\n')
    (tmp_path / TABLES_FILE).mkdir()
    assert reductions_in(tmp_path) == {"only"}
    assert {path.name for path in tmp_path.iterdir()} == {GRAMMAR_FILE, TABLES_FILE}


def test_a_grammar_with_a_conflict_is_refused():
    with pytest.raises(GrammarError):
        build_tables('program: "a" | program "+" program\n')


def test_the_grammar_and_the_reductions_name_each_other():
    helpers = {"", "report", "text_of", "bound"}
    methods = {name for name in dir(Reductions) if not name.startswith("_")}
    assert reductions_in(bundled("grammar")) - helpers == methods - helpers


def test_a_sound_program_loads_neither_lark_nor_the_advice():
    load_tables(bundled("grammar"))
    program = (
        "import sys; from topaz.diagnostics import SourceFile; from topaz.compiler.syntax import parse\n"
        "assert not parse(SourceFile('a', 'print(\"{1}\")')).diagnostics\n"
        "print([name for name in sys.modules if name.startswith(('lark', 'topaz.compiler.syntax.mistakes'))])"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout == "[]\n"
