"""The source of `std.dom`: a page's nodes, events and commands as plain values. Nothing here reaches a browser."""

_TYPES = """\
export type JSONValue = JSONValue
export record Attr derives Show { name: string, value: string }
export record Event<M> { name: string, message: M }
export record Element<M> { tag: string, attrs: Array<Attr>, events: Array<Event<M>>, children: Array<Html<M>> }
export enum Html<M> { Text(string), Element(Element<M>) }
export enum Command<M> {
    SetText(string, string), SetAttr(string, string, string), RemoveAttr(string, string), AddClass(string, string),
    RemoveClass(string, string), Focus(string), Navigate(string), Dispatch(M),
}
export enum WebAppCommand<M> {
    Dom(Command<M>), OpenText(string, string, M), DownloadText(string, string, string, string, M),
    LoadState(string, string, M), SaveState(string, string, string, M), DeleteState(string, string, M),
}
export record BrowserEvent {
    kind: string, targetId: Option<string>, value: Option<string>, checked: Option<bool>, key: Option<string>,
}
export record TextDocument { name: string, mediaType: string, sizeBytes: int, text: string }
export enum LocalDataResult { TextOpened(TextDocument), DownloadStarted(string), Cancelled, Failed(string, string) }
export enum LocalStateResult {
    Loaded(string, Option<string>), Saved(string), Deleted(string, bool), Failed(string, string),
}
export record LocalDataEvent { requestId: string, result: LocalDataResult }
export record LocalStateEvent { requestId: string, result: LocalStateResult }
export enum WebAppEvent { Browser(BrowserEvent), LocalData(LocalDataEvent), LocalState(LocalStateEvent) }
export record AppStep<Model, M> { model: Model, commands: Array<Command<M>> }
export record WebAppStep<Model, M> { model: Model, commands: Array<WebAppCommand<M>> }
export type TraceHtml = Html<JSONValue>
export type TraceEvent = Event<JSONValue>
export type TraceElement = Element<JSONValue>
export type TraceCommand = Command<JSONValue>
export type TraceWebAppCommand = WebAppCommand<JSONValue>
"""

_NODES = """\
export function text<M>(value: string) -> Html<M> { Html.Text(value) }
export function attr(name: string, value: string) -> Attr { Attr { name: name, value: value } }
export function event<M>(name: string, message: M) -> Event<M> { Event { name: name, message: message } }
export function element<M>(
    tag: string, attrs: Array<Attr>, events: Array<Event<M>>, children: Array<Html<M>>
) -> Html<M> {
    Html.Element(Element { tag: tag, attrs: attrs, events: events, children: children })
}
"""

# Each function builds the variant of its own name from its parameters.
_COMMANDS = {
    "Command": {
        "setText": "selector text",
        "setAttr": "selector name value",
        "removeAttr": "selector name",
        "addClass": "selector name",
        "removeClass": "selector name",
        "focus": "selector",
        "navigate": "url",
        "dispatch": "message",
    },
    "WebAppCommand": {
        "dom": "command",
        "openText": "requestId accept message",
        "downloadText": "requestId filename mediaType value message",
        "loadState": "requestId key message",
        "saveState": "requestId key value message",
        "deleteState": "requestId key message",
    },
}
_NOT_STRINGS = {"message": "M", "command": "Command<M>"}


def _command(enum: str, name: str, parameters: list[str]) -> str:
    declared = ", ".join(f"{parameter}: {_NOT_STRINGS.get(parameter, 'string')}" for parameter in parameters)
    built = f"{enum}.{name[0].upper()}{name[1:]}({', '.join(parameters)})"
    return f"export function {name}<M>({declared}) -> {enum}<M> {{ {built} }}\n"


def dom_source() -> str:
    commands = [_command(enum, name, words.split()) for enum, rows in _COMMANDS.items() for name, words in rows.items()]
    return _TYPES + _NODES + "".join(commands)
