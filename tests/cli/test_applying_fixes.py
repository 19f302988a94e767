"""The fixing loop, on diagnoses made up to test its edges."""

from topaz.diagnostics import Code, Diagnostic, Edit, Fix, SourceFile
from topaz.diagnostics.edits import apply_edits, fix_source


def replacing(*pairs):
    """A diagnosis that offers to replace the first occurrence of each old text."""

    def diagnose(text):
        spans = [(text.index(old), text.index(old) + len(old), old, new) for old, new in pairs if old in text]
        source = SourceFile("main.tpz", text)
        return [
            Diagnostic(Code.UNEXPECTED_TOKEN, f"found {old}", source, lo, hi, fixes=(Fix("", (Edit(lo, hi, new),)),))
            for lo, hi, old, new in spans
        ]

    return diagnose


def test_a_fix_may_uncover_the_next_mistake():
    assert fix_source("var x", replacing(("var", "val"), ("val", "let"))) == ("let x", 2)


def test_of_two_fixes_in_one_place_only_the_first_is_applied():
    assert fix_source("abc", replacing(("ab", "1"), ("bc", "2"))) == ("1c", 1)


def test_a_fix_that_never_cures_its_error_is_not_kept():
    assert fix_source("x", replacing(("x", "(x)"))) == ("x", 0)


def test_fixes_that_undo_each_other_end():
    assert fix_source("a", replacing(("a", "b"), ("b", "a"))) in (("a", 0), ("b", 1))


def test_new_lines_end_as_the_files_own_do():
    assert apply_edits("a\r\nb\r\n", [Edit(0, 0, "x\ny\n")]) == "x\r\ny\r\na\r\nb\r\n"
