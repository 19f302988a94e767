"""The four tools and the resources, as a client sees them."""

import json
import re
from pathlib import Path

import pytest
from served import ANSWER, HEAVY_SPIN, SPIN, Served, eventually

from topaz.sandbox.output import json_bytes

MAIN = "export function main(args: Array<string>, stdin: string) -> Result<int, string> {\n%s\n}\n"


def test_a_plain_server_has_the_four_tools_and_they_change_nothing(server):
    assert list(server.tools) == ["topaz_spec", "topaz_examples", "topaz_check", "topaz_run"]
    assert server.hello["serverInfo"]["name"] == "topaz-mcp"
    assert all(tool["annotations"]["readOnlyHint"] and tool["outputSchema"] for tool in server.tools.values())


def test_the_program_in_the_instructions_runs(server):
    sample = next(part for part in server.hello["instructions"].split("\n\n") if part.startswith("record"))
    result = server.run(sample)
    assert (result["stdout"], result["warnings"]) == (["total 3"], [])


def test_the_manual_is_served(server):
    assert server.call("topaz_spec")["status"] == "index"
    assert server.call("topaz_spec", section="agents.md")["status"] == "found"
    assert server.call("topaz_spec", section="qzxv wvvk")["status"] == "absent"
    assert server.call("topaz_examples", concept="function")["examples"]


def test_the_sites_files_are_resources(server):
    listed = {entry["name"]: entry for entry in server.request("resources/list")["result"]["resources"]}
    assert {"agents.md", "llms.txt", "mcp.json", "docs/language-tour.md"} <= set(listed)
    (content,) = server.request("resources/read", uri=listed["mcp.json"]["uri"])["result"]["contents"]
    assert content["mimeType"] == "application/json" and json.loads(content["text"])["command"] == "topaz"
    assert server.request("resources/read", uri="topaz://manual/../pyproject.toml")["error"]["code"] == -32002


def test_a_check_describes_its_installation(server):
    result = server.check(ANSWER)
    assert (result["status"], result["exit_status"], result["schema"]) == ("clean", 0, "topaz.mcp-check-result/v1")
    assert list(result)[:3] == ["status", "diagnostics", "warnings"] and "profile" not in result
    assert re.fullmatch("[0-9a-f]{64}", result["toolchain"]["sha256"])
    assert result["toolchain"]["mcp_protocol"] == "2025-11-25"


def test_a_profile_changes_the_schema(server):
    result = server.check("assert(true)\n", profile="agent-pack")
    assert (result["schema"], result["profile"], result["exit_status"]) == (
        "topaz.mcp-check-result/v2",
        "agent-pack",
        1,
    )
    assert result["diagnostics"][0]["data"]["profileRule"] == "agent-pack/no-assert"


def test_portable_rejects_what_works_only_here_and_can_fix_it(server):
    source = "let input = input()\nprint(input)\n"
    assert server.check(source)["status"] == "clean"
    (error,) = server.check(source, portable=True)["diagnostics"]
    assert (error["code"], error["data"]["profileRule"]) == ("TPZ5801", "portable/hidden-built-in")
    fixed = server.check(source, portable=True, fix=True)
    assert (fixed["status"], fixed["fixed_source"]) == ("clean", "let inputText = input()\nprint(inputText)\n")


def test_many_diagnostics_are_cut_and_counted(server):
    source = "".join(f"missing{n}\n" for n in range(300))
    for result in (server.check(source), server.run(source)):
        assert (len(result["diagnostics"]), result["diagnostics_total"]) == (256, 300)


def test_fix_returns_the_fixed_source_and_what_is_left_in_it(server):
    result = server.check("var count = 1\r\ncount = 2\r\nqqq\r\n", fix=True)
    assert (result["fixed_source"], result["fixes_applied"]) == ("let mut count = 1\r\ncount = 2\r\nqqq\r\n", 1)
    assert [found["code"] for found in result["diagnostics"]] == ["TPZ5002"]
    assert "fixed_source" not in server.check(ANSWER, fix=False)


