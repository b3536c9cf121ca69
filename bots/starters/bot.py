"""A bot that plays legal moves at random. Change `act` to make it win.

In a contest's editor, press Try. In a terminal, `arena check` on this file
tries it out, and `arena rules GAME` gives a game's rules.
"""

from arena.sdk import Action, Bot, Ending, Turn

# Code up here runs once, before the clock starts: the place to load a table or a model.


class MyBot(Bot):
    """Each game gets a new object, so keep what you learn of that game in `self`."""

    games = ()  # the games that it plays, by name; none means any

    def act(self, turn: Turn) -> Action:
        # turn.legal      the moves to choose from; str(move) spells one as replays do
        # turn.view       all that you can see now; print it to learn its fields
        # turn.events     what you saw happen since your last turn (turn.history has it all)
        # turn.seat       your seat, from 0, of turn.players
        # turn.game       the game's name, and turn.options its rule options
        # turn.move_time  the seconds that you may take
        # turn.rng        random numbers: use only these, and any game can be played again exactly
        #
        # What to try next:
        # 1. Look at a turn: print(turn.view, turn.legal), then Try, or `arena debug` a game.
        # 2. Give each move a score, and return max(turn.legal, key=score).
        # 3. Search: turn.sample_state() fills in at random what you cannot see, and gives
        #    a game to play on with legal(), apply(move) and outcome().
        # 4. Let Same deals, or `arena duel` against a copy, tell whether a change helped.
        move = turn.rng.choice(turn.legal)
        # Replays show a note beside its move. Add value=0.3, your own estimate, and they plot it.
        turn.note(f"One of {len(turn.legal)} moves, at random")
        return move

    def game_over(self, ending: Ending) -> None:
        """Optional. `ending.places[ending.seat]` is your place, and 1 is best."""
