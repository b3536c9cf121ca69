"""A worked example for each rule of Hovnivál."""

from collections import Counter

import pytest

from arena.games.hovnival import Chose, Drew, Flipped, Hovnival, Player, Stuck, Swapped
from arena.games.hovnival.cards import RANK_NAMED, spell
from tests.games.tables import Table, completed


def dealt(*seats, stock="", **options):
    """Each seat's nine cards: face down, face up, hand."""
    deal = completed(Hovnival.deck, " ".join([*seats, stock]).split())
    return Table(Hovnival(), deal, len(seats), **options)


def opened(*hands):
    """Everyone keeps the hand that they were dealt."""
    face_up = ["J J J", "Q Q Q", "K K K"][: len(hands)]
    game = dealt(*[f"? ? ? {row} {hand}" for row, hand in zip(face_up, hands, strict=True)])
    return game.play(*[f"{seat}: faceup {row}" for seat, row in enumerate(face_up)])


def ranks(text):
    return bytes(RANK_NAMED[name] for name in text.split())


def position(*seats, pile="", stock="", **options):
    """A later turn of seat 0. Each seat is "hand / face up / face down"."""
    game = dealt(*["?"] * len(seats), **options)
    state = game.state
    for seat, rows in enumerate(seats):
        hand, face_up, face_down = map(ranks, rows.split("/"))
        state.hands[seat], state.face_up[seat], state.face_down[seat] = hand, face_up, face_down
    state.pile, state.stock, state.phase = ranks(pile), ranks(stock), "play"
    return game


OTHER = "3 K K / 4 / 4"


def test_the_cards_and_the_deal():
    assert Counter(Hovnival.deck) == dict.fromkeys([*map(str, range(2, 11)), *"JQKA"], 4)
    assert list(Hovnival.players) == [2, 3, 4, 5]
    view = dealt("4 3 2 5 6 7 8 9 10", "J Q K A A A 2 2 2", stock="9 5").view()
    assert [spell(row) for row in view.hidden.face_down] == ["4 3 2", "J Q K"]
    assert [spell(player.face_up) for player in view.players] == ["5 6 7", "A A A"]
    assert [spell(hand) for hand in view.hidden.hands] == ["8 9 10", "2 2 2"]
    assert (spell(view.hidden.stock[:2]), view.stock_size) == ("9 5", 34)
    assert dealt(*"?????").view().stock_size == 7


def test_a_seat_sees_its_hand_and_all_face_up_cards_but_no_face_down_card():
    view = dealt("4 3 2 5 6 7 8 9 10", "J Q K A A A 2 2 2").view(0)
    assert (view.hand, view.hidden) == ((8, 9, 10), None)
    assert view.players == (Player(3, (), (5, 6, 7), 3, None), Player(3, (), (14, 14, 14), 3, None))


def test_each_distinct_swap_is_listed_once_in_card_order():
    assert dealt("? ? ? A 10 2 10 A A", "?").legal == [
        "faceup 2 10 10",
        "faceup 2 10 A",
        "faceup 2 A A",
        "faceup 10 10 A",
        "faceup 10 A A",
        "faceup A A A",
    ]


def test_no_swap_is_shown_until_all_are_made():
    game, other = (dealt("? ? ? 3 4 5 2 10 A", "? ? ? 6 7 8 J Q K") for _ in range(2))
    game.play("0: faceup 2 5 A")
    other.play("0: faceup 3 4 5")
    assert game.state.encode_view(1) == other.state.encode_view(1)
    assert game.seen_by(1) == [Chose(0, ())]
    game.play("1: faceup J Q K")
    assert Swapped(0, (2, 5, 14)) in game.seen_by(1)
    assert game.view(1).players[0] == Player(3, (3, 4), (2, 5, 14), 3, None)
    assert game.view(0).hand == (3, 4, 10)