def test_fix_mends_every_module_and_runs_the_result(server):
    files = {
        "lib/a.tpz": "export function share(n: int) -> int {\n    var all = 6\n    all / n\n}\n",
        "b.tpz": "var x\n",
    }
    result = server.run('import lib.a { share }\nvar n = 0\nprint("{share(2)}")\nshare(n)\n', files=files, fix=True)
    assert (result["status"], result["stdout"], result["fixes_applied"]) == ("runtime-rejected", ["3"], 2)
    assert "let mut n" in result["fixed_source"] and list(result["fixed_files"]) == ["lib/a.tpz"]
    place = result["diagnostics"][0]["range"]
    assert result["fixed_files"]["lib/a.tpz"][place["lo"] : place["hi"]] == "all / n"
    unchanged = server.run(ANSWER, fix=True)
    assert (unchanged["fixed_source"], unchanged["fixes_applied"], "fixed_files" in unchanged) == (ANSWER, 0, False)


def test_warnings_travel_apart_in_both_tools(server):
    source = "let mut n = 1\n++n\nn\n"
    checked, ran = server.check(source), server.run(source)
    assert (checked["status"], ran["status"]) == ("clean", "completed")
    assert checked["warnings"] == ran["warnings"] and checked["warnings"][0]["severity"] == 2


def test_a_fault_in_another_file_has_its_place_its_stack_and_the_output(server):
    files = {"lib/share.tpz": "// 값\nexport function share(n: int) -> int { 6 / n }\n"}
    result = server.run('import lib.share { share }\nprint("before")\nshare(0)\n', files=files)
    (fault,) = result["diagnostics"]
    assert (result["status"], result["stdout"], fault["code"]) == ("runtime-rejected", ["before"], "TPZ4002")
    assert files[fault["file"]].encode()[fault["range"]["lo"] : fault["range"]["hi"]] == b"6 / n"
    assert fault["data"]["stack"][0] == {"function": "share", "line": 2, "file": "lib/share.tpz"}


def test_main_gets_the_arguments_and_the_input(server):
    result = server.run(MAIN % 'Err("{args} {stdin}")', args=["a b", "😀"], input="\0\r\n")
    assert (result["status"], result["value"]) == ("completed", "Err([a b, 😀] \0\r\n)")


def test_arguments_without_a_main_are_refused(server):
    result = server.run('print("ran")\n', args=["a"])
    assert result["status"] == "protocol-failure" and "stdout" not in result
    assert "main" in result["diagnostics"][0]["message"]


def test_a_program_has_no_files(server):
    assert server.run(f'open("{Path(__file__).as_posix()}")\n')["value"] == "Err(no-capability host denies `open`)"


