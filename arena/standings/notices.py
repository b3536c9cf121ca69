"""The sentences that go with a leaderboard, in the terminal and on the pages alike."""

from collections.abc import Sequence
from math import ceil, floor, log10
from typing import Literal

from arena.engine.conditions import Conditions, spell_option, spell_rule
from arena.engine.registry import family_games, installed_games
from arena.ratings.group import Estimate, Group
from arena.standings.leaderboard import Leaderboard
from arena.store.tournaments import Tournament
from arena.text import counted, listed

Verdict = Literal["settled", "too_close", "undecided"]

SAFE_SEED_LENGTH = 20
_SURPRISES_NAMED = 3


def describe(conditions: Conditions) -> str:
    """Words the conditions, such as "Kuhn poker, 2 players, 1 s a move", and unusual options."""
    rules = (installed_games() | family_games([conditions.game])).get(conditions.game)
    move_time = conditions.move_time
    parts = [
        rules.title if rules else conditions.game,
        f"{conditions.players} players",
        f"{move_time:g} s a move" if move_time >= 1 else f"{move_time * 1000:g} ms a move",
    ]
    if conditions.time_bank:
        parts.append(f"a time bank of {conditions.time_bank:g} s")
    defaults = {name: option.default for name, option in rules.options.items()} if rules else {}
    for name, value in conditions.options.items():
        if name not in defaults or defaults[name] != value:
            parts.append(f"{name}={spell_option(value)}")
    if book := conditions.openings:
        parts.append(f"{counted(book.size, 'opening')} from {book.name}")
    if conditions.opening_moves:
        parts.append(counted(conditions.opening_moves, "random opening move"))
    for name, rule in ("resign", conditions.resign), ("draw", conditions.draw):
        if rule:
            parts.append(f"{name} {spell_rule(rule)}")
    if rules is None or rules.version != conditions.rules_version:
        missing = "" if conditions.playable else ", which is not installed"
        parts.append(f"rules version {conditions.rules_version}{missing}")
    return ", ".join(parts)


def describe_length(conditions: Conditions, deals: int) -> str:
    """Words so many deals, or their games where there are no cards."""
    noun, each_deal = _unit_of_play(conditions)
    return counted(deals * each_deal, noun.removesuffix("s"))


def describe_gain(gain: Estimate) -> str:
    if gain.vague:
        return "too few games to tell"
    value, low, high = (gain.spell(each, "+") for each in (gain.value, gain.low, gain.high))
    return f"{value} {gain.scale.unit} (95%: {low} to {high})"


def apart(board: Leaderboard) -> str:
    """Says why a further group of standings is ranked apart."""
    if board.scored:
        return "These met other opponents than the bots above, so their mean scores do not compare."
    return "No chain of games links these to the bots above, so the Elos do not compare."


def caveats(board: Leaderboard) -> list[str]:
    """Says what may make the standings unfair or misleading."""
    found = []
    if names := sorted({version.name for version in board.disqualified}):
        effect = "" if board.bracket else " Their games count for nobody."
        found.append(f"Disqualified: {listed(names, len(names))}.{effect}")
    games = sum(each.games_played for each in board.tournaments)
    if board.conditions.openings:
        if board.repeats:
            found.append(
                f"{board.repeats:,} of these {games:,} games repeat others move for move, so they "
                "narrow no interval. A larger book would give more that differ."
            )
    elif (distinct := sum(each.distinct_games for each in board.tournaments)) < games / 2:
        found.append(
            f"Only {distinct:,} of these {games:,} games differ, so the intervals say little "
            "about other positions. The setting opening-moves would vary them."
        )
    shares = [each.tally.score or 0 for each in board.standings]
    if board.cut and not board.scored and shares != sorted(shares, reverse=True):
        found.append(
            "Bots in doubt have played more, so the scores are against unequal mixes of opponents. "
            "The Elo weighs every table alike, and decides."
        )
    if board.scored and board.tournaments[0].traits.trial:
        found.append(
            "Unless one bot's gain is the other's loss, the winner of a duel may still score "
            "less in a field."
        )
    if short := [t for t in board.tournaments if len(t.plan.seed) < SAFE_SEED_LENGTH]:
        found.append(
            f"{_named(short)} had a short seed, which a bot could guess to learn every deal."
        )
    if unconfined := [t for t in board.tournaments if not t.plan.sandboxed]:
        found.append(
            f"{_named(unconfined)} ran without the sandbox, so a bot could read or keep secrets."
        )
    versions = [standing.version for standing in board.standings]
    remote = [version.label for version in versions if version.entrant.remote]
    if remote and not all(each.plan.fresh_deals for each in board.tournaments):
        found.append(f"A remote bot can remember a deal from another seat: {', '.join(remote)}.")
    return found


def surprising(board: Leaderboard) -> str | None:
    """Names the pairings that differ most from what the ratings predict, if any clearly do."""
    if not board.surprises:
        return None
    named = "; ".join(
        f"{each.bot} scored {each.score:.0%} against {each.opponent} (expected {each.expected:.0%})"
        for each in board.surprises[:_SURPRISES_NAMED]
    )
    more = len(board.surprises) - _SURPRISES_NAMED
    rest = f"; and {more:,} more" if more > 0 else ""
    return f"The ratings mislead about {counted(len(board.surprises), 'pairing')}: {named}{rest}."


