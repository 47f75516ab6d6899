"""Serve one mode of the page on the loopback address."""

import mimetypes
import os
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import uvicorn
from fastapi import APIRouter, FastAPI, Request
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from gefl.annotate.guard import guard
from gefl.support.errors import GeflError

_STATIC = Path(__file__).with_name("static")
_LOOPBACK = "127.0.0.1"


def create_app(page: str, routes: APIRouter) -> FastAPI:
    mimetypes.add_type("text/javascript", ".js")  # Windows can call it plain text
    app = FastAPI(openapi_url=None)
    app.middleware("http")(guard)
    app.include_router(routes, prefix="/api")
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/")
    def index() -> FileResponse:
        return FileResponse(_STATIC / page)

    @app.exception_handler(GeflError)
    def refuse(request: Request, error: GeflError) -> JSONResponse:
        return JSONResponse({"error": str(error)}, 409)

    return app


def listen(port: int) -> socket.socket:
    """Port 0 is any free one."""
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise GeflError(
            f"Cannot listen on port {port} ({os.strerror(error.errno or 0)}). "
            "Choose another with --port, or leave it out."
        ) from error
    # Else each response's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    return f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"


def serve(app: FastAPI, listener: socket.socket, open_browser: bool) -> None:
    """Until Ctrl-C."""
    sys.setswitchinterval(0.0005)  # an answer gets the GIL back from training at once
    if open_browser:  # a browser in the terminal would not return
        threading.Thread(target=webbrowser.open, args=[address_of(listener)], daemon=True).start()
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
