"""The routes of the room's page and the HTTP API."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator

import msgspec
from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, StreamingResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Send

from narrator.room import limits, page
from narrator.room.feed import Feed
from narrator.room.guard import TOO_LARGE, Guard
from narrator.room.limits import Rate, Refusal
from narrator.room.service import Link, Service, Speech


class _Stream(StreamingResponse):
    """Closes its source as soon as the listener has gone, which frees that listener's place."""

    body_iterator: AsyncGenerator[bytes, None]

    async def stream_response(self, send: Send) -> None:
        async with contextlib.aclosing(self.body_iterator):
            await super().stream_response(send)


def build(service: Service, lan: bool) -> FastAPI:
    # FastAPI would hand each URL, token and all, to any OpenTelemetry exporter that the environment names.
    app = FastAPI(
        openapi_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.add_middleware(Guard, service=service, lan=lan)
    html, policy = page.assemble()
    reads = Rate(limits.READS_PER_MINUTE, "requests")
    clips = Rate(limits.CLIPS_PER_MINUTE, "requests for audio")

    @app.exception_handler(HTTPException)
    async def unrouted(_: Request, error: HTTPException) -> Response:
        return JSONResponse({"error": error.detail.lower()}, error.status_code, error.headers)

    @app.get("/")
    async def room_page(request: Request) -> Response:
        _link(request)
        reads.spend(_client(request))
        return HTMLResponse(html, headers={"Content-Security-Policy": policy})

    @app.get("/v1/status")
    async def status(request: Request) -> Response:
        reads.spend(_client(request))
        return Response(msgspec.json.encode(_feed(request).describe()), media_type="application/json")

    @app.get("/v1/events")
    async def events(request: Request) -> Response:
        reads.spend(_client(request))
        if _feed(request).listeners >= limits.MAX_LISTENERS:
            raise Refusal(429, f"{limits.MAX_LISTENERS} are listening already", retry_after_s=10)
        last_id = request.headers.get("last-event-id", "")[:20]
        stream = _feed(request).listen(int(last_id) if last_id.isdecimal() else None)
        return _Stream(stream, media_type="text/event-stream")

    @app.get("/v1/audio/{recording_id}")
    async def audio(request: Request, recording_id: str) -> Response:
        clips.spend(_client(request))
        if not (recording := _link(request).recording(recording_id)):
            raise Refusal(404, "there is no such audio, or it is no longer kept")
        return _Stream(recording.wav(), media_type="audio/wav")

    @app.post("/v1/replay/{alias}")
    async def replay(request: Request, alias: str) -> Response:
        _link(request).replay(alias)
        return JSONResponse({"id": alias}, 202)

    @app.post("/v1/brief")
    async def brief(request: Request) -> Response:
        return JSONResponse({"summary": _link(request).brief()}, 202)

    @app.post("/v1/speak")
    async def speak(request: Request) -> Response:
        if not request.state.owner:
            raise Refusal(403, "a room's link cannot speak; `narrator room token` prints the token that can")
        return JSONResponse({"id": request.state.owner.speak(_speech(await _body(request)))}, 202)

    return app


def _link(request: Request) -> Link:
    link: Link | None = request.state.link
    if not link:
        raise Refusal(403, "this needs the token in a room's link; `narrator room open` prints it")
    return link


def _feed(request: Request) -> Feed:
    feed: Feed = (request.state.link or request.state.owner).feed
    return feed


def _client(request: Request) -> object:
    return request.client and request.client.host, bool(request.state.link)


async def _body(request: Request) -> bytes:
    """A body sent in chunks does not declare its size."""
    body = bytearray()
    try:
        async with asyncio.timeout(limits.REQUEST_WITHIN_S):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limits.MAX_BODY_BYTES:
                    raise Refusal(413, TOO_LARGE)
    except (TimeoutError, ClientDisconnect):
        raise Refusal(408, f"the body did not arrive within {limits.REQUEST_WITHIN_S} s") from None
    return bytes(body)


def _speech(body: bytes) -> Speech:
    try:
        return msgspec.json.decode(body.decode("utf-8-sig"), type=Speech)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Refusal(400, f'the body must be UTF-8 JSON such as {{"text": "Hello."}} ({error})') from None
