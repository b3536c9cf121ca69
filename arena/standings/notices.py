"""The sentences that go with a leaderboard, in the terminal and on the pages alike."""

from collections.abc import Sequence
from math import ceil, floor, log10

from arena.engine.conditions import Conditions, spell_option
from arena.engine.registry import family_games, installed_games
from arena.ratings.fit import Estimate, Group
from arena.standings.leaderboard import Leaderboard
from arena.store.tournaments import Tournament
from arena.text import counted

SAFE_SEED_LENGTH = 20
_SMALL_GAP = 10


def describe(conditions: Conditions) -> str:
    """Words the conditions, such as "Kuhn poker, 2 players, 1 s a move", and unusual options."""
    rules = (installed_games() | family_games([conditions.game])).get(conditions.game)
    move_time = conditions.move_time
    parts = [
        rules.title if rules else conditions.game,
        f"{conditions.players} players",
        f"{move_time:g} s a move" if move_time >= 1 else f"{move_time * 1000:g} ms a move",
    ]
    defaults = {name: option.default for name, option in rules.options.items()} if rules else {}
    for name, value in conditions.options.items():
        if name not in defaults or defaults[name] != value:
            parts.append(f"{name}={spell_option(value)}")
    if conditions.opening_moves:
        parts.append(counted(conditions.opening_moves, "random opening move"))
    if rules is None or rules.version != conditions.rules_version:
        parts.append(f"rules version {conditions.rules_version}, which is not installed")
    return ", ".join(parts)


def describe_gain(gain: Estimate) -> str:
    if gain.vague:
        return "too few games to tell"
    return f"{round(gain.elo):+} Elo (95%: {round(gain.low):+} to {round(gain.high):+})"


def caveats(board: Leaderboard) -> list[str]:
    """What may have let a bot know more than the rules show it."""
    found = []
    if short := [t for t in board.tournaments if len(t.plan.seed) < SAFE_SEED_LENGTH]:
        found.append(
            f"{_named(short)} had a short seed, which a bot could guess to learn the cards."
        )
    if unconfined := [t for t in board.tournaments if not t.plan.sandboxed]:
        found.append(
            f"{_named(unconfined)} ran without the sandbox, so a bot could read or remember cards."
        )
    versions = [standing.version for standing in board.standings]
    remote = [version.label for version in versions if version.entrant.remote]
    if remote and not all(each.plan.fresh_deals for each in board.tournaments):
        found.append(f"A remote bot can remember a deal from another seat: {', '.join(remote)}.")
    return found


def restarts(board: Leaderboard) -> list[str]:
    """Says whose process was replaced with several games under way, which is no fault."""
    return [
        f"{each.version.label} got a new process with {counted(each.tally.retries, 'game')} under "
        "way. They went on one at a time, and none was lost for that."
        for each in board.standings
        if each.tally.retries
    ]


def close_call(board: Leaderboard) -> str | None:
    """Says so if one tournament leaves first place open, and what would settle it."""
    top = [standing.version.label for standing in board.standings if standing.group == 1]
    if len(top) < 2:
        return None
    group, first = board.groups[0], top[0]
    rivals = [bot for bot in top[1:] if group.difference(first, bot).low <= 0]
    if not rivals:
        return None
    if group.difference(first, rivals[0]).vague:
        return "Too few games to call a winner; play more deals."
    others = f" and {len(rivals) - 3} more" if len(rivals) > 3 else ""
    opening = f"Too close to call: {first} is not clear of {', '.join(rivals[:3])}{others}."
    deals = sum(table.sums.deals for table in board.tables) / len(board.tables)
    return f"{opening} {what_would_settle(group, first, rivals[0], deals)}"


def what_would_settle(group: Group, first: str, rival: str, deals: float) -> str:
    """Says how many more deals would part two bots. An early tie is not taken for a small gap."""
    gap = group.difference(first, rival)
    growth = group.growth_to_show(first, rival, max(gap.elo, _SMALL_GAP))
    more = f"{_rounded_up(max(1.0, deals * (growth - 1))):,} more deals a table"
    if gap.elo >= _SMALL_GAP:
        return f"If the gap holds, about {more} would settle it."
    if growth > 1:
        return f"They are level so far; about {more} would show a gap of {_SMALL_GAP} Elo."
    return f"Its lead over {rival} is at most {ceil(gap.high)} Elo."


def _rounded_up(number: float) -> int:
    """Rounds up to two figures."""
    step: int = 10 ** max(0, floor(log10(number)) - 1)
    return ceil(number / step) * step


def _named(tournaments: Sequence[Tournament]) -> str:
    ids = [str(tournament.id) for tournament in tournaments]
    if len(ids) == 1:
        return f"Tournament {ids[0]}"
    last = ids.pop() if len(ids) <= 6 else f"{len(ids) - 5} more"
    return f"Tournaments {', '.join(ids[:5])} and {last}"
