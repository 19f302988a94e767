"""A confined worker can import nothing, so a table must load all that its members need when it is itself imported."""

import subprocess
import sys

import pytest
from support import ENVIRONMENT

_SCRIPT = """
import sys
from topaz.runtime import library
from topaz.runtime.render import render
from topaz.sandbox import system

table = library.table(sys.argv[1])
f = {name: member.call for name, member in (table.statics | table.members).items()}
expression = compile(sys.argv[2], "", "eval")
system.confine(60, 2**30)
sys.meta_path.clear()
print(render(eval(expression)))
"""

USES = [
    ("", "table.statics['toInt'].signature.names[0]", "text"),
    ("JSON", """f["parse"]('["\\\\u00e9", -0]')""", 'Ok(["é",-0])'),
    ("JSON", "f['parse']('[1 2]')[1][1]", "5"),
    ("Bytes", "f['decodeUtf8'](f['fromBase64']('/w==')[1])", "Err(Bytes.decodeUtf8: invalid UTF-8)"),
    ("Hash", "[len(f['hmacSha256'](b'k', b'')), len(f['sha256'](b'')), len(f['sha512'](b''))]", "[32, 32, 64]"),
    ("Codec", "f['zlibFixedCompress'](b'')", "Ok(Bytes(7801030000000001))"),
    ("Regex", "f['replaceAll'](f['compile']('[[&&가-힣]+|(a+)+')[1], 'aa-한', '.')", ".-."),
    ("Regex", "f['split'](f['compile']('[--/😀]')[1], 'a.b')", "[a, b]"),
    ("CSV", """f["parse"]('"a",b')""", "Ok([[a, b]])"),
    ("TOML", "f['parse']('a = 1.0')", "Ok(TOML({a = 1.0}))"),
    ("URL", "f['query'](f['parse']('a://é/?k=%C3%A9')[1])", "Map{k: [é]}"),
    ("Date", "f['addDays'](f['parseIso']('0000-02-28')[1], 1)", "Date(0000-02-29)"),
    ("BigInt", "len(f['toString'](f['parse']('7' * 9000, 10)[1], 10))", "9000"),
    ("Decimal", "f['div'](f['parse']('1.0')[1], f['fromInt'](8), 70)", "Ok(Decimal(0.125))"),
]


@pytest.mark.parametrize("table, expression, shown", USES)
def test_a_table_works_after_confinement(table, expression, shown):
    command = [sys.executable, "-S", "-Xutf8", "-c", _SCRIPT, table, expression]
    done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, encoding="utf-8", timeout=60)
    assert (done.stdout, done.stderr) == (f"{shown}\n", "")
