"""Snapshots of diagnostics as a terminal shows them."""

import re
import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st

from topaz.diagnostics import Code, Diagnostic, Edit, Fix, Label, SourceFile, StackFrame
from topaz.diagnostics.terminal import render


def marking(text, marked, message="something is wrong", code=Code.TYPE_MISMATCH, **details):
    """A diagnostic on the last occurrence of `marked`."""
    lo = text.rindex(marked)
    return Diagnostic(code, message, SourceFile("shop/cart.tpz", text), lo, lo + len(marked), **details)


def excerpt(diagnostic):
    return render(diagnostic).split("\n")[3:5]


def test_labels_notes_help_and_the_fixed_line():
    text = "\n\nlet total = 4\n" + "\n" * 8 + "total = 9\n"
    diagnostic = marking(
        text,
        "total",
        "cannot assign to `total`",
        Code.IMMUTABLE_ASSIGNMENT,
        label="assigned here",
        secondary=(Label(SourceFile("shop/cart.tpz", text), 6, 11, "declared here"),),
        notes=("a first note",),
        help="two lines\nof help",
        fixes=(Fix("add `mut`", (Edit(6, 6, "mut "),)),),
    )
    assert render(diagnostic) == (
        "error[TPZ5003]: cannot assign to `total`\n"
        "  --> shop/cart.tpz:12:1\n"
        "   |\n"
        "12 | total = 9\n"
        "   | ^^^^^ assigned here\n"
        "  --> shop/cart.tpz:3:5\n"
        "   |\n"
        " 3 | let total = 4\n"
        "   |     ----- declared here\n"
        "   = note: a first note\n"
        "   = help: two lines\n"
        "           of help\n"
        "   = fix: add `mut`\n"
        " 3 | let mut total = 4\n"
        "\n"
    )


def test_a_stack_folds_its_repeats():
    source = SourceFile("main.tpz", "function f() { f() }\nf()\n")
    stack = (*[StackFrame("f", source, 15)] * 5, StackFrame("<top level>", source, 21))
    assert render(Diagnostic(Code.RECURSION_LIMIT, "too deep", source, 15, 18, stack=stack)) == (
        "error[TPZ5009]: too deep\n"
        " --> main.tpz:1:16\n"
        "  |\n"
        "1 | function f() { f() }\n"
        "  |                ^^^\n"
        "  = stack: f at main.tpz:1:16 (repeated)\n"
        "           <top level> at main.tpz:2:1\n"
        "\n"
    )


def test_columns_count_scalars_but_marks_follow_the_display():
    diagnostic = marking('let 이름 = "😀e\u0301" + 값\n', "값")
    assert " --> shop/cart.tpz:1:18\n" in render(diagnostic)
    assert excerpt(diagnostic) == [
        '1 | let 이름 = "😀e\u0301" + 값',
        "  |                    ^^",
    ]


def test_tabs_become_spaces():
    assert excerpt(marking("\tlet\tx = 1\n", "x")) == [
        "1 |     let    x = 1",
        "  |            ^",
    ]


def test_control_and_direction_characters_are_shown_not_obeyed():
    diagnostic = marking('"\x1b[2J\u202e\x9b" + x\n', "x", "bell \x07\nerror[TPZ0000]: forged")
    assert render(diagnostic) == (
        "error[TPZ5001]: bell ␇\n"
        "    error[TPZ0000]: forged\n"
        " --> shop/cart.tpz:1:12\n"
        "  |\n"
        '1 | "␛[2J<U+202E><U+009B>" + x\n'
        "  |                          ^\n"
        "\n"
    )


def test_a_byte_order_mark_and_crlf_do_not_show():
    assert render(marking("\ufefflet x = y\r\n", "y")) == render(marking("let x = y\n", "y"))


def test_a_span_of_several_lines_is_marked_to_the_end_of_its_first():
    assert excerpt(marking("let x = [1,\n  2]\n", "[1,\n  2]")) == [
        "1 | let x = [1,",
        "  |         ^^^",
    ]


def test_the_end_of_the_text_gets_one_mark():
    assert excerpt(marking("let x =", "")) == [
        "1 | let x =",
        "  |        ^",
    ]


def test_a_long_line_is_cut_around_its_mark():
    line, marks = excerpt(marking("a" * 5000 + "HERE" + "b" * 5000, "HERE"))
    assert line == "1 | ..." + "a" * 40 + "HERE" + "b" * 116 + "..."
    assert marks == "  | " + " " * 43 + "^^^^"


def test_a_file_that_could_not_be_read_has_no_excerpt():
    assert render(marking("", "", help="save it")) == (
        "error[TPZ5001]: something is wrong\n --> shop/cart.tpz:1:1\n  = help: save it\n\n"
    )


def test_colour_adds_nothing_but_colour():
    diagnostic = marking("let x = y\n", "y", label="here", help="do this", fixes=(Fix("use z", (Edit(8, 9, "z"),)),))
    coloured = render(diagnostic, colour=True)
    assert coloured.startswith("\x1b[1;31merror[TPZ5001]")
    assert re.sub("\x1b\\[[0-9;]*m", "", coloured) == render(diagnostic)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.characters() | st.sampled_from("\n\r\t\ufeff\x1b")), st.integers(0, 40), st.integers(0, 40))
def test_no_text_or_span_gets_a_control_character_through(text, start, length):
    lo, hi = min(start, len(text)), min(start + length, len(text))
    fix = Fix(text, (Edit(lo, hi, text),))
    found = Diagnostic(Code.ARITY, text, SourceFile(text, text), lo, hi, text, notes=(text,), help=text, fixes=(fix,))
    assert {character for character in render(found) if unicodedata.category(character) == "Cc"} == {"\n"}
