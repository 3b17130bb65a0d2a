"""The institution's own sign-in, through Streamlit's OpenID Connect."""

import json
import re
import secrets
import time
import tomllib
from typing import Any

import streamlit as st
from starlette.requests import HTTPConnection
from streamlit.auth_util import get_cookie_with_chunks
from streamlit.web.server.server_util import get_cookie_secret
from streamlit.web.server.starlette.starlette_app_utils import decode_signed_value
from streamlit.web.server.starlette.starlette_server_config import (
    TOKENS_COOKIE_NAME,
    USER_COOKIE_NAME,
)

from woodcore.errors import WoodcoreError
from woodcore.workspace import Workspace

FILE = "provider.toml"
START = "/?sign-in=provider"
COOKIES = (USER_COOKIE_NAME, TOKENS_COOKIE_NAME)
_SETTINGS = ("redirect_uri", "client_id", "client_secret", "server_metadata_url")
_FRESH_FOR_SECONDS = 600
# `st.login` runs in a page, so Streamlit's own code and an empty page must load. They hold no data.
_NEEDED = re.compile(
    r"/(auth/login|oauth2callback|_stcore/(stream|health|host-config)|static(/[\w-][\w.-]*)+)"
)


def streamlit_secrets(workspace: Workspace) -> dict[str, Any] | None:
    if not (file := workspace.root / FILE).exists():
        return None
    try:
        settings = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise WoodcoreError(f"{file} cannot be read ({error}). Correct it.") from error
    if missing := [name for name in _SETTINGS if not settings.get(name)]:
        raise WoodcoreError(f"{file} lacks {', '.join(missing)}. Ask the provider's keeper for it.")
    # Streamlit's cookie is exchanged for ours at once, so its key need not outlive the server.
    return {"auth": settings | {"cookie_secret": secrets.token_hex()}}


def is_offered() -> bool:
    return st.secrets.load_if_toml_exists() and "auth" in st.secrets


def needs(request: HTTPConnection) -> bool:
    """Whether signing in at the provider needs this request to pass."""
    path = request.scope["path"]
    return is_offered() and (
        f"{path}?{request.url.query}" == START or bool(_NEEDED.fullmatch(path))
    )


def vouched_email(request: HTTPConnection) -> str | None:
    """Of someone who has just come back from the provider."""

    def verified(name: str) -> bytes | None:
        value = request.cookies.get(name)
        return decode_signed_value(get_cookie_secret(), name, value.encode()) if value else None

    claims = json.loads(get_cookie_with_chunks(verified, USER_COOKIE_NAME) or "{}")
    fresh = time.time() - claims.get("iat", 0) < _FRESH_FOR_SECONDS
    confirmed = str(claims.get("email_verified")).lower() != "false"  # some never say
    # Anything but an address could pass for the name of a local account.
    return claims["email"] if fresh and confirmed and "@" in str(claims.get("email")) else None
