"""Changes a secret, and compares every byte that a seat is sent."""

from collections import defaultdict
from itertools import permutations

import pytest

from arena.games.openspiel.state import Chance
from arena.sdk import Bot, play_game
from tests.openspiel.support import begin


def sent(game):
    """Gives what each seat gets: any turn that is due, and the ending if that turn is forfeited."""
    messages = defaultdict(bytes)
    if game.seat is not None:
        messages[game.seat] = game.turn()
        game.forfeit("crash", "")
    for seat in range(game.players):
        messages[seat] += game.ending(seat, game.outcome())
    return messages


def positions(name, moves=()):
    """Yields a new game after each possible series of moves."""
    game = begin(name)
    for index in moves:
        game.play(index)
    choices = len(game.legal)
    yield game
    for index in range(choices):
        yield from positions(name, (*moves, index))


@pytest.mark.parametrize(("name", "pack", "dealt"), [("kuhn_poker", 3, 2), ("leduc_poker", 6, 3)])
def test_a_poker_seat_learns_nothing_of_the_other_card(name, pack, dealt, monkeypatch):
    messages, secrets = defaultdict(set), defaultdict(set)
    for cards in permutations(range(pack), dealt):
        monkeypatch.setattr(Chance, "draw", lambda _, left, cards=cards: cards[pack - len(left)])
        for game in positions(name):
            draws = sum(step.player < 0 for step in game.state.native.full_history())
            scores = None if game.seat is not None else game.outcome().scores
            for seat, message in sent(game).items():
                known = seat, cards[seat], cards[2:draws], tuple(game.moves), scores
                messages[known].add(message)
                secrets[known].add(cards[1 - seat])

    assert all(len(each) == 1 for each in messages.values())
    assert all(len(cards) > 1 for (*_, scores), cards in secrets.items() if scores is None)
    first_turns = {each.pop() for known, each in messages.items() if known[::3] == (0, ())}
    assert len(first_turns) == pack  # its own card does show


def goofspiel(*indexes, **options):
    game = begin("goofspiel", num_cards=4, **options)
    for index in indexes:
        game.play(index)
    return game


@pytest.mark.parametrize("before", [(), (0, 3), (0, 3, 1, 1)])
def test_goofspiel_hides_a_pending_bid(before):
    low, high = sent(goofspiel(*before, 0)), sent(goofspiel(*before, 1))

    assert low[1] == high[1]
    assert low[0] != high[0]


def test_goofspiel_shows_past_bids_unless_its_option_hides_them():
    assert goofspiel(0, 3, 0).turn() != goofspiel(1, 3, 0).turn()
    assert sent(goofspiel(0, 3, 0, imp_info=True))[1] == sent(goofspiel(1, 3, 0, imp_info=True))[1]


def test_a_round_is_sealed_until_its_last_choice():
    game, sealed = begin("goofspiel", 3), []
    for _ in range(6):
        game.play(0)
        sealed.append(game.state.sealed())

    assert sealed == [True, True, False] * 2


def test_dark_chess_does_not_mark_a_check_on_the_hidden_king():
    # White cannot see the black king, and Re1 would check it in only one of the two.
    exposed, safe = (
        begin("dark_chess", fen=f"{rank}/8/8/8/8/8/8/R6K w - - 0 1") for rank in ("4k3", "5k2")
    )

    assert "Re1" in map(str, exposed.legal)
    assert exposed.turn() == safe.turn()


@pytest.mark.parametrize("name", ["kuhn_poker", "leduc_poker", "goofspiel"])
def test_a_game_with_secrets_gives_no_state(name):
    class Searcher(Bot):
        def act(self, turn):
            return turn.sample_state().legal()[0]

    with pytest.raises(NotImplementedError, match="cannot sample states"):
        play_game(f"openspiel:{name}", [Searcher, Searcher])
