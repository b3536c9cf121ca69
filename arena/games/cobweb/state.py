"""The rulebook: one game of On The Cobweb, hunt by hunt."""

from collections.abc import Sequence
from functools import cache
from typing import Self

from arena.games.cobweb import events
from arena.games.cobweb.actions import Accept, Claim, Object, Place, Take
from arena.games.cobweb.cards import BUGS, Cards, score
from arena.games.cobweb.enums import Facing, Phase, Source
from arena.games.cobweb.view import encode_catch, encode_deck, encode_hunt, encode_web
from arena.games.contract import Action, Event, Options, Outcome, State

_CHOICES: dict[Phase, tuple[Action, ...]] = {
    "claim": tuple(Claim(bug) for bug in BUGS),
    "answer": (Accept(), Object()),
    "take": (Take("hand"), Take("web")),
    "over": (),
}

# Looking a value up is several times faster than making a frozen dataclass.
_placement = cache(Place)
_placed = cache(events.Placed)
_drew = cache(events.Drew)
_claimed = cache(events.Claimed)
_answered = cache(events.Answered)
_showed = cache(events.Showed)
_caught = cache(events.Caught)
_refilled = cache(events.Refilled)


class CobwebState(State):
    def __init__(self, deal: Sequence[str], players: int, options: Options) -> None:
        self.players = players
        self.options = options
        self.web: Cards = tuple(deal[:3])
        self.deck: Cards = tuple(deal[3:])
        self.shown: list[Cards] = [()] * players
        self.unseen: list[Cards] = [()] * players
        self.seat = self.hunter = 0
        self.phase: Phase = "place"
        self.barred: int | None = None
        self.slot: int | None = None
        self.facing: Facing | None = None
        self.drawn: str | None = None
        self.claim: str | None = None
        self._encoded_catches: list[tuple[bytes, bytes] | None] = [None] * players
        """As the others and as the owner see each. None where it has grown since the last view."""

    def legal(self) -> tuple[Action, ...]:
        if self.phase == "place":
            return _placements(self.barred, self.players)
        return _CHOICES[self.phase]

    def apply(self, action: Action) -> list[Event]:
        assert self.seat is not None
        # Not a match statement: isinstance is slow on abstract classes.
        if type(action) is Place:
            return self._place(action.slot, action.facing)
        if type(action) is Claim:
            return self._claim(action.bug)
        if type(action) is Take:
            return self._take(self.seat, action.source)
        if type(action) is Object:
            return [_answered(self.seat, True), *self._challenge()]
        return [_answered(self.seat, False), *self._accept(self.seat)]

    def _place(self, slot: int, facing: Facing) -> list[Event]:
        """The hunter places the spider and draws a card."""
        self.slot, self.facing, self.barred = slot, facing, None
        self.drawn, self.deck = self.deck[0], self.deck[1:]
        self.phase = "claim"
        return [_placed(self.hunter, slot, facing), _drew(self.hunter, self.drawn)]

    def _claim(self, bug: str) -> list[Event]:
        """The hunter names a bug, and the others answer in the direction the spider looks."""
        self.claim = bug
        self.phase = "answer"
        self.seat = self._next_to_answer(self.hunter)
        return [_claimed(self.hunter, bug)]

    def _next_to_answer(self, seat: int) -> int:
        return (seat + (1 if self.facing == "left" else -1)) % self.players

    def _claim_is_on_the_web(self) -> bool:
        return self.slot is not None and self.claim == self.web[self.slot]

    def _accept(self, seat: int) -> list[Event]:
        """Once all accept, the hunter catches the claimed web card, or else the drawn card."""
        self.seat = self._next_to_answer(seat)
        if self.seat != self.hunter:
            return []
        if self._claim_is_on_the_web():
            return self._catch_from_web(self.hunter) + self._end_hunt(again=False)
        return self._catch_drawn(self.hunter, unseen=True) + self._end_hunt(again=False)

    def _challenge(self) -> list[Event]:
        """A wrong objection earns the hunter the drawn card and another hunt."""
        if self._claim_is_on_the_web():
            return self._catch_drawn(self.hunter, unseen=True) + self._end_hunt(again=True)
        bluff = self.claim != self.drawn
        showed = _showed(self.hunter, self.drawn, bluff)
        if bluff:
            self.phase = "take"
            return [showed]
        return [showed, *self._catch_drawn(self.hunter, unseen=False), *self._end_hunt(again=True)]

    def _take(self, challenger: int, source: Source) -> list[Event]:
        """Whoever exposed a bluff catches the drawn card or the web card."""
        if source == "web":
            return self._catch_from_web(challenger) + self._end_hunt(again=False)
        return self._catch_drawn(challenger, unseen=False) + self._end_hunt(again=False)

    def _catch_drawn(self, seat: int, unseen: bool) -> list[Event]:
        unseen = unseen and not self.options["open_catches"]
        catches = self.unseen if unseen else self.shown
        catches[seat] = _add(catches[seat], self.drawn)
        self._encoded_catches[seat] = None
        return [_caught(seat, self.drawn, "hand", unseen)]

    def _catch_from_web(self, seat: int) -> list[Event]:
        """The drawn card takes the slot of the caught one."""
        slot, drawn = self.slot, self.drawn
        assert slot is not None and drawn is not None
        card = self.web[slot]
        self.web = (*self.web[:slot], drawn, *self.web[slot + 1 :])
        self.shown[seat] = _add(self.shown[seat], card)
        self._encoded_catches[seat] = None
        return [_caught(seat, card, "web", False), _refilled(self.hunter, slot, drawn)]

    def _end_hunt(self, again: bool) -> list[Event]:
        """The spider passes left unless the hunter hunts again. An empty deck ends the game."""
        slot = self.slot
        self.slot = self.facing = self.drawn = self.claim = None
        if not again:
            self.hunter = (self.hunter + 1) % self.players
        if not self.deck:
            self.seat, self.phase = None, "over"
            return [self._lay_open(seat) for seat in range(self.players)]
        self.barred = None if again and self.options["repeat_may_stay"] else slot
        self.seat, self.phase = self.hunter, "place"
        return []

    def _lay_open(self, seat: int) -> events.Scored:
        cards = tuple(sorted(self.shown[seat] + self.unseen[seat]))
        return _scored(seat, cards, bool(self.options["wild_caterpillar"]))

    def outcome(self) -> Outcome:
        """Places go by score. A tie goes to whoever would hunt next, then leftwards from there."""
        seats = range(self.players)
        scores = tuple([self._lay_open(seat).score for seat in seats])
        order = sorted(seats, key=lambda seat: (-scores[seat], (seat - self.hunter) % self.players))
        return Outcome(tuple([order.index(seat) + 1 for seat in seats]), scores)

    def encode_view(self, seat: int | None) -> bytes:
        sees_all = seat is None or self.phase == "over"
        sees_drawn = sees_all or seat == self.hunter or self.phase == "take"
        data = encode_hunt(
            seat,
            self.seat,
            self.phase,
            self.hunter,
            self.slot,
            self.facing,
            self.barred,
            self.drawn if sees_drawn else None,
            self.claim,
        )
        data += encode_web(self.web, len(self.deck))
        for owner, catch in enumerate(self._encoded_catches):
            if not catch:
                catch = encode_catch(self.shown[owner], self.unseen[owner])
                self._encoded_catches[owner] = catch
            data += catch[sees_all or owner == seat]
        return data + encode_deck(self.deck) if seat is None else data

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), shown=self.shown[:], unseen=self.unseen[:])
        twin._encoded_catches = self._encoded_catches[:]
        return twin


@cache
def _placements(barred: int | None, players: int) -> tuple[Action, ...]:
    """Any slot but that of the hunt before. With two players the facing would change nothing."""
    facings: tuple[Facing, ...] = ("left",) if players == 2 else ("left", "right")
    return tuple(
        _placement(slot, facing) for slot in range(3) if slot != barred for facing in facings
    )


@cache
def _scored(seat: int, cards: Cards, wild_caterpillar: bool) -> events.Scored:
    return events.Scored(seat, cards, score(cards, wild_caterpillar))


@cache
def _add(cards: Cards, card: str) -> Cards:
    # Sorted, so that equal catches share one encoding.
    return tuple(sorted((*cards, card)))
