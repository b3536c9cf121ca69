"""The rulebook."""

from collections.abc import Sequence
from random import Random

from arena.games import Action, Event, Options, Outcome, Rules, State, View

from kuhn_poker import kuhn_pb2 as pb
from kuhn_poker import messages
from kuhn_poker.messages import HIDDEN, Move, Moved, Showed, Table

DECK = ("J", "Q", "K")


class Hand(State):
    def __init__(self, cards: Sequence[str], betting: Sequence[str] = ()) -> None:
        self.cards = tuple(cards)
        self.betting = tuple(betting)
        self.seat = len(betting) % 2

    def legal(self) -> tuple[Action, ...]:
        words = ("fold", "call") if "bet" in self.betting else ("check", "bet")
        return tuple(map(Move, words))

    def apply(self, action: Action) -> list[Event]:
        assert self.seat is not None
        events: list[Event] = [Moved(self.seat, self.cards[self.seat], str(action))]
        self.betting += (str(action),)
        if self.is_showdown():
            events += [Showed(seat, self.cards[seat]) for seat in (0, 1)]
        self.seat = None if self.is_showdown() or "fold" in self.betting else 1 - self.seat
        return events

    def is_showdown(self) -> bool:
        return "call" in self.betting or self.betting == ("check", "check")

    def outcome(self) -> Outcome:
        if self.is_showdown():
            winner = max((0, 1), key=lambda seat: DECK.index(self.cards[seat]))
        else:
            winner = self.betting.index("bet") % 2
        chips = 2 if "call" in self.betting else 1
        return Outcome((1, 2), (chips, -chips)) if winner == 0 else Outcome((2, 1), (-chips, chips))

    def encode_view(self, seat: int | None) -> bytes:
        shown = (0, 1, 2) if seat is None else (0, 1) if self.is_showdown() else (seat,)
        cards = [card if place in shown else HIDDEN for place, card in enumerate(self.cards)]
        return pb.View(cards=cards, betting=self.betting).SerializeToString()


class Kuhn(Rules):
    name = "kuhn"
    title = "Kuhn poker"
    version = 1
    players = range(2, 3)
    deck = DECK

    decode_action = staticmethod(messages.decode_action)
    decode_event = staticmethod(messages.decode_event)
    decode_view = staticmethod(messages.decode_view)

    def start(self, deal: Sequence[str], players: int, options: Options) -> State:
        return Hand(deal)

    def sample_state(
        self, view: View, events: Sequence[Event], options: Options, rng: Random
    ) -> State:
        assert isinstance(view, Table)
        unseen = [card for card in DECK if card not in view.cards]
        rng.shuffle(unseen)
        return Hand([unseen.pop() if card == HIDDEN else card for card in view.cards], view.betting)
