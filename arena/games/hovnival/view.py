"""The table as one seat sees it, and its form on the wire."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from arena.games import contract
from arena.games.hovnival.cards import Cards, count_cards, spell
from arena.games.hovnival.v1 import hovnival_pb2 as pb
from arena.games.wire import filled, number_field

Phase = Literal["swap", "opening", "play", "over"]

_PHASES: dict[int, Phase] = {
    pb.PHASE_SWAP: "swap",
    pb.PHASE_OPENING: "opening",
    pb.PHASE_PLAY: "play",
    pb.PHASE_OVER: "over",
}


@dataclass(frozen=True)
class Player:
    """What everyone knows of one seat."""

    hand_size: int
    known: Cards
    """The part of the hand that everyone has seen go into it."""
    face_up: Cards
    face_down_count: int
    place: int | None
    """Where the player finished, or None while they are still in."""


@dataclass(frozen=True)
class Hidden:
    """The cards that only a replay shows."""

    hands: tuple[Cards, ...]
    face_down: tuple[Cards, ...]
    """By seat, next card first."""
    stock: Cards
    """Next card first."""


@dataclass(frozen=True)
class View(contract.View):
    """The table as one seat sees it."""

    seat: int | None
    """Whose view this is. None in a replay, which sees everything."""
    to_move: int | None
    phase: Phase
    hand: Cards
    """The viewer's own, ascending."""
    pile: Cards
    """From the bottom: the top card is the last."""
    burnt: Cards
    stock_size: int
    turns: int
    """The plays, pick-ups and flips so far."""
    players: tuple[Player, ...]
    """By seat."""
    hidden: Hidden | None
    """None except in a replay."""

    def describe(self, names: Sequence[str]) -> str:
        lines = [
            f"Pile: {spell(self.pile)} (top card last)" if self.pile else "Pile: empty",
            f"Stock: {count_cards(self.stock_size)}; burnt: {count_cards(len(self.burnt))}",
        ]
        lines += [f"{name}: {self._holdings(seat)}" for seat, name in enumerate(names)]
        return "\n".join(lines)

    def _holdings(self, seat: int) -> str:
        player = self.players[seat]
        if not player.hand_size and not player.face_down_count:
            return "out"
        face_down = count_cards(player.face_down_count)
        if self.hidden:
            hand, face_down = spell(self.hidden.hands[seat]), spell(self.hidden.face_down[seat])
        elif seat == self.seat:
            hand = spell(self.hand)
        else:
            hand = " ".join(
                [*spell(player.known).split(), *"?" * (player.hand_size - len(player.known))]
            )
        return (
            f"hand {hand or 'empty'}; face up {spell(player.face_up) or 'none'}; "
            f"face down {face_down if player.face_down_count else 'none'}"
        )


def decode_view(data: bytes) -> View:
    # A slice copies a repeated field at once, which is much faster than iterating over it.
    view = pb.View.FromString(data)
    fields = {
        "seat": view.seat if view.HasField("seat") else None,
        "to_move": view.to_move if view.HasField("to_move") else None,
        "phase": _PHASES[view.phase],
        "hand": tuple(view.hand[:]),
        "pile": tuple(view.pile[:]),
        "burnt": tuple(view.burnt[:]),
        "stock_size": view.stock_size,
        "turns": view.turns,
        "players": tuple(map(_decode_player, view.players[:])),
        "hidden": _decode_hidden(view.hidden) if view.HasField("hidden") else None,
    }
    return filled(View, fields)


def _decode_player(player: pb.Player) -> Player:
    fields = {
        "hand_size": player.hand_size,
        "known": tuple(player.known[:]),
        "face_up": tuple(player.face_up[:]),
        "face_down_count": player.face_down_count,
        "place": player.place or None,
    }
    return filled(Player, fields)


def _decode_hidden(hidden: pb.Hidden) -> Hidden:
    return Hidden(
        hands=tuple(tuple(hand.cards) for hand in hidden.hands),
        face_down=tuple(tuple(row.cards) for row in hidden.face_down),
        stock=tuple(hidden.stock),
    )


# A serialized View is the parts below, joined. Cards come as one byte each, which is just how
# protobuf packs a list of small numbers.


def _prefixes(number: int) -> list[bytes]:
    """Gives a field's tag with each size. A list is quicker than `Prefixes`, and none is longer."""
    return [bytes([number << 3 | 2, size]) for size in range(128)]


_HAND = _prefixes(pb.View.HAND_FIELD_NUMBER)
_PILE = _prefixes(pb.View.PILE_FIELD_NUMBER)
_BURNT = _prefixes(pb.View.BURNT_FIELD_NUMBER)
_PLAYER = _prefixes(pb.View.PLAYERS_FIELD_NUMBER)
_KNOWN = _prefixes(pb.Player.KNOWN_FIELD_NUMBER)


@cache
def encode_heading(seat: int | None, to_move: int | None, phase: Phase, stock_size: int) -> bytes:
    view = pb.View(
        seat=seat, to_move=to_move, phase=f"PHASE_{phase.upper()}", stock_size=stock_size
    )
    return view.SerializeToString()


@lru_cache(maxsize=1 << 13)
def _encode_turns(turns: int) -> bytes:
    return number_field(pb.View.TURNS_FIELD_NUMBER, turns)


def encode_view(
    heading: bytes, turns: int, hand: bytes, pile: bytes, burnt: bytes, players: list[bytes]
) -> bytes:
    parts = [heading, _encode_turns(turns), _HAND[len(hand)], hand, _PILE[len(pile)], pile]
    parts += _BURNT[len(burnt)], burnt
    parts += players
    return b"".join(parts)


def encode_player(
    hand_size: int, known: bytes, face_up: bytes, face_down: int, place: int
) -> bytes:
    player = _encode_counts(hand_size, face_up, face_down, place) + _KNOWN[len(known)] + known
    return _PLAYER[len(player)] + player


@lru_cache(maxsize=1 << 14)
def _encode_counts(hand_size: int, face_up: bytes, face_down: int, place: int) -> bytes:
    player = pb.Player(
        hand_size=hand_size, face_up=list(face_up), face_down_count=face_down, place=place
    )
    return player.SerializeToString()


def encode_hidden(hands: Sequence[bytes], face_down: Sequence[bytes], stock: bytes) -> bytes:
    hidden = pb.Hidden(
        hands=[pb.Hidden.Cards(cards=list(cards)) for cards in hands],
        face_down=[pb.Hidden.Cards(cards=list(cards)) for cards in face_down],
        stock=list(stock),
    )
    return pb.View(hidden=hidden).SerializeToString()
