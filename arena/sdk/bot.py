"""What a bot's author sees: the class to extend, and what its methods are given."""

from collections.abc import Awaitable, Sequence
from inspect import getmembers_static
from random import Random
from time import perf_counter
from typing import Any, ClassVar, Self, cast

from arena.engine.conditions import spell_option
from arena.engine.driver import NO_RESIGNING, RESIGNATION, can_resign
from arena.engine.params import Param, Values, is_whole
from arena.engine.showing import rules_text
from arena.games.contract import Action, Options, State
from arena.sdk.memory import SeatMemory
from arena.sdk.mistakes import BadAnswerError
from arena.sdk.notes import add_count, add_text
from arena.v1 import bot_pb2


class Bot:
    """Extend this and write `act`. Each game gets a new object, made without arguments.

    A process plays several games at once, so keep a game's state on `self`. Load a model at the
    top of the file, which runs once and off the clock.
    """

    games: ClassVar[Sequence[str]] = ()
    """The games that the bot plays, as `arena rules` names them. Empty means any."""
    players: ClassVar[Sequence[int]] = ()
    """The table sizes that the bot plays. Empty means any."""
    games_at_once: ClassVar[int | None] = None
    """The most games that one process holds. With 1, each game ends before the next begins."""

    def __init_subclass__(cls, **arguments: Any) -> None:
        """Lets no name that 1.0 lacked hide that of a mixin, as in `class Mine(Bot, Tools)`."""
        super().__init_subclass__(**arguments)
        for name in "act_many", "games_at_once":
            owners = [each for each in cls.__mro__ if name in vars(each)]
            if owners[0] is Bot and owners[1:]:
                setattr(cls, name, vars(owners[1])[name])

    def act(self, turn: "Turn") -> Action | str | Awaitable[Action | str]:
        """Returns one of `turn.legal`, or its spelling. A bot that waits may make it async."""
        raise NotImplementedError

    @classmethod
    def act_many(cls, bots: Sequence[Self], turns: Sequence["Turn"]) -> Sequence[Action | str]:
        """Optional, in place of `act`. Answers the turns of many games, each with its own bot."""
        return [cast(Action, bot.act(turn)) for bot, turn in zip(bots, turns, strict=True)]

    def game_over(self, ending: "Ending") -> None:
        """Optional. Called once, if the bot had a turn in the game."""


class _Moment:
    """What a turn and an ending have in common. Nothing is decoded until it is read."""

    __slots__ = ("_memory", "_message", "_seen", "_view")
    _memory: SeatMemory
    _message: bot_pb2.Turn | bot_pb2.Ending
    _seen: int
    _view: Any

    @property
    def view(self) -> Any:
        """All that this seat can see now, as the game's View."""
        if self._view is None:
            self._view = self._memory.table.rules.decode_view(self._message.view)
        return self._view

    @property
    def events(self) -> tuple[Any, ...]:
        """The game's Events since this seat's last turn, oldest first, its own move included."""
        return tuple(map(self._memory.table.decode_event, self._message.events))

    @property
    def history(self) -> tuple[Any, ...]:
        """Every Event that this seat has seen in this game."""
        return self._memory.history(self._seen)

    @property
    def seat(self) -> int:
        """This bot's seat, from 0."""
        return self._message.seat

    @property
    def game(self) -> str:
        """The game's name."""
        return self._memory.table.rules.name

    @property
    def players(self) -> int:
        """The number of seats."""
        return self._memory.table.players

    @property
    def options(self) -> Options:
        """Every rule option, defaults included."""
        return self._memory.table.options

    @property
    def table_id(self) -> int:
        """The same in all games against the same opponents."""
        return self._memory.table.id


