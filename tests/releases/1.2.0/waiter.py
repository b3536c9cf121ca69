"""A bot as written for release 1.2: async, with notes, a text parameter and resigning."""

import asyncio

from arena.sdk import Bot, Param


class Waiter(Bot):
    model = Param("small")

    async def act(self, turn):
        await asyncio.sleep(0)
        assert turn.rules_text and str(turn.legal[0]) in turn.describe()
        turn.note(self.model, value=len(turn.history))
        turn.count(tokens=7)
        return turn.resign() if turn.seat and len(turn.history) > 6 else turn.rng.choice(turn.legal)
