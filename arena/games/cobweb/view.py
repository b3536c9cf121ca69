"""The table as one seat sees it, and its form on the wire."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from arena.games import contract
from arena.games.cobweb.cards import Cards, spell
from arena.games.cobweb.enums import CARD, FACING, PHASE, Facing, Phase
from arena.games.cobweb.v1 import cobweb_pb2 as pb
from arena.games.wire import filled


@dataclass(frozen=True)
class Catch:
    """The cards that one player has caught."""

    shown: Cards
    """Those that everyone has seen."""
    unseen_count: int
    unseen: Cards
    """The others, for their owner, and for everyone at the end. Otherwise empty."""

    @property
    def known(self) -> Cards:
        """All of the catch that the viewer knows."""
        return self.shown + self.unseen


@dataclass(frozen=True)
class View(contract.View):
    """The table as one seat sees it."""

    seat: int | None
    """Whose view this is. None in a replay, which sees everything."""
    to_move: int | None
    phase: Phase
    hunter: int
    """Who holds the spider. At the end, who would hunt next."""
    slot: int | None
    """The slot beside the spider, once it is placed in this hunt."""
    facing: Facing | None
    barred: int | None
    """The slot that may not be chosen, while the spider is to be placed."""
    drawn: str | None
    """The card drawn in this hunt, if the viewer has seen it."""
    claim: str | None
    web: Cards
    deck_size: int
    catches: tuple[Catch, ...]
    """By seat."""
    deck: Cards
    """Next card first. Empty except in a replay."""

    def describe(self, names: Sequence[str]) -> str:
        notes = {self.slot: " (spider)", self.barred: " (barred)"}
        web = ", ".join(f"{slot} {card}{notes.get(slot, '')}" for slot, card in enumerate(self.web))
        lines = [f"Web: {web}", f"Deck: {self.deck_size} left"]
        lines += [f"{names[seat]}: {_describe(catch)}" for seat, catch in enumerate(self.catches)]
        if self.phase != "over":
            hunt = [f"Hunter: {names[self.hunter]}"]
            hunt += [f"looking {self.facing}"] if self.facing and len(names) > 2 else []
            hunt += [f"drew a {self.drawn}"] if self.drawn else []
            hunt += [f"claims a {self.claim}"] if self.claim else []
            lines.append(", ".join(hunt))
        return "\n".join(lines)


def _describe(catch: Catch) -> str:
    parts = [spell(catch.shown)] if catch.shown or not catch.unseen_count else []
    if catch.unseen_count:
        parts.append(f"{spell(catch.unseen) if catch.unseen else catch.unseen_count} unseen")
    return "; ".join(parts)


# A serialized View is a few parts, joined: the hunt, the web, each catch, and in a replay the deck.
# Each takes few values, so it is encoded and decoded only once. No other byte in a View is as large
# as the tags that begin these parts.

_WEB, _CATCH, _DECK = (
    bytes([number << 3 | 2])
    for number in (
        pb.View.WEB_FIELD_NUMBER,
        pb.View.CATCHES_FIELD_NUMBER,
        pb.View.DECK_FIELD_NUMBER,
    )
)


def decode_view(data: bytes) -> View:
    data, has_deck, deck = data.partition(_DECK)
    table, *catches = data.split(_CATCH)
    hunt, has_web, web = table.partition(_WEB)
    fields = _decode_hunt(hunt) | (_decode_web(web) if has_web else {})
    fields["catches"] = tuple(map(_decode_catch, catches))
    if has_deck:
        fields["deck"] = _words(pb.View.FromString(_DECK + deck).deck)
    return filled(View, fields)


@cache
def _decode_hunt(data: bytes) -> dict[str, Any]:
    view = pb.View.FromString(data)
    return {
        "seat": view.seat if view.HasField("seat") else None,
        "to_move": view.to_move if view.HasField("to_move") else None,
        "phase": PHASE.word[view.phase],
        "hunter": view.hunter,
        "slot": view.slot if view.HasField("slot") else None,
        "facing": FACING.word[view.facing],
        "barred": view.barred if view.HasField("barred") else None,
        "drawn": CARD.word[view.drawn],
        "claim": CARD.word[view.claim],
        "web": (),
        "deck_size": view.deck_size,
        "catches": (),
        "deck": (),
    }


@cache
def _decode_web(data: bytes) -> dict[str, Any]:
    view = pb.View.FromString(_WEB + data)
    return {"web": _words(view.web), "deck_size": view.deck_size}


@lru_cache(maxsize=1 << 14)
def _decode_catch(data: bytes) -> Catch:
    catch = pb.Catch.FromString(data[1:])  # after its size
    return Catch(_words(catch.shown), catch.unseen_count, _words(catch.unseen))


def _words(cards: Sequence[int]) -> Cards:
    # A slice copies the field at once, which is much faster than iterating over it.
    return tuple(map(CARD.word.__getitem__, cards[:]))


@cache
def encode_hunt(
    seat: int | None,
    to_move: int | None,
    phase: Phase,
    hunter: int,
    slot: int | None,
    facing: Facing | None,
    barred: int | None,
    drawn: str | None,
    claim: str | None,
) -> bytes:
    return pb.View(
        seat=seat,
        to_move=to_move,
        phase=PHASE.number[phase],
        hunter=hunter,
        slot=slot,
        facing=FACING.number[facing],
        barred=barred,
        drawn=CARD.number[drawn],
        claim=CARD.number[claim],
    ).SerializeToString()


@cache
def encode_web(web: Cards, deck_size: int) -> bytes:
    return pb.View(web=[CARD.number[card] for card in web], deck_size=deck_size).SerializeToString()


@lru_cache(maxsize=1 << 14)
def encode_catch(shown: Cards, unseen: Cards) -> tuple[bytes, bytes]:
    """Encodes it without its unseen cards, and with them."""
    view = pb.View()
    catch = view.catches.add(shown=[CARD.number[card] for card in shown], unseen_count=len(unseen))
    concealed = view.SerializeToString()
    catch.unseen.extend([CARD.number[card] for card in unseen])
    return concealed, view.SerializeToString()


def encode_deck(deck: Cards) -> bytes:
    return pb.View(deck=[CARD.number[card] for card in deck]).SerializeToString()
