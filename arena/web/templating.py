"""Fills the templates. Whatever they are given is escaped."""

from datetime import UTC, datetime
from typing import Any

import jinja2

from arena import __version__
from arena.engine.conditions import spell_option, table_sizes
from arena.hosting.uploads import spell_moment, spell_size, too_large
from arena.settings.declared import Terms
from arena.standings import notices
from arena.text import chance, counted
from arena.web import addresses, frames, game_list, plots
from arena.web.site import Site

_ORDINALS = {1: "st", 2: "nd", 3: "rd"}


def content_policy(live: bool) -> str:
    """Gives the policy that allows no inline script or style, and nothing from another host."""
    own = "'self'" if live else "'self' file:"  # to some browsers each file is its own origin
    return (
        f"default-src 'none'; script-src {own}; style-src {own}; img-src {own}; "
        f"connect-src 'self'; form-action {own}; base-uri 'none'"
    )


def render(template: str, site: Site | None, **context: Any) -> str:
    shared = {"site": site, "results": site and site.results, "terms": site and site.terms}
    return _environment.get_template(template).render(shared | context)


def _amount(number: int, noun: str = "") -> str:
    return counted(number, noun) if noun else f"{number:,}"


def _share(share: float | None, decimals: int = 1) -> str:
    return "\N{EN DASH}" if share is None else format(share, f".{decimals}%")


def _time(seconds: float | None) -> str:
    if seconds is None:
        return "\N{EN DASH}"
    return f"{seconds:.3g} s" if seconds > 0.999 else f"{round(seconds * 1000, 2):.3g} ms"


def _ordinal(number: int) -> str:
    return f"{number}{'th' if number % 100 // 10 == 1 else _ORDINALS.get(number % 10, 'th')}"


def _moment(timestamp: str, terms: Terms | None = None) -> str:
    """Spells a stored time, in the zone of the contest's deadline if there is one."""
    zone = terms.deadline.tzinfo if terms and terms.deadline else UTC
    return spell_moment(datetime.fromisoformat(timestamp).astimezone(zone).replace(second=0))


_environment = jinja2.Environment(
    loader=jinja2.PackageLoader("arena.web"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.filters.update(
    amount=_amount,
    share=_share,
    time=_time,
    ordinal=_ordinal,
    moment=_moment,
    over_time=plots.over_time,
    heat=plots.heat,
    verdict=frames.verdict,
    facts=game_list.facts,
    option=spell_option,
    table_sizes=table_sizes,
    describe=notices.describe,
    caveats=notices.caveats,
    restarts=notices.restarts,
    conclusion=notices.conclusion,
    apart=notices.apart,
    round_name=notices.round_name,
    chance=chance,
    deadline=spell_moment,
    size=spell_size,
)
_environment.globals.update(
    to=addresses,
    Axis=plots.Axis,
    content_policy=content_policy,
    arena_version=__version__,
    too_large=too_large,
)
