"""A bot that uses every part of the SDK of release 1.0, in both card games."""

from arena.games import cobweb, hovnival
from arena.sdk import Action, Bot, Ending, State, Turn, load_bot

LOWEST = load_bot("lowest")


class Everything(Bot):
    games = ("cobweb", "hovnival")
    players = (2, 3)

    def __init__(self):
        self.heard = ()

    def act(self, turn: Turn) -> Action | str:
        self.heard += turn.events
        assert turn.history == self.heard and turn.view.seat == turn.seat < turn.players
        assert turn.move_time > 0 and isinstance(turn.table_id, int)
        if turn.game == "hovnival":
            assert isinstance(turn.view, hovnival.View) and turn.options["max_turns"]
            return str(LOWEST().act(turn))
        if cobweb.Claim(turn.view.drawn) in turn.legal:
            return cobweb.Claim(turn.view.drawn)
        world = turn.sample_state()
        return min(turn.legal, key=lambda action: place_after(action, world.copy(), turn))

    def game_over(self, ending: Ending) -> None:
        assert ending.history == self.heard + ending.events and not ending.forfeited
        print(ending.game, "place", ending.places[ending.seat], "of", ending.players, ending.scores)


def place_after(action: Action, state: State, turn: Turn) -> int:
    state.apply(action)
    while state.seat is not None:
        legal = state.legal()
        state.apply(legal[int(turn.rng.random() * len(legal))])
    return state.outcome().places[turn.seat]
