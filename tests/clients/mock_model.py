"""A scripted model on loopback, which speaks enough of three vendors' APIs to make a client call tools.

It makes the calls that it was given, one a turn, and then says "done". It also stands in as the client's proxy, and
refuses whatever is meant for another host.
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class MockModel(ThreadingHTTPServer):
    def __init__(self, calls):
        """`calls` are pairs of a tool's name and its arguments."""
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls = calls
        self.requests = []
        self.results = []
        """The text that the model was shown for each call."""
        self.refused = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_call(self, offered, results):
        """The tool under the client's own name for it, and the arguments. None when there is nothing left to call."""
        self.results = max(self.results, results, key=len)
        if len(results) < len(self.calls):
            tool, arguments = self.calls[len(results)]
            # A client also asks for other things, such as a title for the chat, and offers no tools then.
            return next(((name, arguments) for name in offered if name.endswith(tool)), None)
        return None


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        api = next((api for ending, api in _APIS.items() if ending in self.path), None)
        if api is None or not self.path.startswith("/"):
            self.do_GET()
            return
        self.server.requests.append(request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in api(self.server, request):
            self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())

    def do_GET(self):
        self.server.refused.append(self.path)
        self.send_error(403)

    do_CONNECT = do_GET

    def log_message(self, *_):
        pass


def _openai_responses(model, request):
    spaces = {}
    for tool in request.get("tools", ()):
        spaces |= {inner["name"]: {"namespace": tool["name"]} for inner in tool.get("tools", ())}
        spaces[tool.get("name", "")] = {}
    outputs = [item["output"] for item in request["input"] if item.get("type") == "function_call_output"]
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
    if call := model.next_call(spaces, [text if isinstance(text, str) else text[-1]["text"] for text in outputs]):
        named = {"name": call[0], **spaces[call[0]], "arguments": json.dumps(call[1])}
        item = {"type": "function_call", "call_id": f"call{len(outputs)}", **named}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": "reply"}}


def _openai_chat(model, request):
    offered = [tool["function"]["name"] for tool in request.get("tools", ())]
    results = [message["content"] for message in request["messages"] if message["role"] == "tool"]
    delta, reason = {"content": "done"}, "stop"
    if call := model.next_call(offered, results):
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        delta = {"tool_calls": [{"index": 0, "id": f"call{len(results)}", "type": "function", "function": function}]}
        reason = "tool_calls"
    yield {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": reason}]}


def _gemini(model, request):
    offered = [found["name"] for tool in request.get("tools", ()) for found in tool.get("functionDeclarations", ())]
    parts = [part for content in request["contents"] for part in content["parts"]]
    responses = [part["functionResponse"]["response"] for part in parts if "functionResponse" in part]
    part = {"text": "done"}
    if call := model.next_call(offered, [response.get("output", response) for response in responses]):
        # The client adds this argument to every schema, and passes it on.
        part = {"functionCall": {"name": call[0], "args": call[1] | {"wait_for_previous": True}}}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


_APIS = {"/responses": _openai_responses, "/chat/completions": _openai_chat, ":streamGenerateContent": _gemini}
