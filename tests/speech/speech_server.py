"""An OpenAI-compatible speech server on loopback."""

import contextlib
import io
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import soundfile


def wav_of(samples, rate=24_000, subtype="PCM_16", kind="WAV"):
    content = io.BytesIO()
    soundfile.write(content, samples, rate, subtype, format=kind)
    return content.getvalue()


def tone(hz=440, seconds=0.3, rate=24_000):
    return 0.3 * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate)


class SpeechServer:
    """`answer` takes a request's JSON, and gives a status and the blocks of the body."""

    def __init__(self):
        self.answer = lambda request: (200, [wav_of(tone())])
        self.requests, self.headers = [], []
        self.closing = threading.Event()
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                outer.requests.append(request := json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                outer.headers.append(self.headers)
                status, blocks = outer.answer(request) if self.path == "/v1/audio/speech" else (404, [])
                with contextlib.suppress(ConnectionError):
                    self.send_response(status)
                    self.send_header("Location", "/v1/audio/speech")  # Means something only with a 3xx status
                    self.end_headers()
                    for block in blocks:
                        self.wfile.write(block)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()
