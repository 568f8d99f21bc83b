"""A scripted Gemini API on loopback. Each reply is the next step of the script."""

import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.client.mock_api import SUBAGENT_BRIEF


def tool(name, /, **arguments):
    return {"functionCall": {"name": name, "args": arguments}}


def shell(command, **arguments):
    return tool("run_shell_command", command=command, **arguments)


class GeminiApi(ThreadingHTTPServer):
    """`script` holds the main agent's calls, and `subagent_script` those of an agent whose brief has the marker."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.subagent_script = deque(), deque()
        self.results = {}  # what the agent was told, by call id
        self.offered = set()  # the names of the tools
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()

    def reply_to(self, request):
        contents = request.get("contents", [])
        for part in (part for content in contents for part in content["parts"]):
            if result := part.get("functionResponse"):
                self.results[result["id"]] = json.dumps(result["response"], ensure_ascii=False)
        offered = {each["name"] for group in request.get("tools", ()) for each in group.get("functionDeclarations", ())}
        if not offered:
            return {"text": "<state_snapshot>The user wants the fix pushed. Push the branch.</state_snapshot>"}
        self.offered |= offered
        script = self.subagent_script if SUBAGENT_BRIEF in json.dumps(contents[0]) else self.script
        return script.popleft() if script else {"text": "Done."}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        part = self.server.reply_to(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        body = json.dumps({"candidates": [candidate], "usageMetadata": {"promptTokenCount": 9000}, "totalTokens": 100})
        streamed = "alt=sse" in self.path
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streamed else "application/json")
        self.end_headers()
        self.wfile.write((f"data: {body}\n\n" if streamed else body).encode())

    def log_message(self, *_):
        pass
