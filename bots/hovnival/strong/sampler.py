"""Deals the unseen cards at random, plays each promising move out, and takes the best overall."""

from arena.games.hovnival import FaceUp, Play
from arena.sdk import Action, Bot, State, Turn

STEPS = 3000
"""Simulated moves for each real one. A count, unlike a time, gives the same game on any machine."""
SET_UP_STEPS = 5
"""What starting a playout counts as, so that very short ones do not take longer in all."""
LONGEST_PLAYOUT = 100
CANDIDATES = 4
"""Only so many moves are searched: the best by the rule of thumb."""
SEARCH_FROM_STOCK = 8
"""With more cards in the stock, playouts are too long to tell moves apart."""
TRUST = 0.004
"""The share of a win that a point of `cost` is worth. It settles moves that score about alike."""

WORST_FIRST = (3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 14, 2, 10)
WORTH = {rank: worth for worth, rank in enumerate(WORST_FIRST)}
LAST_RESORT = 20
"""The cost of picking up, above that of any single card."""


class Sampler(Bot):
    games = ("hovnival",)

    def act(self, turn: Turn) -> Action:
        candidates: list[Action] = sorted(turn.legal, key=cost)[:CANDIDATES]
        if len(candidates) == 1 or turn.view.stock_size > SEARCH_FROM_STOCK:
            return candidates[0]
        totals = dict.fromkeys(candidates, 0.0)
        steps = 0
        while steps < STEPS:
            # Trying every candidate on the same cards keeps luck out of the comparison.
            sample = turn.sample_state()
            for action in candidates:
                state = sample.copy()
                state.apply(action)
                steps += SET_UP_STEPS + play_out(state)
                totals[action] += result(state, turn.seat) - TRUST * cost(action)
        return max(candidates, key=totals.__getitem__)


def cost(action: Action) -> float:
    """A rule of thumb: shed low cards first and together, high ones late and singly."""
    if isinstance(action, Play):
        worth = WORTH[action.rank]
        gain_from_each_extra = 9 - 1.2 * worth  # a loss from the queen upwards
        return worth - (action.count - 1) * gain_from_each_extra
    if isinstance(action, FaceUp):
        return -sum(WORTH[card] for card in action.cards)
    return LAST_RESORT


def lowest_first(action: Action) -> float:
    """Cruder than `cost`, but games played so seldom go in circles."""
    if type(action) is Play:  # several times faster than isinstance
        return WORTH[action.rank] - action.count / 5  # the count only breaks ties
    return LAST_RESORT


def play_out(state: State) -> int:
    """Lets everyone play their lowest cards, and returns the number of moves made."""
    for step in range(LONGEST_PLAYOUT):
        if state.seat is None:
            return step
        legal = state.legal()
        state.apply(min(legal, key=lowest_first) if len(legal) > 1 else legal[0])
    return LONGEST_PLAYOUT


def result(state: State, seat: int) -> float:
    """The share of the others that the seat has beaten. An unfinished game is a draw."""
    if state.seat is not None:
        return 0.5
    places = state.outcome().places
    own = places[seat]
    return (sum(place > own for place in places) + (places.count(own) - 1) / 2) / (len(places) - 1)
