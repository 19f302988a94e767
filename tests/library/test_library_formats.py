"""CSV, TOML, URL, Path and Cli."""

import csv
import io
import json
import posixpath
import tomllib
import urllib.parse

import pytest
from library_calls import call, err, mutated, ok, or_none, rounds, text_of

from topaz.runtime.library.csv import parse_exactly
from topaz.runtime.render import render


def test_csv_comes_back_and_python_reads_it():
    for rng in rounds(500):
        rows = [[text_of(rng, 'a ,"\n\r\té', 3) for _ in range(rng.randint(2, 3))] for _ in range(rng.randint(0, 3))]
        text = call("CSV.stringify", rows)
        assert ok(call("CSV.parse", text)) == list(csv.reader(io.StringIO(text, newline=""))) == rows


def csv_by_states(text):
    """The rows, or the reason why there are none."""
    rows, row, field, state = [], [], "", "row start"
    for character in text:
        if state == "quoted":
            field, state = (field, "quote seen") if character == '"' else (field + character, state)
        elif character in ",\r\n":
            if (state, character) != ("after CR", "\n"):
                row, field = [*row, field], ""
                rows, row = (rows, row) if character == "," else ([*rows, row], [])
            state = {",": "field start", "\r": "after CR", "\n": "row start"}[character]
        elif character == '"':
            if state in ("bare", "closed"):
                return "unexpected quote in unquoted field"
            field, state = field + '"' * (state == "quote seen"), "quoted"
        elif state in ("quote seen", "closed"):
            if character not in " \t":
                return "quoted field must end before the delimiter"
            field, state = field + character, "closed"
        else:
            field, state = field + character, "bare"
    if state == "quoted":
        return "unterminated quoted field"
    return rows if state in ("row start", "after CR") else [*rows, [*row, field]]


def test_csv_parses_as_a_state_machine_does():
    for rng in rounds(8000):
        text = text_of(rng, 'a ,,""\n\r', 8)
        expected = csv_by_states(text)
        assert call("CSV.parse", text)[1] == (f"CSV.parse: {expected}" if isinstance(expected, str) else expected), text


def toml_table(rng, depth=0):
    def value():
        kind = rng.randrange(6 if depth < 3 else 4)
        if kind == 4:
            return list(toml_table(rng, depth + 1).values())
        if kind == 5:
            return toml_table(rng, depth + 1)
        return [rng.randint(-99, 99), rng.uniform(-9, 9), rng.random() < 0.5, word()][kind]

    def word():
        return text_of(rng, 'ab-. "\\#=,[]{}\n\té', 3)

    return {word(): value() for _ in range(rng.randint(0, 4))}


def toml_text(table):
    return ok(call("TOML.stringify", ok(call("TOML.fromJson", ok(call("JSON.parse", json.dumps(table)))))))


def test_toml_comes_back_and_python_reads_it():
    for rng in rounds(300):
        table = toml_table(rng)
        text = toml_text(table)
        parsed = ok(call("TOML.parse", text.replace("\n", rng.choice(["\n", "\r\n", ' # "note\n']))))
        assert json.loads(render(call("TOML.toJson", parsed))) == tomllib.loads(text) == table
        assert ok(call("TOML.stringify", parsed)) == text


def test_damaged_toml_is_an_err_or_a_document_that_comes_back():
    for rng in rounds(1000):
        result = call("TOML.parse", mutated(rng, toml_text(toml_table(rng, 2)), '"\\[]{}=,.#\n_e1'))
        if parsed := or_none(result):
            assert render(ok(call("TOML.parse", ok(call("TOML.stringify", parsed))))) == render(parsed)
        else:
            assert err(result).startswith("TOML.parse: line ")


@pytest.mark.parametrize(
    "nested",
    [
        lambda n: "a = " + "[" * n + "]" * n,
        lambda n: "a = " + "{a = " * (n - 1) + "1" + "}" * (n - 1),
        lambda n: ".".join("a" * n) + " = 1",
        lambda n: f"[{'.'.join('a' * n)}]",
    ],
)
def test_toml_nesting_has_a_limit(nested):
    assert ok(call("TOML.stringify", ok(call("TOML.parse", nested(256)))))
    for depth in (257, 20_000):
        assert err(call("TOML.parse", nested(depth))) == "TOML.parse: line 1: values are nested more than 256 deep"


def test_a_url_has_the_parts_that_python_finds():
    for rng in rounds(500):
        pairs = [(text_of(rng, "k&= é", 2), text_of(rng, "v%+#/😀", 3)) for _ in range(rng.randint(0, 3))]
        host, path = "Ex" + text_of(rng, "aB.-", 3) + rng.choice(["", ":80"]), "/" + text_of(rng, "a/.:@%", 4)
        text = f"Git+SSH://{host}{path}?{urllib.parse.urlencode(pairs)}#{text_of(rng, 'f?#', 2)}"
        url, parts = ok(call("URL.parse", text)), urllib.parse.urlsplit(text)
        assert (call("URL.scheme", url), ok(call("URL.host", url))) == (parts.scheme, parts.hostname)
        assert (call("URL.path", url), ok(call("URL.fragment", url))) == (parts.path, parts.fragment)
        assert call("URL.query", url) == urllib.parse.parse_qs(parts.query, keep_blank_values=True)


def test_any_text_is_a_url_that_comes_back_or_an_err():
    for rng in rounds(3000):
        result = call("URL.parse", mutated(rng, "a://H:1/p?k=%C3%A9&x#f", ":/?#@%&=+ É1\x7f"))
        if url := or_none(result):
            assert ok(call("URL.parse", call("URL.toString", url))) == url
        else:
            assert err(result).startswith("URL.parse: ")


def test_a_path_normalises_as_python_does():
    for rng in rounds(2000):
        text = text_of(rng, ["a", "é", ".", "..", "/", "/", "\\"], 7)
        expected = posixpath.normpath(text.replace("\\", "/"))
        path = or_none(call("Path.from", text))
        refused = not text or expected.split("/")[0] in ("", "..")
        assert (path and call("Path.toString", path)) == (None if refused else expected), text


def test_each_value_is_an_options_or_a_positional():
    for rng in rounds(500):
        args = [rng.choice(["--a", "-b", f"--a={n}", f"{n}", f"{n}"]) for n in range(rng.randint(0, 8))]
        found = [*call("Cli.options", args, "--a"), *call("Cli.options", args, "-b"), *call("Cli.positionals", args)]
        assert sorted(found) == sorted(argument[-1] for argument in args if argument[-1].isdigit())


def test_csv_is_read_alike_with_and_without_pythons_reader():
    for rng in rounds(6000):
        text = text_of(rng, ['"', '"', '"a"', '""', ",", ",", "\n", "\r", "\r\n", " ", "é", "\0", "\x0b"], 7)
        assert not text or call("CSV.parse", text) == parse_exactly(text), text
