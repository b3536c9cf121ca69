"""What must hold in a game that is rated by scores."""

from collections.abc import Sequence
from math import isclose, isfinite

from arena.games.contract import Rules
from arena.testing.playthrough import Playthrough, first_state, require


def check_scores(rules: Rules, played: Playthrough) -> None:
    """Checks that every seat has a score, and that none would have got more by a forfeit."""
    state, forfeits = first_state(rules, played), []
    for seat, action in played.moves:
        scores = rules.forfeit_scores(state, seat)
        _require_all(scores, played.players, "forfeit_scores")
        forfeits.append((seat, scores[seat]))
        state.apply(action)
    final = state.outcome().scores or ()
    _require_all(final, played.players, "The outcome of a game that is rated by scores")
    for made, (seat, score) in enumerate(forfeits):
        require(
            score <= final[seat] or isclose(score, final[seat], abs_tol=1e-9),
            f"A forfeit pays: after {made} moves it would give seat {seat} a score of {score}, "
            f"and playing on gave {final[seat]}; give it the worst that it could still get.",
        )


def _require_all(scores: Sequence[float], players: int, source: str) -> None:
    require(
        len(scores) == players and all(map(isfinite, scores)),
        f"{source} must give a finite score to each of the {players} seats, not {scores}.",
    )
