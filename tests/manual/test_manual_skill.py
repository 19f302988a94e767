"""`topaz docs skill`, through the real command."""

import posixpath
import re

import yaml

from topaz.cli.commands import COMMANDS
from topaz.manual import site_files
from topaz.manual.pages import pages
from topaz.manual.skill import skill_files


def links_of(path, text):
    prose = re.sub(r"```.*?```|`[^`]*`", "", text, flags=re.DOTALL)
    targets = re.findall(r"\]\(([^)]*)\)", prose)
    return {posixpath.normpath(posixpath.join(posixpath.dirname(path), target)) for target in targets}


def test_the_skill_is_within_the_formats_limits_and_holds_the_primer(shell):
    done = shell.topaz("docs", "skill", "--out-dir", "my skills/topaz/")
    assert (done.status, done.stdout, done.stderr.count("\n")) == (0, "", 1)
    assert all(shell.read(f"my skills/topaz/{path}") == text for path, text in skill_files().items())
    nothing, front_matter, body = shell.read("my skills/topaz/SKILL.md").split("---\n", 2)
    fields = yaml.safe_load(front_matter)
    assert (nothing, list(fields), fields["name"]) == ("", ["name", "description"], "topaz")
    assert ".tpz" in fields["description"] and len(fields["description"]) <= 1024
    assert body.count("\n") < 500
    assert body.replace("](references/", "](").lstrip().startswith(site_files()["agents.md"])
    assert set(re.findall(r"(?<!`)`topaz ([a-z-]+)", body)) <= set(COMMANDS)


def test_every_page_is_one_step_from_the_skill_and_every_reference_resolves():
    files = skill_files()
    assert len(files) == len(pages())
    assert links_of("SKILL.md", files["SKILL.md"]) | {"SKILL.md"} == files.keys()
    assert {link for path, text in files.items() for link in links_of(path, text)} <= files.keys()


def test_a_skill_of_the_users_own_is_kept(shell):
    shell.write({"topaz/SKILL.md": "mine"})
    done = shell.topaz("docs", "skill", "--out-dir", "topaz")
    assert done.status == 1 and "SKILL.md" in done.stderr and shell.read("topaz/SKILL.md") == "mine"


def test_a_folder_of_another_name_is_pointed_out(shell):
    done = shell.topaz("docs", "skill", "--out-dir", "out")
    assert done.status == 0 and "install this one as `topaz`" in done.stderr
