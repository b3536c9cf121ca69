"""What each kind of tournament is like, for all that stores, rates, resumes or shows one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from arena.errors import call

Kind = Literal["round_robin", "gauntlet", "duel", "settling", "knockout", "ladder"]


@dataclass(frozen=True)
class Traits:
    """The defaults are a round robin's."""

    name: str
    announcement: str = "{games} to play, between {bots} at {tables}."
    """What is said as it begins. It may also use {deals} and {settle}."""
    rated: bool = True
    """Whether it counts in the ratings. Games that a close result ends would bias them."""
    official: bool = True
    """Whether it is a contest's result, which is shown unasked and can be resumed."""
    graded: bool = True
    """Whether grades go by it, if it is the latest and none is named."""
    trial: bool = False
    """Whether it only tests one bot against another: it gives no grade, and disqualifies nobody."""
    instead_of_extending: str | None = None
    """What to do for more games. None if it can be extended."""
    in_rounds: bool = False
    """Whether results decide which deals are planned next."""
    may_stop_early: bool = False
    """Whether its deals are only the most that a table may play."""
    bracket: bool = False
    """Whether it is summed up as a bracket, whose ties stand even if a bot is disqualified."""
    endless: bool = False
    """Whether it takes in new versions as they come, and shows only each bot's latest."""


TRAITS: Mapping[Kind, Traits] = {
    "round_robin": Traits("round robin"),
    "gauntlet": Traits("gauntlet"),
    "duel": Traits(
        "duel",
        rated=False,
        official=False,
        graded=False,
        trial=True,
        instead_of_extending="run " + call("duel") + " again.",
        may_stop_early=True,
    ),
    "settling": Traits(
        "settling",
        "Settling the top {settle} of {bots}, at {tables} of at most {deals}.",
        rated=False,
        in_rounds=True,
        may_stop_early=True,
    ),
    "knockout": Traits(
        "knockout",
        "A knockout of {bots}, with {deals} a tie.",
        rated=False,
        graded=False,
        instead_of_extending="play anew.",
        in_rounds=True,
        bracket=True,
    ),
    "ladder": Traits(
        "ladder",
        official=False,
        graded=False,
        instead_of_extending="it takes in new bots by itself while it runs.",
        endless=True,
    ),
}
