"""Offers the vault tools to a client."""

from collections.abc import Callable
from dataclasses import replace

from topaz.server.calls import Call
from topaz.server.tool import Reply, Tool, ToolSet
from topaz.text import Json
from topaz.workspace import tool_sets
from topaz.workspace.place import Workspace
from topaz.workspace.policy import Access
from topaz.workspace.vault import catalog
from topaz.workspace.vault.editing import edit_note
from topaz.workspace.vault.index import Index
from topaz.workspace.vault.moving import move_note
from topaz.workspace.vault.reading import get_links, read_note
from topaz.workspace.vault.search import Search


def tool_set(workspace: Workspace) -> ToolSet:
    index = Index(workspace)

    def asking(tool: Callable[..., Json], *first: object) -> tool_sets.Work:
        def work(call: Call) -> Json:
            def report(done: int, total: int) -> None:
                call.stop_if_cancelled()
                if done < total:
                    call.progress(done, total)

            return index.ask(lambda snapshot: tool(*first, snapshot, **call.arguments), report)

        return work

    def needing(access: Access, tool: Tool) -> Tool:
        refusal = (
            f"access_denied: {tool.name} needs `--access {access}`, and the server has `{workspace.policy.access}`."
        )
        return tool if workspace.policy.allows(access) else replace(tool, withheld=Reply(refusal, is_error=True))

    tools: list[tuple[Tool, tool_sets.Work]] = [
        (catalog.SEARCH, asking(Search(workspace).notes)),
        (catalog.READ, asking(read_note, workspace)),
        (catalog.LINKS, asking(get_links, workspace)),
        (needing("review", catalog.EDIT), lambda call: edit_note(index, call.client, **call.arguments)),
        (needing("write", catalog.MOVE), lambda call: move_note(index, call.client, **call.arguments)),
    ]
    return tool_sets.tool_set(
        workspace, tools, instructions=catalog.INSTRUCTIONS, first_scan=lambda: index.ask(lambda snapshot: None)
    )
