"""What every request passes before it is routed: its token, Host, Origin and size."""

import ipaddress
import logging
import socket
from urllib.parse import urlsplit

from fastapi import Request
from fastapi.responses import JSONResponse
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from narrator.errors import NarratorError
from narrator.room.limits import MAX_BODY_BYTES, Refusal
from narrator.room.service import Service

TOO_LARGE = f"the body is over {MAX_BODY_BYTES // 1024} KB; send less"
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
log = logging.getLogger(__name__)


class Guard:
    """Leaves the token's holder in `request.state`: one of `link` and `owner` is set."""

    def __init__(self, app: ASGIApp, service: Service, lan: bool) -> None:
        self._app, self._service, self._lan = app, service, lan

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_privately(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            self._check(Request(scope))
            await self._app(scope, receive, send_privately)
        except NarratorError as error:
            await _response(error)(scope, receive, send_privately)
        except Exception:
            log.exception("an HTTP request failed")
            raise

    def _check(self, request: Request) -> None:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        token = bearer.strip() if scheme.lower() == "bearer" else request.query_params.get("token", "")
        request.state.link = self._service.link_for(token)
        request.state.owner = self._service.owner_for(token)
        if not request.state.link and not request.state.owner:
            raise Refusal(401, "a valid token is needed")
        host = request.headers.get("host", "").lower()
        if not is_own_host(host, self._lan):
            raise Refusal(403, "the Host header does not name this machine; use the address that narrator printed")
        if request.headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            raise Refusal(403, "requests from other sites are refused")
        if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
            raise Refusal(413, TOO_LARGE)


def is_own_host(header: str, lan: bool) -> bool:
    """Another site can point its own name at this machine, but not an IP address. Any port will do, for tunnels."""
    try:
        name = urlsplit(f"//{header}").hostname or ""
        machine = socket.gethostname().lower()
        if name == "localhost" or (lan and name in (machine, f"{machine.partition('.')[0]}.local")):
            return True
        return ipaddress.ip_address(name).is_loopback or lan
    except ValueError:
        return False


def _response(error: NarratorError) -> JSONResponse:
    refusal = error if isinstance(error, Refusal) else Refusal(400, str(error))
    headers = {"WWW-Authenticate": "Bearer"} if refusal.status == 401 else {}
    if refusal.retry_after_s:
        headers["Retry-After"] = str(refusal.retry_after_s)
    return JSONResponse({"error": str(refusal)}, refusal.status, headers)
