"""Views are taken apart by hand for speed, and must read as protobuf reads them."""

from random import Random

import pytest

from arena.engine.conditions import Conditions
from arena.engine.driver import Game
from arena.engine.registry import find_rules
from arena.games.cobweb.enums import CARD
from arena.games.cobweb.v1 import cobweb_pb2
from arena.games.hovnival import view as hovnival
from arena.games.hovnival.v1 import hovnival_pb2


def views(name, players, moves):
    rules, rng = find_rules(name), Random(players)
    game = None
    for _ in range(moves):
        if not game or game.seat is None:
            game = Game(rules, players, Conditions.of(rules).options, rng.randbytes(16))
        game.play(rng.randrange(len(game.legal)))
        data = game.state.encode_view(rng.choice([None, *range(players)]))
        yield data, rules.decode_view(data)


@pytest.mark.parametrize("players", [2, 4])
def test_cobweb(players):
    def words(cards):
        return tuple(CARD.word[card] for card in cards)

    for data, view in views("cobweb", players, 500):
        message = cobweb_pb2.View.FromString(data)
        assert (view.web, view.deck) == (words(message.web), words(message.deck))
        assert (view.deck_size, view.hunter) == (message.deck_size, message.hunter)
        assert [(each.shown, each.unseen_count, each.unseen) for each in view.catches] == [
            (words(each.shown), each.unseen_count, words(each.unseen)) for each in message.catches
        ]


@pytest.mark.parametrize("players", [2, 5])
def test_hovnival(players):
    for data, view in views("hovnival", players, 1000):
        in_order = hovnival_pb2.View.FromString(data).SerializeToString()
        assert hovnival.decode_view(in_order) == view


def test_a_hand_of_any_size_is_not_taken_for_a_tag():
    for size in range(53):
        cards = bytes(2 + number % 13 for number in range(size))
        player = hovnival.encode_player(size, cards, b"\x0a", 3, 0)
        heading = hovnival.encode_heading(0, 1, "play", size)
        data = hovnival.encode_view(heading, size * 97, cards, cards, cards, [player] * 2)
        view = hovnival.decode_view(data)
        assert view.hand == view.pile == view.burnt == tuple(cards)
        assert view.players == (hovnival.Player(size, tuple(cards), (10,), 3, None),) * 2
        assert (view.stock_size, view.turns) == (size, size * 97)
