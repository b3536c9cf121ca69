"""Every bot that can be named, the house bots included before they are stored."""

from dataclasses import dataclass

from arena.errors import suggest
from arena.hosting.entrant import Claims
from arena.shipped import house_bots
from arena.store.bots import Version, all_versions, latest_versions, versions_named
from arena.store.database import NotFoundError, Store
from arena.tournament.field import house_claims


@dataclass(frozen=True)
class Listed:
    label: str
    name: str
    claims: Claims
    house: bool
    latest: bool = True
    retired: bool = False
    number: int | None = None
    author: str | None = None
    address: str | None = None
    submitted_at: str | None = None


def roster(store: Store) -> list[Listed]:
    """Submitted bots first, by name and version."""
    latest = latest_versions(store)
    listed = [_listed(each, latest[each.name]) for each in all_versions(store) if each.number]
    listed += [
        Listed(name, name, house_claims(file), house=True)
        for name, file in house_bots().items()
        if name not in latest
    ]
    return sorted(listed, key=lambda each: (each.house, each.name, each.number))


def versions_of(store: Store, bot: str) -> list[Version]:
    """As `versions_named`, but a house bot that is not stored yet has none and is no mistake."""
    try:
        return versions_named(store, bot)
    except NotFoundError:
        if bot.casefold() in house_bots():
            return []
        if "@" in bot:
            raise
        known = {*house_bots(), *latest_versions(store)}
        raise NotFoundError(f"There is no bot '{bot}'; {suggest(bot, known)}") from None


def _listed(version: Version, latest: Version) -> Listed:
    return Listed(
        label=version.label,
        name=version.name,
        claims=version.claims,
        house=version.house,
        latest=version == latest,
        retired=version.retired,
        number=version.number,
        author=version.author,
        address=version.program.manifest.address,
        submitted_at=version.submitted_at,
    )