@pytest.mark.parametrize(
    ("tool", "arguments", "told"),
    [
        ("topaz_check", {}, "`source` is required"),
        ("topaz_check", {"source": 5}, "`source` must be a string, not a number"),
        ("topaz_check", {"source": "1", "code": "1"}, "no argument 'code'. The arguments are `source`, `files`"),
        ("topaz_check", {"source": "é" * 33000}, "it has 66,000 bytes of UTF-8, and the limit is 65,536"),
        ("topaz_check", {"source": "1", "profile": "strict"}, "`profile` must be 'agent-pack', not 'strict'"),
        ("topaz_check", {"source": "1", "fix": "yes"}, "`fix` must be a boolean, not a string"),
        ("topaz_run", {"source": None}, "`source` must be a string, not null"),
        ("topaz_run", {"source": "1", "args": ["a", 1]}, "Entry 1 of `args` must be a string"),
        ("topaz_run", {"source": "1", "files": {"../a.tpz": ""}}, "'../a.tpz' is not a relative path"),
        ("topaz_run", {"source": "1", "files": {"main.tpz": ""}}, "`main.tpz` is the name of `source`"),
        ("topaz_run", {"source": "1", "files": {f"f{n}.tpz": "" for n in range(65)}}, "65 files"),
        ("topaz_run", {"source": "1", "files": {f"f{n}.tpz": "a" * 65536 for n in range(17)}}, "1,114,112 bytes"),
        ("topaz_run", {"source": "1", "files": {"a.tpz": "a" * 65537}}, "'a.tpz' has 65,537 bytes"),
        ("topaz_spec", {"section": "x" * 161}, "the limit is 160"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_argument_is_named(server, tool, arguments, told):
    result = server.reply(server.start(tool, **arguments))["result"]
    assert result["isError"] and told in result["content"][0]["text"] and len(result["content"][0]["text"]) < 500


def test_what_clients_send_for_an_absent_argument_or_add_is_accepted(server):
    absent = {"input": None, "files": None, "args": None, "path": "", "wait_for_previous": True, "toolCallId": "c1"}
    assert server.run("var n = 42\nn\n", fix="true", **absent)["value"] == "42"
    assert server.run("var n = 42\nn\n", fix="false")["status"] == "static-rejected"
    assert server.call("topaz_spec", section=None)["status"] == "index"


def test_an_unknown_tool_is_a_protocol_error(server):
    error = server.reply(server.start("topaz_fly"))["error"]
    assert (error["code"], error["data"]) == (-32602, {"known_tools": list(server.tools)})


def test_a_third_run_is_refused_until_one_is_cancelled_or_killed(server):
    cancelled = server.start("topaz_run", source=HEAVY_SPIN)
    (first,) = server.spinning_workers(1)
    killed = server.start("topaz_run", source='print("so far")\n' + HEAVY_SPIN)
    (second,) = set(server.spinning_workers(2)) - {first}
    assert server.run(ANSWER)["status"] == "busy" and server.check(ANSWER)["status"] == "clean"
    server.cancel(cancelled)
    eventually(lambda: not first.is_running())
    assert server.run(ANSWER)["value"] == "42"
    second.kill()
    result = server.finish("topaz_run", killed)
    assert (result["status"], result["stdout"]) == ("worker-fault", ["so far"])
    assert cancelled not in [message["id"] for message in server.unclaimed]


def test_endless_output_is_stopped_and_its_start_is_kept(server):
    result = server.run('for n in 0..<1000000000 { print("{n}") };\n')
    assert (result["status"], result["stdout_truncated"]) == ("output-limit", True)
    assert result["stdout"] == [str(n) for n in range(len(result["stdout"]))]
    assert 16384 - 5 <= sum(len(line) + 1 for line in result["stdout"]) <= 16384


def test_each_limit_has_a_flag_and_results_report_it():
    with Served("--wall-seconds", "1.5", "--output-bytes", "5000", "--memory-mib", "64", "--run-slots", "1") as server:
        spinning = server.start("topaz_run", source='print("started")\n' + SPIN)
        assert server.run(ANSWER)["status"] == "busy"
        late = server.finish("topaz_run", spinning)
        wordy = server.run(f'print("{"x" * 5000}")\n')
        hungry = server.run('let mut s = "0123456789"\nfor _ in 0..<23 { s = s + s };\n')
        assert "1.5 s, 64 MiB" in server.hello["instructions"]
    assert (late["status"], late["stdout"], late["stdout_truncated"]) == ("wall-limit", ["started"], False)
    assert late["stack"] == [{"function": "<top level>", "line": 3}]
    assert wordy["status"] == "output-limit" and json_bytes(wordy) <= 5000
    assert (hungry["status"], hungry["limit"]) == ("host-limit", "memory")
    bounds = ("wall_clock_millis", "output_byte_limit", "memory_byte_limit", "concurrent_run_limit")
    assert [late["resource_profile"][name] for name in bounds] == [1500, 5000, 64 << 20, 1]


def test_rust_is_another_name_for_the_reference_engine():
    with Served("--compiler", "rust") as server:
        ran, checked = server.run(ANSWER), server.check(ANSWER)
    assert (ran["value"], ran["compiler_selection"], checked["compiler_selection"]) == ("42", "reference", "reference")
