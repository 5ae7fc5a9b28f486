"""What the page can ask for. These routes serve that page alone, and are no public interface."""

import base64
from collections.abc import Callable

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from reread.graphs.text import NAMES
from reread.graphs.values import RereadError
from reread.graphs.values.errors import without_remedy
from reread.render.html.templates import asset
from reread.service.transcript import Transcript
from reread.sources import limits
from reread.sources.images import fetch_image
from reread.web.desk import Desk, OpenReading
from reread.web.messages import follow_up, is_number, numbers_in, opening
from reread.web.refusals import PageRefusal, worded
from reread.web.updates import Updates
from reread.web.views import language_of, view

Handler = Callable[[Desk, Request, FormData], Response]

_ASSETS = {
    "report.css": "render.html",
    "report.js": "render.html",
    **dict.fromkeys(
        ["page.css", "page.js", "server.js", "home.js", "reading.js", "morph.js", "icon.svg"], "web"
    ),
}
_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_LISTED, _FAILURES_LISTED = 50, 3


def page(desk: Desk, request: Request, form: FormData) -> Response:
    bookmarklet = " ".join(
        line.strip() for line in asset("web/bookmarklet.js").splitlines() if not line.strip().startswith("//")
    )
    languages = {"en": "English", "ko": "한국어"}
    languages |= dict(
        sorted(((c, n) for c, n in NAMES.items() if c not in languages), key=lambda pair: pair[1])
    )
    values = {"bookmarklet": bookmarklet, "languages": languages, "most_bytes": limits.BYTES.most}
    return HTMLResponse(view("page.html", language_of(request), **values))


def file(desk: Desk, request: Request, form: FormData) -> Response:
    if (name := request.path_params["name"]) not in _ASSETS:
        return Response(status_code=404)
    return Response(asset(f"{_ASSETS[name]}/{name}"), media_type=_TYPES[name.rpartition(".")[2]])


def status(desk: Desk, request: Request, form: FormData) -> Response:
    services = desk.services()
    models = services.gateway.names if services.gateway else []
    return HTMLResponse(
        view("status.html", language_of(request), models=models, saves=services.environment.save)
    )


def library(desk: Desk, request: Request, form: FormData) -> Response:
    query, more = request.query_params.get("query", "").strip(), request.query_params.get("more", "")
    limit = _LISTED * (1 + int(more) if is_number(more) and len(more) < 5 else 1)
    posts = desk.library.search(query, limit + 1) if query else desk.library.posts(limit + 1)
    stored = {} if query else desk.library.conversations.others(limit + 1)
    held = [] if query else desk.readings
    failed = [each for each in held if not (each.is_running or each.state[0].replies)]
    readings = [each for each in held if each not in failed[_FAILURES_LISTED:]]
    values = {
        "posts": posts[:limit],
        "readings": readings,
        "stored": [*stored.items()][:limit],
        "has_more": max(len(posts), len(stored)) > limit,
    }
    return HTMLResponse(view("library.html", language_of(request), query=query, **values))


def remove(desk: Desk, request: Request, form: FormData) -> Response:
    posts = numbers_in(form)
    readings, conversations = ([*map(str, form.getlist(name))] for name in ("readings", "conversations"))
    desk.dismiss(readings + conversations, [*map(desk.library.article, posts)])
    if posts:
        desk.library.remove(posts)
    if stored := [*filter(desk.library.conversations.get, conversations)]:
        desk.library.conversations.remove(stored)
    return Response(status_code=204)


def begin(desk: Desk, request: Request, form: FormData) -> Response:
    desk.start(reading := OpenReading(Transcript(desk.library)), opening(form, desk.library))
    return JSONResponse({"id": reading.id})


def send(desk: Desk, request: Request, form: FormData) -> Response:
    reading = desk.open(request.path_params["id"])
    transcript, attempt = reading.state
    posts = {
        name: post for name, post in transcript.thread.posts.items() if name in transcript.thread.current
    }
    desk.start(reading, attempt.message if attempt and "again" in form else follow_up(form, {**posts}))
    return JSONResponse({"id": reading.id})


def stop(desk: Desk, request: Request, form: FormData) -> Response:
    desk.open(request.path_params["id"]).stop()
    return Response(status_code=204)


def events(desk: Desk, request: Request, form: FormData) -> Response:
    updates = Updates(desk.open(request.path_params["id"]), language_of(request))
    return StreamingResponse(updates.stream(), media_type="text/event-stream")


def picture(desk: Desk, request: Request, form: FormData) -> Response:
    """The server fetches it, under the address rule, so that the page itself loads nothing remote."""
    try:
        data, suffix = fetch_image(
            str(form.get("src")), str(form.get("page", "")), desk.services().environment
        )
    except RereadError as error:
        raise PageRefusal("no_picture", cause=without_remedy(error)) from None
    kind = _TYPES.get(suffix, f"image/{suffix}")
    return PlainTextResponse(f"data:{kind};base64,{base64.b64encode(data).decode()}")


def application(desk: Desk) -> Starlette:
    def route(method: str, path: str, handler: Handler) -> Route:
        async def endpoint(request: Request) -> Response:
            async with request.form(max_part_size=limits.BYTES.most) as form:
                try:
                    return await run_in_threadpool(handler, desk, request, form)
                except RereadError as error:
                    status = error.status if isinstance(error, PageRefusal) else 400
                    return PlainTextResponse(worded(error, language_of(request)), status)

        return Route(path, endpoint, methods=[method])

    routes = [
        route("GET", "/", page),
        route("GET", "/assets/{name}", file),
        route("GET", "/api/status", status),
        route("GET", "/api/library", library),
        route("POST", "/api/library/remove", remove),
        route("POST", "/api/readings", begin),
        route("GET", "/api/readings/{id}", events),
        route("POST", "/api/readings/{id}", send),
        route("POST", "/api/readings/{id}/stop", stop),
        route("POST", "/api/picture", picture),
    ]
    most_bytes = limits.BYTES.most + 100_000  # a form has more than its file
    return Starlette(routes=routes, max_body_size=most_bytes)
