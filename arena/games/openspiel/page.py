"""Writes the rules page of one of OpenSpiel's games, and names its sides."""

import tomllib
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

from arena.errors import ArenaError
from arena.games.contract import Rules
from arena.games.luck import Luck
from arena.games.openspiel.game import is_open
from arena.games.openspiel.messages import Observation

_EXAMPLE_MOVES, _LEGAL_SHOWN, _LINES_SHOWN = 4, 6, 30

_UNSUMMARISED = (
    "OpenSpiel supplies the rules, and "
    "[its list of games](https://github.com/google-deepmind/open_spiel/blob/master/docs/"
    "games.md) describes them."
)
_OPEN = """\
| `turn.view.text` | OpenSpiel's observation string. {view} |
| `turn.events` | Every `Moved`, and a `Drawn` for each move of chance |
| `turn.sample_state().native` | The `pyspiel.State`, to search with |"""
_WITH_SECRETS = """\
| `turn.view.text` | OpenSpiel's {string} string for this seat. {view} |
| `turn.events` | Only this seat's own `Moved`. What it may know of the others is in the view. |"""


def summary_of(member: str) -> dict[str, Any]:
    """Gives what games.toml says of a game, which for most is nothing."""
    summary: dict[str, Any] = _summaries().get(member, {})
    return summary


@cache
def _summaries() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("games.toml").read_text("utf-8"))


def write_page(rules: Rules, game_type: Any) -> str:
    """Gives Markdown."""
    summary = summary_of(game_type.short_name)
    string = "information-state" if game_type.provides_information_state_string else "observation"
    table = _OPEN if is_open(game_type) else _WITH_SECRETS
    reads = table.format(string=string, view=summary.get("view", ""))
    sections = [
        f"# {rules.title}",
        summary.get("rules", _UNSUMMARISED),
        "## Sides",
        _sides(rules, game_type),
        *_options(rules),
        "## Moves",
        summary.get("moves", "A move is spelled as OpenSpiel spells it, as in the example below."),
        "## What a bot reads",
        "| A bot reads | It holds |\n|---|---|\n"
        "| `turn.legal` | Each legal `Move`, with OpenSpiel's `id` and its spelling as `text` |\n"
        + reads,
        "## An example",
        _example(rules),
    ]
    return "\n\n".join(section.strip() for section in sections) + "\n"


def _sides(rules: Rules, game_type: Any) -> str:
    low, high = rules.players[0], rules.players[-1]
    sentences = [f"It is for {low if low == high else f'{low} to {high}'} players."]
    if names := rules.seat_names:
        sentences.append(f"Seat 0 is {names[0]} and seat 1 is {names[1]}.")
    sentences.append("`turn.seat` is the number that OpenSpiel gives that player.")
    if game_type.dynamics.name == "SIMULTANEOUS":
        sentences.append(
            "They choose at once: each is asked in turn, and sees no choice of that round."
        )
    rated = "who wins" if rules.rated_by == "places" else "their mean score"
    return " ".join([*sentences, f"Bots are rated by {rated}."])


def _options(rules: Rules) -> list[str]:
    if not rules.options:
        return []
    rows = ["| Option | Default | Meaning |", "|---|---|---|"]
    for name, option in rules.options.items():
        value = str(option.default).lower() if isinstance(option.default, bool) else option.default
        default = f"`{value}`".replace("|", r"\|") if value != "" else "empty"
        rows.append(f"| `{name}` | {default} | {option.help} |")
    return ["## Options", "Set one with `--option NAME=VALUE`.", "\n".join(rows)]


def _example(rules: Rules) -> str:
    """Shows a turn of a random game under the default options."""
    defaults = {name: option.default for name, option in rules.options.items()}
    try:
        state = rules.begin(Luck(b"example"), rules.players[0], defaults)
    except ArenaError as error:
        return f"There is none under the default options. {error.for_contestant}"
    rng, made = Random(0), []
    for _ in range(_EXAMPLE_MOVES):
        move, after = rng.choice(state.legal()), state.copy()
        after.apply(move)
        if after.seat is None:
            break
        made.append(f"`{move}`")
        state = after
    view, legal = rules.decode_view(state.encode_view(state.seat)), state.legal()
    assert isinstance(view, Observation)
    lines = view.text.strip("\n").split("\n")
    lines[_LINES_SHOWN:] = ["..."] if lines[_LINES_SHOWN:] else []
    moves = ", ".join(f"`{move}`" for move in legal[:_LEGAL_SHOWN])
    more = f" and {len(legal) - _LEGAL_SHOWN:,} more" if legal[_LEGAL_SHOWN:] else ""
    when = f"After {', '.join(made)}" if made else "At the start"
    return "\n".join(
        [
            f"{when}, under the default options, seat {state.seat} is to move. Its view is:\n",
            *("```text", *lines, "```"),
            f"\nIt may play {moves}{more}.",
        ]
    )
