import sys
from textwrap import dedent

import pytest

from arena.games import registry


def forget_installed_games():
    for lookup in (registry.game_entry_points, registry.installed_games, registry.find_rules):
        lookup.cache_clear()


@pytest.fixture
def install_game(tmp_path, monkeypatch):
    """Installs a package for one test. Its module must define the class Game."""

    def install(name, source):
        (tmp_path / f"plugin_{name}.py").write_text(dedent(source))
        info = tmp_path / f"plugin_{name}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: plugin-{name}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[arena.games]\n{name} = plugin_{name}:Game\n")
        monkeypatch.syspath_prepend(tmp_path)
        forget_installed_games()

    yield install
    for module in tmp_path.glob("plugin_*.py"):
        sys.modules.pop(module.stem, None)
    forget_installed_games()
