"""A game as a PettingZoo environment. It observes through the messages that a bot would get."""

import os
from functools import lru_cache
from typing import Any

from gymnasium.spaces import Box, Dict, Discrete
from pettingzoo import AECEnv

from arena.engine import deals
from arena.engine.conditions import Conditions
from arena.engine.driver import EndlessGameError, Game
from arena.errors import ArenaError, suggest
from arena.games.contract import Event
from arena.rl.encoding import Encoding, Observation
from arena.v1 import bot_pb2

_RENDER_MODES = ["ansi", "human"]
_CACHED_EVENTS = 1 << 13


class Environment(AECEnv[str, Any, Any]):
    """One table. Every reward comes when the game ends, and all agents stay until then."""

    def __init__(self, conditions: Conditions, encoding: Encoding, render_mode: str | None) -> None:
        if render_mode is not None and render_mode not in _RENDER_MODES:
            cure = suggest(render_mode, _RENDER_MODES)
            raise ArenaError(f"There is no render_mode {render_mode!r}", hint=cure)
        self.metadata = {"name": conditions.game, "render_modes": _RENDER_MODES}
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(conditions.players)]
        self._conditions = conditions
        self._rules = conditions.rules()
        self._decode_event = lru_cache(maxsize=_CACHED_EVENTS)(self._rules.decode_event)
        self._encoding = encoding
        self._begin(os.urandom(16))
        first = self.observe(self.agent_selection)
        self.observation_spaces = {
            agent: Dict({key: Box(0, 1, a.shape, a.dtype.type) for key, a in first.items()})
            for agent in self.agents
        }
        self.action_spaces = {agent: Discrete(len(first["action_mask"])) for agent in self.agents}

    def __getstate__(self) -> dict[str, Any]:
        """Leaves out the cache, which cannot be pickled. Vectorising libraries copy by pickle."""
        return {name: value for name, value in vars(self).items() if name != "_decode_event"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._decode_event = lru_cache(maxsize=_CACHED_EVENTS)(self._rules.decode_event)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deals the game that `play_game` deals for that seed, or else the next after the last."""
        if seed is None:
            self._begin(deals.deal_key(self._game.key, 1))
        else:
            self._begin(deals.table_key(str(seed), self._conditions.game, ()))
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        game, seat = self._game, self.possible_agents.index(agent)
        # An Ending holds a seat's view and the events that it has yet to be sent, at any moment.
        message = bot_pb2.Ending.FromString(game.ending(seat, game.outcome()))
        events = (*self._seen[seat], *map(self._decode_event, message.events))
        legal = game.legal if seat == game.seat else ()
        return self._encoding.observe(self._rules.decode_view(message.view), events, seat, legal)

    def step(self, action: Any) -> None:
        """Makes the selected agent's move. An illegal one raises, and changes nothing."""
        if not self.agents:
            raise ArenaError("The game is over and every agent has left", hint="call reset().")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        try:
            self._game.play(self._encoding.index(action, self._game.legal))
        except EndlessGameError:
            self.truncations = dict.fromkeys(self.agents, True)
        self._select()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """Describes the whole table, secrets included. The mode "human" prints it."""
        view = self._rules.decode_view(self._game.state.encode_view(None))
        text = view.describe(self.possible_agents)
        if self.render_mode != "human":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """Does nothing, as nothing is held open."""

    def _begin(self, key: bytes) -> None:
        self._game = Game.under(self._conditions, key)
        self.agents = list(self.possible_agents)
        self._seen: list[list[Event]] = [[] for _ in self.agents]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._select()

    def _select(self) -> None:
        """Passes the turn to the seat to move, or else pays the rewards."""
        seat = self._game.seat
        self.agent_selection = self.agents[seat or 0]
        if seat is None:
            self.terminations = dict.fromkeys(self.agents, True)
            self.rewards = dict(zip(self.agents, self._final_rewards(), strict=True))
            self._accumulate_rewards()
        else:
            turn = bot_pb2.Turn.FromString(self._game.turn())
            self._seen[seat] += map(self._decode_event, turn.events)

    def _final_rewards(self) -> list[float]:
        """By seat, what the ratings count: its score, or the rivals beaten less those ahead."""
        outcome = self._game.outcome()
        if self._conditions.rated_by == "scores":
            return list(map(float, outcome.scores or ()))
        places = outcome.places
        leads = [sum((own < other) - (own > other) for other in places) for own in places]
        return [lead / (len(places) - 1) for lead in leads]
