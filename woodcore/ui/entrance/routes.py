"""Signing in and out. These are plain pages, since only a response can set a cookie."""

import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qsl

from jinja2 import Template
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from woodcore.access import sessions
from woodcore.access.register import Account, read_register
from woodcore.ui.entrance import provider
from woodcore.ui.navigation import landing_page
from woodcore.ui.session import cookie_name, served_workspace
from woodcore.workspace import Workspace

SIGN_IN = "/sign-in"
_FORM = Template((Path(__file__).parent / "sign_in.html").read_text("utf-8"), autoescape=True)
_LONGEST_FORM = 4096
_doorkeeper = sessions.Doorkeeper()


async def _sign_in(request: Request) -> Response:
    workspace = served_workspace()
    if not workspace.has_sign_in:
        return _form(request, "Sign-in is not set up.", 404)
    if request.method != "POST":
        return _form(request)
    body = b""
    async for piece in request.stream():
        if len(body := body + piece) > _LONGEST_FORM:
            return _form(request, "The name or the password is too long.", 413)
    typed = dict(parse_qsl(body.decode(errors="replace")))
    name, address = typed.get("name", ""), request.client.host if request.client else ""
    try:
        admit, password = _doorkeeper.admit, typed.get("password", "")
        account = await run_in_threadpool(admit, workspace.root, name, password, address)
    except sessions.WrongPassword as error:
        return _form(request, str(error), 401, name)
    except sessions.TooManyTries as error:
        return _form(request, str(error), 429, name)
    return _welcome(request, workspace, account)


def _sign_out(request: Request) -> Response:
    workspace, response = served_workspace(), RedirectResponse(SIGN_IN, 303)
    if request.user:
        with suppress(OSError):  # on a full disk, this browser at least is signed out
            sessions.end_sessions(workspace.root, request.user)
    response.delete_cookie(cookie_name(workspace))
    return response


def return_from_provider(request: HTTPConnection, workspace: Workspace) -> Response | None:
    """Exchanges Streamlit's cookie for a session of Woodcore's, which can be ended."""
    if not (given := [name for name in request.cookies if name.startswith(provider.COOKIES)]):
        return None
    email = provider.vouched_email(request)
    if email and (account := read_register(workspace.root).find(email)):
        response = _welcome(request, workspace, account)
    elif email:
        response = _form(request, f"{email} has no account here. Ask an administrator.", 403)
    else:
        response = _form(request, "The provider gave no confirmed email address. Try again.", 403)
    for name in given:
        response.delete_cookie(name)
    return response


def _welcome(request: HTTPConnection, workspace: Workspace, account: Account) -> Response:
    wanted = request.query_params.get("next", "")
    own_page = re.fullmatch(r"/[a-z]+(\?[\w=&%-]*)?", wanted)
    response = RedirectResponse(wanted if own_page else f"/{landing_page(account.roles)}", 303)
    response.set_cookie(
        cookie_name(workspace),
        sessions.token_for(workspace.root, account),
        max_age=sessions.SESSION_SECONDS,
        httponly=True,
        samesite="lax",
        secure="https" in (request.url.scheme, request.headers.get("x-forwarded-proto")),
    )
    return response


def _form(request: HTTPConnection, fault: str = "", status: int = 200, name: str = "") -> Response:
    page = _FORM.render(
        fault=fault,
        name=name,
        next=request.query_params.get("next", ""),
        provider=provider.is_offered() and provider.START,
    )
    return HTMLResponse(page, status, {"Cache-Control": "no-store"})


ROUTES = [
    Route(SIGN_IN, _sign_in, methods=["GET", "POST"]),
    Route("/sign-out", _sign_out, methods=["POST"]),
    Route("/signed-in", lambda request: Response(status_code=204)),
]
