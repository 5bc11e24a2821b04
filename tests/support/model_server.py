"""A scripted model on loopback, in the shapes of OpenAI, Anthropic, Gemini and Ollama.

with ModelServer("The tests pass.") as server:
    settings = server.settings("anthropic")  # {"model": ..., "api_base": ...}
    server.delay_s = 0.5  # Or hang, trickle, status, body
    server.requests[0].text
"""

import contextlib
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODELS = {
    "openai": ("openai/gpt-6-luna", "/v1"),
    "compatible": ("openai/local-model", "/v1"),
    "anthropic": ("anthropic/claude-haiku-5-5", ""),
    "gemini": ("gemini/gemini-3.5-flash-lite", "/v1beta"),
    "ollama": ("ollama_chat/tiny", ""),
}
INPUT_TOKENS, OUTPUT_TOKENS = 200, 20


@dataclass
class Request:
    method: str
    path: str
    headers: dict  # Names in lower case
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class ModelServer:
    def __init__(self, reply="Done.", port=0):
        self.reset(reply)
        self._stopping = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", port), self._handler())
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def reset(self, reply="Done."):
        self.reply = reply  # Text, or a function from a Request to text
        self.delay_s = 0
        self.hang = False  # Never answer
        self.trickle = False  # Send a byte every 50 ms
        self.status = 200  # Or a function of a Request. An error's body quotes the request, as some servers' do
        self.body = None  # Bytes to send in place of a proper reply, or a function from a Request to them
        self.headers = {}
        self.cut_off = False
        self.models = ["tiny"]
        self.requests = []

    def settings(self, shape="compatible"):
        model, path = MODELS[shape]
        return {"model": model, "api_base": self.url + path}

    def stop(self):
        self._stopping.set()
        self._http.shutdown()
        self._http.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def _handler(server):
        class Handler(BaseHTTPRequestHandler):
            disable_nagle_algorithm = True

            def do_POST(self):
                text = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                request = Request(self.command, self.path, {k.lower(): v for k, v in self.headers.items()}, text)
                server.requests.append(request)
                if server._stopping.wait(None if server.hang else server.delay_s):
                    return
                status = server.status(request) if callable(server.status) else server.status
                body = server.body(request) if callable(server.body) else server.body
                if body is None:
                    body = json.dumps(server._answer(request, status)).encode()
                with contextlib.suppress(ConnectionError):
                    self.send_response(status)
                    headers = {"Content-Type": "application/json", "Content-Length": len(body), **server.headers}
                    for name, value in headers.items():
                        self.send_header(name, value)
                    self.end_headers()
                    while server.trickle and body and not server._stopping.wait(0.05):
                        self.wfile.write(body[:1])
                        body = body[1:]
                    self.wfile.write(body)

            do_GET = do_POST

            def log_message(self, *_):
                pass

        return Handler

    def _answer(self, request, status):
        path = request.path.partition("?")[0]
        if status != 200:
            return {"type": "error", "error": {"type": "error", "message": f"{request.headers} {request.text}"}}
        if path.endswith("/api/tags"):
            return {"models": [{"name": name, "size": len(name)} for name in self.models]}
        if path.endswith("/models"):
            return {"object": "list", "has_more": False, "data": [{"id": name} for name in self.models]}
        text = self.reply(request) if callable(self.reply) else self.reply
        said = {"role": "assistant", "content": text}
        if path.endswith("/messages"):
            return {
                "id": "msg_1", "type": "message", "role": "assistant", "model": request.json["model"],
                "content": [{"type": "text", "text": text}],
                "stop_reason": "max_tokens" if self.cut_off else "end_turn",
                "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
            }  # fmt: skip
        if path.endswith(":generateContent"):
            content = {"role": "model", "parts": [{"text": text}]}
            return {
                "candidates": [{"content": content, "finishReason": "MAX_TOKENS" if self.cut_off else "STOP"}],
                "usageMetadata": {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS},
            }
        finish = "length" if self.cut_off else "stop"
        if path.startswith("/api/"):
            return {
                "model": request.json.get("model"), "message": said, "response": text, "done": True,
                "done_reason": finish, "prompt_eval_count": INPUT_TOKENS, "eval_count": OUTPUT_TOKENS,
            }  # fmt: skip
        return {
            "id": "chat-1", "object": "chat.completion", "created": 1, "model": request.json["model"],
            "choices": [{"index": 0, "message": said, "finish_reason": finish}],
            "usage": {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS},
        }  # fmt: skip
