"""Tells who is asking: by a token in a header, or by the cookie that a personal link left."""

import re

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from arena.hosting.host import Host, Person, cookie_for

_COOKIE = "arena"
ORGANISER_COOKIE = "arena-organiser"
"""Apart, so that an organiser can try a contestant's link in the same browser."""
_MOST_COOKIES = 8
_COOKIE_SECONDS = 365 * 24 * 3600
_OWN_PAGE_HEADER = "X-Arena"


class Audiences:
    """Who may see a route. Each method finds the one who asks, or refuses the request."""

    def __init__(self, host: Host) -> None:
        self._host = host

    def contestant(self, request: Request) -> Person:
        """Admits anyone on the roster. A token goes before a cookie."""
        if token := _token(request):
            person = self._host.identify(token)
            problem = "That token is wrong or was replaced; ask the organiser for a new link."
        else:
            people = (self._host.identify(each, cookie=True) for each in _cookies(request))
            person = next(filter(None, people), None)
            problem = (
                "Send your token as 'Authorization: Bearer TOKEN', or open your personal link."
            )
            if person and request.method not in ("GET", "HEAD"):
                _require_own_page(request)
        if not person:
            raise HTTPException(401, problem, {"WWW-Authenticate": "Bearer"})
        return person

    def organiser(self, request: Request) -> None:
        """Admits only the organiser, whose routes change nothing."""
        token = _token(request)
        secrets = [token] if token else _cookies(request, ORGANISER_COOKIE)
        if not any(self._host.is_organiser(each, cookie=not token) for each in secrets):
            problem = (
                "This is for the organiser; open the newest link of `arena invite --organiser`."
            )
            raise HTTPException(401, problem, {"WWW-Authenticate": "Bearer"})


async def sign_in(request: Request, _: object, cookie: str = _COOKIE) -> Response:
    """Exchanges a token for a cookie."""
    response = Response(status_code=204)
    if token := _token(request):
        _set_cookie(request, response, cookie, cookie_for(token), _COOKIE_SECONDS)
    return response


async def sign_out(request: Request, _: None, cookie: str = _COOKIE) -> Response:
    _require_own_page(request)
    _set_cookie(request, response := Response(status_code=204), cookie, "", 0)
    return response


def _token(request: Request) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _cookies(request: Request, name: str = _COOKIE) -> list[str]:
    """Lists ours. A contest whose path lies below another's is sent the cookies of both."""
    sent = ";".join(request.headers.getlist("Cookie"))
    return re.findall(rf"(?:^|;) *{name}=(\w+)", sent)[:_MOST_COOKIES]


def _require_own_page(request: Request) -> None:
    """Refuses a cross-site request forgery.

    Another site can add a header only after a CORS preflight, which is never granted. Unlike a
    comparison of Origin with Host, this works behind any proxy.
    """
    site = request.headers.get("Sec-Fetch-Site", "same-origin")
    if _OWN_PAGE_HEADER not in request.headers or site != "same-origin":
        raise HTTPException(403, "That request did not come from your own page; send it there.")


def _set_cookie(request: Request, response: Response, name: str, value: str, seconds: int) -> None:
    # With no path, a browser keeps it to the folder that it asked in, whatever a proxy calls that.
    secure = request.headers.get("Origin", "").startswith("https:")
    response.set_cookie(name, value, seconds, path=None, secure=secure, httponly=True)
