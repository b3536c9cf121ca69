"""Gives contestants and the organiser their personal links."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from arena.context import Context
from arena.errors import ArenaError, UsageError, call, keyword
from arena.settings.values import checked, several, web_address
from arena.store.people import (
    ORGANISER,
    all_people,
    find_person,
    invited,
    new_token,
    organiser_is_invited,
)

log = logging.getLogger(__name__)

OWN_PAGE, ORGANISER_PAGE = "me.html", "organiser.html"
_ORGANISER_ID = "organiser"
_LOCAL_URL = "http://127.0.0.1:8000/"


@dataclass(frozen=True)
class InviteRow:
    """A person's new token. It is not stored, so it cannot be shown again."""

    id: str
    name: str | None
    email: str | None
    bot: str
    token: str
    link: str


def invite(
    context: Context, renew: str | Sequence[str] | bool, url: str | None, organiser: bool
) -> list[InviteRow]:
    """Makes a token for each person who has none, or else new ones for the ids in `renew`."""
    url = checked("url", web_address, url) or context.config.get("url")
    ids = () if isinstance(renew, bool) else checked("renew", several(str), renew) or ()
    if organiser:
        if set(ids) - {_ORGANISER_ID}:
            raise UsageError(
                "With " + keyword("organiser", True) + ", " + keyword("renew") + " takes no id",
                hint="renew people's links apart.",
            )
        return _invite_organiser(context, bool(renew), url)
    if renew is True:
        raise UsageError(keyword("renew") + " needs an id", hint="say whose link to replace.")
    with context.store(write=True) as store, store.writing():
        if not (people := all_people(store)):
            raise ArenaError(
                "There is nobody to invite",
                hint="read a class list with " + call("roster") + " first.",
            )
        if ids:
            people = list({(p := find_person(store, each)).id: p for each in ids}.values())
        else:
            done = invited(store)
            people = [person for person in people if person.id not in done]
        tokens = [new_token(store, person.id) for person in people]
    if not people:
        log.info("Everyone has a token already. Replace a lost one with " + keyword("renew") + ".")
    return [
        InviteRow(person.id, person.name, person.email, person.bot, token, link)
        for person, token, link in zip(people, tokens, _links(url, OWN_PAGE, tokens), strict=True)
    ]


def _invite_organiser(context: Context, renew: bool, url: str | None) -> list[InviteRow]:
    with context.store(write=True) as store, store.writing():
        if organiser_is_invited(store) and not renew:
            again = call("invite", organiser=True, renew=True)
            log.info("The organiser has a token already. Replace a lost one with " + again + ".")
            return []
        token = new_token(store, ORGANISER)
    return [InviteRow(_ORGANISER_ID, None, None, "", token, *_links(url, ORGANISER_PAGE, [token]))]


def _links(url: str | None, page: str, tokens: Sequence[str]) -> list[str]:
    if tokens and not url:
        log.warning("The links work only on this machine, as no " + keyword("url") + " is set.")
    # In the fragment, which a browser sends to no server or proxy.
    return [f"{(url or _LOCAL_URL).rstrip('/')}/{page}#token={token}" for token in tokens]
