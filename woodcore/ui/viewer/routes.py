"""What the viewer fetches and posts. Each address holds its desk's secret."""

from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from woodcore.collection.previews import PREVIEW_SIDE, SCREEN_SIDE, stored_detail, stored_preview
from woodcore.errors import WoodcoreError, describe
from woodcore.ui.viewer.desks import DESKS, Desk

CODE = Path(__file__).parent / "code"
_KEPT_BY_BROWSER = {"Cache-Control": "private, max-age=86400, immutable"}


async def _answer(request: Request) -> Response:
    answer = _desk(request).answers.get(request.path_params["question"])
    if answer is None:
        raise HTTPException(404)
    try:
        return JSONResponse(await run_in_threadpool(answer, await request.json()))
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
        except ValueError, WoodcoreError, OSError:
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
    desk = DESKS.get(request.path_params["secret"])
    if desk and desk.workspace.user == request.user:
        return desk
    raise HTTPException(410, "Woodcore has been restarted. Reload the page.")


ROUTES = [
    Route("/viewer/code/{name}", _code),
    Route("/viewer/{secret}/{question}", _answer, methods=["POST"]),
    Route("/viewer/{secret}/{size}/{name}", _picture),
]
