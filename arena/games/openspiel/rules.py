"""The rules contract for OpenSpiel's games. The catalogue makes a subclass for each."""

from collections.abc import Sequence
from random import Random

from arena.games.contract import Event, Options, Rules, State, View
from arena.games.luck import Luck
from arena.games.openspiel.game import LoadedGame, load_game
from arena.games.openspiel.messages import Drawn, Moved, Observation
from arena.games.openspiel.state import OpenSpielState


class OpenSpielRules(Rules):
    """Any of the games."""

    version = 1

    def begin(self, luck: Luck, players: int, options: Options) -> OpenSpielState:
        return OpenSpielState(self._game(players, options), luck)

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

    def _game(self, players: int, options: Options) -> LoadedGame:
        return load_game(self.name.partition(":")[2], players, tuple(sorted(options.items())))


class OpenRules(OpenSpielRules):
    """A game of perfect information, whose state a bot can rebuild from what it was told."""

    def sample_state(
        self, view: View, events: Sequence[Event], options: Options, rng: Random
    ) -> OpenSpielState:
        assert isinstance(view, Observation)
        actions = [event.id for event in events if isinstance(event, Moved | Drawn)]
        game = self._game(view.players, options)
        return OpenSpielState(game, Luck(rng.randbytes(16)), view.first_draws, actions)
