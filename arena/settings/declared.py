"""Every setting, declared once: its type, default, reader, help, and where it belongs.

Its flag, its key in arena.toml, its place in a plan and its row in docs/settings.md follow from
that. A method of `Arena` takes it by naming it among its keywords.
"""

import logging
import os
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from arena.engine.conditions import (
    DEFAULT_MOVE_TIME,
    Conditions,
    DrawRule,
    ResignRule,
    find_option,
    table_sizes,
)
from arena.engine.driver import Game
from arena.engine.registry import family_games, find_rules, installed_games
from arena.errors import ArenaError, keyword, suggest
from arena.games.contract import Rules
from arena.runtime.confinement import DEFAULT_MEMORY, Confinement
from arena.runtime.sandbox import SandboxMode, use_sandbox
from arena.settings import values
from arena.store.database import Store

log = logging.getLogger(__name__)

PathLike = str | os.PathLike[str]
Games = str | Sequence[str]
RuleOptions = Mapping[str, object] | Sequence[str]
Place = Literal["conditions", "plan"]
SANDBOX_MODES = get_args(SandboxMode)
_MOST_DEALS = 100_000_000


@dataclass(frozen=True)
class Setting:
    """What there is to know of a setting, beside its field's type and default."""

    help: str
    read: Callable[[Any], Any] = values.flag
    """Checks a value, given in Python or as text."""
    metavar: str | None = None
    """None for a flag that takes no value."""
    default: str | None = None
    """In words, where the field's own would say too little."""
    example: str = "true"
    """As arena.toml would have it."""
    many: bool = False
    """Whether its flag may be repeated, and its key hold a list."""
    public: bool = False
    """Whether contestants are told it, so that they can play under the contest's rules."""
    place: Place | None = None
    """Where it is stored, as a field of the same name: in `Conditions` or in `Plan`."""
    fixed: bool = False
    """Whether a tournament keeps it once begun. So it does any that has a place."""
    loosens: Callable[[Any], bool] = lambda value: False
    """Whether a value would put this machine at a stranger's mercy."""


def _on_the_clock(help: str, read: Callable[[Any], float], default: str, example: str) -> Setting:
    return Setting(help, read, "DURATION", default, example, public=True, place="conditions")


