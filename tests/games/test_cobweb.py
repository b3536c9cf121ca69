"""A worked example for each rule of On The Cobweb."""

from collections import Counter
from itertools import pairwise

import pytest

from arena.games import Outcome
from arena.games.cobweb import Catch, Caught, Cobweb, Drew, Showed, score
from tests.games.tables import Table, completed

CARDS = {"s": "shieldbug", "f": "fly", "g": "grasshopper", "c": "caterpillar"}


def cards(letters):
    return [CARDS[letter] for letter in letters]


def table(web="sfg", deck="f", players=2, **options):
    return Table(Cobweb(), completed(Cobweb.deck, cards(web + deck)), players, **options)


def shown(*caught):
    return Catch(caught, 0, ())


def test_the_cards_and_the_deal():
    assert Counter(Cobweb.deck) == {"shieldbug": 5, "fly": 5, "grasshopper": 5, "caterpillar": 1}
    assert list(Cobweb.players) == [2, 3, 4]
    view = table("gcs", "fg").view()
    assert view.web == ("grasshopper", "caterpillar", "shieldbug")
    assert (view.deck[:2], view.deck_size, view.to_move) == (("fly", "grasshopper"), 13, 0)


def test_slots_ascend_left_before_right():
    assert table(players=3).legal == [
        f"place {s} {way}" for s in "012" for way in ("left", "right")
    ]


def test_two_players_are_offered_only_left():
    assert table().legal == ["place 0 left", "place 1 left", "place 2 left"]


def test_the_slot_of_the_hunt_before_is_barred():
    game = table().play("0: place 1 left", "0: claim fly", "1: accept")
    assert game.legal == ["place 0 left", "place 2 left"]
    game.play("1: place 0 left", "1: claim fly", "0: accept")
    assert game.legal == ["place 1 left", "place 2 left"]


@pytest.mark.parametrize(
    ("may_stay", "answer", "slots"),
    [(False, "object", "02"), (True, "object", "012"), (True, "accept", "02")],
)
def test_only_repeat_may_stay_frees_the_slot_and_only_for_a_repeat(may_stay, answer, slots):
    game = table(repeat_may_stay=may_stay).play("0: place 1 left", "0: claim fly", f"1: {answer}")
    assert game.legal == [f"place {slot} left" for slot in slots]


def test_the_hunter_alone_sees_the_drawn_card_and_names_any_bug():
    game = table(deck="g").play("0: place 0 left")
    assert (game.view(0).drawn, game.view(1).drawn) == ("grasshopper", None)
    assert (game.seen_by(0)[-1], game.seen_by(1)[-1]) == (Drew(0, "grasshopper"), Drew(0, None))
    assert game.legal == ["claim shieldbug", "claim fly", "claim grasshopper"]
    assert game.play("0: claim fly").legal == ["accept", "object"]


@pytest.mark.parametrize(("facing", "order"), [("left", "123"), ("right", "321")])
def test_answers_go_the_way_the_spider_looks_but_the_spider_passes_left(facing, order):
    game = table(players=4).play(f"0: place 0 {facing}", "0: claim fly")
    view = game.play(*[f"{seat}: accept" for seat in order]).view()
    assert (view.phase, view.hunter) == ("place", 1)


def test_nobody_is_asked_after_the_first_objection():
    game = table(players=4).play("0: place 0 right", "0: claim grasshopper", "3: accept")
    assert game.play("2: object").legal == ["take hand", "take web"]
    assert game.play("2: take hand").view().hunter == 1


@pytest.mark.parametrize("drawn", "sfc")
def test_on_the_web_and_accepted_swaps_the_drawn_card_in(drawn):
    view = table(deck=drawn).play("0: place 0 left", "0: claim shieldbug", "1: accept").view(1)
    assert (view.catches, view.web[0], view.hunter) == (
        (shown("shieldbug"), shown()),
        CARDS[drawn],
        1,
    )


@pytest.mark.parametrize("drawn", "sfc")
def test_on_the_web_and_challenged_wins_the_drawn_card_unseen_and_another_hunt(drawn):
    game = table(deck=drawn).play("0: place 0 left", "0: claim shieldbug", "1: object")
    assert game.view(0).catches[0] == Catch((), 1, (CARDS[drawn],))
    view = game.view(1)
    assert (view.catches[0], view.web[0], view.hunter) == (Catch((), 1, ()), "shieldbug", 0)


