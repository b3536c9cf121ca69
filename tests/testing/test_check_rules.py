"""The generic suite passes both games, and fails each way of breaking one."""

import random
from dataclasses import replace

import pytest

from arena.engine.registry import find_rules
from arena.games import Outcome, Rules
from arena.games.cobweb import Cobweb, Drew, Place
from arena.games.cobweb.state import CobwebState
from arena.games.hovnival import Hovnival
from arena.games.hovnival.state import HovnivalState
from arena.games.wire import bytes_field
from arena.testing import check_rules
from tests.games.oracles import ORACLES


def test_cobweb_passes():
    check_rules(Cobweb(), **ORACLES["cobweb"], games=45)


def test_hovnival_passes():
    check_rules(Hovnival(), **ORACLES["hovnival"], options=[{"max_turns": 40}], games=1)


def check_cobweb_with(state_class):
    class Broken(Cobweb):
        sample_state = Rules.sample_state

        def start(self, deal, players, options):
            return state_class(deal, players, options)

    check_rules(Broken(), **ORACLES["cobweb"])


class ShowsTheDrawnCardInOnePhase(CobwebState):
    def encode_view(self, seat):
        return super().encode_view(self.hunter if self.phase == "answer" and seat == 1 else seat)


class OrdersActionsByTheNextCard(CobwebState):
    def legal(self):
        return super().legal()[:: -1 if self.deck[:1] == ("fly",) else 1]


class TellsAnotherSeatOfTheDraw(CobwebState):
    def apply(self, action):
        events = super().apply(action)
        return events + [replace(e, seat=0) for e in events if isinstance(e, Drew)]


class ShufflesTheDeck(CobwebState):
    def apply(self, action):
        self.deck = tuple(random.sample(self.deck, len(self.deck)))
        return super().apply(action)


class LosesACard(CobwebState):
    def apply(self, action):
        self.unseen[1] = ()
        return super().apply(action)


class RunsOutOfActions(CobwebState):
    def legal(self):
        return () if self.phase == "take" else super().legal()


class RepeatsAnAction(CobwebState):
    def legal(self):
        return super().legal() * 2


class SharesItsCatchesWithCopies(CobwebState):
    def copy(self):
        twin = super().copy()
        twin.shown, twin._encoded_catches = self.shown, self._encoded_catches
        return twin


class SkipsAPlace(CobwebState):
    def outcome(self):
        return Outcome(tuple(2 * place for place in super().outcome().places))


class BreaksOnlyWithOneOptionAtOneSize(RepeatsAnAction):
    def legal(self):
        broken = self.players == 4 and self.options["repeat_may_stay"]
        return super().legal() if broken else CobwebState.legal(self)


@pytest.mark.parametrize(
    ("state_class", "problem"),
    [
        (ShowsTheDrawnCardInOnePhase, "leaks to seat 1"),
        (OrdersActionsByTheNextCard, "leaks to seat"),
        (TellsAnotherSeatOfTheDraw, "leaks to seat 0"),
        (ShufflesTheDeck, "not deterministic"),
        (LosesACard, "not conserved"),
        (RunsOutOfActions, "no legal action"),
        (RepeatsAnAction, "not distinct"),
        (SharesItsCatchesWithCopies, "changed the original"),
        (SkipsAPlace, "must count from 1"),
        (BreaksOnlyWithOneOptionAtOneSize, "not distinct"),
    ],
)
def test_a_broken_game_fails(state_class, problem):
    with pytest.raises(AssertionError, match=problem):
        check_cobweb_with(state_class)


@pytest.mark.parametrize("phase", ["swap", "play", "over"])
def test_one_face_down_card_leaking_late_in_a_long_game_is_found(phase):
    class Leaky(HovnivalState):
        def encode_view(self, seat):
            data = super().encode_view(seat)
            if self.phase == phase and (phase == "swap" or not self.stock):
                return data + bytes_field(15, self.face_down[0][-1:])
            return data

    class Broken(Hovnival):
        def start(self, deal, players, options):
            state = super().start(deal, players, options)
            state.__class__ = Leaky
            return state

    with pytest.raises(AssertionError, match="leaks to seat"):
        check_rules(Broken(), **ORACLES["hovnival"])


def test_a_leak_test_that_compares_nothing_fails():
    def sees_everything(played, seat):
        return dict.fromkeys(range(16), 0)

    with pytest.raises(AssertionError, match="proved nothing for 2 players"):
        check_rules(Cobweb(), **ORACLES["cobweb"] | {"sightings": sees_everything}, games=1)


def test_an_action_that_decodes_to_another_fails():
    class Broken(Cobweb):
        def decode_action(self, data):
            return Place(0)

    with pytest.raises(AssertionError, match=r"slot=1.* is encoded and decoded to") as failure:
        check_rules(Broken(), **ORACLES["cobweb"])
    assert "2 players, options {'wild_caterpillar': True" in failure.value.__notes__[0]


def test_a_sample_that_forgets_what_the_seat_saw_fails():
    class Broken(Cobweb):
        def sample_state(self, view, events, options, rng):
            return super().sample_state(replace(view, drawn=None), events, options, rng)

    with pytest.raises(AssertionError, match="does not give back the view"):
        check_rules(Broken(), **ORACLES["cobweb"])


def test_an_order_that_changes_between_processes_fails(install_game):
    install_game(
        "setorder",
        """
        from arena.games import Rules
        from arena.games.cobweb import Cobweb
        from arena.games.cobweb.state import CobwebState

        class SetOrder(CobwebState):
            def legal(self):
                by_spelling = {str(action): action for action in super().legal()}
                return tuple(by_spelling[spelling] for spelling in set(by_spelling))

        class Game(Cobweb):
            name = "setorder"
            sample_state = Rules.sample_state

            def start(self, deal, players, options):
                return SetOrder(deal, players, options)
        """,
    )
    with pytest.raises(AssertionError, match="goes differently in another process"):
        check_rules(find_rules("setorder"), **ORACLES["cobweb"], games=1)