@dataclass(frozen=True)
class Settings:
    """How to play: what a call was given, or else what the config says, or else the default."""

    game: Annotated[
        Sequence[str],
        Setting(
            *("The game to play.", values.several(str), "GAME", "any that the bots play"),
            example='"cobweb"',
            many=True,
            public=True,
            fixed=True,
        ),
    ] = ()
    players: Annotated[
        int | None,
        Setting(
            *("Seats at a table.", values.whole(2), "N", "the fewest that the game allows", "2"),
            public=True,
            fixed=True,
        ),
    ] = None
    deals: Annotated[
        int,
        Setting(
            "Deals at each table. Each is a game from every seat.",
            values.whole(1, _MOST_DEALS),
            "N",
            example="200",
        ),
    ] = 200
    move_time: Annotated[
        float, _on_the_clock("The time for one move.", values.duration, "1s", '"250ms"')
    ] = DEFAULT_MOVE_TIME
    time_bank: Annotated[
        float,
        _on_the_clock(
            "The time over that which a seat may use in a game.", values.time_bank, "none", '"10s"'
        ),
    ] = 0
    option: Annotated[
        Mapping[str, object],
        Setting(
            "Set a rule option; `arena rules` lists them. May be repeated.",
            *(values.rule_options, "KEY=VALUE"),
            example="{wild_caterpillar = true}",
            many=True,
            public=True,
            fixed=True,
        ),
    ] = field(default_factory=dict)
    opening_moves: Annotated[
        int | None,
        Setting(
            "Let the referee make the first moves at random.",
            *(values.whole(0, 10_000), "N", "as the rules say", "4"),
            public=True,
            place="conditions",
        ),
    ] = None
    openings: Annotated[
        Path | None,
        Setting(
            "Begin games from a book: PGN, EPD, SGF, or a line of moves for each opening.",
            *(values.file, "FILE"),
            example='"book.epd"',
            fixed=True,
        ),
    ] = None
    resign: Annotated[
        ResignRule | None,
        Setting(
            "End a game once both bots have valued it as won by CP, for MOVES moves each.",
            *(values.resign_rule, "CP,MOVES"),
            example="[600, 3]",
            fixed=True,
        ),
    ] = None
    draw: Annotated[
        DrawRule | None,
        Setting(
            "Draw a game past move AFTER, once both values stay within CP of 0 for MOVES moves.",
            *(values.draw_rule, "CP,MOVES,AFTER"),
            example="[20, 8, 34]",
            fixed=True,
        ),
    ] = None
    seed: Annotated[
        str,
        Setting(
            "Decides every deal. Keep it long and secret.",
            *(values.seed, "TEXT", "128 random bits", '"long random text"'),
            place="plan",
        ),
    ] = field(default_factory=lambda: secrets.token_hex(16), repr=False)
    fresh_deals: Annotated[
        bool,
        Setting(
            "Deal every game anew, so that no bot can use what it saw from another seat.",
            public=True,
            place="plan",
        ),
    ] = False
    public_notes: Annotated[
        bool,
        Setting(
            "Show everyone the notes that bots write in these games.", public=True, place="plan"
        ),
    ] = False
    no_house: Annotated[
        bool, Setting("Leave the house bots out of the default field.", fixed=True)
    ] = False
    bounds: Annotated[
        tuple[float, float] | None,
        Setting(
            "The two gains that a duel tells apart: in Elo, or in points in a game of scores.",
            *(values.two_numbers, "LOW HIGH", "0 20, or as much in points", "[0, 20]"),
        ),
    ] = None
    error: Annotated[
        float,
        Setting("The chance of a false verdict in a duel.", values.number, "FLOAT", example="0.05"),
    ] = 0.05
    max_deals: Annotated[
        int,
        Setting(
            "End a duel after so many deals.", values.whole(1, _MOST_DEALS), "N", example="10000"
        ),
    ] = 10_000
    memory: Annotated[
        int,
        Setting(
            "The most a bot may use.",
            values.size,
            "SIZE",
            "1GB",
            '"512MB"',
            public=True,
            place="plan",
        ),
    ] = DEFAULT_MEMORY
    sandbox: Annotated[
        SandboxMode,
        Setting(
            "'auto' warns where there is no sandbox, and 'on' refuses to run.",
            *(values.one_of(SANDBOX_MODES), f"[{'|'.join(SANDBOX_MODES)}]"),
            example='"on"',
            loosens=lambda mode: mode == "off",
        ),
    ] = "auto"
    allow_remote: Annotated[
        bool, Setting("Connect to the address that a bot.toml gives.", loosens=bool)
    ] = False
    jobs: Annotated[
        int | None,
        Setting("Workers to play at once.", values.whole(1, 1024), "N", "the number of cores", "8"),
    ] = None
    cluster: Annotated[
        str | None,
        Setting(
            *("Play on the workers of a Dask scheduler.", str, "ADDRESS"),
            example='"tcp://head:8786"',
            loosens=bool,  # a cluster runs code on its clients
        ),
    ] = None

    given: Set[str] = field(default=frozenset(), compare=False)
    """The names of those that the call itself set."""

    def for_the(self, place: Place) -> dict[str, Any]:
        """Gives the values that are stored there, by name."""
        return {name: getattr(self, name) for name in placed_in(place)}

    @property
    def given_but_fixed(self) -> list[str]:
        """The names of those that the call set, and that no run may change once it has begun."""
        return [n for n, each in DECLARED.items() if n in self.given and (each.fixed or each.place)]

    def confinement(self, store: Store) -> Confinement:
        """Settles the sandbox for this machine, and warns if there is none."""
        return store.confinement(use_sandbox(self.sandbox), self.memory)

    def conditions(
        self, named_by_bots: Iterable[str] = (), usual: bool = False
    ) -> list[Conditions]:
        """Lists the conditions of each game at `players`, or else at each of its table sizes.

        With `usual`, a game is by default played only at its smallest, and a named one must fit.
        """
        games = list({rules.name: rules for rules in map(find_rules, self.game)}.values())
        for rules in games if usual else ():
            Conditions.of(rules, self.players or rules.players[0])
        games = games or list((installed_games() | family_games(named_by_bots)).values())
        options = self._options_by_game(games)
        tables = [
            Conditions.of(rules, size, options[rules.name], **self.for_the("conditions"))
            for rules in games
            for size in rules.players
            if size == (self.players or (rules.players[0] if usual else size))
        ]
        if not tables:
            sizes = ", ".join(f"{table_sizes(rules)} for {rules.name}" for rules in games)
            raise ArenaError(
                f"There is no table of {self.players}",
                hint="give " + keyword("players") + f" {sizes}.",
            )
        return _playable(tables)

    def check_games(self, usual: bool = True) -> None:
        """Raises if the games, the table size or the options are wrong whatever the bots play."""
        # An option that no installed game has may yet be of a game that a bot names.
        known = {
            key: value
            for key, value in self.option.items()
            if self.game or any(find_option(rules, key) for rules in installed_games().values())
        }
        replace(self, option=known).conditions(usual=usual)

    def warn_of_idle_options(self, played: Sequence[Conditions]) -> None:
        """Warns of options that no game has. It is no error: a config may serve several games."""
        for name in self.option:
            if not any(find_option(conditions.rules(), name) for conditions in played):
                games = " or ".join(conditions.game for conditions in played)
                log.warning("The option %s changes nothing, as it is not one of %s.", name, games)

    def _options_by_game(self, games: Sequence[Rules]) -> dict[str, dict[str, object]]:
        for name in self.option:
            if not any(find_option(rules, name) for rules in games):
                whose = " or ".join(rules.name for rules in games)
                cure = suggest(name, {known for rules in games for known in rules.options})
                raise ArenaError(f"There is no option '{name}' in {whose}", hint=cure)
        return {
            rules.name: {
                key: value for key, value in self.option.items() if find_option(rules, key)
            }
            for rules in games
        }


