"""Each test module names its example in GAME."""

import pytest

from arena.sdk import play_game
from tests.examples.plug_ins import EXAMPLES, bots_of, entry_points_of, load_rules


@pytest.fixture
def rules(request, monkeypatch):
    return load_rules(request.module.GAME, monkeypatch)


@pytest.fixture
def meet(request, rules, install_game):
    """Plays one game between the example's bots, in this process."""
    game = request.module.GAME
    module, name = entry_points_of(EXAMPLES / game)[game].split(":")
    install_game(game, f"from {module} import {name} as Game")

    def play(*bots, **settings):
        return play_game(game, [bots_of(game) / f"{bot}.py" for bot in bots], **settings)

    return play
