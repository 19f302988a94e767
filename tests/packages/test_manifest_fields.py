import pytest

from topaz.packages import PackageError
from topaz.packages.manifest import parse_manifest

BASE = '[package]\nname = "till"\nversion = "0.1.0"\nlanguage = "5.20"\nentry = "src/main.tpz"\n'
HASH = "sha256:" + "0" * 64


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("", "`package` is required"),
        (BASE.replace('name = "till"\n', ""), "`package.name` is required"),
        (BASE.replace("till", "my till"), "`package.name` must be ASCII letters"),
        (BASE.replace("0.1.0", "0 1"), "`package.version` must be"),
        (BASE.replace('"5.20"', "5.20"), "`package.language` must be a string"),
        (BASE.replace("5.20", "5.1"), '`package.language` must be a line from "5.2" to "5.20"'),
        (
            BASE.replace("5.20", "5.21"),
            "`package.language` names line 5.21, which is newer than this toolchain's, 5.20",
        ),
        (BASE + '[dependencies]\nstd = "6.0"\n', "`dependencies.std` names line 6.0, which is newer"),
        (BASE + '[dependencies]\nrates = ".."\n', "`dependencies.rates` must have a version such as"),
        (BASE + '[dependencies]\nrates = { version = "../x" }\n', "`dependencies.rates` must have a version such as"),
        (BASE.replace("src/", "../"), "`package.entry` must name a file or folder inside"),
        (BASE.replace("src/", "/"), "`package.entry` must name a file or folder inside"),
        (BASE + 'licence = "x"\n', "`package.licence` is unknown; did you mean `license`?"),
        (BASE + "[dependancies]\n", "`dependancies` is unknown; did you mean `dependencies`?"),
        (BASE + '[build]\ntarget = "jvm"\n', "`build.target` must be"),
        (BASE + "[build]\ndeterministic = false\n", "`build.deterministic` must be true"),
        (BASE + "[dependencies]\nrates = 1\n", "`dependencies.rates` must be a version string or a table"),
        (BASE + '[dependencies]\nrates = { path = "r" }\n', "`dependencies.rates.hash` is required"),
        (BASE + '[dependencies]\nrates = { path = "r", hash = "abc" }\n', "`dependencies.rates.hash` must be"),
        (BASE + f'[dependencies]\nrates = {{ path = "/r", hash = "{HASH}" }}\n', "`dependencies.rates.path` must be"),
        (BASE + '[dependencies]\nrates = { path = "r", version = "1" }\n', "exactly one of `path` and `version`"),
        (BASE + '[capabilities.fs]\nread = "data"\n', "`capabilities.fs.read` must be an array"),
        (BASE + '[capabilities.fs]\nwrite = ["."]\n', "`capabilities.fs.write` must name"),
        (BASE + "[exports]\n", "`exports.module` is required"),
        (BASE + "[extern]\n", "`extern` asks for extern modules"),
        (BASE + "name = \n", "is not valid TOML: Invalid value (at line 6"),
        (BASE.replace("\n", "\r"), "its lines end with CR alone"),
        (BASE.replace("name =", "name =\u00a0"), "line 2 has a no-break space"),
    ],
)
def test_a_mistake_names_its_field(text, told):
    with pytest.raises(PackageError) as raised:
        parse_manifest(text)
    assert told in str(raised.value)


@pytest.mark.parametrize("line", ["5.2", "5.3", "5.10", "5.18", "5.20"])
def test_any_line_up_to_ours_may_be_named(line):
    assert parse_manifest(BASE.replace("5.20", line) + f'[dependencies]\nstd = "{line}"\n').language == line


def test_a_manifest_saved_on_windows_means_the_same():
    text = "\ufeff" + BASE.replace('"src/main.tpz"', "'.\\src\\main.tpz'") + '[capabilities.fs]\nread = ["a//b/"]\n'
    manifest = parse_manifest(text.replace("\n", "\r\n"))
    assert (manifest.name, manifest.entry, manifest.read, manifest.write) == ("till", "src/main.tpz", ("a/b",), ())
