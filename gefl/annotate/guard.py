"""Keep other web sites out: they may neither read the documents nor send answers."""

import re
from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse

_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")  # any port, for the sake of SSH tunnels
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


async def guard(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
    if _is_own(request):
        response = await proceed(request)
    else:
        response = PlainTextResponse("Open the address that `gefl label` printed.", 403)
    response.headers.update(_HEADERS)
    return response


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
