"""Finds one of OpenSpiel's games by name, and gives it the rules contract."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from random import Random
from typing import Any

from arena.errors import ArenaError, keyword, suggest
from arena.games.board import Board, Cell, Hands
from arena.games.contract import (
    Action,
    AdaptedRules,
    Event,
    FileFormat,
    Options,
    RatedBy,
    Rules,
    State,
    View,
)
from arena.games.luck import Luck
from arena.games.notation import Scoresheet
from arena.games.openspiel.boards import BOARDS, cells_of
from arena.games.openspiel.fen import read_fen
from arena.games.openspiel.game import (
    LoadedGame,
    is_open,
    load_game,
    options_of,
    pyspiel,
    table_sizes,
)
from arena.games.openspiel.hands import HANDS, tell_bet
from arena.games.openspiel.messages import Drawn, Move, Moved, Observation, SetUpObservation
from arena.games.openspiel.page import summary_of, write_page
from arena.games.openspiel.scoresheets import SCORESHEETS
from arena.games.openspiel.state import LazyMoves, OpenSpielState

# Their ranges mislead: Skat scales its points to 1, and a win of Maedn pays 1 for each loser.
_RATED_BY: dict[str, RatedBy] = {"skat": "scores", "maedn": "places"}


class OpenSpielRules(AdaptedRules):
    """Any of the games."""

    version = 1

    def begin(self, luck: Luck, players: int, options: Options) -> OpenSpielState:
        return OpenSpielState(self._game(players, options), luck)

    def file_format(self) -> FileFormat | None:
        from arena.games.openspiel import chess_files, go_files  # late, as no bot needs them

        formats: dict[str, FileFormat] = {"chess": chess_files, "go": go_files}
        return formats.get(self._member)

    def begin_at(self, position: str, luck: Luck, players: int, options: Options) -> State:
        if self._member != "chess":
            raise ValueError(f"{self.name} cannot begin at a position")
        fen = read_fen(position, bool(options["chess960"]))
        return OpenSpielState(self._game(players, options), luck, position=fen)

    def move_counters(self, state: State) -> tuple[int, int] | None:
        assert isinstance(state, OpenSpielState)
        if self._member != "chess":
            return None
        *_, plies, number = str(state.native).split()
        return int(number) - 1, int(plies)

    def forfeit_scores(self, state: State, seat: int) -> Sequence[float]:
        """Gives that seat the game's lowest score.

        The others share what is left of a constant sum, or else keep what they have so far.
        """
        assert isinstance(state, OpenSpielState)
        game = state.native.get_game()
        players, lowest, total = game.num_players(), game.min_utility(), game.utility_sum()
        if total is None:
            scores = [max(lowest, score) for score in state.native.returns()]
        else:
            scores = [(total - lowest) / (players - 1)] * players
        scores[seat] = lowest
        return scores

    @cache  # noqa: B019  (a bot may ask at every turn, and rules last as long as the process)
    def write_page(self) -> str:
        return write_page(self, _game_types()[self._member])

    def draw_board(self, view: View, options: Options) -> Board | None:
        assert isinstance(view, Observation)
        return BOARDS[self._member](view.text, options) if self._member in BOARDS else None

    def draw_hands(self, state: State, seat: int | None) -> Hands | None:
        assert isinstance(state, OpenSpielState)
        return HANDS[self._member](state.native, seat) if self._member in HANDS else None

    def find_cells(self, state: State, action: Action, board: Board) -> list[Cell] | None:
        assert isinstance(state, OpenSpielState) and isinstance(action, Move)
        return cells_of(self._member, state.native, action, board)

    def open_scoresheet(self, view: View, options: Options) -> Scoresheet:
        start = self.sample_state(view, (), options, Random(0))
        assert isinstance(start, OpenSpielState)
        return SCORESHEETS[self._member](start.native, options, self.decode_event)

    def lazy_legal(self, state: State) -> Sequence[Action]:
        assert isinstance(state, OpenSpielState)
        return LazyMoves(state) if self._member in SCORESHEETS else state.legal()

    def tell_ending(self, state: State) -> list[str]:
        assert isinstance(state, OpenSpielState)
        if state.seat is not None or not (counters := self.move_counters(state)):
            return []
        if not state.native.board().has_legal_moves():
            return ["Checkmate." if any(state.native.returns()) else "Stalemate."]
        if counters[1] >= 100:
            return ["It is a draw by the fifty-move rule."]
        repeated = state.native.is_repetition_draw()
        return [f"It is a draw by {'repetition' if repeated else 'insufficient material'}."]

    def tell_openly(self, state: State, events: Sequence[Event], names: Sequence[str]) -> list[str]:
        hands = self.draw_hands(state, None)
        return tell_bet(hands, events, names) if hands else []

    @property
    def _member(self) -> str:
        return self.name.partition(":")[2]

    def _game(self, players: int, options: Options) -> LoadedGame:
        return load_game(self._member, players, tuple(sorted(options.items())))


class OpenRules(OpenSpielRules):
    """A game of perfect information, whose state a bot can rebuild from what it was told."""

    def sample_state(
        self, view: View, events: Sequence[Event], options: Options, rng: Random
    ) -> OpenSpielState:
        assert isinstance(view, Observation)
        actions = [event.id for event in events if isinstance(event, Moved | Drawn)]
        game = self._game(view.players, options)
        position = view.position if isinstance(view, SetUpObservation) else ""
        return OpenSpielState(game, Luck(rng.randbytes(16)), view.first_draws, actions, position)


@cache
def load(member: str) -> Rules:
    """Makes the rules of openspiel:MEMBER, or raises ArenaError with the reason."""
    types = _game_types()
    if member not in types:
        cure = suggest(member, [name for name, each in types.items() if not _obstacle(each)])
        if "(" in member:
            cure = "give its name alone, and each parameter with " + keyword("option") + "."
        raise ArenaError(f"OpenSpiel has no game '{member}'", hint=cure)
    game_type = types[member]
    if obstacle := _obstacle(game_type):
        raise ArenaError(
            f"openspiel:{member} cannot be played, as {obstacle}", hint="choose another."
        )
    summary = summary_of(member)
    options = options_of(game_type)
    for name, meaning in summary.get("options", {}).items():
        options[name] = replace(options[name], help=meaning)
    attributes = {
        "__module__": OpenSpielRules.__module__,  # its messages are looked for nearby
        "name": f"openspiel:{member}",
        "title": f"{game_type.long_name} (OpenSpiel)",
        "players": table_sizes(game_type),
        "options": options,
        "seat_names": tuple(summary.get("sides", ())),
        "rated_by": _RATED_BY.get(member) or _rated_by(game_type),
    }
    base = OpenRules if is_open(game_type) else OpenSpielRules
    rules: Rules = type(member, (base,), attributes)()
    return rules


def _game_types() -> dict[str, Any]:
    return {each.short_name: each for each in pyspiel().registered_games()}


def _obstacle(game_type: Any) -> str | None:
    kinds = pyspiel().GameType
    if game_type.dynamics == kinds.Dynamics.MEAN_FIELD:
        return "it is a mean-field game, which has no seats"
    if game_type.max_num_players < 2:
        return "it is for one player"
    if not game_type.default_loadable:
        return "it is built from another game or a file"
    if game_type.chance_mode == kinds.ChanceMode.SAMPLED_STOCHASTIC:
        return "it draws its own luck, which no replay could repeat"
    return None


def _rated_by(game_type: Any) -> RatedBy:
    """Chooses places for a game that is only won, drawn or lost."""
    zero_sum = game_type.utility == pyspiel().GameType.Utility.ZERO_SUM
    if zero_sum and pyspiel().load_game(game_type.short_name).max_utility() == 1:
        return "places"
    return "scores"
