"""A scripted model that speaks each client's API. Usage: model.py PORT REQUEST_LOG

A prompt names its scene, as in "please @@finish". Each request from a turn is logged as one line of JSON.
"""

import json
import re
import sys
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FINAL = "I fixed the login bug and all the tests pass."
AFTER_TOOL = "I created the file."
COMMAND = "touch made.txt"
QUESTION = {
    "question": "Which database should I use?",
    "header": "Database",
    "options": [{"label": "Postgres", "description": "A server"}, {"label": "SQLite", "description": "A file"}],
}
TOOL_CALLS = {
    "permission": {
        "messages": ("Bash", {"command": COMMAND, "description": "Make a file"}),
        "responses": (
            "exec_command",
            {"cmd": COMMAND, "sandbox_permissions": "require_escalated", "justification": "?"},
        ),
        "gemini": ("run_shell_command", {"command": COMMAND, "description": "Make a file"}),
        "completions": ("bash", {"command": COMMAND, "description": "Make a file"}),
    },
    "question": {
        "messages": ("AskUserQuestion", {"questions": [{**QUESTION, "multiSelect": False}]}),
        "gemini": ("ask_user", {"questions": [{**QUESTION, "type": "choice"}]}),
        "completions": ("question", {"questions": [QUESTION]}),
    },
    "delegate": {
        "completions": ("task", {"description": "Make a file", "prompt": "@@permission", "subagent_type": "general"}),
    },
}
TOOL_RESULT = re.compile(r'"tool_result"|"function_call_output"|"functionResponse"|"role": "tool"')


def new_id():
    return uuid.uuid4().hex


def messages(text, call):
    usage = {"input_tokens": 50, "output_tokens": 20}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{new_id()}", "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": text}
    message = {"id": f"msg_{new_id()}", "type": "message", "role": "assistant", "model": "mock", "content": []}
    return [
        {"type": "message_start", "message": {**message, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(text, call):
    if call:
        item = {"type": "function_call", "call_id": new_id(), "name": call[0], "arguments": json.dumps(call[1])}
    else:
        item = {
            "type": "message",
            "id": new_id(),
            "role": "assistant",
            "content": [{"type": "output_text", "text": text}],
        }
    response = {"id": new_id(), "usage": {"input_tokens": 50, "output_tokens": 20, "total_tokens": 70}}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": response},
    ]


def completions(text, call):
    delta = {"content": text}
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        delta = {"tool_calls": [{"index": 0, "id": new_id(), "type": "function", "function": function}]}
    choice = {"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": "tool_calls" if call else "stop"}
    return [{"id": new_id(), "object": "chat.completion.chunk", "created": 1, "model": "mock", "choices": [choice]}]


def gemini(text, call):
    # Two chunks, which is what garbles the text in Gemini's payload.
    parts = [{"functionCall": {"name": call[0], "args": call[1]}}] if call else [{"text": text[:9]}, {"text": text[9:]}]
    candidates = [{"index": 0, "content": {"role": "model", "parts": [part]}} for part in parts]
    candidates[-1]["finishReason"] = "STOP"
    return [{"candidates": [candidate]} for candidate in candidates]


APIS = {"messages": messages, "responses": responses, "completions": completions, "streamGenerateContent": gemini}


class Handler(BaseHTTPRequestHandler):
    has_overflowed = False

    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        if not (api := APIS.get(re.split("[/:]", self.path.partition("?")[0])[-1])):
            return self.reply(404, "application/json", '{"error": {"message": "not scripted"}}')
        conversation = json.dumps(request.get("messages") or request.get("input") or request.get("contents"))
        if not request.get("tools") and "additional_tools" not in conversation[:200]:
            return self.stream(api("A side request, such as for a title.", None))
        with open(sys.argv[2], "a") as log:
            print(conversation, file=log)
        # A call that starts a subagent names the subagent's scene, which is not this conversation's.
        latest = re.split(r'(?<!\\")@@', conversation)[-1]
        scene = re.match(r"\w*", latest)[0]
        if scene == "refuse":
            error = {"type": "authentication_error", "code": "401", "message": "Invalid API key"}
            return self.reply(401, "application/json", json.dumps({"type": "error", "error": error}))
        if scene == "overflow" and not Handler.has_overflowed:
            Handler.has_overflowed = True
            error = {"code": "context_length_exceeded", "message": "Your input exceeds the context window"}
            return self.reply(400, "application/json", json.dumps({"error": error}))
        if scene in TOOL_CALLS and not TOOL_RESULT.search(latest):
            return self.stream(api("", TOOL_CALLS[scene][api.__name__]))
        return self.stream(api(AFTER_TOOL if scene == "permission" else FINAL, None))

    def stream(self, events):
        names = [f"event: {event['type']}\n" if "type" in event else "" for event in events]
        body = "".join(f"{name}data: {json.dumps(event)}\n\n" for name, event in zip(names, events, strict=True))
        self.reply(200, "text/event-stream", body)

    def reply(self, status, kind, body):
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler)
    print("listening", flush=True)
    server.serve_forever()
