"""check_rules on games with dice, sealed moves and scores: sound ones pass, planted faults fail."""

from dataclasses import dataclass, replace

import pytest

from arena.games import Action, Event, Luck, Outcome, Rules, State, View
from arena.games.cobweb import Cobweb
from arena.testing import Playthrough, check_rules
from tests.games.oracles import ORACLES

ROUNDS = 3


@dataclass(frozen=True)
class Call(Action):
    number: int

    def __str__(self):
        return str(self.number)


@dataclass(frozen=True)
class Called(Event):
    seat: int
    number: int
    die: int | None = None

    def tell(self, names):
        return f"{names[self.seat]} calls {self.number}."


@dataclass(frozen=True)
class Sheet(View):
    points: tuple[int, ...]
    dice: tuple[int | None, ...] = ()
    extra: int | None = None
    viewer: int | None = None
    my_turn: bool = False

    def describe(self, names):
        return str(self)


class Calling(State):
    """All call a number in secret. A die is then rolled, and each scores it times their number."""

    def __init__(self, luck, players):
        self.luck, self.players = luck, players
        self.points, self.calls, self.round, self.seat = (0,) * players, {}, 0, 0

    def legal(self):
        return Call(0), Call(1), Call(2)

    def apply(self, action):
        seat = self.seat
        self.calls[seat] = action.number
        if len(self.calls) == self.players:
            die = self.die()
            self.points = tuple(p + die * self.calls[s] for s, p in enumerate(self.points))
            self.calls, self.round = {}, self.round + 1
        self.seat = None if self.round == ROUNDS else self.waiting()[0]
        return [Called(seat, action.number)]

    def die(self):
        return self.luck.roll(6, "round", self.round)

    def waiting(self):
        return [seat for seat in range(self.players) if seat not in self.calls]

    def sealed(self):
        return bool(self.calls)

    def view(self, seat):
        return Sheet(self.points)

    def encode_view(self, seat):
        return self.view(seat).encode()

    def outcome(self):
        places = tuple(1 + sum(other > own for other in self.points) for own in self.points)
        return Outcome(places, self.points)


def rules_of(state_class, **changes):
    class Calls(Rules):
        name = title = "calls"
        version = 1
        players = range(2, 4)
        rated_by = "scores"

        def begin(self, luck, players, options):
            return state_class(luck, players)

        def forfeit_scores(self, state, seat):
            return state.points

    return type("Changed", (Calls,), changes)()


class PutsTheViewerFirst(Calling):
    def view(self, seat):
        first = seat or 0
        points = self.points[first:] + self.points[:first]
        return Sheet(points, viewer=seat, my_turn=seat is not None and seat == self.seat)


class ShowsAChoiceToItsMakerAndInReplays(Calling):
    def view(self, seat):
        return Sheet(self.points, extra=self.calls.get(seat or 0))


class RollsWhatItDoesNotShow(Calling):
    def view(self, seat):
        self.die()
        return super().view(seat)


@pytest.mark.parametrize(
    "state_class",
    [Calling, PutsTheViewerFirst, ShowsAChoiceToItsMakerAndInReplays, RollsWhatItDoesNotShow],
)
def test_a_game_without_secrets_needs_no_argument(state_class):
    check_rules(rules_of(state_class), games=30)


class ShowsAChoice(Calling):
    def view(self, seat):
        return Sheet(self.points, extra=self.calls.get(0))


class ShowsAChoiceLateToOneSeat(Calling):
    def view(self, seat):
        late = self.round == ROUNDS - 1 and len(self.calls) == 2 and seat == 2
        return Sheet(self.points, extra=self.calls[0] if late else None)


class OrdersActionsByAChoice(Calling):
    def legal(self):
        return super().legal()[:: -1 if self.calls.get(0) == 2 else 1]


class OrdersSeatsByAChoice(Calling):
    def waiting(self):
        return super().waiting()[:: -1 if self.calls.get(0) == 2 else 1]


class OpensOneChoiceAtOnce(Calling):
    def sealed(self):
        return super().sealed() and self.calls[0] != 2


class ShowsTheNextRoll(Calling):
    def view(self, seat):
        return Sheet(self.points, extra=self.die())


class ShowsARollThatNeverComes(Calling):
    def view(self, seat):
        return Sheet(self.points, extra=self.luck.pick([1, 1], "after", self.round))


class OrdersActionsByTheNextRoll(Calling):
    def legal(self):
        return super().legal()[:: -1 if self.die() == 6 else 1]


@pytest.mark.parametrize(
    ("state_class", "problem"),
    [
        (ShowsAChoice, "sealed choice leaks after 1 moves: the view of seat 1"),
        (ShowsAChoiceLateToOneSeat, "sealed choice leaks after 8 moves: the view of seat 2"),
        (OrdersActionsByAChoice, "sealed choice leaks .* legal actions of seat 1"),
        (OrdersSeatsByAChoice, "sealed choice leaks .* whose turn it is"),
        (OpensOneChoiceAtOnce, "sealed choice leaks .* the moment at which it opens"),
        (ShowsTheNextRoll, r"roll leaks to seat .*\('round', \d\)"),
        (ShowsARollThatNeverComes, r"roll leaks to seat .*\('after', \d\)"),
        (OrdersActionsByTheNextRoll, "roll leaks to seat"),
    ],
)
@pytest.mark.parametrize("arguments", [{}, {"sightings": None}])
def test_a_leak_is_found_without_help(state_class, problem, arguments):
    with pytest.raises(AssertionError, match=problem):
        check_rules(rules_of(state_class), **arguments)


