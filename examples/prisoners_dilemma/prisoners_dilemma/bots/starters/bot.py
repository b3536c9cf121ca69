"""A bot that cooperates until the last round. Change `act` to make it score more."""

from arena.sdk import Bot, Turn

from prisoners_dilemma import Record


class MyBot(Bot):
    games = ("prisoners_dilemma",)

    def act(self, turn: Turn) -> str:
        record: Record = turn.view
        # After the first round, record.last[1 - turn.seat] is what the other did last.
        return "defect" if record.rounds_left == 1 else "cooperate"