@pytest.mark.parametrize(
    ("hands", "opener", "legal"),
    [
        (["2 6 7", "5 5 9", "6 6 10"], 1, ["play 5", "play 5 5"]),
        (["2 10 A", "2 2 10", "10 10 2"], 0, ["play A"]),
        (["2 2 10", "2 10 A"], 1, ["play A"]),
        (["7 8 9", "4 8 9", "4 4 9"], 1, ["play 4"]),
        (["2 2 10", "2 10 10"], 0, ["play 2", "play 2 2", "play 10"]),
    ],
    ids=["lowest", "2s and 10s aside", "an ace before them", "a tie", "no such card"],
)
def test_the_opening(hands, opener, legal):
    game = opened(*hands)
    assert (game.state.seat, game.legal) == (opener, legal)


def test_the_opening_goes_by_the_hands_after_the_swap():
    game = dealt("? ? ? 7 8 9 3 J J", "? ? ? 4 K K Q Q Q")
    assert game.play("0: faceup 3 J J", "1: faceup Q Q Q", "1: play 4").state.seat == 0


def test_a_play_is_one_rank_equal_or_above_listed_by_rank_and_then_count():
    game = position("2 6 7 7 9 10 J / 3 / 3", OTHER, pile="A 2 7")
    assert game.legal == ["play 2", "play 7", "play 7 7", "play 9", "play 10", "play J"]


def test_anything_goes_on_an_empty_pile_or_a_two():
    for pile in ("", "A 2"):
        assert position("3 A / 3 / 3", OTHER, pile=pile).legal == ["play 3", "play A"]


def test_a_two_and_a_ten_go_on_anything():
    assert position("2 9 10 K / 3 / 3", OTHER, pile="A").legal == ["play 2", "play 10"]


@pytest.mark.parametrize(
    ("hand", "stock", "after", "left"),
    [("7 7 9", "A 5 6", "5 9 A", 1), ("7 7 9", "A", "9 A", 0), ("7 7 8 9 9", "A", "8 9 9", 1)],
)
def test_a_player_draws_to_three_while_the_stock_lasts(hand, stock, after, left):
    view = position(f"{hand} / 3 / 3", OTHER, stock=stock).play("0: play 7 7").view(0)
    assert (spell(view.hand), view.stock_size, view.to_move) == (after, left, 1)


def test_a_drawn_card_is_known_to_its_owner_alone():
    game = position("7 8 9 / 3 / 3", OTHER, stock="A").play("0: play 7")
    assert (game.seen_by(0)[-1], game.seen_by(1)[-1]) == (Drew(0, 1, (14,)), Drew(0, 1, ()))
    assert game.view(1).players[0].known == ()


def test_a_ten_burns_the_pile_and_its_player_draws_and_plays_again():
    view = position("4 5 10 / 3 / 3", OTHER, pile="K A", stock="9").play("0: play 10").view(0)
    assert (view.pile, view.burnt, view.hand, view.to_move) == ((), (13, 14, 10), (4, 5, 9), 0)


@pytest.mark.parametrize("again", [False, True])
@pytest.mark.parametrize("rank", ["7", "2"])
def test_four_of_a_rank_burn_the_pile_whoever_played_them(rank, again):
    game = position(f"{rank} {rank} 9 / 3 / 3", OTHER, pile=f"5 {rank} {rank}", four_again=again)
    view = game.play(f"0: play {rank} {rank}").view()
    assert (view.pile, len(view.burnt), view.to_move) == ((), 5, 0 if again else 1)


def test_four_tens_earn_another_turn():
    assert position("9 10 10 10 10 / 3 / 3", OTHER).play("0: play 10 10 10 10").state.seat == 0


def test_four_of_a_rank_with_a_card_between_do_not_burn():
    assert position("7 9 / 3 / 3", OTHER, pile="7 7 2 7").play("0: play 7").view().burnt == ()


def test_a_player_who_cannot_play_takes_the_pile_and_the_next_leads():
    game = position("5 6 / A / 3", OTHER, pile="3 8")
    assert game.legal == ["pickup"]
    view = game.play("0: pickup").view(1)
    assert (view.pile, view.to_move, view.players[0].hand_size) == ((), 1, 4)


