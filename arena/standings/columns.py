"""The columns of a leaderboard. The terminal's table and the pages both follow from `columns`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from arena.ratings.group import Ranks, Rating
from arena.standings.leaderboard import Leaderboard, Standing
from arena.standings.notices import round_name
from arena.text import chance, percent


@dataclass(frozen=True)
class Column:
    heading: str
    explanation: str
    """One sentence for a newcomer."""
    value: Callable[[Standing], str | int]
    """Text, or a count."""
    games: Mapping[str, str] | None = None
    """If it counts the bot's games: the filter that finds them, so that a page links to them."""
    among_bots: bool = False
    """Whether it compares a bot with the other rows, and so says nothing of one bot's versions."""
    role: Literal["rating", "interval", "number", "text"] = "number"
    """A page sets the rating in bold, and plots the interval."""

    def cell(self, row: Standing) -> str:
        return value if isinstance(value := self.value(row), str) else f"{value:,}"


_TALLIES = [
    Column("Games", "The games that count here.", lambda row: row.tally.games, games={}),
    Column(
        "Forfeits",
        "The games in which it failed, as by an error or a timeout: it is placed last, and where "
        "points count, it gets what the rules give for a forfeit.",
        lambda row: row.tally.forfeits,
        games={"fault": "any"},
    ),
]


def columns(board: Leaderboard) -> list[Column]:
    """Lists those that follow the rank and the bot."""
    if board.scored:
        rating = "Mean score", "The points that it averages in a game, by the game's own count."
        share = "Won"
    else:
        rating = "Elo", "Its strength: a bot that is 100 above another scores about 64% against it."
        share = "Score"
    tallies = [
        Column(
            share,
            "The share of its opponents that it beat, with a tie as half.",
            lambda row: percent(row.tally.score),
        ),
        *_TALLIES,
    ]
    if board.bracket:
        reached = Column(
            "Reached",
            "The last round that it has got to.",
            lambda row: round_name(row.round or 1, len(board.bracket)),
            role="text",
        )
        return [reached, *tallies]
    return [
        Column(*rating, lambda row: spell_rating(row.rating), role="rating"),
        Column(
            "95% interval",
            "Where its true rating lies 19 times in 20, given the luck of so many games.",
            lambda row: spell_interval(row.rating),
            role="interval",
        ),
        *tallies,
        Column(
            "Ranks",
            "The best and the worst rank that it may truly hold.",
            lambda row: _span(row.ranks) if row.ranks else "",
            among_bots=True,
        ),
        Column(
            "First",
            "Its chance of being the strongest.",
            lambda row: chance(row.ranks.chance_first if row.ranks else None),
            among_bots=True,
        ),
        Column(
            "Above next",
            "Its chance of being stronger than the bot below it.",
            lambda row: chance(row.stronger_than_next),
            among_bots=True,
        ),
    ]


def explain_rank(board: Leaderboard) -> str:
    """Says what decides a rank, and what breaks a tie."""
    if board.bracket:
        return "By the round that it reached, so those who lost in one round share a rank."
    return (
        f"By {'mean score' if board.scored else 'Elo'} before rounding, with no other tie-break: "
        "bots that are exactly level share a rank. A reference bot takes none."
    )


def spell_rating(rating: Rating) -> str:
    """Gives the figure, or after a clean sweep its one bound."""
    if rating.vague:
        return ""
    if rating.bound == "at_least":
        return f"> {rating.spell(rating.low)}"
    return f"< {rating.spell(rating.high)}" if rating.bound else rating.spell(rating.value)


def spell_interval(rating: Rating) -> str:
    if rating.vague:
        return "Too few games"
    if rating.bound:
        return f"no {'upper' if rating.bound == 'at_least' else 'lower'} end"
    return f"{rating.spell(rating.low)} to {rating.spell(rating.high)}"


def _span(ranks: Ranks) -> str:
    return str(ranks.low) if ranks.low == ranks.high else f"{ranks.low} to {ranks.high}"
