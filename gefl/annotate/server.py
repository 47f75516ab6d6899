"""Serve one mode of the page on the loopback address, and to no other web site."""

import mimetypes
import os
import re
import socket
import sys
import threading
import webbrowser
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import uvicorn
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import FileResponse, JSONResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles

from gefl.support.errors import GeflError

Json = dict[str, Any]

_STATIC = Path(__file__).with_name("static")
_LOOPBACK = "127.0.0.1"
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")  # An SSH tunnel may use any port.
_SUBJECT = "Gefl-Subject"
_OTHER_SUBJECT = (
    "The server was restarted on other documents or files, so nothing here is saved. "
    "Reload the page."
)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def create_app(page: str, routes: APIRouter, subject: str) -> FastAPI:
    """The web application of one mode.

    Args:
        page: The name of its HTML file.
        routes: What it serves under /api.
        subject: A digest of what is being labelled, and of where answers go. A tab sends back the
            first one that it saw, and is refused by a server with another.
    """
    mimetypes.add_type("text/javascript", ".js")  # Windows can take it for plain text.
    app = FastAPI(openapi_url=None)
    app.include_router(routes, prefix="/api")
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/")
    def index() -> FileResponse:
        return FileResponse(_STATIC / page)

    @app.exception_handler(GeflError)
    def refuse(request: Request, error: Exception) -> Response:
        return JSONResponse({"error": str(error)}, 409)

    @app.middleware("http")
    async def guard(
        request: Request, proceed: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        if not _is_own(request):
            return PlainTextResponse("Open the address that `gefl label` printed.", 403, _HEADERS)
        if request.headers.get(_SUBJECT, subject) != subject:
            return JSONResponse({"error": _OTHER_SUBJECT}, 409, _HEADERS)
        response = await proceed(request)
        response.headers.update(_HEADERS | {_SUBJECT: subject})
        return response

    return app


def listen(port: int) -> socket.socket:
    """Open a port on the loopback address. Port 0 stands for any free one."""
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise GeflError(
            f"Cannot listen on port {port} ({os.strerror(error.errno or 0)}). "
            "Choose another with --port, or leave it out."
        ) from error
    # Otherwise each response's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    """The address at which a browser finds the page."""
    return f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"


def serve(app: FastAPI, listener: socket.socket, open_browser: bool) -> NoReturn:
    """Serve the page until Ctrl-C, which ends the process."""
    sys.setswitchinterval(0.0005)  # This lets an answer take the GIL from training at once.
    if open_browser:  # A browser that runs in the terminal would never return.
        threading.Thread(target=webbrowser.open, args=[address_of(listener)], daemon=True).start()
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
    os._exit(0)  # All is saved, and an ordinary exit would wait for the encoder's threads.


def _is_own(request: Request) -> bool:
    host = request.headers.get("host", "")
    own_origin = f"http://{host}"
    # Browsers send no Origin with a plain GET, but do say which site asked for it.
    is_foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
    return (
        bool(_OWN_HOST.fullmatch(host))
        and request.headers.get("origin", own_origin) == own_origin
        and not (is_foreign and request.url.path != "/")
    )
