"""Tells who is asking: by a token in a header, or by the cookie that a personal link left."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from arena.hosting.host import Host, Person, cookie_for

_COOKIE = "arena"
_COOKIE_SECONDS = 365 * 24 * 3600
_OWN_PAGE_HEADER = "X-Arena"


def visitor(request: Request, host: Host) -> Person | None:
    """Finds the person whose browser it is."""
    cookie = request.cookies.get(_COOKIE)
    return host.identify(cookie, cookie=True) if cookie else None


def contestant(request: Request, host: Host) -> Person:
    """Finds the person who asks, or refuses the request. A token goes before a cookie."""
    if token := _token(request):
        person = host.identify(token)
        problem = "That token is wrong or was replaced; ask the organiser for a new link."
    else:
        person = visitor(request, host)
        problem = "Send your token as 'Authorization: Bearer TOKEN', or open your personal link."
        if person and request.method not in ("GET", "HEAD"):
            _require_own_page(request)
    if not person:
        raise HTTPException(401, problem, {"WWW-Authenticate": "Bearer"})
    return person


def sign_in(request: Request, host: Host) -> Response:
    """Exchanges a token for a cookie."""
    contestant(request, host)
    response = Response(status_code=204)
    if token := _token(request):
        _set_cookie(request, response, cookie_for(token), _COOKIE_SECONDS)
    return response


def sign_out(request: Request, host: Host) -> Response:
    _require_own_page(request)
    _set_cookie(request, response := Response(status_code=204), "", 0)
    return response


def _token(request: Request) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _require_own_page(request: Request) -> None:
    """Refuses what another site made a browser send.

    Such a site cannot add a header without a leave that we never give. Unlike a comparison of
    Origin with Host, this needs nothing of a proxy.
    """
    site = request.headers.get("Sec-Fetch-Site", "same-origin")
    if _OWN_PAGE_HEADER not in request.headers or site != "same-origin":
        raise HTTPException(403, "That request did not come from your own page; send it there.")


def _set_cookie(request: Request, response: Response, value: str, seconds: int) -> None:
    # With no path, a browser keeps it to the folder that it asked in, whatever a proxy calls that.
    secure = request.headers.get("Origin", "").startswith("https:")
    response.set_cookie(_COOKIE, value, seconds, path=None, secure=secure, httponly=True)
