"""Answers the referee's requests with a Bot class. It knows nothing of how they travel."""

import sys
from collections.abc import Awaitable, Callable, Sequence
from functools import lru_cache
from inspect import iscoroutine, iscoroutinefunction, isfunction, signature
from typing import cast

from arena.engine.driver import RESIGN, RESIGNATION
from arena.games.contract import Action
from arena.sdk import waiting
from arena.sdk.bot import Bot, Ending, Turn, with_values
from arena.sdk.memory import SeatMemory, TableMemory
from arena.sdk.mistakes import BadAnswerError, bad_answer, own_traceback
from arena.v1 import bot_pb2

_KEPT_AT_EACH_END = 1900
_IGNORES_THE_END = Bot.game_over  # a bot may replace it even on Bot itself
_class_with = lru_cache(maxsize=16)(with_values)


class Player:
    """One bot's games in flight."""

    def __init__(self, make_bot: Callable[[], Bot]) -> None:
        self._make_bot = make_bot
        self._games: dict[int, tuple[Bot, SeatMemory]] = {}
        self._waits = waits(make_bot)
        self._has_held_several = False

    def answer(self, request: bot_pb2.PlayRequest) -> bot_pb2.PlayResponse:
        """Answers a request. A bot's exception spoils only the game in which it was raised."""
        table = _table_of(request.table.SerializeToString(deterministic=True))
        for ending in request.endings[:]:
            try:
                self.end(ending)
            except Exception as error:
                print(own_traceback(error), file=sys.stderr)
        choose = self._choose_together if acts_in_batches(self._make_bot) else self._choose_each
        choose = self._choose_at_once if self._waits else choose
        failures: dict[int, Exception] = {}
        noted: dict[int, Turn] = {}
        actions = choose(table, request.turns[:], failures, noted)
        problems = [_problem(turn, error) for turn, error in failures.items()]
        response = bot_pb2.PlayResponse(
            sequence=request.sequence, actions=actions, problems=problems
        )
        for position, turn in noted.items():
            if turn._note:
                turn._note.turn = position
                response.notes.append(turn._note)
        return response

    def choose(self, table: TableMemory, message: bot_pb2.Turn) -> int:
        """The index of the bot's move."""
        bot, turn = self._take(table, message)
        if acts_in_batches(type(bot)):
            return _act_many([bot], [turn])[0]
        answer: object = bot.act(turn)
        return _find(waiting.run(answer) if iscoroutine(answer) else answer, turn.legal, bot.act)

    def end(self, message: bot_pb2.Ending) -> None:
        """Tells the game's bot, and forgets it."""
        if game := self._games.pop(message.game_id, None):
            bot, memory = game
            game_over: Callable[[Ending], object] = bot.game_over
            if getattr(game_over, "__func__", None) is _IGNORES_THE_END:
                return
            memory.events += message.events[:]
            if iscoroutine(result := game_over(Ending(message, memory))):
                waiting.run(result)

    def _choose_each(
        self,
        table: TableMemory,
        messages: list[bot_pb2.Turn],
        failures: dict[int, Exception],
        noted: dict[int, Turn],
    ) -> list[int]:
        actions: list[int] = []
        for message in messages:
            turn = None
            try:
                bot, turn = self._take(table, message)
                actions.append(_find(bot.act(turn), turn.legal, bot.act))
            except Exception as error:
                failures[len(actions)] = error
                actions.append(0)
            if turn and turn._note:
                noted[len(actions) - 1] = turn
        return actions

    def _choose_together(
        self,
        table: TableMemory,
        messages: list[bot_pb2.Turn],
        failures: dict[int, Exception],
        noted: dict[int, Turn],
    ) -> list[int]:
        """Asks `act_many` for each table, and if that fails, for each turn, to find the fault."""
        taken = self._take_all(table, messages, failures)
        actions = dict.fromkeys(range(len(messages)), 0)
        by_table: dict[object, list[int]] = {}
        for position, (_, turn) in taken.items():
            own = turn._memory.table
            by_table.setdefault((own.id, own.params), []).append(position)
        batches = list(by_table.values())
        for batch in batches:
            bots, turns = [taken[n][0] for n in batch], [taken[n][1] for n in batch]
            try:
                actions.update(zip(batch, _act_many(bots, turns), strict=True))
            except Exception as error:
                if len(batch) == 1:
                    failures[batch[0]] = error
                else:
                    print(own_traceback(error), file=sys.stderr)
                    batches += ([position] for position in batch)
                    for turn in turns:
                        turn._note = None
        noted.update({position: turn for position, (_, turn) in taken.items() if turn._note})
        return list(actions.values())

    def _choose_at_once(
        self,
        table: TableMemory,
        messages: list[bot_pb2.Turn],
        failures: dict[int, Exception],
        noted: dict[int, Turn],
    ) -> list[int]:
        """Awaits an async `act` for every turn. A late one is given up, to save the others."""
        actions = [0] * len(messages)
        if not (taken := self._take_all(table, messages, failures)):
            return actions
        # A lone game is left to the referee's clock, which `arena debug` turns off.
        self._has_held_several |= len(self._games) > 1
        seconds = min(turn.time_left() for _, turn in taken.values())
        turns = [_act(bot, turn) for bot, turn in taken.values()]
        outcomes = waiting.run(waiting.gather(turns, seconds if self._has_held_several else None))
        for (position, (_, turn)), outcome in zip(taken.items(), outcomes, strict=True):
            noted[position] = turn
            if isinstance(outcome, waiting.LateError):
                outcome.args = (f"The bot did not answer within {turn.move_time * 1000:g} ms.",)
            if isinstance(outcome, Exception):
                failures[position] = outcome
            else:
                actions[position] = outcome
        return actions

    def _take_all(
        self, table: TableMemory, messages: list[bot_pb2.Turn], failures: dict[int, Exception]
    ) -> dict[int, tuple[Bot, Turn]]:
        taken = {}
        for position, message in enumerate(messages):
            try:
                taken[position] = self._take(table, message)
            except Exception as error:
                failures[position] = error
        return taken

    def _take(self, table: TableMemory, message: bot_pb2.Turn) -> tuple[Bot, Turn]:
        """Finds or makes the game's bot, and adds the turn's events to its memory."""
        game = self._games.get(message.game_id)
        if has_table := message.HasField("table"):
            table = _table_of(message.table.SerializeToString(deterministic=True))
        if game is None or has_table:
            make = self._make_bot
            if table.params and isinstance(make, type):
                make = _class_with(make, table.params)
            game = self._games[message.game_id] = make(), SeatMemory(table, message.seed)
        bot, memory = game
        # A slice copies a repeated field at once; iterating over one is several times slower.
        memory.events += message.events[:]
        return bot, Turn(message, memory, tuple(map(table.decode_action, message.legal[:])))


