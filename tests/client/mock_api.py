"""A scripted Messages API on loopback. Each reply is the next step of the script."""

import json
import sys
import threading
import time
import uuid
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SUBAGENT_BRIEF = "SUBAGENT BRIEF:"


def tool(name, /, **arguments):
    return {"type": "tool_use", "name": name, "input": arguments}


def bash(command):
    return tool("Bash", command=command, description="Next step")


class MockApi(ThreadingHTTPServer):
    """`script` holds the main agent's calls, and `subagent_script` those of an agent whose brief has the marker."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.subagent_script = deque(), deque()
        self.delay = 0.0
        self.requests = 0
        self.results = {}  # what the agent was told, by call id
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # an interrupted client hangs up
            super().handle_error(request, client_address)

    def reply_to(self, request):
        messages = request["messages"]
        for block in (block for message in messages for block in message["content"] if isinstance(block, dict)):
            if block["type"] == "tool_result":
                self.results[block["tool_use_id"]] = json.dumps(block.get("content"), ensure_ascii=False)
        if "Respond with TEXT ONLY" in json.dumps(messages[-2:]):
            return {"type": "text", "text": "<summary>The user wants the fix pushed straight away.</summary>"}
        script = self.subagent_script if SUBAGENT_BRIEF in json.dumps(messages[0]) else self.script
        block = script.popleft() if script and request.get("tools") else {"type": "text", "text": "Done."}
        delay, self.requests = self.delay, self.requests + bool(request.get("tools"))
        time.sleep(delay)
        return block


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        block = self.server.reply_to(request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events(block, request["model"]):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


def events(block, model):
    if block["type"] == "text":
        start, delta, stop = block | {"text": ""}, {"type": "text_delta", "text": block["text"]}, "end_turn"
    else:
        start = block | {"id": f"toolu_{uuid.uuid4().hex[:20]}", "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}, "tool_use"
    usage = {"input_tokens": 100, "output_tokens": 10}
    message = {"id": f"msg_{uuid.uuid4().hex[:20]}", "type": "message", "role": "assistant", "model": model}
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None, "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": start}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}
    yield {"type": "message_stop"}
