"""What holds for every tool of every set: schemas that fit every client, and one rule for arguments."""

import json
import re

import pytest
from served import Served
from support import ENVIRONMENT, Shell

from topaz.cli.mcp import TOOL_SETS

# The mode in which all of the notes tools are listed.
NOTES_CONFIG = "mode: prizma\netalons:\n  - {sign: S, name: Systems, text: systems}\n"


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    folder, outside = tmp_path_factory.mktemp("workspace"), tmp_path_factory.mktemp("outside")
    (folder / "a.md").write_text("A note.\n")
    (outside / "config.yaml").write_text(NOTES_CONFIG)
    assert Shell(folder).topaz("workspace", "init", "--data-dir", outside).status == 0
    # The language set is named last, and must still open the instructions.
    flags = ["--workspace", folder, "--data-dir", outside, "--access", "write", "--tools", ",".join(TOOL_SETS[::-1])]
    with Served(*flags, env=ENVIRONMENT | {"NOUZ_CONFIG": str(outside / "config.yaml")}) as server:
        assert {"topaz_run", "tano_query_files", "add_entity"} <= server.tools.keys()
        yield server


def schemas_within(schema):
    yield schema
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
    for each in [*inner, schema.get("items"), schema.get("additionalProperties")]:
        if isinstance(each, dict):
            yield from schemas_within(each)


def text_of(server, tool, **arguments):
    result = server.request("tools/call", name=tool, arguments=arguments)["result"]
    return result["isError"], result["content"][0]["text"]


def test_every_schema_fits_every_client(everything):
    for name, tool in everything.tools.items():
        assert re.fullmatch("[a-z_]{1,48}", name) and 0 < len(tool["description"]) <= 1024, name
        takes, gives = tool["inputSchema"], tool.get("outputSchema", {"type": "object"})
        assert takes["type"] == gives["type"] == "object" and takes["additionalProperties"] is False, name
        assert not {"anyOf", "oneOf", "allOf"} & takes.keys(), name
        for schema in [*schemas_within(takes), *schemas_within(gives)]:
            assert not {"$ref", "$defs", "const"} & schema.keys(), name
            assert max(schema.get("maxLength", 0), schema.get("maxItems", 0)) < 1000, name
            assert not re.search(r"\{\d*,?\d{4,}\}", schema.get("pattern", "")), name
            assert all(isinstance(choice, str) for choice in schema.get("enum", ())), name
            assert len(schema.get("description", "")) <= 1024, name


def test_the_instructions_open_with_the_language_and_are_not_cut(everything):
    instructions = everything.hello["instructions"]
    opening = instructions.partition("\n\n")[0]
    assert len(opening) <= 250 and all(word in opening for word in ("Topaz", "agents.md", "fix: true"))
    assert len(instructions.encode()) <= 2048


def test_every_tool_refuses_an_unknown_argument_by_name_and_drops_those_of_clients(everything):
    for name in everything.tools:
        is_error, text = text_of(everything, name, dryRun=True, wait_for_previous=True, toolCallId="c1")
        assert is_error and "no argument 'dryRun'" in text, name
        assert "wait_for_previous" not in text and "toolCallId" not in text, name


def test_every_tool_takes_null_for_what_is_optional(everything):
    for name, tool in everything.tools.items():
        optional = tool["inputSchema"]["properties"].keys() - tool["inputSchema"].get("required", ())
        # The unknown argument keeps the tool from running.
        assert text_of(everything, name, **dict.fromkeys(optional), stop=1) == text_of(everything, name, stop=1), name


def test_the_rule_reaches_into_nested_objects_but_not_into_the_users_data(everything):
    rule = {"field": "name", "operator": "contains", "value": "true"}
    order = {"field": "name", "direction": "asc"}
    query = {"layout": "table", "types": [], "filters": [rule], "sort": order, "groupBy": "type"}
    accepted = query | {"includeArchived": "true", "relatedTo": None}
    assert not text_of(everything, "tano_query_objects", query=accepted)[0]
    assert "'relatedto'" in text_of(everything, "tano_query_objects", query=accepted | {"relatedto": {}})[1]
    assert not text_of(everything, "update_metadata", path="a.md", metadata={"done": "true", "toolCallId": "c1"})[0]
    note = json.loads(text_of(everything, "read_file", path="a.md")[1])
    assert (note["done"], note["toolCallId"]) == ("true", "c1")


def test_a_bound_that_is_given_in_words_is_still_enforced(everything):
    reason = everything.tools["tano_propose_document"]["inputSchema"]["properties"]["reason"]
    assert reason["description"].endswith("At most 4,000 characters.")
    assert "`reason` is not accepted" in text_of(everything, "tano_propose_document", reason="x" * 4001)[1]
