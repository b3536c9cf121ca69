"""Searches each hunt over all that it believes, not over any one guess at the hidden cards.

It learns in each game how the others claim and object. From their claims it imagines the cards
that it has not seen, and values each way that the hunt can end by the final scores to be expected.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from math import comb, exp, log, sqrt, tanh
from random import Random
from typing import NamedTuple

from arena.games.cobweb import (
    BUGS,
    CATERPILLAR,
    DECK,
    Answered,
    Caught,
    Claim,
    Claimed,
    Object,
    Place,
    Placed,
    Refilled,
    Showed,
    Take,
    View,
    score,
)
from arena.sdk import Action, Bot, Turn

GUESSES = 48
"""At the hidden cards, for each move. A count, unlike a time, gives the same game anywhere."""

# The numbers below are estimates, checked by play.
OBJECTS_IF_CALM, OBJECTS_IF_ALARMED = 0.1, 0.6
"""The chance that a stranger objects to a claim."""
PRIOR_ANSWERS = 2
"""How many observed answers that assumption is worth."""
SPILLOVER = 0.2
"""How much an answer to one sort of claim tells about a neighbouring sort."""
PICKINESS = 1.5
"""How many times their even share of a bug a player gets by hunting for it."""
FALLBACK = 0.25
"""In points for each hunt left: how far behind the best bug another still counts."""
SWING = 2.0
"""In points: how far one hunt tends to move a lead."""

Cards = tuple[str, ...]
CARDS = (*BUGS, CATERPILLAR)


class Style(NamedTuple):
    """One way of making claims."""

    greed: float
    """How often it names the bug beside the spider, whatever it drew."""
    honesty: float
    """How often it otherwise names the card that it drew."""

    def chance(self, claim: str, on_web: str, drawn: str) -> float:
        named = self.honesty if claim == drawn else (1 - self.honesty) / 2
        if drawn == CATERPILLAR:
            named = 1 / len(BUGS)
        greed = self.greed if on_web in BUGS else 0
        return greed * (claim == on_web) + (1 - greed) * named


STYLE_ODDS = {
    Style(greed=0, honesty=0.97): 1.0,  # truthful
    Style(greed=0, honesty=0.03): 1.0,  # a liar
    Style(greed=0, honesty=1 / 3): 1.0,  # random
    Style(greed=0.4, honesty=0.75): 2.0,  # says what pays
}


class Sort(NamedTuple):
    """How a claim looks to those who must answer it."""

    on_web: bool
    alarming: bool
    """It would feed a big catch from the web, or names a bug of which few are left to draw."""


def sort_of(claim: str, on_web: str, view: View) -> Sort:
    if claim == on_web:
        shown = view.catches[view.hunter].shown
        return Sort(on_web=True, alarming=shown.count(claim) + shown.count(CATERPILLAR) >= 2)
    in_sight = view.web.count(claim) + sum(catch.shown.count(claim) for catch in view.catches)
    return Sort(on_web=False, alarming=in_sight >= 3)


class Habits:
    """What one player has done in this game."""

    def __init__(self) -> None:
        self.style_odds = dict(STYLE_ODDS)
        self.unchecked: list[tuple[str, str]] = []
        """Each claim whose card is still hidden, with the web card at the time."""
        self.answers: list[tuple[Sort, bool]] = []
        """Each claim of ours that they answered, and whether they objected."""

    def reveal(self, drawn: str) -> None:
        """Bayes' rule, now that the card behind their latest claim has come to light."""
        claim, on_web = self.unchecked.pop()
        for style in self.style_odds:
            self.style_odds[style] *= style.chance(claim, on_web, drawn)

    def objection_chance(self, sort: Sort) -> float:
        answers: float = PRIOR_ANSWERS
        objections = answers * (OBJECTS_IF_ALARMED if sort.alarming else OBJECTS_IF_CALM)
        for past, objected in self.answers:
            weight = SPILLOVER ** ((past.on_web != sort.on_web) + (past.alarming != sort.alarming))
            answers += weight
            objections += weight * objected
        return objections / answers


