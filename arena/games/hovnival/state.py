"""The rulebook: one game of Hovnivál, from the swap to the last card.

Every row of cards is `bytes`, one rank a byte. That is immutable, so copies of a state share it,
and it goes on the wire as it is. Hands and face-up cards are kept in ascending order.
"""

from bisect import bisect
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations
from typing import Self

from arena.games.contract import Action, Event, Options, Outcome, State
from arena.games.hovnival import events, view
from arena.games.hovnival.actions import FaceUp, Flip, Pickup, Play
from arena.games.hovnival.cards import RANKS, WILD, Cards, fits

_CARD = {rank: bytes([rank]) for rank in RANKS}
_MISFITS = {
    top: bytes(rank for rank in RANKS if not fits(rank, top)) for top in (b"", *_CARD.values())
}
_PICKUP, _FLIP = (Pickup(),), (Flip(),)
_FEW_CARDS = 5

# Looking a value up is several times faster than making a frozen dataclass.
_face_up = cache(FaceUp)
_play = cache(Play)
_chose = cache(events.Chose)
_swapped = cache(events.Swapped)
_played = cache(events.Played)
_flipped = cache(events.Flipped)
_burnt = cache(events.Burnt)
_drew = cache(events.Drew)
_picked_up = cache(events.PickedUp)


