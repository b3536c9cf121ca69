"""Gives contestants their personal links."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from arena.context import Context
from arena.errors import ArenaError, call, keyword
from arena.settings.values import checked, several, web_address
from arena.store.people import all_people, find_person, invited, new_token

log = logging.getLogger(__name__)

OWN_PAGE = "me.html"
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


def invite(context: Context, renew: str | Sequence[str], url: str | None) -> list[InviteRow]:
    """Makes a token for each person who has none, or else new ones for the ids in `renew`."""
    url = checked("url", web_address, url) or context.config.get("url")
    with context.store(write=True) as store, store.writing():
        if not (people := all_people(store)):
            raise ArenaError(
                "There is nobody to invite",
                hint="read a class list with " + call("roster") + " first.",
            )
        if ids := checked("renew", several(str), renew):
            people = list({(p := find_person(store, each)).id: p for each in ids}.values())
        else:
            done = invited(store)
            people = [person for person in people if person.id not in done]
        tokens = [new_token(store, person.id) for person in people]
    if not people:
        log.info("Everyone has a token already. Replace a lost one with " + keyword("renew") + ".")
    elif not url:
        log.warning("The links work only on this machine, as no " + keyword("url") + " is set.")
    # In the fragment, which a browser sends to no server or proxy.
    page = f"{(url or _LOCAL_URL).rstrip('/')}/{OWN_PAGE}#token="
    return [
        InviteRow(person.id, person.name, person.email, person.bot, token, page + token)
        for person, token in zip(people, tokens, strict=True)
    ]