class Shrewd(Bot):
    games = ("cobweb",)

    def __init__(self) -> None:
        self.habits: defaultdict[int, Habits] = defaultdict(Habits)
        self.web: list[str] = []
        self.slot = 0
        self.own_claim: Sort | None = None
        self.drawn_is_secret = False

    def act(self, turn: Turn) -> Action:
        # A slot that was refilled before our first turn is misremembered, which matters little.
        self.web = self.web or list(turn.view.web)
        for event in turn.events:
            self.watch(event, self.habits[event.seat])
        legal: tuple[Action, ...] = turn.legal
        best = max(legal, key=Hunt(turn, self.habits).value)
        if isinstance(best, Claim):
            self.own_claim = sort_of(best.bug, self.web[self.slot], turn.view)
        return best

    def watch(self, event: object, habits: Habits) -> None:
        match event:
            case Placed(slot=slot):
                self.slot, self.own_claim, self.drawn_is_secret = slot, None, True
            case Claimed(bug=bug):
                habits.unchecked.append((bug, self.web[self.slot]))
            case Answered(objects=objects) if self.own_claim:
                habits.answers.append((self.own_claim, objects))
            case Showed(card=card) | Refilled(card=card) | Caught(card=str(card), source="hand"):
                if self.drawn_is_secret:
                    habits.reveal(card)
                self.drawn_is_secret = False
        if isinstance(event, Refilled):
            self.web[event.slot] = event.card


class Belief:
    """The chances of the hidden cards. Unlike `turn.sample_state()`, it heeds what was claimed."""

    def __init__(self, view: View, habits: Mapping[int, Habits], rng: Random) -> None:
        self.view, self.habits, self.rng = view, habits, rng
        self.unseen = Counter(DECK)
        self.unseen.subtract([*view.web, *(card for catch in view.catches for card in catch.known)])
        self.unseen.subtract([view.drawn] if view.drawn else [])
        self.catches: defaultdict[tuple[Cards, ...], float] = defaultdict(float)
        """The chance of each guess at all the players' catches."""
        self.drawn: defaultdict[str, float] = defaultdict(float)
        """The chance of each card to be the one drawn in this hunt."""
        guesses = [self.guess() for _ in range(GUESSES)]
        total = sum(weight for weight, _, _ in guesses)
        for weight, catches, draws in guesses:
            self.catches[catches] += weight / total
            for card in draws:
                self.drawn[card] += weight / total / len(draws)

    def guess(self) -> tuple[float, tuple[Cards, ...], list[str]]:
        """Importance sampling: picks a card behind each unchecked claim, likely ones oftener.

        Returns the guess's weight, its catches, and the cards that this hunt's draw could be.
        """
        view, left = self.view, self.unseen.copy()
        weight, catches, drawn = 1.0, [], view.drawn
        for seat, catch in enumerate(view.catches):
            habits, cards = self.habits[seat], []
            [style] = self.rng.choices(list(habits.style_odds), list(habits.style_odds.values()))
            for claim, on_web in habits.unchecked:
                odds = [left[card] * style.chance(claim, on_web, card) for card in CARDS]
                cards += self.rng.choices(CARDS, odds)
                left[cards[-1]] -= 1
                weight *= sum(odds)
            if seat == view.hunter and view.phase == "answer":
                drawn = cards.pop()
            catches.append(tuple(sorted([*catch.known, *cards])))
        return weight, tuple(catches), [drawn] if drawn else list(left.elements())