def test_picked_up_cards_are_known_until_their_rank_is_played():
    game = position("5 6 / A / 3", OTHER, pile="3 8 8").play("0: pickup", "1: play 3")
    assert game.view(1).players[0].known == (3, 8, 8)
    assert game.play("0: play 8").view(1).players[0].known == (3, 8)


@pytest.mark.parametrize(
    ("seat", "pile", "voluntary", "legal"),
    [
        ("9 / 3 / 3", "8", False, ["play 9"]),
        ("9 / 3 / 3", "8", True, ["play 9", "pickup"]),
        ("9 / 3 / 3", "", True, ["play 9"]),
        ("7 / 3 / 3", "8", True, ["pickup"]),
        ("/ 9 / 3", "8", True, ["play 9", "pickup"]),
        ("/ / 9", "8", True, ["flip"]),
    ],
)
def test_a_player_who_can_play_must_unless_pickup_is_voluntary(seat, pile, voluntary, legal):
    assert position(seat, OTHER, pile=pile, voluntary_pickup=voluntary).legal == legal


def test_face_up_cards_are_played_one_a_turn_unless_sets_are_allowed():
    assert position("/ 9 9 J / 3", OTHER).legal == ["play 9", "play J"]
    game = position("/ 9 9 J / 3", OTHER, face_up_sets=True)
    assert game.legal == ["play 9", "play 9 9", "play J"]
    assert game.play("0: play 9 9").view().players[0].face_up == (11,)


def test_the_last_hand_card_does_not_join_face_up_cards():
    assert position("9 / 9 9 / 3", OTHER, face_up_sets=True).legal == ["play 9"]


def test_face_up_cards_stay_when_none_fits_and_the_hand_comes_first():
    game = position("/ 5 6 / 3", OTHER, pile="9").play("0: pickup", "1: play 3")
    assert (game.view().players[0].face_up, game.legal) == ((5, 6), ["play 9"])


def test_face_down_cards_are_flipped_in_dealt_order_with_their_full_effect():
    game = position("/ / 10 6 3", OTHER, pile="A")
    assert game.legal == ["flip"]
    view = game.play("0: flip", "0: flip").view(1)
    assert (view.burnt, view.pile, view.to_move) == ((14, 10), (6,), 1)


def test_a_flip_that_does_not_fit_is_shown_and_picked_up_in_that_move():
    game = position("/ / 5", OTHER, pile="9").play("0: flip")
    assert Flipped(0, 5, fits=False) in game.seen_by(1)
    assert (game.view(1).players[0], game.state.seat) == (Player(2, (5, 9), (), 0, None), 1)
    assert game.play("1: play 3").legal == ["play 5", "play 9"]


def test_a_player_is_out_at_once_even_on_a_ten():
    view = position("/ / 10", OTHER, OTHER, pile="5").play("0: flip").view()
    assert (view.players[0].place, view.to_move) == (1, 1)


def test_the_rest_play_on_the_pile_as_it_lies_skipping_those_who_are_out():
    game = position("5 / /", "4 K / /", "2 4 / /").play("0: play 5")
    assert game.legal == ["play K"]
    game.play("1: play K", "2: play 2", "1: play 4")
    assert (game.state.seat, game.state.outcome().places) == (None, (1, 2, 3))
    assert (game.events[-1], game.state.outcome().scores) == (Stuck(2, 3, stopped=False), None)


def test_after_max_turns_those_still_in_share_the_next_place():
    game = position("5 / /", "4 / /", "/ / 3 3", OTHER, max_turns=3)
    game.play("0: play 5", "1: pickup", "2: flip")
    assert (game.state.seat, game.state.outcome().places) == (None, (1, 2, 2, 2))


def test_going_out_on_the_last_turn_counts():
    assert position("5 / /", OTHER, max_turns=1).play("0: play 5").state.outcome().places == (1, 2)


def test_swaps_are_no_turns():
    game = dealt("? ? ? J J J 3 4 5", "? ? ? Q Q Q 6 7 8", max_turns=1)
    game.play("0: faceup J J J", "1: faceup Q Q Q", "0: play 3")
    assert game.state.outcome().places == (1, 1)
