import re

import pytest
from library_calls import call, err, ok, or_none, rounds, text_of

from topaz.runtime.library.regex_search import Native, Remembering, searcher
from topaz.runtime.library.regex_starts import Starts
from topaz.runtime.library.regex_syntax import Syntax

ATOMS = ["a", "a", "b", ".", "[ab]", "[^a]", "[]a-c]", r"\d", r"\w", r"\.", "é"]


def pattern(rng, depth=0):
    """One that means the same to Python under `re.ASCII`, on text with no line end."""
    branches = []
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        items = []
        for _ in range(rng.randint(0, 3)):
            grouped = depth < 2 and rng.random() < 0.3
            atom = f"({rng.choice(['', '?:'])}{pattern(rng, depth + 1)})" if grouped else rng.choice(ATOMS)
            items.append(rng.choice("^$") if rng.random() < 0.05 else atom + rng.choice(["", "", "*", "+", "?"]))
        branches.append("".join(items))
    return "|".join(branches)


def python_scan(source, text):
    compiled, start = re.compile(source, re.ASCII), 0
    while start <= len(text) and (found := compiled.search(text, start)):
        yield (*found.span(), found.groups())
        start = found.end() + (not found[0])


def parts(found):
    return found and (found.start(), found.end(), found.groups())


def scan(searcher, text):
    return list(map(parts, searcher.scan(text)))


def test_both_searchers_find_what_python_finds():
    for rng in rounds(1200):
        source = pattern(rng)
        for _ in range(3):
            native, remembering = Native(Syntax(source)), Remembering(Syntax(source))
            text = text_of(rng, "aaabb1.é", 6)
            expected = list(python_scan(source, text))
            assert scan(native, text) == expected, (source, text)
            assert parts(native.search(text, 0)) == next(iter(expected), None), (source, text)
            native.short = 2
            assert scan(native, text) == expected, (source, text)
            assert parts(native.search(text, 0)) == next(iter(expected), None), (source, text)
            # After a first round that took nothing, Python's `+` runs a second, and the captures can show it.
            kept = 2 if ")+" in source else 3
            assert [found[:kept] for found in scan(remembering, text)] == [found[:kept] for found in expected], source


def test_any_text_compiles_or_is_an_err():
    for rng in rounds(4000):
        source = text_of(rng, [*"a()[]^$*+?|\\-{}<>:Pdb&~#\n ٣", "(?", "(?<a>"], 7)
        result = call("Regex.compile", source)
        if regex := or_none(result):
            assert "".join(call("Regex.split", regex, source)) == call("Regex.replaceAll", regex, source, "")
        else:
            assert err(result).startswith("Regex.compile: invalid pattern: ")


def test_an_escaped_text_matches_itself_alone():
    for rng in rounds(200):
        text = text_of(rng, "()[]^$*+?|\\-{}.&~#\n\0 é😀1", 6)
        regex = ok(call("Regex.compile", "^" + "".join("\\" + character for character in text) + "$"))
        assert call("Regex.isMatch", regex, text)
        assert not call("Regex.isMatch", regex, text + "\n")


@pytest.mark.parametrize("source", ["(a+)+b", "(a|a)*b", "(a*)*b", r"^(\w+\s?)*!", "a*a*a*a*a*a*a*a*a*b"])
def test_a_pattern_that_would_explode_gives_its_answer(source):
    assert not call("Regex.isMatch", ok(call("Regex.compile", source)), "a" * 3000)


@pytest.mark.parametrize("source", [r"(\w+)@", "a.*b", ".*a.*b", "x?a+$", "a*a*a*a*b"])
def test_a_search_that_fails_late_is_not_tried_again_at_each_character(source):
    regex, text = ok(call("Regex.compile", source)), "a" * 1_000_000 + "!"
    assert not call("Regex.isMatch", regex, text)
    assert call("Regex.findAll", regex, text) == []


def test_a_scan_does_not_repeat_the_failures_of_its_earlier_searches():
    assert len(call("Regex.findAll", ok(call("Regex.compile", "(a+)+b|a")), "a" * 20_000)) == 20_000


def test_the_starts_are_those_of_the_matches():
    for rng in rounds(600):
        source, text = pattern(rng).replace("^", ""), text_of(rng, "aaabb1.é", 6)
        compiled = re.compile(source, re.ASCII)
        expected = [bool(compiled.match(text, offset)) for offset in range(len(text) + 1)]
        assert Starts(Syntax(source).root).marks(text) == bytes(expected), (source, text)


def test_a_pattern_may_have_more_states_than_are_remembered():
    for rng in rounds(1):
        source, text = "[ab]" * 12 + "a+b", "".join(rng.choices("ab", k=6000))
        assert scan(Native(Syntax(source)), text) == list(python_scan(source, text))


@pytest.mark.parametrize("source", [r"^(\w+\.)+\w+$", r'"([^"\\]|\\.)*"', r"\d+(,\d+)*", "(.*)=(.*)", "if|in|int"])
def test_everyday_patterns_run_natively(source):
    assert isinstance(searcher(Syntax(source)), Native)


def test_nesting_has_a_limit():
    assert call("Regex.isMatch", ok(call("Regex.compile", "(" * 200 + "a" + ")" * 200)), "a")
    assert err(call("Regex.compile", "(" * 100_000)).endswith("groups are nested more than 200 deep")