class SecretDice(Calling):
    """Each seat also has a die of its own, which the others see at the end."""

    def __init__(self, luck, players):
        super().__init__(luck, players)
        self.dice = [luck.roll(6, "own", seat) for seat in range(players)]

    def view(self, seat):
        everything = seat is None or self.seat is None
        dice = (die if everything or s == seat else None for s, die in enumerate(self.dice))
        return Sheet(self.points, tuple(dice))


def sightings(played, seat):
    at_the_end = {("own", other): len(played.moves) for other in range(played.players)}
    return {**played.rolled_after, **at_the_end, ("own", seat): 0}


class ShowsTheSumInTheLastRound(SecretDice):
    def view(self, seat):
        total = sum(self.dice) if self.round == ROUNDS - 1 else None
        return replace(super().view(seat), extra=total)


class TellsTheCallersDie(SecretDice):
    def apply(self, action):
        return [replace(event, die=self.dice[event.seat]) for event in super().apply(action)]


class KeepsSecretsButShowsTheNextRoll(SecretDice):
    def view(self, seat):
        return replace(super().view(seat), extra=self.die())


def test_secret_rolls_pass_with_their_sightings():
    check_rules(rules_of(SecretDice), sightings=sightings, games=30)


@pytest.mark.parametrize(
    "state_class", [ShowsTheSumInTheLastRound, TellsTheCallersDie, KeepsSecretsButShowsTheNextRoll]
)
def test_a_secret_roll_that_leaks_is_found(state_class):
    with pytest.raises(AssertionError, match="roll leaks to seat"):
        check_rules(rules_of(state_class), sightings=sightings)


@dataclass(frozen=True)
class Whispered(Called):
    def seen_by(self, seat):
        return self if seat == self.seat else None


class WhispersARoll(Calling):
    def apply(self, action):
        return [Whispered(self.seat, 0, self.die()), *super().apply(action)]


class ForgetsToSeal(ShowsAChoiceToItsMakerAndInReplays):
    sealed = State.sealed


@pytest.mark.parametrize(
    ("state_class", "problem"),
    [
        (SecretDice, "`dice` holds what seat . is not shown.* needs `sightings`"),
        (ShowsTheSumInTheLastRound, "needs `sightings`"),
        (WhispersARoll, "is not told all of Whispered.* needs `sightings`"),
        (ForgetsToSeal, "`extra` holds .* needs `State.sealed`"),
    ],
)
def test_secrets_are_not_passed_over_in_silence(state_class, problem):
    with pytest.raises(AssertionError, match=problem):
        check_rules(rules_of(state_class))


@pytest.mark.parametrize(("given", "missing"), [("cards", "sightings"), ("sightings", "cards")])
def test_a_deck_needs_both_arguments(given, missing):
    with pytest.raises(AssertionError, match=f"has a deck, so check_rules needs `{missing}`[^`]*$"):
        check_rules(Cobweb(), **{given: ORACLES["cobweb"][given]})


def test_none_says_that_an_argument_is_left_out_on_purpose():
    check_rules(Cobweb(), cards=None, sightings=None, games=1)


@pytest.mark.parametrize(
    ("wrong", "problem"),
    [
        (lambda played, seat: played.rolled_after, "proved nothing for 2 players"),
        (lambda played, seat: {"own": 0}, r"as a tuple, such as \('own',\)"),
    ],
)
def test_useless_sightings_are_refused(wrong, problem):
    with pytest.raises(AssertionError, match=problem):
        check_rules(rules_of(SecretDice), sightings=wrong, games=2)


def test_a_playthrough_lists_its_rolls():
    def look(played, seat):
        *_, last = played.rolls
        assert (last, played.rolled_after[last]) == (("round", ROUNDS - 1), len(played.moves))
        assert played.rolls["own", 1] == Luck(played.key).roll(6, "own", 1)
        return sightings(played, seat)

    check_rules(rules_of(SecretDice), sightings=look, games=2)


def test_a_playthrough_is_made_from_its_first_four_fields():
    played = Playthrough(("J", "Q"), 2, {}, ())
    assert str(played) == "2 players, options {}, deal J Q"


@pytest.mark.parametrize(
    ("forfeit_scores", "problem"),
    [
        (lambda self, state, seat: [p + 1 for p in state.points], "A forfeit pays"),
        (lambda self, state, seat: [0], "a finite score to each of the 2 seats"),
        (lambda self, state, seat: [-float("inf")] * state.players, "a finite score"),
    ],
)
def test_bad_scores_for_a_forfeit_fail(forfeit_scores, problem):
    with pytest.raises(AssertionError, match=problem):
        check_rules(rules_of(Calling, forfeit_scores=forfeit_scores))


def test_a_game_that_is_rated_by_scores_must_give_them():
    class KeepsNoScore(Calling):
        def outcome(self):
            return Outcome(super().outcome().places)

    with pytest.raises(AssertionError, match="rated by scores must give a finite score"):
        check_rules(rules_of(KeepsNoScore))


def test_a_game_may_take_max_moves_and_no_more():
    check_rules(rules_of(Calling, max_moves=3 * ROUNDS), games=2)
    with pytest.raises(AssertionError, match="not ended after 8 moves"):
        check_rules(rules_of(Calling, max_moves=3 * ROUNDS - 1), games=2)
