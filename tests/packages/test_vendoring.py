"""Versioned dependencies: a registry folder, `vendor/` and the lock."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import write_files

from topaz.packages import PackageError, vendoring
from topaz.packages.editing import write_lock
from topaz.packages.lock import open_for_editing, open_locked
from topaz.packages.vendoring import vendor

# Fixed by the original toolchain's format.
RATES_HASH = "sha256:7e1b34e814f0a3c4748f575f0aa95f6f6e1c6ec7f93150fc3e8d3d15d382972b"
OTHER_HASH = "sha256:" + "0" * 64


def manifest(name, version="1.0.0", dependencies="", line="5.20"):
    package = f'[package]\nname = "{name}"\nversion = "{version}"\nlanguage = "{line}"\nentry = "lib.tpz"\n'
    return package + (f"[dependencies]\n{dependencies}\n" if dependencies else "")


def depend(dependencies):
    write_files("app", {"topaz.toml": manifest("app", dependencies=dependencies)})


def everything(folder="app"):
    return {path.as_posix(): path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


@pytest.fixture(autouse=True)
def registry(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files("registry/rates/1.0.0", {"topaz.toml": manifest("rates"), "lib.tpz": "export const VAT = 19\n"})
    units = manifest("units", "2", 'rates = "1.0.0"\nunused = { path = "../x", hash = "' + OTHER_HASH + '"}', "5.9")
    gross = "import rates\nexport function gross(n: int) -> int { n + rates.VAT }\n"
    write_files("registry/units/2", {"topaz.toml": units, "lib.tpz": gross, "deep/x.tpz": "", "README.md": ""})
    depend('rates = "1.0.0"\nunits = { version = "2" }')


def test_a_package_of_an_older_line_goes_from_vendor_to_a_build(shell):
    test = "import units\nfunction testGross() { Test.assertEq(units.gross(1), 20) }\n"
    shell.write(
        {
            "app/topaz.toml": manifest("app", dependencies='std = "5.18"\nrates = "1.0.0"', line="5.18"),
            "app/lib.tpz": 'import units\nprint("{units.gross(100)}")\n',
            "app/tests/gross.tpz": test,
        }
    )

    def topaz(line):
        return shell.topaz(*line.split(), cwd="app")

    assert topaz("add units@2").status == 0
    assert topaz("vendor --from ../registry").stderr == "topaz: vendored 2 registry package(s); wrote topaz.lock\n"
    os.rename("registry", "gone")
    assert "needs `--locked`" in topaz("check").stderr
    assert (topaz("check --locked --language-version 5.18").status, topaz("test --locked").status) == (0, 0)
    assert topaz("run --locked").stdout == "119\n"
    assert topaz("build --locked --target python --out-dir ../out").status == 0
    assert subprocess.run([sys.executable, "-I", "out/program.py"], capture_output=True).stdout == b"119\n"
    shell.write({"app/vendor/rates/1.0.0/lib.tpz": "export const VAT = 20\n"})
    changed = topaz("run --locked")
    assert (changed.status, changed.stdout) == (1, "")
    assert changed.stderr.count("sha256:") == 2
    assert RATES_HASH in changed.stderr


def test_only_hashed_files_are_copied_and_the_old_folder_is_replaced_whole():
    write_files("app/vendor", {"units/2/stale.tpz": "", "units/1/lib.tpz": "kept"})
    assert vendor("app", "registry") == (2, os.path.join("app", "topaz.lock"))
    files = {name for name, data in everything("app/vendor/units").items() if data is not False}
    assert files == {f"app/vendor/units/{name}" for name in ("1/lib.tpz", "2/lib.tpz", "2/topaz.toml", "2/deep/x.tpz")}
    row = f'[[package]]\nname = "rates"\nversion = "1.0.0"\nsource = "registry"\nhash = "{RATES_HASH}"\n\n'
    assert row in Path("app/topaz.lock").read_text()
    before = everything()
    vendor("app", None)
    assert everything() == before


@pytest.mark.parametrize(
    ("dependency", "files", "told"),
    [
        ('units = "3"', {}, "cannot find `units` 3"),
        ('units = "2"', {"registry/units/2/topaz.toml": manifest("units", "3")}, "has the version 3, not 2"),
        ('units = "2"', {"registry/units/2/topaz.toml": manifest("other", "2")}, "is named `other`"),
        ('units = "2"', {"registry/units/2/topaz.toml": "["}, "is not valid TOML"),
        (f'units = {{ version = "2", hash = "{OTHER_HASH}" }}', {}, "but `dependencies.units.hash` is"),
        ('units = "2"', {"app/vendor/units/2": "a file"}, "is not a folder"),
        ('units = "2"', {"app/topaz.lock/x": ""}, "is not a regular file"),
        ('units = "2"', {"app/units.tpz": ""}, "conflicts with the package's own"),
    ],
)
def test_a_refusal_leaves_everything_as_it_was(dependency, files, told):
    depend(f'rates = "1.0.0"\n{dependency}')
    write_files(".", {"app/vendor/rates/1.0.0/lib.tpz": "old", **files})
    before = everything()
    with pytest.raises(PackageError, match=told):
        vendor("app", "registry")
    assert everything() == before


def test_a_lock_that_cannot_be_written_takes_the_copies_back(monkeypatch):
    def fail(root):
        raise OSError("full")

    monkeypatch.setattr(vendoring, "write_lock", fail)
    before = everything()
    with pytest.raises(OSError, match="full"):
        vendor("app", "registry")
    assert everything() == before


@pytest.mark.parametrize("link", ["app/vendor", "registry/units/2/link.tpz"])
def test_links_are_refused(link):
    os.mkdir("elsewhere")
    os.symlink(os.path.abspath("elsewhere"), link)
    with pytest.raises(PackageError, match="symbolic link"):
        vendor("app", "registry")
    assert os.listdir("elsewhere") == []


def test_lock_records_a_stated_hash_without_looking_and_otherwise_needs_the_copy():
    with pytest.raises(PackageError, match=r"vendor/rates/1\.0\.0"):
        write_lock("app")
    depend(f'rates = {{ version = "1.0.0", hash = "{RATES_HASH}" }}')
    write_lock("app")
    assert RATES_HASH in Path("app/topaz.lock").read_text()
    with pytest.raises(PackageError, match=r"vendor/rates/1\.0\.0"):
        open_locked("app")


def test_an_editor_mounts_vendored_packages_while_the_lock_is_valid():
    vendor("app", "registry")
    assert list(open_for_editing("app").mounts) == ["rates", "units"]
    write_files("app", {"vendor/units/2/new.tpz": ""})
    with pytest.raises(PackageError, match="has the hash"):
        open_for_editing("app")
