"""A scripted Responses API on loopback, for Codex. Each reply is the next step of the script."""

import json
import uuid

from tests.client.mock_api import SUBAGENT_BRIEF, Handler, MockApi


def function(name, namespace=None, **arguments):
    return {"type": "function_call", "name": name, "namespace": namespace, "arguments": json.dumps(arguments)}


def shell(command, **options):
    return function("exec_command", cmd=command, **options)


def freeform(name, text):
    return {"type": "custom_tool_call", "name": name, "input": text}


def message(text):
    return {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}


class ResponsesApi(MockApi):
    def __init__(self):
        super().__init__()
        self.RequestHandlerClass = ResponsesHandler

    def reply_to(self, request):
        items = request["input"]
        for item in items:
            if item.get("type", "").endswith("call_output"):
                self.results[item["call_id"]] = str(item["output"])
        briefed = any(SUBAGENT_BRIEF in json.dumps(item.get("content")) for item in items)
        script = self.subagent_script if briefed else self.script
        item = script.popleft() if script else message("Done.")
        return item | {"id" if item["type"] == "message" else "call_id": f"id_{uuid.uuid4().hex[:20]}"}


class ResponsesHandler(Handler):
    def do_POST(self):
        item = self.server.reply_to(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        response = {"response": {"id": f"resp_{uuid.uuid4().hex[:20]}"}}
        for name, fields in (("created", response), ("output_item.done", {"item": item}), ("completed", response)):
            event = {"type": f"response.{name}", **fields}
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())