class HovnivalState(State):
    def __init__(self, deal: bytes, players: int, options: Options) -> None:
        starts = range(0, 9 * players, 9)
        self.options = options
        self.face_down = [deal[start : start + 3] for start in starts]
        self.face_up = [ascending(deal[start + 3 : start + 6]) for start in starts]
        self.hands = [ascending(deal[start + 6 : start + 9]) for start in starts]
        self.known = [b""] * players
        """The part of each hand that everyone has seen go into it."""
        self.stock = deal[9 * players :]
        self.pile = self.burnt = b""
        self.choices: tuple[Cards, ...] = ()
        """The face-up cards chosen so far, secret until all are."""
        self.places = [0] * players
        """0 for those who are still in."""
        self.turns = 0
        self.seat = 0
        self.phase: view.Phase = "swap"
        self._encoded_players = [b""] * players
        """Empty where a seat has changed since the last view."""

    def legal(self) -> tuple[Action, ...]:
        seat = self.seat
        if seat is None:
            return ()
        hand, pile = self.hands[seat], self.pile
        if self.phase == "swap":
            return swaps(hand + self.face_up[seat])
        if self.phase == "opening" and (lowest := _lowest(hand)):
            return _plays(_CARD[lowest] * hand.count(lowest), True)
        if not hand and not self.face_up[seat]:
            return _FLIP
        fitting = (hand or self.face_up[seat]).translate(None, _MISFITS[pile[-1:]])
        if not fitting:
            return _PICKUP
        sets = True if hand else self.options["face_up_sets"]
        if len(fitting) <= _FEW_CARDS:
            plays = _plays(fitting, sets)
        else:  # whole hands are too many to cache, but their low and high halves are not
            low = bisect(fitting, 8)
            plays = _plays(fitting[:low], sets) + _plays(fitting[low:], sets)
        return plays + _PICKUP if pile and self.options["voluntary_pickup"] else plays

    def apply(self, action: Action) -> list[Event]:
        seat = self.seat
        assert seat is not None
        story: list[Event] = []
        # Not a match statement: isinstance is slow on abstract classes.
        if type(action) is Play:
            again = self._play(seat, action.rank, action.count, story)
        elif type(action) is Pickup:
            again = self._pick_up(seat, story)
        elif type(action) is FaceUp:
            return self._choose(seat, action.cards)
        else:
            again = self._flip(seat, story)
        self._end_turn(seat, again, story)
        return story

    def _choose(self, seat: int, cards: Cards) -> list[Event]:
        """Seats choose their face-up cards in order, but no choice is shown until all are made."""
        self.choices += (cards,)
        if len(self.choices) < len(self.hands):
            self.seat = seat + 1
            return [_chose(seat, cards)]
        swapped = [self._swap(*choice) for choice in enumerate(self.choices)]
        return [_chose(seat, cards), *swapped, self._open()]

    def _swap(self, seat: int, cards: Cards) -> Event:
        before = self.face_up[seat]
        self.hands[seat] = ascending(without(self.hands[seat] + before, cards))
        self.known[seat] = without(before, cards)
        self.face_up[seat] = bytes(cards)
        self._encoded_players[seat] = b""
        return _swapped(seat, cards)

    def _open(self) -> Event:
        """The lowest card in any hand opens, and the lowest seat on a tie or if there is none."""
        lowest = [_lowest(hand) or RANKS.stop for hand in self.hands]
        self.seat, self.phase = lowest.index(min(lowest)), "opening"
        return events.Opens(self.seat)

    # Each kind of turn adds what happens to the story, and says whether its player plays again.

    def _play(self, seat: int, rank: int, count: int, story: list[Event]) -> bool:
        """Cards in hand come before the face-up cards."""
        card, hand = _CARD[rank], self.hands[seat]
        if hand:
            self.hands[seat] = hand.replace(card, b"", count)
            self.known[seat] = self.known[seat].replace(card, b"", count)
        else:
            self.face_up[seat] = self.face_up[seat].replace(card, b"", count)
        self.pile += card * count
        story.append(_played(seat, rank, count, not hand))
        return self._burn(seat, rank, story)

    def _flip(self, seat: int, story: list[Event]) -> bool:
        """A face-down card is played if it fits, and else picked up with the pile."""
        rank, self.face_down[seat] = self.face_down[seat][0], self.face_down[seat][1:]
        fitting = fits(rank, self.pile)
        self.pile += _CARD[rank]
        story.append(_flipped(seat, rank, fitting))
        return self._burn(seat, rank, story) if fitting else self._pick_up(seat, story)

    def _burn(self, seat: int, rank: int, story: list[Event]) -> bool:
        """A 10 burns the pile and earns another turn. Four of a rank on top burn it too."""
        if rank != 10 and self.pile[-4:].count(rank) < 4:
            return False
        story.append(_burnt(seat, len(self.pile)))
        self.burnt += self.pile
        self.pile = b""
        return rank == 10 or bool(self.options["four_again"])

    def _pick_up(self, seat: int, story: list[Event]) -> bool:
        """The whole pile goes into the hand, and the next player leads."""
        story.append(_picked_up(seat, len(self.pile)))
        self.hands[seat] = ascending(self.hands[seat] + self.pile)
        self.known[seat] = ascending(self.known[seat] + self.pile)
        self.pile = b""
        return False

    def _end_turn(self, seat: int, again: bool, story: list[Event]) -> None:
        """The player draws up to three cards, or is out. Play passes left to one who is in."""
        self.turns += 1
        self.phase = "play"
        self._encoded_players[seat] = b""
        hand, places = self.hands[seat], self.places
        if self.stock and len(hand) < 3:
            drawn, self.stock = self.stock[: 3 - len(hand)], self.stock[3 - len(hand) :]
            self.hands[seat] = ascending(hand + drawn)
            story.append(_drew(seat, len(drawn), tuple(drawn)))
        elif not hand and not self.face_down[seat]:
            places[seat] = max(places) + 1
            story.append(events.WentOut(seat, places[seat]))
        if places.count(0) == 1 or self.turns == self.options["max_turns"]:
            self._end_game(story)
            return
        while not again or places[seat]:
            seat, again = (seat + 1) % len(places), True
        self.seat = seat

    def _end_game(self, story: list[Event]) -> None:
        """Those who are still in share the next place."""
        place = max(self.places) + 1
        stuck = [seat for seat, taken in enumerate(self.places) if not taken]
        for seat in stuck:
            self.places[seat] = place
            self._encoded_players[seat] = b""
            story.append(events.Stuck(seat, place, stopped=len(stuck) > 1))
        self.seat, self.phase = None, "over"

    def outcome(self) -> Outcome:
        return Outcome(tuple(self.places))

    def encode_view(self, seat: int | None) -> bytes:
        players = self._encoded_players
        while b"" in players:
            changed = players.index(b"")
            players[changed] = view.encode_player(
                len(self.hands[changed]),
                self.known[changed],
                self.face_up[changed],
                len(self.face_down[changed]),
                self.places[changed],
            )
        heading = view.encode_heading(seat, self.seat, self.phase, len(self.stock))
        hand = b"" if seat is None else self.hands[seat]
        data = view.encode_view(heading, self.turns, hand, self.pile, self.burnt, players)
        if seat is None:
            return data + view.encode_hidden(self.hands, self.face_down, self.stock)
        return data

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        for name, value in vars(self).items():
            setattr(twin, name, value[:] if type(value) is list else value)
        return twin


def ascending(cards: Sequence[int]) -> bytes:
    return bytes(sorted(cards))


def without(cards: bytes, ranks: Sequence[int]) -> bytes:
    """The cards less one of each of these ranks, where they have it."""
    for rank in ranks:
        cards = cards.replace(_CARD[rank], b"", 1)
    return cards


def swaps(cards: bytes) -> tuple[FaceUp, ...]:
    """Each distinct choice of three from a player's six known cards."""
    return tuple(map(_face_up, dict.fromkeys(combinations(sorted(cards), 3))))


def _lowest(hand: bytes) -> int | None:
    """The rank that a hand would open with."""
    return next((rank for rank in hand if rank not in WILD), None)


@lru_cache(maxsize=1 << 15)
def _plays(cards: bytes, sets: bool) -> tuple[Action, ...]:
    """Each way to play some of these cards: by rank, and fewer before more."""
    return tuple(
        [
            _play(rank, count + 1)
            for rank in dict.fromkeys(cards)
            for count in range(cards.count(rank) if sets else 1)
        ]
    )
