"""The driver's messages and forfeits."""

from random import Random

from arena.engine import deals
from arena.engine.conditions import Conditions
from arena.engine.driver import Forfeit, Game, table_message
from arena.games import Outcome
from arena.games.cobweb import Claim, Claimed, Cobweb, Drew, Place, Placed
from arena.games.hovnival import Hovnival
from arena.v1 import bot_pb2

RULES = Cobweb()


def new_game(players=2, key=b"key", rules=RULES):
    return Game(rules, players, Conditions.of(rules, players).options, key)


def next_turn(game):
    return bot_pb2.Turn.FromString(game.turn())


def play_out(game):
    asked = set()
    while game.seat is not None:
        asked.add(game.seat)
        game.play(0)
    return asked


def test_a_turn_holds_the_seats_numbers_view_and_actions():
    game = new_game()
    game_id, seed = deals.seat_numbers(b"key", 0)
    assert next_turn(game) == bot_pb2.Turn(
        game_id=game_id,
        seed=seed,
        view=game.state.encode_view(0),
        legal=[Place(slot).encode() for slot in range(3)],
    )


def test_each_seat_gets_its_own_version_of_each_event_once():
    game, drawn = new_game(), deals.shuffled(b"key", RULES.deck)[3]
    received = []
    for index in (2, 1, 0):
        game.play(index)
        received.append([RULES.decode_event(event) for event in next_turn(game).events])
    assert received[0] == [Placed(0, 2, "left"), Drew(0, drawn)]
    assert received[1] == [Placed(0, 2, "left"), Drew(0, None), Claimed(0, "fly")]
    assert not set(received[1]) & set(received[2])
    assert game.moves == [2, 1, 0]


def test_actions_made_afresh_at_each_move_are_encoded_rightly():
    game, rng = new_game(), Random(0)
    for _ in range(200):
        game.legal = (Claim(rng.choice(["fly", "shieldbug", "grasshopper"])),)
        assert next_turn(game).legal == [game.legal[0].encode()]


def test_the_ending_holds_the_result_and_the_events_not_yet_sent():
    game, sent, happened = new_game(), [], []
    while game.seat is not None:
        sent += next_turn(game).events if game.seat == 1 else []
        happened += game.state.copy().apply(game.legal[0])
        game.play(0)
    outcome = game.outcome()
    ending = bot_pb2.Ending.FromString(game.ending(1, outcome))
    assert [*sent, *ending.events] == [event.seen_by(1).encode() for event in happened]
    assert (tuple(ending.places), tuple(ending.scores)) == (outcome.places, outcome.scores)
    assert (ending.seat, ending.view) == (1, game.state.encode_view(1))


def test_a_forfeit_ends_a_game_of_two_and_reveals_nothing():
    game = new_game()
    game.play(0)
    game.forfeit("timeout", "slow")
    assert (game.seat, game.forfeits) == (None, [Forfeit(0, 1, "timeout", "slow")])
    assert game.outcome() == Outcome((2, 1), None)
    ending = bot_pb2.Ending.FromString(game.ending(1, game.outcome()))
    assert (ending.forfeited, RULES.decode_view(ending.view).drawn) == ([0], None)


def test_at_a_larger_table_the_referee_plays_on_for_those_who_forfeit():
    games = [new_game(4, rules=Hovnival()) for _ in range(2)]
    for game in games:
        game.forfeit("crash", "")
        game.forfeit("error", "")
        assert play_out(game) == {2, 3}
    places, played = games[0].outcome().places, games[0].state.outcome().places
    assert places == (3, 3, *((1, 2) if played[2] < played[3] else (2, 1)))
    assert games[0].moves == games[1].moves


def test_when_all_forfeit_they_share_a_place():
    game = new_game(3)
    for _ in range(3):
        game.forfeit("crash", "")
    assert (game.seat, game.outcome().places) == (None, (1, 1, 1))


def test_the_table_message_keeps_each_options_type():
    table = table_message(Conditions("cobweb", 1, 3, {"a": False, "b": 1, "c": "word"}, 0.25), 7)
    assert (table.id, table.game, table.players, table.move_time_ms) == (7, "cobweb", 3, 250)
    kinds = {name: value.WhichOneof("value") for name, value in table.options.items()}
    assert kinds == {"a": "flag", "b": "number", "c": "text"}