def endings(board: Leaderboard) -> list[str]:
    """Says how many games were resigned or adjudicated, if any."""
    ways = [f"{games:,} by {way}" for way, games in sorted(board.terminations.items())]
    return [f"Games that ended early: {' and '.join(ways)}."] if ways else []


def restarts(board: Leaderboard) -> list[str]:
    """Says whose process was replaced with several games under way, which is no fault."""
    return [
        f"{each.version.label} failed with several games under way, so a game went on in a new "
        f"process {counted(each.tally.retries, 'time')}. None was lost for that."
        for each in board.standings
        if each.tally.retries
    ]


def conclusion(board: Leaderboard) -> str | None:
    """Says what one tournament has decided, or what it leaves open."""
    if board.tournaments[0].void:
        return "It is void, so it has no winner."
    if board.bracket:
        champion = board.bracket[-1][0].winner
        if any(each.label == champion for each in board.disqualified):
            return f"{champion} won the final but is disqualified."
        return f"{champion} wins the knockout." if winners(board) else None
    if board.tournaments[0].traits.endless:
        return None
    if board.tournaments[0].measures_nothing and not board.cut:
        return "The same few games were played over and over, so they measure no strength."
    return _settled(board) if board.cut else _close_call(board)


def winners(board: Leaderboard) -> list[str]:
    """Lists a knockout's champion or a settled top, once that is decided and while it stands."""
    if board.tournaments[0].void:
        return []
    if board.bracket:
        decided = [board.bracket[-1][0].winner]
    else:
        decided = [*board.cut.bots("in")] if board.cut and verdict(board) == "settled" else []
    return [
        row.version.label for row in board.standings if row.rank and row.version.label in decided
    ]


def round_name(number: int, rounds: int) -> str:
    """Names a knockout's round, counted from 1."""
    names = {-1: "champion", 0: "final", 1: "semi-final", 2: "quarter-final"}
    return names.get(rounds - number, f"round of {2 ** (rounds - number + 1)}")


def verdict(board: Leaderboard) -> Verdict | None:
    """Says how a settling has ended, if it has."""
    if not (board.cut and board.tournaments[0].finished_at):
        return None
    if board.cut.too_close:
        return "too_close"
    return "undecided" if board.cut.bots("in_doubt") else "settled"


def _settled(board: Leaderboard) -> str | None:
    if not (board.cut and board.cut.sides):
        return None
    inside, doubtful = board.cut.bots("in"), listed(board.cut.bots("in_doubt"))
    top, scale = f"the top {board.tournaments[0].plan.settle}", board.groups[0].scale
    sure = f"Surely in {top}: {listed(inside, len(inside))}." if inside else ""
    match verdict(board):
        case "settled":
            return f"Settled. {sure}"
        case "too_close":
            gap = f"{board.cut.widest_gap:.{scale.decimals + 1}f} {scale.unit}"
            return f"Too close to call for {top}: {doubtful}, at most {gap} apart. {sure}".strip()
        case "undecided":
            return f"Undecided for {top} {_why_undecided(board)}: {doubtful}. {sure}".strip()
    return f"Still in doubt for {top}: {doubtful or 'nobody'}. {sure}".strip()


def _why_undecided(board: Leaderboard) -> str:
    if board.tournaments[0].repetitive:
        return "as the same few games were played over and over"
    if board.disqualified:
        return "among those who remain"
    if board.tournaments[0].plan.deals == board.conditions.different_starts:
        return "when the book ran out"
    return f"when the {_unit_of_play(board.conditions)[0]} ran out"


def _unit_of_play(conditions: Conditions) -> tuple[str, int]:
    """Gives the word that play is counted in, and how many of those a deal makes."""
    if conditions.playable and conditions.rules().deck:
        return "deals", 1
    return "games", conditions.players


def _close_call(board: Leaderboard) -> str | None:
    top = [
        standing.version.label
        for standing in board.standings
        if standing.group == 1 and standing.rank
    ]
    if len(top) < 2:
        return None
    group, first = board.groups[0], top[0]
    rivals = [bot for bot in top[1:] if group.difference(first, bot).low <= 0]
    if not rivals:
        return None
    noun, each_deal = _unit_of_play(board.conditions)
    if group.difference(first, rivals[0]).vague:
        return f"Too few games to call a winner; play more {noun}."
    opening = f"Too close to call: {first} is not clear of {listed(rivals, 3)}."
    deals = sum(table.sums.deals for table in board.tables) / len(board.tables)
    return f"{opening} {what_would_settle(group, first, rivals[0], deals * each_deal, noun)}"


def what_would_settle(group: Group, first: str, rival: str, played: float, noun: str) -> str:
    """Says how much more play would part two bots. An early tie is not taken for a small gap."""
    gap, small, unit = group.difference(first, rival), group.scale.small_gap, group.scale.unit
    if not small:
        return f"Every game of a table ends alike, so more {noun} would change nothing."
    growth = group.growth_to_show(first, rival, max(gap.value, small))
    more = f"{_rounded_up(max(1.0, played * (growth - 1))):,} more {noun} a table"
    if gap.value >= small:
        return f"If the gap holds, about {more} would settle it."
    if growth > 1:
        return f"They are level so far; about {more} would show a gap of {small:.2g} {unit}."
    steps = 10**group.scale.decimals
    return f"Its lead over {rival} is at most {gap.spell(ceil(gap.high * steps) / steps)} {unit}."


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
