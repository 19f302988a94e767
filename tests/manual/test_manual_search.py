"""What `topaz_spec` and `topaz_examples` answer."""

import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import analyze

from topaz.diagnostics import Code
from topaz.manual import examples, spec
from topaz.manual.explanations import by_code
from topaz.manual.library import all_members
from topaz.manual.pages import pages, sections
from topaz.manual.results import MOST_CHARACTERS, characters
from topaz.manual.samples import runnable_samples, split_files

QUERIES = tomllib.loads(Path(__file__).with_name("queries.toml").read_text(encoding="utf-8"))


def expectations(tool):
    return [(query, heading) for heading, queries in QUERIES[tool].items() for query in queries]


@pytest.mark.parametrize(("query", "heading"), expectations("spec"))
def test_a_query_finds_its_section(query, heading):
    assert spec(query).get("heading") == heading


@pytest.mark.parametrize(("concept", "heading"), expectations("examples"))
def test_a_concept_finds_its_example_first(concept, heading):
    assert examples(concept)["examples"][0]["heading"] == heading


@pytest.mark.parametrize("entry", [entry for entry in by_code().values() if entry.says], ids=lambda entry: entry.code)
def test_a_pasted_message_finds_its_code(entry):
    analysis = analyze(split_files(entry.bad))
    message = next(found.message for found in analysis.diagnostics + analysis.warnings if found.code is entry.code)
    assert spec(message)["heading"] == entry.heading


def test_the_index_fits_and_lists_every_page():
    index = spec(None)
    assert index["status"] == "index" and characters(index) <= MOST_CHARACTERS
    assert {row["route"] for row in index["sections"]} == {page.page.route for page in pages()}


def test_every_heading_gives_its_own_section_whole_and_within_the_limit():
    for section in sections():
        found = spec(section.heading)
        assert (found["heading"], found["markdown"]) == (section.heading, section.markdown)
        assert characters(found) <= MOST_CHARACTERS, section.heading
        assert found["related"] and section.heading not in found["related"]


def test_every_slug_and_route_gives_its_page():
    for page in pages():
        assert spec(page.page.slug)["markdown"] == spec(page.page.route)["markdown"] == page.markdown


def test_every_code_gives_its_entry():
    for code in Code:
        assert spec(code.value)["heading"].startswith(f"{code}: ")


def test_every_library_member_is_found_by_either_name():
    for member in all_members():
        for name in (member.qualified_name, member.name):
            assert member.text in spec(name)["markdown"], name


def test_a_word_that_is_a_topic_and_a_member_gives_both():
    found = spec("union")
    assert found["heading"] == "Union types" and "### Set.union" in found["markdown"]


def test_two_close_answers_are_both_sent():
    markdown = spec("map filter")["markdown"]
    assert "## Map\n" in markdown and "## Array\n" in markdown


@pytest.mark.parametrize("query", ["qzxv wvvk", "TPZ7777", "😀", "the of a", "kubernetes helm chart"])
def test_a_miss_offers_headings(query):
    missed = spec(query)
    assert (missed["status"], missed["query"]) == ("absent", query)
    assert all(spec(row["heading"])["status"] == "found" for row in missed["sections"]) and missed["sections"]
    assert (examples(query)["status"], examples(query)["examples"]) == ("absent", [])


def test_a_miss_puts_the_nearest_heading_first():
    assert spec("qzxv wvvk padding")["sections"][0]["heading"] == "Padding"


def test_an_example_carries_what_it_needs_to_run():
    assert examples("Reading input")["examples"][0]["input"] == "3 4\n10 20 30\n"
    assert examples("The main function")["examples"][0]["args"] == ["Ada", "Grace"]
    assert list(examples("Exports")["examples"][0]["files"]) == ["shapes.tpz"]
    assert set(examples("FizzBuzz")["examples"][0]) == {"route", "title", "heading", "source", "stdout"}


def test_every_example_is_found_by_its_heading():
    for sample in runnable_samples():
        assert sample.source in [found["source"] for found in examples(sample.section.heading)["examples"]]


KNOWN_WORDS = st.lists(st.sampled_from(["map", "print", "a", "?", "..", "TPZ", "5001", "(", "`", "docs/", "."]))


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.text(max_size=200) | KNOWN_WORDS.map(" ".join) | KNOWN_WORDS.map("".join))
def test_any_query_gets_a_bounded_result(query):
    for result in (spec(query), examples(query)):
        assert next(iter(result)) == "status" and characters(result) <= MOST_CHARACTERS
    assert len(examples(query)["examples"]) <= 24