@lru_cache(maxsize=128)
def _table_of(message: bytes) -> TableMemory:
    return TableMemory(bot_pb2.Table.FromString(message))


def waits(bot_class: object) -> bool:
    """Whether its turns go to an async `act`."""
    act = getattr(bot_class, "act", None)
    return iscoroutinefunction(act) and not acts_in_batches(bot_class)


async def _act(bot: Bot, turn: Turn) -> int:
    return _find(await cast(Awaitable[object], bot.act(turn)), turn.legal, bot.act)


def acts_in_batches(bot_class: object) -> bool:
    """Whether its turns go to a class method `act_many`, and not to a subclass's `act`."""
    return isinstance(bot_class, type) and _has_act_many(bot_class)


@lru_cache(maxsize=64)
def _has_act_many(bot_class: type) -> bool:
    """Tells the SDK's `act_many` from a helper by that name, as a bot for 1.0 may have."""
    own = [vars(each) for each in bot_class.__mro__ if each is not Bot]
    nearest = next((members for members in own if members.keys() & {"act", "act_many"}), None)
    if nearest is None or not isinstance(method := nearest.get("act_many"), classmethod):
        return False
    try:
        names = list(signature(method.__func__).bind("cls", "bots", "turns").arguments)[1:]
    except TypeError:
        return False
    if names == ["bots", "turns"] or not any("act" in members for members in own):
        return True
    methods = [getattr(each, "__func__", each) for members in own for each in members.values()]
    if any(isfunction(each) and "act_many" in each.__code__.co_names for each in methods):
        return False
    return "act" not in nearest or names[-1:] == ["turns"]


def _act_many(bots: list[Bot], turns: list[Turn]) -> list[int]:
    act_many = type(bots[0]).act_many
    answers = act_many(bots, turns)
    if answers is None or len(answers := list(answers)) != len(turns):
        raise BadAnswerError("act_many must return a list with an action for each turn.", False)
    return [_find(each, turn.legal, act_many) for each, turn in zip(answers, turns, strict=True)]


def _problem(turn: int, error: Exception) -> bot_pb2.Problem:
    worded = isinstance(error, BadAnswerError | waiting.LateError)
    text = str(error) if worded else own_traceback(error)
    if unavailable := isinstance(error, waiting.Unavailable):
        text = f"Unavailable: {error}"
    if len(text) > 2 * _KEPT_AT_EACH_END:  # or a batch of them could overflow the response
        text = f"{text[:_KEPT_AT_EACH_END]}\n[...]\n{text[-_KEPT_AT_EACH_END:]}"
    illegal = isinstance(error, BadAnswerError) and error.illegal
    return bot_pb2.Problem(
        turn=turn,
        text=text.encode(errors="backslashreplace").decode(),
        illegal=illegal,
        late=isinstance(error, waiting.LateError),
        unavailable=unavailable,
    )


def _find(answer: object, legal: Sequence[Action], method: Callable[..., object]) -> int:
    """Gives the index of what that method answered."""
    index = 0
    for action in legal:  # by identity first, which is far quicker than comparing dataclasses
        if action is answer:
            return index
        index += 1  # noqa: SIM113  (so is this than enumerate)
    if answer is RESIGNATION:
        return RESIGN
    for index, action in enumerate(legal):
        if answer == (str(action) if isinstance(answer, str) else action):
            return index
    raise bad_answer(method, answer, legal)
