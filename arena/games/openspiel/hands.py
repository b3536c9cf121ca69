"""Shows Kuhn poker, Leduc poker and Liar's Dice as cards, dice, bets and a pot."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from arena.games.board import Hand, Hands
from arena.games.contract import Event
from arena.games.openspiel.messages import Moved


def tell_bet(hands: Hands, events: Sequence[Event], names: Sequence[str]) -> list[str]:
    """Words a bet or a bid, and a shared card that it turns up. Every seat's view shows both."""
    moved, *draws = events
    assert isinstance(moved, Moved)
    said = hands.seats[moved.seat].said
    if hands.kind == "dice":
        deed = "calls it a lie" if said == "Liar" else f"bids {said}"
    else:
        deed = f"{said.lower()}s"
    return [
        f"{names[moved.seat]} {deed}.",
        *(f"The shared card is {hands.shared[0]}." for _ in draws),
    ]


def _kuhn(native: Any, viewer: int | None) -> Hands:
    players = native.num_players()
    cards = [[_rank(card, players + 1)] for card in _draws(native)]
    said, stakes = [""] * players, [1] * players
    for seat, action in _moves(native):
        said[seat] = (("Check", "Bet"), ("Fold", "Call"))[max(stakes) > 1][action]
        stakes[seat] += action
    return Hands("cards", _seats(native, cards, stakes, said, viewer), pot=sum(stakes))


def _leduc(native: Any, viewer: int | None) -> Hands:
    players = native.num_players()
    cards = [_leduc_card(native, card) for card in _draws(native)]
    antes = re.findall(r"\[Ante: ([\d ]+)]", native.observation_string(0))[0]
    stakes, said = list(map(int, antes.split())), [""] * players
    text = native.information_state_string(0)
    # These are the moves as they counted, which the option action_mapping may have changed.
    rounds = [each.split() for each in re.findall(r"\[Round\d: ([\d ]*)]", text)]
    movers = iter(seat for seat, _ in _moves(native))
    for actions in filter(None, rounds):
        said = [word if word == "Fold" else "" for word in said]
        for number, action in enumerate(actions):
            call = "Call" if "2" in actions[:number] else "Check"
            said[next(movers)] = ("Fold", call, "Raise")[int(action)]
    seats = _seats(native, [[card] for card in cards[:players]], stakes, said, viewer)
    return Hands("cards", seats, tuple(cards[players:]) or (None,), sum(stakes))


def _leduc_card(native: Any, card: int) -> str:
    """Names a card, which has no suit under the option suit_isomorphism."""
    ranks = native.num_players() + 1
    if native.get_game().get_parameters()["suit_isomorphism"]:
        return _rank(card, ranks)
    return _rank(card // 2, ranks) + "♠♥"[card % 2]


def _liars_dice(native: Any, viewer: int | None) -> Hands:
    players, rolls = native.num_players(), _draws(native)
    each = len(rolls) // players
    dice = [[str(roll + 1) for roll in sorted(rolls[n * each :][:each])] for n in range(players)]
    said = [""] * players
    for seat, action in _moves(native):
        said[seat] = native.action_to_string(seat, action).replace("-", " \N{MULTIPLICATION SIGN} ")
    wild = native.get_game().get_parameters()["dice_sides"]
    seats = _seats(native, dice, [None] * players, said, viewer)
    return Hands("dice", seats, caption=f"A {wild} counts as any face.")


def _seats(
    native: Any,
    held: Sequence[Sequence[str]],
    stakes: Sequence[int | None],
    said: Sequence[str],
    viewer: int | None,
) -> tuple[Hand, ...]:
    """Covers all but the viewer's own, and those of a showdown, which OpenSpiel shows no bot."""
    left = [seat for seat, word in enumerate(said) if word != "Fold"]
    shown = left if native.is_terminal() and len(left) > 1 else []
    return tuple(
        Hand(
            tuple(each if viewer in (None, seat) or seat in shown else None for each in own),
            stakes[seat],
            said[seat],
        )
        for seat, own in enumerate(held)
    )


def _draws(native: Any) -> list[int]:
    return [step.action for step in native.full_history() if step.player < 0]


def _moves(native: Any) -> list[tuple[int, int]]:
    return [(step.player, step.action) for step in native.full_history() if step.player >= 0]


def _rank(number: int, ranks: int) -> str:
    """Names a rank in a pack whose highest is the king."""
    return [*map(str, range(2, 11)), "J", "Q", "K"][number - ranks]


HANDS: dict[str, Callable[[Any, int | None], Hands]] = {
    "kuhn_poker": _kuhn,
    "leduc_poker": _leduc,
    "liars_dice": _liars_dice,
}
