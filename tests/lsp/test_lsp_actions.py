"""Code actions, asked of the analysis directly. `‸` marks the cursor."""

import pytest
from editor_support import CURSOR, edited


@pytest.fixture
def actions(ask):
    """Each action, with the text that it leaves under `text`."""

    def call(code, files=None, opened="main.tpz", **context):
        found = ask("codeAction", code, files, opened, context=context)
        plain = code.replace(CURSOR, "")
        return [action | {"text": edited(plain, *action["edit"]["changes"].values())} for action in found]

    return call


def test_a_guess_is_offered_but_is_not_preferred_and_no_part_of_fixing_all(actions):
    guess, fix_all = actions("import shapes { ar‸eaa }\nlet a = [1].len()\n")
    assert (guess["kind"], guess["isPreferred"]) == ("quickfix", False)
    assert guess["text"] == "import shapes { area }\nlet a = [1].len()\n"
    assert (fix_all["kind"], fix_all["text"]) == (
        "source.fixAll.topaz",
        "import shapes { areaa }\nlet a = [1].length\n",
    )


def test_a_fix_is_preferred(actions):
    (fix,) = actions("let a = 0x‸FF\n", triggerKind=2)
    assert (fix["isPreferred"], fix["text"]) == (True, "let a = 255\n")


def test_fixing_all_leaves_other_files_alone(actions):
    (action,) = actions("import lib\r\nlib.a + 0x10\r\n", {"lib.tpz": "export let a = 0xFF\n"}, only=["source.fixAll"])
    assert action["text"] == "import lib\r\nlib.a + 16\r\n"


def test_a_clean_file_has_no_action(actions):
    assert actions('print("‸")\n') == []


@pytest.mark.parametrize(
    ("code", "wanted"),
    [
        ("ar‸ea(1)", "import shapes { area }\n\narea(1)"),
        (
            "// Head.\n\n/// Own.\nlet a = Po‸int { x: 1 }",
            "// Head.\n\nimport shapes { Point }\n\n/// Own.\nlet a = Point { x: 1 }",
        ),
        ("import shapes { Point }\nSha‸pe.Dot", "import shapes { Point, Shape }\nShape.Dot"),
        ("import shapes as s\nar‸ea(1)", "import shapes as s\ns.area(1)"),
        ("import std.math\r\nar‸ea(1)\r\n", "import shapes { area }\r\nimport std.math\r\narea(1)\r\n"),
        ("import lib.text // why\nar‸ea(1)", "import lib.text // why\nimport shapes { area }\narea(1)"),
        ("te‸xt.shout", "import lib.text\n\ntext.shout"),
        ("sh‸out", "import lib.text { shout }\n\nshout"),
    ],
)
def test_a_name_is_imported_from_the_module_that_exports_it(actions, code, wanted):
    first, *_ = actions(code, {"lib/text.tpz": 'export let shout = "!"\n'}, only=["quickfix"])
    assert (first["text"], first["isPreferred"]) == (wanted, False)


def test_a_file_in_a_subfolder_imports_from_the_folder_above(actions):
    first, *_ = actions("ar‸ea(1)", opened="tests/sizes.tpz", only=["quickfix"])
    assert first["text"] == "import shapes { area }\n\narea(1)"


@pytest.mark.parametrize(
    "files",
    [
        {"lib.tpz": "let wanted = 1\nexport let other = 2\n"},
        {"lib.tpz": 'export let wanted = 1\nprint("a script")\n'},
        {"lib.tpz": "import main\nexport let wanted = 1\n"},
        {"my-lib.tpz": "export let wanted = 1\n"},
    ],
)
def test_no_import_is_offered_that_would_not_work(actions, files):
    assert actions("export let a = wan‸ted", files, only=["quickfix"]) == []


def test_the_refactorings_of_the_command_line(actions):
    code = "import shapes { Shape }\nmat‸ch Shape.Dot {\n    case Dot => ()\n}\n"
    (arms,) = actions(code)
    assert arms["text"] == code.replace(CURSOR, "").replace("()\n", "()\n    case Line(_, _) => ()\n")
    (derive,) = actions("record R‸ { a: int }", only=["refactor"])
    assert derive["text"] == "record R derives JSON { a: int }"
    assert actions("record R‸ { a: () -> int }") == []
    (order,) = actions("import std.math\nimport shapes\n", only=["source.organizeImports"])
    assert order["text"] == "import shapes\nimport std.math\n"
