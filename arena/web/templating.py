"""Fills the templates. Whatever they are given is escaped."""

import re
from datetime import UTC, datetime, tzinfo
from typing import Any

import jinja2
from jinja2.runtime import Context
from markupsafe import Markup, escape

from arena import __version__
from arena.engine.conditions import spell_option, table_sizes
from arena.entries import kit
from arena.hosting.uploads import spell_moment, spell_size, too_large
from arena.settings.declared import Terms
from arena.standings import columns, notices
from arena.text import counted, percent
from arena.web import addresses, frames, game_list, plots
from arena.web.site import Site

_ORDINALS = {1: "st", 2: "nd", 3: "rd"}


def content_policy(live: bool) -> str:
    """Gives the policy that allows no inline script or style, and nothing from another host."""
    own = "'self'" if live else "'self' file:"  # to some browsers each file is its own origin
    return (
        f"default-src 'none'; script-src {own}; style-src {own}; img-src {own} data:; "
        f"connect-src 'self'; frame-src {own}; form-action {own}; base-uri 'none'"
    )


def render(template: str, site: Site | None, **context: Any) -> str:
    shared: dict[str, Any] = {
        "site": site,
        "results": site and site.results,
        "terms": site and site.terms,
    }
    contest = site.contest if site else context.get("terms")
    shared |= {
        "title": contest and contest.title,
        "zone": zone_of(contest),
        "now": datetime.now(UTC),
    }
    return _environment.get_template(template).render(shared | context)


def _amount(number: int, noun: str = "") -> str:
    return counted(number, noun) if noun else f"{number:,}"


def _share(share: float | None, decimals: int = 1) -> str:
    return percent(share, decimals) or "\N{EN DASH}"


def _time(seconds: float | None) -> str:
    if seconds is None:
        return "\N{EN DASH}"
    return f"{seconds:.3g} s" if seconds > 0.999 else f"{round(seconds * 1000, 2):.3g} ms"


def _ordinal(number: int) -> str:
    return f"{number}{'th' if number % 100 // 10 == 1 else _ORDINALS.get(number % 10, 'th')}"


def zone_of(terms: Terms | None) -> tzinfo:
    """Gives the one time zone of all pages, which is the deadline's."""
    return (terms and terms.deadline and terms.deadline.tzinfo) or UTC


@jinja2.pass_context
def _moment(page: Context, timestamp: str) -> str:
    """Spells a stored time. The footer names its zone."""
    return f"{datetime.fromisoformat(timestamp).astimezone(page['zone']):%Y-%m-%d %H:%M}"


def _with_code(text: object) -> Markup:
    """Sets what stands between backticks as code."""
    return Markup(re.sub("`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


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
    surprising=notices.surprising,
    endings=notices.endings,
    restarts=notices.restarts,
    winners=notices.winners,
    conclusion=notices.conclusion,
    apart=notices.apart,
    round_name=notices.round_name,
    columns=columns.columns,
    explain_rank=columns.explain_rank,
    rating=columns.spell_rating,
    interval=columns.spell_interval,
    deadline=spell_moment,
    with_code=_with_code,
    size=spell_size,
)
_environment.globals.update(
    to=addresses,
    kit=kit,
    Axis=plots.Axis,
    content_policy=content_policy,
    arena_version=__version__,
    too_large=too_large,
)