class Hunt:
    """The tree of what may still happen in this hunt, with its values for the seat to move."""

    def __init__(self, turn: Turn, habits: Mapping[int, Habits]) -> None:
        self.view: View = turn.view
        self.me, self.players, self.habits = turn.seat, turn.players, habits
        self.wild = bool(turn.options["wild_caterpillar"])
        self.belief = Belief(self.view, habits, turn.rng)
        self.caught = cache(self.outlook)

    def value(self, action: Action) -> float:
        """The seat cannot tell its guesses apart, so it must choose one action for them all."""
        return sum(chance * self.after(action, card) for card, chance in self.belief.drawn.items())

    def after(self, action: Action, drawn: str) -> float:
        view = self.view
        if isinstance(action, Place):
            others = self.yet_to_answer(action.facing)
            return max(self.claimed(others, bug, drawn, view.web[action.slot]) for bug in BUGS)
        assert view.slot is not None
        on_web, others = view.web[view.slot], self.yet_to_answer(view.facing)
        if isinstance(action, Claim):
            return self.claimed(others, action.bug, drawn, on_web)
        if isinstance(action, Take):
            card = on_web if action.source == "web" else drawn
            return self.caught(self.me, card, hunts_again=False)
        assert view.claim
        if isinstance(action, Object):
            return self.challenged(self.me, view.claim, drawn, on_web)
        return self.claimed(others, view.claim, drawn, on_web)

    def yet_to_answer(self, facing: str | None) -> list[int]:
        step = 1 if facing == "left" else -1
        seats = [(self.me + step * far) % self.players for far in range(1, self.players + 1)]
        return seats[: seats.index(self.view.hunter)]

    def claimed(self, to_answer: Sequence[int], claim: str, drawn: str, on_web: str) -> float:
        if not to_answer:
            card = on_web if claim == on_web else drawn
            return self.caught(self.view.hunter, card, hunts_again=False)
        seat, *others = to_answer
        chance = self.habits[seat].objection_chance(sort_of(claim, on_web, self.view))
        objected = self.challenged(seat, claim, drawn, on_web)
        return chance * objected + (1 - chance) * self.claimed(others, claim, drawn, on_web)

    def challenged(self, seat: int, claim: str, drawn: str, on_web: str) -> float:
        if claim in (on_web, drawn):
            return self.caught(self.view.hunter, drawn, hunts_again=True)
        takes = [self.caught(seat, card, hunts_again=False) for card in (drawn, on_web)]
        return max(takes) if seat == self.me else min(takes)

    def outlook(self, catcher: int, card: str, hunts_again: bool) -> float:
        """If the hunt ends with this catch: up to 1 for each rival surely beaten, down to -1."""
        hunts = self.view.deck_size - (self.view.phase == "place")
        next_hunter = (self.view.hunter + (not hunts_again)) % self.players
        # A lead is worth less, the more hunts remain to overturn it.
        doubt = SWING * sqrt(hunts) if hunts else 0.1
        outlook = 0.0
        for guess, chance in self.belief.catches.items():
            catches = list(guess)
            catches[catcher] += (card,)
            points = self.final_scores(catches, hunts, next_hunter)
            own = points.pop(self.me)
            outlook += chance * sum(tanh((own - rival) / doubt) for rival in points)
        return outlook

    def final_scores(self, catches: Sequence[Cards], hunts: int, next_hunter: int) -> list[float]:
        caught = [card for catch in catches for card in catch]
        free = tuple(max(0, DECK.count(bug) - caught.count(bug)) for bug in BUGS)
        points = []
        for seat, catch in enumerate(catches):
            if hunts:
                # Objections make it uncertain who gets the later hunts, but not the next.
                own_hunts = (hunts - 1) / self.players + (seat == next_hunter)
                points.append(prospect(catch, free, own_hunts, hunts, self.wild))
            else:
                tie_break = (seat - next_hunter) % self.players / self.players
                points.append(score(catch, self.wild) - tie_break)
        return points


@lru_cache(maxsize=1 << 16)
def prospect(
    catch: Cards, free: tuple[int, ...], own_hunts: float, hunts: int, wild: bool
) -> float:
    """The final score to expect from a catch, given how many of each bug are uncaught."""
    uncaught = hunts + 3  # the deck and the web
    reach = PICKINESS * own_hunts / uncaught
    by_bug = []
    for bug, copies in zip(BUGS, free, strict=True):
        held = catch.count(bug) + wild * catch.count(CATERPILLAR)
        points = 0.0
        for more in range(copies + 1):
            chance = comb(copies, more) * reach**more * (1 - reach) ** (copies - more)
            strays = len(catch) + own_hunts - held - more
            points += chance * (score((bug,) * (held + more)) - strays)
        by_bug.append(points)
    # A soft maximum, as a second bug to fall back on is worth something while hunts remain.
    softness = FALLBACK * hunts
    return softness * log(sum(exp(points / softness) for points in by_bug))
