import os
from pathlib import Path

import pytest
from support import write_files

from topaz.compiler.resolve import resolve
from topaz.packages import PackageError
from topaz.packages.editing import add_dependency, refresh_hashes, write_lock
from topaz.packages.lock import content_hash, open_locked
from topaz.packages.package import PackageLoader, open_package
from topaz.packages.starter import create_package

# Both hashes are fixed by the original toolchain's format, so that the two can share a package.
RATES_HASH = "sha256:7e1b34e814f0a3c4748f575f0aa95f6f6e1c6ec7f93150fc3e8d3d15d382972b"
LOCK = f"""\
[[package]]
name = "till"
version = "0.1.0"
source = "root"
manifest_hash = "sha256:81a8bd5a5545d1cca761379bc72716fb0a80509998e6504c3d11afaaf7cf168b"

[[package]]
name = "rates"
path = "../rates"
hash = "{RATES_HASH}"
"""


def library(name, files, extra=""):
    manifest = f'[package]\nname = "{name}"\nversion = "1.0.0"\nlanguage = "5.20"\nentry = "lib.tpz"\n{extra}'
    write_files(name, {"topaz.toml": manifest, **files})


@pytest.fixture(autouse=True)
def till_and_rates(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    library("rates", {"lib.tpz": "export const VAT = 19\n"})
    create_package("till", "native")


def refusal(action, *arguments):
    with pytest.raises(PackageError) as raised:
        action(*arguments)
    return str(raised.value)


def verify():
    open_locked("till")


def resolved(entry_text):
    write_files("till", {"src/main.tpz": entry_text})
    return resolve(PackageLoader(open_package("till")))


def test_the_commands_write_the_originals_files(shell):
    assert shell.topaz("add", "rates", "--path", "../rates", cwd="till").status == 0
    assert shell.topaz("lock", "--root", "till").stderr == "topaz: wrote till/topaz.lock\n"
    assert shell.read("till/topaz.lock") == LOCK
    shell.write({"till/src/main.tpz": 'import rates\nprint("{rates.VAT}")\n'})
    assert shell.topaz("run", "--locked", cwd="till").stdout == "19\n"
    shell.write({"rates/lib.tpz": "export const VAT = 20\n"})
    stale = shell.topaz("run", "--locked", cwd="till")
    assert (stale.status, stale.stdout) == (1, "")
    assert stale.stderr.startswith("topaz: the content of `../rates` no longer matches")


def test_a_new_package_checks_silently_and_runs(shell):
    assert shell.topaz("init", "--root", "새 app").status == 0
    assert 'name = "__app"' in shell.read("새 app/topaz.toml")
    checked = shell.topaz("check", cwd="새 app")
    assert (checked.status, checked.stdout, checked.stderr) == (0, "", "")
    for naming in (["--root", "새 app"], ["새 app"], ["새 app/topaz.toml"]):
        assert shell.topaz("run", *naming).stdout == "Hello from Topaz\n"


def test_a_package_reaches_only_the_files_that_it_is_granted(shell):
    program = 'print("{FS.readText("data/a.txt")} {FS.readText("topaz.toml")} {FS.writeText("data/a.txt", "")}")\n'
    library("app", {"lib.tpz": program, "data/a.txt": "granted"}, '[capabilities.fs]\nread = ["data"]\n')
    assert shell.topaz("run", "--root", "app").stdout == (
        "Ok(granted) Err(cannot open `topaz.toml`: not permitted by package fs capabilities) "
        "Err(file is not writable by package fs capabilities)\n"
    )


def test_fix_leaves_a_dependency_alone(shell):
    mistaken = "import math\nexport let n = 1\n"
    write_files(".", {"rates/lib.tpz": mistaken, "till/src/main.tpz": "import rates\n"})
    add_dependency("till", "rates", "../rates")
    assert " --> ../rates/lib.tpz:1:8\n" in shell.topaz("check", "--fix", cwd="till").stderr
    assert shell.read("rates/lib.tpz") == mistaken


def test_init_overwrites_nothing():
    write_files("old", {"src/main.tpz": "mine"})
    assert "`old/src/main.tpz` already exists" in refusal(create_package, "old", "native")
    assert os.listdir("old") == ["src"]


def test_add_keeps_the_rest_of_a_manifest_as_it_was_saved():
    before = "\ufeff" + Path("till/topaz.toml").read_text().replace("\n", "\r\n")
    after = "\r\n# What it may read\r\n[capabilities.fs]\r\nread = []\r\n"
    write_files("till", {"topaz.toml": before + after})
    add_dependency("till", "rates", "..\\rates")
    line = f'rates = {{ path = "../rates", hash = "{RATES_HASH}" }}\r\n'
    assert Path("till/topaz.toml").read_bytes().decode() == before + line + after


@pytest.mark.parametrize(
    ("name", "path", "told"),
    [
        ("std", "../rates", "built in"),
        ("other", "../rates", "is named `rates`, not `other`"),
        ("rates", "../gone", "there is no topaz.toml in `../gone`"),
        ("rates", "/rates", "must be relative"),
        ("src", "../src", "conflicts with the package's own `src/`"),
    ],
)
def test_add_refuses(name, path, told):
    library("src", {})
    manifest = Path("till/topaz.toml").read_bytes()
    assert told in refusal(add_dependency, "till", name, path)
    assert Path("till/topaz.toml").read_bytes() == manifest


def test_only_the_manifest_and_sources_are_hashed():
    write_files("rates", {"README.md": "", "target/x.tpz": "", ".git/x.tpz": "", "sub/topaz.toml": ""})
    assert content_hash("rates") == RATES_HASH
    os.symlink("lib.tpz", "rates/link.tpz")
    assert "symbolic link" in refusal(content_hash, "rates")


@pytest.mark.parametrize(
    ("lock", "told"),
    [
        ("[[package", "is not valid TOML"),
        ("package = 1", "is malformed"),
        (LOCK.replace("0.1.0", "0.2.0"), "the `version` of the root package"),
        (LOCK.replace("81a8", "0000"), "the `manifest_hash` of the root package"),
        (LOCK.replace("../rates", "../else"), "the `path` of the dependency `rates`"),
        (LOCK.split("\n\n")[0], "one row for the dependency `rates`, but has 0"),
        (LOCK + LOCK.split("\n\n")[1], "one row for the dependency `rates`, but has 2"),
        (LOCK + 'source = "registry"\n', "unknown key `source`"),
        (LOCK + '[[package]]\nname = "spare"\n', "`spare`, which is not a dependency"),
    ],
    ids=lambda value: value if "\n" not in value else "",
)
def test_a_wrong_lock_is_refused(lock, told):
    add_dependency("till", "rates", "../rates")
    assert "run `topaz lock`" in refusal(verify)
    write_files("till", {"topaz.lock": lock})
    assert told in refusal(verify)


def test_a_changed_dependency_is_locked_only_after_an_update():
    add_dependency("till", "rates", "../rates")
    write_files("rates", {"more.tpz": ""})
    assert "`topaz lock --update` accepts the change" in refusal(write_lock, "till")
    assert refresh_hashes("till") == ["rates"]
    write_lock("till")
    verify()
    assert content_hash("rates") in Path("till/topaz.lock").read_text()


def test_a_dependency_has_its_exported_module_and_its_own_files():
    files = {"api.tpz": "import src.util\nexport let n = util.n\n", "src/util.tpz": "export let n = 1\n"}
    library("rates", files, '[exports]\nmodule = "api.tpz"\n')
    add_dependency("till", "rates", "../rates")
    write_files("till", {"src/util.tpz": "("})
    unit = resolved("import rates\nimport rates.src.util\n")
    assert unit.diagnostics == ()
    assert [(module.identity, module.source.name) for module in unit.modules] == [
        ("rates.src.util", "../rates/src/util.tpz"),
        ("rates", "../rates/api.tpz"),
        ("src.main", "src/main.tpz"),
    ]


def test_an_indirect_dependency_is_shared_verified_and_hidden_from_the_root():
    for name in ("east", "west"):
        library(name, {"lib.tpz": "import rates\nexport let tax = rates.VAT\n"})
        add_dependency(name, "rates", "../rates")
        add_dependency("till", name, f"../{name}")
    unit = resolved("import east\nimport west\n")
    assert unit.diagnostics == ()
    assert [module.source.name for module in unit.modules].count("../rates/lib.tpz") == 1
    assert [found.code for found in resolved("import rates\n").diagnostics] == ["TPZ3001"]
    write_lock("till")
    write_files("rates", {"lib.tpz": "export const VAT = 20\n"})
    assert "`topaz lock --update` in `../east`" in refusal(verify)
