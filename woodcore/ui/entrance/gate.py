"""Every request passes here first: pages, pictures, uploads, downloads and the page's socket."""

from pathlib import Path
from urllib.parse import quote, urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from woodcore.access.sessions import holder_of
from woodcore.errors import WoodcoreError
from woodcore.hosts import HOW_TO_SET_UP, answers_to, is_loopback
from woodcore.ui.entrance import provider
from woodcore.ui.entrance.routes import SIGN_IN, return_from_provider
from woodcore.ui.session import cookie_name, served_workspace
from woodcore.workspace import Workspace

_POLICY_VIOLATION = 1008
_PROXY_HEADERS = ("x-forwarded-for", "x-forwarded-host", "x-real-ip", "forwarded")
_SAFEGUARDS = {
    "Content-Security-Policy": "img-src 'self' data: blob:; frame-ancestors 'self'",
    "Referrer-Policy": "same-origin",
}


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._guarded: set[Path] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        if refusal := self._refusal(request):
            closed = WebSocketClose(_POLICY_VIOLATION)
            await (refusal if scope["type"] == "http" else closed)(scope, receive, send)
            return
        admitted_as = scope.get("user")

        async def watched() -> Message:
            """A socket stays open for hours, so each message on it is checked again."""
            message = await receive()
            if message["type"] == "websocket.receive" and (
                self._refusal(request) or scope.get("user") != admitted_as
            ):
                await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
                return {"type": "websocket.disconnect", "code": _POLICY_VIOLATION}
            return message

        async def safeguarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update({k: own for k, own in _SAFEGUARDS.items() if k not in headers})
                if scope["path"].startswith("/media/"):
                    headers["Cache-Control"] = "no-store"
            await send(message)

        await self._app(scope, watched, safeguarded)

    def _refusal(self, request: HTTPConnection) -> Response | None:
        """Sets the scope's `user`."""
        request.scope["user"] = None
        origin, host = request.headers.get("origin"), request.headers.get("host", "")
        try:
            if origin and urlsplit(origin).netloc != host:
                return PlainTextResponse("This request came from another site.", 403)
            workspace, name = served_workspace(), urlsplit(f"//{host}").hostname
            # Losing the file of accounts must not throw a running server open.
            if workspace.has_sign_in or workspace.root in self._guarded:
                self._guarded.add(workspace.root)
                return _unless_signed_in(request, workspace, name)
        except ValueError:
            return PlainTextResponse("The address is malformed.", 400)
        except WoodcoreError, OSError:
            return PlainTextResponse("The workspace cannot be read. Run `woodcore check`.", 503)
        return _unless_local(request, name)


def _unless_local(request: HTTPConnection, host: str | None) -> Response | None:
    relayed = any(header in request.headers for header in _PROXY_HEADERS)
    if is_loopback(host) and request.client and is_loopback(request.client.host) and not relayed:
        return None
    return PlainTextResponse(
        f"Woodcore answers only on its own computer until sign-in is set up: {HOW_TO_SET_UP}",
        400,
    )


def _unless_signed_in(
    request: HTTPConnection, workspace: Workspace, host: str | None
) -> Response | None:
    if not answers_to(host, st.get_option("server.address")):
        return PlainTextResponse("Woodcore does not know this name. Serve it with --name.", 400)
    path = request.scope["path"]
    if path == "/" and (back := return_from_provider(request, workspace)):
        return back
    if account := holder_of(workspace.root, request.cookies.get(cookie_name(workspace))):
        request.scope["user"] = account.name
        return None
    if path == SIGN_IN or provider.needs(request):
        return None
    if request.scope.get("method") == "GET" and "text/html" in request.headers.get("accept", ""):
        wanted = quote(f"{path}?{request.url.query}".rstrip("?"))
        return RedirectResponse(f"{SIGN_IN}?next={wanted}", 303)
    return PlainTextResponse("You are not signed in. Reload the page.", 401)