class Turn(_Moment):
    """One decision."""

    __slots__ = ("_began", "_note", "legal", "rng")

    def __init__(self, message: bot_pb2.Turn, memory: SeatMemory, legal: tuple[Any, ...]) -> None:
        self._message = message
        self._memory = memory
        self._seen = len(memory.events)
        self._view = None
        self._began = perf_counter()
        self._note: bot_pb2.Note | None = None
        self.legal = legal
        """The game's Actions that may be returned. `str(action)` is its spelling."""
        self.rng: Random = memory.rng
        """Seeded for this game. Use no other randomness, and the game can be reproduced."""

    @property
    def move_time(self) -> float:
        """The seconds that this move may take."""
        return self._memory.table.move_time

    def time_left(self) -> float:
        """The seconds until this move is late, with what is left in the time bank."""
        assert isinstance(self._message, bot_pb2.Turn)
        return self.move_time + self._message.bank_ms / 1000 - (perf_counter() - self._began)

    @property
    def rules_text(self) -> str:
        """The game's rules in Markdown, with the options of this table."""
        rules = self._memory.table.rules
        page = (rules_text(rules) or "").strip()
        lines = [page, "", f"This is a game of {rules.title} for {self.players} players."]
        for name, option in rules.options.items():
            lines.append(f"- {name} is {spell_option(self.options[name])}: {option.help}")
        return "\n".join(lines).strip()

    def describe(self) -> str:
        """Words the history, the view and the legal moves, as for a language model."""
        names = [f"Player {seat}" for seat in range(self.players)]
        names[self.seat] += " (you)"
        history = [event.tell(names) for event in self.history]
        parts = [
            [f"You are Player {self.seat}, and it is your move."],
            ["So far:", *(history or ["Nothing has happened yet."])],
            ["Now:", self.view.describe(names)],
            ["Your legal moves:", *map(str, self.legal)],
        ]
        return "\n\n".join(map("\n".join, parts))

    def note(self, text: object = "", value: float | None = None) -> None:
        """Keeps a line with this move, for its replay. `value` is an estimate, which is plotted."""
        self._note = self._note or bot_pb2.Note()
        add_text(self._note, str(text))
        if value is not None:
            self._note.value = float(value)

    def count(self, /, **numbers: float) -> None:
        """Adds to this bot's named sums, which `arena results --show counts` lists."""
        self._note = self._note or bot_pb2.Note()
        for name, number in numbers.items():
            add_count(self._note, name, float(number))

    def resign(self) -> Action:
        """Gives what to return in order to lose now, in a game for two that is rated by places."""
        if not can_resign(self._memory.table.rules, self.players):
            raise BadAnswerError(f"The bot resigned, but {NO_RESIGNING}.", illegal=True)
        return RESIGNATION

    def sample_state(self) -> State:
        """Makes up a whole game that fits all that this seat has seen, with luck of its own."""
        table = self._memory.table
        return table.rules.sample_state(self.view, self.history, table.options, self.rng)


class Ending(_Moment):
    """How a game ended. Its view holds what the end reveals."""

    __slots__ = ()
    _message: bot_pb2.Ending

    def __init__(self, message: bot_pb2.Ending, memory: SeatMemory) -> None:
        self._message = message
        self._memory = memory
        self._seen = len(memory.events)
        self._view = None

    @property
    def places(self) -> tuple[int, ...]:
        """By seat. 1 is best, and tied seats share the better number."""
        return tuple(self._message.places)

    @property
    def scores(self) -> tuple[float, ...] | None:
        """By seat. None if the game keeps no score or was cut short."""
        return tuple(self._message.scores) or None

    @property
    def forfeited(self) -> tuple[int, ...]:
        """The seats that lost by a fault."""
        return tuple(self._message.forfeited)


def params_of(bot_class: type[Bot]) -> dict[str, Param[Any]]:
    """Lists those that it declares or inherits, by name."""
    return {name: each for name, each in getmembers_static(bot_class) if isinstance(each, Param)}


def with_values(bot_class: type[Bot], values: Values) -> type[Bot]:
    """Derives a class with those values, so that even its `__init__` and class methods see them."""
    declared = params_of(bot_class)
    changed: dict[str, object] = {
        name: round(float(value)) if is_whole(declared[name]) else value
        for name, value in values
        if name in declared and value != declared[name].default
    }
    members = changed | {"__module__": bot_class.__module__}
    return type(bot_class.__name__, (bot_class,), members) if changed else bot_class


def param_messages(params: dict[str, Param[Any]]) -> list[bot_pb2.Param]:
    """Declares them for the greeting."""
    return [
        bot_pb2.Param(name=name, text=p.default, hidden=p.hidden)
        if isinstance(p.default, str)
        else bot_pb2.Param(name=name, value=p.default, low=p.low, high=p.high, whole=is_whole(p))
        for name, p in params.items()
    ]
