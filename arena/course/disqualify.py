"""Takes a contestant's bot out of future fields, or out of the contest with all its games."""

import logging

from arena.context import Context
from arena.course.rows import DisqualifyRow
from arena.entries import bots
from arena.entries.lookup import find_versions
from arena.errors import ArenaError, NotFoundError, UsageError, keyword, prefixed
from arena.rows import BotRow
from arena.standings.leaderboard import save_ratings
from arena.store.bots import disqualifications, latest_versions, set_disqualified
from arena.store.database import Store
from arena.store.people import all_people, find_person
from arena.store.uploads import DISQUALIFIED, cancel_waiting
from arena.text import counted, listed

log = logging.getLogger(__name__)


def disqualify(context: Context, bot: str, reason: str | None, undo: bool) -> DisqualifyRow:
    """Takes a bot's games out of everyone's ratings, or with `undo` counts them again."""
    if undo and reason is not None:
        raise UsageError(
            keyword("undo") + " takes no reason", hint="leave out " + keyword("reason") + "."
        )
    with context.store() as store:  # a wrong name should create no results folder
        name = _name_of(store, bot)
        if "@" in name:
            whole = name.partition("@")[0]
            raise ArenaError("A bot is disqualified with all its versions", hint=f"name '{whole}'.")
    with context.store(write=True) as store:
        with store.writing():
            reason = disqualifications(store).get(name, "") if reason is None else reason
            set_disqualified(store, name, None if undo else reason)
            dropped = [] if undo else cancel_waiting(store, name, DISQUALIFIED)
        if dropped:
            log.info("%s of %s left the queue.", counted(len(dropped), "upload"), name)
        save_ratings(store)
        if not undo and (others := _other_bots(store, name)):
            log.warning(
                "Its people have changed teams, and their other bots still count: %s; "
                "disqualify each that should not.",
                listed(others),
            )
    return DisqualifyRow(name, not undo, None if undo else reason or None)


def retire(context: Context, bot: str, undo: bool) -> BotRow:
    """Retires the bot of that name or that person, or with `undo` brings it back."""
    with context.store() as store:
        name = _name_of(store, bot)
        if name not in latest_versions(store) and any(p.bot == name for p in all_people(store)):
            raise ArenaError(f"{bot} has entered no bot", hint="there is nothing to retire.")
    return bots.retire(context, name, undo)


def _other_bots(store: Store, name: str) -> list[str]:
    """Lists the earlier and later bots of its people that are not disqualified."""
    people = all_people(store)
    histories = [{person.bot, *(bot for bot, _ in person.former_bots)} for person in people]
    theirs = {bot for history in histories if name in history for bot in history}
    in_use = {*latest_versions(store), *(person.bot for person in people)}
    return sorted((theirs & in_use) - disqualifications(store).keys())


def _name_of(store: Store, bot: str) -> str:
    """Finds the bot of that name, even an alias with no entry yet, or else that person's."""
    people = all_people(store)
    try:
        versions = find_versions(store, bot)
    except NotFoundError as no_bot:
        if any(person.bot == bot.casefold() for person in people):
            return bot.casefold()
        if not people:
            raise
        try:
            return find_person(store, bot).bot
        except NotFoundError as nobody:
            raise prefixed(no_bot.text + " ", nobody, NotFoundError) from None
    name = versions[0].name if versions else bot.casefold()
    if other := next((each for each in people if each.id == bot and each.bot != name), None):
        log.warning("'%s' means the bot of that name; that person's bot is %s.", bot, other.bot)
    return versions[0].label if "@" in bot else name
