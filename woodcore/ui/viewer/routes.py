"""What the viewer fetches and posts. Each address holds its desk's secret."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from woodcore.annotation.events import save_events
from woodcore.annotation.items import describe_images, similar_images
from woodcore.annotation.queues import QueueChoice, open_queue
from woodcore.audit.findings import Audit
from woodcore.collection.previews import PREVIEW_SIDE, SCREEN_SIDE, stored_detail, stored_preview
from woodcore.errors import WoodcoreError, describe
from woodcore.workspace import Workspace

CODE = Path(__file__).parent / "code"
_KEPT_BY_BROWSER = {"Cache-Control": "private, max-age=86400, immutable"}


@dataclass
class Desk:
    """One tab's access to one queue. It ends with the Streamlit session that holds it."""

    workspace: Workspace
    choice: QueueChoice
    audit: Audit | None
    secret: str = field(default_factory=secrets.token_urlsafe)
    queued: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        _desks[self.secret] = self


_desks: WeakValueDictionary[str, Desk] = WeakValueDictionary()


def _open(desk: Desk, asked: dict[str, Any]) -> object:
    queue = open_queue(desk.workspace, desk.choice, desk.audit)
    desk.queued = queue.images
    return {
        "length": len(queue.images),
        "start": queue.start,
        "marked": queue.marked,
        "total": queue.total,
    }


def _items(desk: Desk, asked: dict[str, Any]) -> object:
    return describe_images(desk.workspace, desk.queued[asked["start"] : asked["end"]], desk.audit)


def _similar(desk: Desk, asked: dict[str, Any]) -> object:
    return similar_images(desk.workspace, asked["image"], desk.audit)


def _save(desk: Desk, asked: dict[str, Any]) -> object:
    bookmark = (desk.choice.key, asked["at"]) if asked.get("at") else None
    return save_events(desk.workspace, asked["events"], bookmark)


_ANSWERS: dict[str, Callable[[Desk, dict[str, Any]], object]] = {
    "open": _open,
    "items": _items,
    "similar": _similar,
    "save": _save,
}


async def _answer(request: Request) -> Response:
    desk, answer = _desk(request), _ANSWERS.get(request.path_params["question"])
    if answer is None:
        raise HTTPException(404)
    try:
        return JSONResponse(await run_in_threadpool(answer, desk, await request.json()))
    except (WoodcoreError, OSError) as error:
        return Response(describe(error), 503, media_type="text/plain")


def _picture(request: Request) -> Response:
    workspace, name = _desk(request).workspace, request.path_params["name"]
    if not name.replace(".", "", 1).isalnum():
        raise HTTPException(404)
    stored, size = f"{name[:2]}/{name}", request.path_params["size"]
    if size in ("small", "screen"):
        picture = stored_preview(
            workspace, stored, PREVIEW_SIDE if size == "small" else SCREEN_SIDE
        )
    else:
        try:
            left, top, right, bottom = map(int, size.split(","))
            picture = stored_detail(workspace, stored, (left, top, right, bottom))
        except (ValueError, WoodcoreError, OSError):
            picture = None
    if picture is None:
        raise HTTPException(404)
    return Response(picture, media_type="image/jpeg", headers=_KEPT_BY_BROWSER)


def _code(request: Request) -> Response:
    for file in CODE.glob("*.js"):
        if file.name == request.path_params["name"]:
            return FileResponse(
                file, media_type="text/javascript", headers={"Cache-Control": "no-cache"}
            )
    raise HTTPException(404)


def _desk(request: Request) -> Desk:
    if desk := _desks.get(request.path_params["secret"]):
        return desk
    raise HTTPException(410, "Woodcore has been restarted. Reload the page.")


ROUTES = [
    Route("/viewer/code/{name}", _code),
    Route("/viewer/{secret}/{question}", _answer, methods=["POST"]),
    Route("/viewer/{secret}/{size}/{name}", _picture),
]
