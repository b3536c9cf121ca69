"""Answers the referee's requests with a Bot class. It knows nothing of how they travel."""

import sys
from collections.abc import Callable, Sequence
from operator import indexOf

from arena.games.contract import Action
from arena.sdk.bot import Bot, Ending, Turn
from arena.sdk.memory import SeatMemory, TableMemory
from arena.sdk.mistakes import BadAnswerError, bad_answer, own_traceback
from arena.v1 import bot_pb2

_KEPT_AT_EACH_END = 1900


class Player:
    """One bot's games in flight."""

    def __init__(self, make_bot: Callable[[], Bot]) -> None:
        self._make_bot = make_bot
        self._games: dict[int, tuple[Bot, SeatMemory]] = {}

    def answer(self, request: bot_pb2.PlayRequest) -> bot_pb2.PlayResponse:
        """Answers a request. A bot's exception spoils only the game in which it was raised."""
        table = TableMemory(request.table)
        for ending in request.endings:
            try:
                self.end(ending)
            except Exception as error:
                print(own_traceback(error), file=sys.stderr)
        actions: list[int] = []
        problems = []
        for turn in request.turns:
            try:
                actions.append(self.choose(table, turn))
            except Exception as error:
                problems.append(_problem(len(actions), error))
                actions.append(0)
        return bot_pb2.PlayResponse(sequence=request.sequence, actions=actions, problems=problems)

    def choose(self, table: TableMemory, message: bot_pb2.Turn) -> int:
        """The index of the bot's move."""
        game = self._games.get(message.game_id)
        if game is None:
            game = self._games[message.game_id] = self._make_bot(), SeatMemory(table, message.seed)
        bot, memory = game
        # A slice copies a repeated field at once; iterating over one is several times slower.
        memory.events += message.events[:]
        legal = tuple(map(table.decode_action, message.legal[:]))
        answer = bot.act(Turn(message, memory, legal))
        try:
            return indexOf(map(id, legal), id(answer))  # far quicker than comparing dataclasses
        except ValueError:
            pass
        return _find(answer, legal, bot)

    def end(self, message: bot_pb2.Ending) -> None:
        """Tells the game's bot, and forgets it."""
        if game := self._games.pop(message.game_id, None):
            bot, memory = game
            memory.events += message.events[:]
            bot.game_over(Ending(message, memory))


def _problem(turn: int, error: Exception) -> bot_pb2.Problem:
    text = str(error) if isinstance(error, BadAnswerError) else own_traceback(error)
    if len(text) > 2 * _KEPT_AT_EACH_END:  # or a batch of them could overflow the response
        text = f"{text[:_KEPT_AT_EACH_END]}\n[...]\n{text[-_KEPT_AT_EACH_END:]}"
    illegal = isinstance(error, BadAnswerError) and error.illegal
    return bot_pb2.Problem(
        turn=turn, text=text.encode(errors="backslashreplace").decode(), illegal=illegal
    )


def _find(answer: object, legal: Sequence[Action], bot: Bot) -> int:
    for index, action in enumerate(legal):
        if answer == (str(action) if isinstance(answer, str) else action):
            return index
    raise bad_answer(bot, answer, legal)
