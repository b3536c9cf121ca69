"""A Pig bot that banks small gains. Change `act` to make it win."""

from arena.sdk import Bot, Turn

from pig import Table


class MyBot(Bot):
    games = ("pig",)

    def act(self, turn: Turn) -> str:
        table: Table = turn.view
        # Try another number. Should it depend on table.banked, and on how near table.goal is?
        return "hold" if table.at_stake >= 8 else "roll"