@pytest.mark.parametrize("claim", ["fly", "grasshopper"], ids=["true", "bluff"])
def test_off_the_web_and_accepted_wins_the_drawn_card_unseen(claim):
    game = table().play("0: place 0 left", f"0: claim {claim}", "1: accept")
    assert game.view(0).catches[0] == Catch((), 1, ("fly",))
    assert (game.seen_by(1)[-1], game.view(1).hunter) == (Caught(0, None, "hand", True), 1)


def test_true_and_challenged_wins_the_shown_card_and_another_hunt():
    game = table().play("0: place 0 left", "0: claim fly", "1: object")
    assert Showed(0, "fly", bluff=False) in game.seen_by(1)
    assert (game.view(1).catches[0], game.view(1).hunter) == (shown("fly"), 0)


@pytest.mark.parametrize(
    ("source", "caught", "in_slot"), [("hand", "fly", "shieldbug"), ("web", "shieldbug", "fly")]
)
def test_a_challenged_bluff_lets_the_challenger_take_a_card(source, caught, in_slot):
    game = table().play("0: place 0 left", "0: claim grasshopper", "1: object")
    assert game.view(1).drawn == "fly"
    view = game.play(f"1: take {source}").view(0)
    assert (view.catches, view.web[0], view.hunter) == ((shown(), shown(caught)), in_slot, 1)


@pytest.mark.parametrize("bug", ["shieldbug", "fly", "grasshopper"])
def test_the_caterpillar_matches_no_claim(bug):
    beside = table("csf", "g").play("0: place 0 left", f"0: claim {bug}", "1: accept")
    assert beside.view(0).catches[0].unseen == ("grasshopper",)
    drawn = table("sfg", "c").play(f"0: place {int(bug == 'shieldbug')} left", f"0: claim {bug}")
    assert drawn.play("1: object").events[-1] == Showed(0, "caterpillar", bluff=True)


@pytest.mark.parametrize(("claim", "answer"), [("fly", "accept"), ("shieldbug", "object")])
def test_open_catches_shows_every_caught_card(claim, answer):
    game = table(open_catches=True).play("0: place 0 left", f"0: claim {claim}", f"1: {answer}")
    assert game.view(1).catches[0] == shown("fly")
    assert game.seen_by(1)[-1] == Caught(0, "fly", "hand", False)


@pytest.mark.parametrize(
    ("catch", "wild", "plain"),
    [
        ("", 0, 0),
        ("f", 1, 1),
        ("ff", 3, 3),
        ("fff", 6, 6),
        ("ffff", 10, 10),
        ("fffff", 10, 10),
        ("fffsg", 4, 4),
        ("sfg", -1, -1),
        ("ssffgg", -1, -1),
        ("c", 1, -1),
        ("fffc", 10, 5),
        ("fffffc", 10, 9),
        ("ffssc", 4, 0),
    ],
)
def test_scores(catch, wild, plain):
    assert (score(cards(catch)), score(cards(catch), wild_caterpillar=False)) == (wild, plain)


def keep_every_drawn_card(game, players, hunters):
    """Plays 13 hunts with the web "sfg". The last of the 14 hunters is who would hunt next."""
    for hunt, (hunter, next_hunter) in enumerate(pairwise(map(int, hunters))):
        others = [(hunter + step) % players for step in range(1, players)]
        game.play(f"{hunter}: place {hunt % 2} left")
        if next_hunter == hunter:
            game.play(f"{hunter}: claim {game.view().web[hunt % 2]}", f"{others[0]}: object")
        else:
            game.play(f"{hunter}: claim grasshopper", *[f"{seat}: accept" for seat in others])
    return game


@pytest.mark.parametrize(("wild", "scores"), [(True, (7, 8)), (False, (7, 3))])
def test_thirteen_hunts_end_the_game_and_reveal_the_catches(wild, scores):
    # Seat 0 draws ffff ss g, and seat 1 ggg c ss.
    game = keep_every_drawn_card(table("sfg", "fgfgfgfcssssg", wild_caterpillar=wild), 2, "01" * 7)
    assert (game.state.seat, game.legal, game.state.outcome().scores) == (None, [], scores)
    assert Counter(game.view(1).catches[0].unseen) == Counter(cards("ffffssg"))


@pytest.mark.parametrize(("next_hunter", "places"), [("0", (1, 4, 2, 3)), ("3", (2, 4, 3, 1))])
def test_ties_go_to_whoever_would_hunt_next_and_then_leftwards(next_hunter, places):
    # The seats draw ssf, sfgc, ffg and ggs.
    game = table("sfg", "ssffgsgfgfcgs", players=4)
    keep_every_drawn_card(game, 4, "0112301230123" + next_hunter)
    assert game.state.outcome() == Outcome(places, (2, 1, 2, 2))
