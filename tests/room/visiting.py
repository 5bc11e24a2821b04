"""The HTTP API as a browser or a script meets it."""

import json
import threading
from urllib.parse import parse_qs, urlsplit

import httpx

from tests.support.machine import eventually


class Visitor:
    def __init__(self, port, token):
        self.port, self.token = port, token
        self.url = f"http://127.0.0.1:{port}/?token={token}"

    @classmethod
    def of_link(cls, url):
        parts = urlsplit(url)
        return cls(parts.port, parse_qs(parts.query)["token"][0])

    def client(self):
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        # Nothing here is encrypted, and loading the certificates would take longer than the request.
        return httpx.Client(base_url=f"http://127.0.0.1:{self.port}", headers=headers, timeout=60, verify=False)

    def request(self, method, path, **options):
        with self.client() as client:
            return client.request(method, path, **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, **options):
        return self.request("POST", path, **options)

    def status(self):
        return self.get("/v1/status").raise_for_status().json()

    def listen(self, **headers):
        return Stream(self, headers)


class Stream:
    """Collects the events, until the server ends the stream."""

    def __init__(self, visitor, headers):
        self.events = []  # (kind, data)
        self.last_id = None
        self._thread = threading.Thread(target=self._read, args=(visitor, headers), daemon=True)
        self._thread.start()
        eventually(lambda: self.of("state"))

    def of(self, kind):
        return [data for name, data in list(self.events) if name == kind]

    def said(self):
        return [f"{each['opening']} {each['text']}".strip() for each in self.of("caption")]

    def has_ended(self):
        return not self._thread.is_alive()

    def _read(self, visitor, headers):
        fields = {}
        try:
            with visitor.client() as client, client.stream("GET", "/v1/events", headers=headers) as response:
                for line in response.iter_lines():
                    name, _, value = line.partition(": ")
                    fields[name] = value
                    if not line:
                        self.last_id = fields.get("id", self.last_id)
                        self.events.append((fields["event"], json.loads(fields["data"])))
        except httpx.TransportError:
            pass
