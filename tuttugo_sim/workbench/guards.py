"""Lets only the designer in, since the workbench runs their Python. Every request passes here before it is routed."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..base.limits import LARGEST_FILE

HOST = "127.0.0.1"
POLICY_HEADER = "Content-Security-Policy"

_LARGEST_BODY = LARGEST_FILE + 40_000  # a sheet, and the form that comes with it
_HEADERS = {
    POLICY_HEADER: (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_NO_TOKEN = "Open the address that the workbench printed when it started. It has a new one each time."


class Guard:
    """Wraps the application."""

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app = app
        self._token = token
        self._hosts = {f"{name}:{port}" for name in (HOST, "localhost")}
        self._cookie = f"workbench-{port}"  # a browser sends a cookie to every port, so each has its own name

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answering = self._own_answer(Request(scope)) or self._app
        await answering(scope, receive, send_with_headers)

    def _own_answer(self, request: Request) -> Response | None:
        """A refusal, or the trade of the token for a cookie. None lets the request through."""
        host = request.headers.get("host", "")
        if host not in self._hosts:
            return PlainTextResponse(f"The workbench answers only at {HOST}.", 403)
        only_reads = request.method == "GET"
        if not only_reads and request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("Only the workbench's own page may ask that.", 403)
        if only_reads and self._is_token(request.query_params.get("token", "")):
            welcome = RedirectResponse("/", 303)
            welcome.set_cookie(self._cookie, self._token, httponly=True, samesite="strict")
            return welcome
        if not self._is_token(request.cookies.get(self._cookie, "")):
            return PlainTextResponse(_NO_TOKEN, 401)
        if "transfer-encoding" in request.headers:
            return PlainTextResponse("A request must say how long it is.", 411)
        if int(request.headers.get("content-length", 0)) > _LARGEST_BODY:
            return PlainTextResponse(f"That is larger than the limit on file size, {LARGEST_FILE:,} bytes.", 413)
        return None

    def _is_token(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(errors="replace"), self._token.encode())