@dataclass(frozen=True)
class Terms:
    """What a hosted contest tells and allows its contestants."""

    title: Annotated[
        str | None,
        Setting("The contest's name on its pages.", str, example='"Spring term"', public=True),
    ] = None
    url: Annotated[
        str | None,
        Setting(
            *("Where contestants reach `arena host`.", values.web_address, "URL"),
            example='"https://arena.example.org"',
            public=True,
        ),
    ] = None
    deadline: Annotated[
        datetime | None,
        Setting(
            "The end of uploads, with its zone: a place, AoE, or an offset like +01:00.",
            values.moment,
            example='"2030-03-15 23:59 Europe/Prague"',
            public=True,
        ),
    ] = None
    uploads_a_day: Annotated[
        int, Setting("For each bot, in any 24 hours.", values.whole(1), example="10", public=True)
    ] = 20
    upload_size: Annotated[
        int,
        Setting(
            "The largest upload.", values.upload_size, default="10MB", example='"2MB"', public=True
        ),
    ] = 10 * 2**20
    storage_quota: Annotated[
        int,
        Setting(
            "What one bot's uploads may take on disk, unpacked and built.",
            values.size,
            default="500MB",
            example='"2GB"',
            public=True,
        ),
    ] = 500 * 2**20
    practice_a_day: Annotated[
        int,
        Setting(
            "Practices for each bot, in any 24 hours. 0 allows none.", values.whole(0), example="50"
        ),
    ] = 200
    practice_against: Annotated[
        Literal["all", "house"],
        Setting(
            "Whom a practice may meet: 'all' of the ladder, or only 'house' and reference bots.",
            values.one_of(("all", "house")),
            example='"house"',
        ),
    ] = "all"
    codemirror: Annotated[
        str,
        Setting(
            "The folder of CodeMirror 5, from which the editor is served.",
            str,
            example='"node_modules/codemirror"',
        ),
    ] = "/usr/share/javascript/codemirror"


@dataclass(frozen=True)
class Builds:
    """With either of these in the config, builds follow the rules for strangers' entries."""

    build_network: Annotated[
        bool,
        Setting("Whether a build may use the network.", example="false", public=True, loosens=bool),
    ] = False
    package_index: Annotated[
        str | None,
        Setting(
            *("The only source of requirements: an address, or a folder of wheels.", str),
            example='"wheels"',
            public=True,
        ),
    ] = None


@dataclass(frozen=True)
class Reading:
    """What even the commands that only read take from the config."""

    results: Annotated[
        str | None,
        Setting("The results folder, beside the file. ARENA_RESULTS wins.", str, example='"final"'),
    ] = None
    anchor: Annotated[
        str | None,
        Setting(
            "Hold this bot at that Elo (1500), instead of holding the mean there.",
            *(str, "BOT[=ELO]"),
            example='"honest=1500"',
        ),
    ] = None


def declared_in(group: type) -> dict[str, Setting]:
    """Lists a group's settings by name, each with its default in words if it has one."""
    found = {}
    for name, kind in group.__annotations__.items():
        for setting in getattr(kind, "__metadata__", ()):
            plain = getattr(group, name, None)
            found[name] = replace(
                setting, default=setting.default or (str(plain) if plain else None)
            )
    return found


DECLARED = declared_in(Settings) | declared_in(Terms) | declared_in(Builds) | declared_in(Reading)


def placed_in(place: Place) -> list[str]:
    return [name for name, setting in DECLARED.items() if setting.place == place]


def _playable(tables: Sequence[Conditions]) -> list[Conditions]:
    """Leaves out the table sizes that a game refuses, and raises if it refuses them all."""
    playable: list[Conditions] = []
    refusals: dict[str, ArenaError] = {}
    for conditions in tables:
        try:
            _try_to_begin(conditions)
            playable.append(conditions)
        except ArenaError as error:
            refusals.setdefault(conditions.game, error)
    for game, refusal in refusals.items():
        if all(each.game != game for each in playable):
            raise refusal
    return playable


def _try_to_begin(conditions: Conditions) -> None:
    """Lets the rules refuse their options now, by raising ArenaError, and not in mid-run."""
    try:
        Game.under(conditions, b"")
    except ArenaError:
        raise
    except Exception:  # the referee reports it, with a replay
        return
