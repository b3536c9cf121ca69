"""Sampled states fit the seat's view, and spread the unknown cards evenly."""

from collections import Counter
from random import Random

import pytest

from arena.games.cobweb import Cobweb
from arena.games.hovnival import Hovnival
from arena.sdk import Bot, play_game
from tests.games.tables import Table

SAMPLES = 1500


def at_random(rules, players, moves):
    rng = Random(5)
    deal = rng.sample(rules.deck, len(rules.deck))
    return Table(rules, deal, players).play_at_random(rng, moves)


def assert_even(game, hidden_rows):
    """Each row must hold each card in proportion, by a chi-squared test."""
    true_rows = hidden_rows(game.view())
    unknown = Counter(card for row in true_rows for card in row)
    assert len(unknown) >= 3
    found, rng = [Counter() for _ in true_rows], Random(1)
    for _ in range(SAMPLES):
        rows = hidden_rows(game.rules.decode_view(game.sample(rng).encode_view(None)))
        assert Counter(card for row in rows for card in row) == unknown
        for counts, row in zip(found, rows, strict=True):
            counts.update(row)
    terms = [
        (counts[card] - expected) ** 2 / expected
        for counts, row in zip(found, true_rows, strict=True)
        for card, copies in unknown.items()
        if (expected := SAMPLES * len(row) * copies / unknown.total())
    ]
    assert sum(terms) < len(terms) + 3 * (2 * len(terms)) ** 0.5


def test_cobweb_spreads_the_deck_the_drawn_card_and_unseen_catches():
    game = at_random(Cobweb(), 3, moves=18)
    while game.view().phase not in ("answer", "over"):
        game.play_at_random(Random(0), 1)
    others = [seat for seat in range(3) if seat != game.state.seat]
    assert any(game.view().catches[seat].unseen for seat in others)

    def hidden_rows(view):
        unseen = [view.catches[seat].unseen for seat in others]
        return [*unseen, [view.drawn], *[[card] for card in view.deck]]

    assert_even(game, hidden_rows)


def test_hovnival_spreads_hands_stock_and_face_down_cards_but_keeps_those_picked_up():
    game = at_random(Hovnival(), 3, moves=16)
    others = [seat for seat in range(3) if seat != game.state.seat]
    known = {seat: Counter(game.view().players[seat].known) for seat in others}
    assert max(cards.total() for cards in known.values()) > 3

    def hidden_rows(view):
        hands = {seat: Counter(view.hidden.hands[seat]) for seat in others}
        assert all(known[seat] <= hands[seat] for seat in others)
        unknown = [list((hands[seat] - known[seat]).elements()) for seat in others]
        return [*unknown, *[[card] for card in sum(view.hidden.face_down, view.hidden.stock)]]

    assert_even(game, hidden_rows)


def test_hovnival_guesses_the_secret_swaps_made_so_far():
    game, rng = at_random(Hovnival(), 2, moves=1), Random(1)
    guesses = set()
    for _ in range(50):
        state = game.sample(rng)
        state.apply(state.legal()[0])
        guesses.add(game.rules.decode_view(state.encode_view(1)).players[0].face_up)
    assert len(guesses) > 20


@pytest.mark.parametrize(
    ("rules", "options"), [(Cobweb(), {}), (Hovnival(), {"max_turns": 80, "face_up_sets": True})]
)
def test_a_bots_samples_fit_its_turn_differ_and_follow_its_seed(rules, options):
    def samples_of_a_game():
        samples = []

        class Sampling(Bot):
            def act(self, turn):
                states = turn.sample_state(), turn.sample_state()
                for state in states:
                    assert rules.decode_view(state.encode_view(turn.seat)) == turn.view
                    assert (state.seat, state.legal()) == (turn.seat, turn.legal)
                samples.append([state.encode_view(None) for state in states])
                return turn.rng.choice(turn.legal)

        play_game(rules.name, [Sampling] * 3, seed=1, options=options)
        return samples

    samples = samples_of_a_game()
    assert sum(first != second for first, second in samples) > len(samples) / 2
    assert samples_of_a_game() == samples
