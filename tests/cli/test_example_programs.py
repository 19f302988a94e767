"""Each command of examples/README.md, with its whole output."""

import pytest
from support import REPOSITORY, Shell

shell = Shell(REPOSITORY)

SALES = (REPOSITORY / "examples/data/sales.csv").read_text(encoding="utf-8")
REPORT = """\
By region
  East                128.25  ####################
  North               150.00  ########################
  South, coast         73.60  ###########
By month
  2025-03             267.95  ########################
  2025-04              83.90  #######
Total               351.85
"""


def test_every_example_checks_without_a_warning():
    done = shell.topaz("check", "examples", "--deny-warnings", "--locked")
    assert (done.status, done.stderr) == (0, "")


@pytest.mark.parametrize("text", [SALES, "\ufeff" + SALES.replace("\n", "\r\n") + ",,,,\r\n"], ids=["plain", "excel"])
def test_sales_report(text):
    assert shell.topaz("run", "examples/sales_report.tpz", input=text).stdout == REPORT


def test_sales_report_names_a_bad_row():
    done = shell.topaz("run", "examples/sales_report.tpz", input=SALES.replace("30", "thirty"))
    assert (done.status, done.stderr) == (1, "row 4: `thirty` is not a number of units\n")


def test_json_get():
    document = (REPOSITORY / "examples/data/library.json").read_bytes()
    done = shell.topaz("run", "examples/json_get.tpz", "--", "books.*.title", "--raw", input=document)
    assert done.stdout == "Middlemarch\n구운몽\n"


def test_maze():
    assert shell.topaz("run", "examples/maze.tpz").stdout.splitlines() == [
        "#############",
        "#S..#.....# #",
        "###.#.###.# #",
        "#...#...#...#",
        "#.#####.###.#",
        "#.......#  E#",
        "#############",
        "30 steps",
    ]


def test_till():
    done = shell.topaz("run", "--root", "examples/till", "--locked", "--", "coffee", "scone", "coffee")
    assert done.stdout == "2 x coffee: 5.60\n1 x scone: 3.15\ntax at 19%: 1.66\ntotal: 10.41\n"
    assert shell.topaz("test", "--root", "examples/till").stdout == "tests/receipt.tpz: test-ok\n1 passed, 0 failed\n"
