"""The result objects of `topaz_spec` and `topaz_examples`."""

from functools import cache
from typing import Any

from topaz.manual.lookup import catalogue
from topaz.manual.pages import AUTHORITY, Section, pages, sections
from topaz.manual.ranking import Document, Index
from topaz.manual.samples import Sample, runnable_samples
from topaz.text import compact_json

# Clients cut longer results, or refuse them.
MOST_CHARACTERS = 30_000
_MOST_EXAMPLES = 24
_LONGEST_QUERY = 160
# Examples that score under this share of the best one only mention the concept in passing.
_RELEVANT_SHARE = 0.1

_SPEC_SCHEMA = "topaz.mcp-authority-result/v1"


def spec(section: str | None) -> dict[str, Any]:
    if section is None:
        rows = [_row(found) for found in sections() if found.level < 3]
        return {"status": "index", "schema": _SPEC_SCHEMA, "authority": AUTHORITY, "sections": rows}
    query = section[:_LONGEST_QUERY]
    answer, others = catalogue().find(query)
    if answer is None:
        rows = [_row(found) for found in dict.fromkeys([*others, *pages()])]
        return {"status": "absent", "schema": _SPEC_SCHEMA, "query": query, "sections": rows}
    return {
        "status": "found",
        "schema": _SPEC_SCHEMA,
        "heading": answer.heading,
        "authority": answer.section.page.route,
        "covers": answer.section.page.covers,
        "related": [found.heading for found in others],
        "markdown": answer.markdown,
    }


def examples(concept: str | None) -> dict[str, Any]:
    query = (concept or "")[:_LONGEST_QUERY]
    matching = _matching_samples(query)
    result: dict[str, Any] = {
        "status": "found" if matching else "absent",
        "schema": "topaz.mcp-examples-result/v1",
        "query": query,
        "asset_schema": "topaz.mcp-verified-examples/v1",
        "authority": AUTHORITY,
        "examples": [],
    }
    room = MOST_CHARACTERS - characters(result)
    for sample in matching[:_MOST_EXAMPLES]:
        example = _example(sample)
        room -= characters(example) + len(",")
        if room < 0:
            break
        result["examples"].append(example)
    return result


def characters(result: object) -> int:
    return len(compact_json(result))


def _row(section: Section) -> dict[str, str]:
    return {"route": section.page.route, "heading": section.heading, "covers": section.page.covers}


def _matching_samples(query: str) -> list[Sample]:
    every = runnable_samples()
    wanted = query.strip()
    if on_page := [sample for sample in every if not wanted or ("/" in wanted and wanted in sample.section.page.slug)]:
        return on_page
    hits, understood = _sample_index().rank(query)
    ranked = [every[hit.position] for hit in hits if understood and hit.score >= hits[0].score * _RELEVANT_SHARE]
    if wanted.isalpha() and wanted.islower() and ranked:
        return ranked
    # Anything but a plain word may be a piece of code, such as `Map.new` or `?.`: programs that hold it come first.
    verbatim = [sample for sample in (*ranked, *every) if wanted in sample.source and " " not in wanted]
    headed = [sample for sample in every if sample.section.heading == wanted]
    return list(dict.fromkeys([*headed, *verbatim, *ranked]))


@cache
def _sample_index() -> Index:
    documents = []
    for sample in runnable_samples():
        section = sample.section
        context = f"{_title(section)} {section.page.slug}"
        text = "\n".join([sample.source, *sample.files.values()])
        documents.append(Document(section.heading, section.aliases, "", context, text, section.page.weight))
    return Index(documents)


def _title(section: Section) -> str:
    return next(page.heading for page in pages() if page.page is section.page)


def _example(sample: Sample) -> dict[str, Any]:
    section = sample.section
    needs = {"input": sample.input, "files": dict(sample.files), "args": list(sample.args)}
    return {
        "route": section.page.slug,
        "title": _title(section),
        "heading": section.heading,
        "source": sample.source,
        **{name: value for name, value in needs.items() if value},
        "stdout": list(sample.stdout),
    }
