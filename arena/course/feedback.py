"""Writes each person a folder with their own results, and nothing private of anyone else."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from arena.context import Context
from arena.course.results import Result, graded_board, opponent, own_faults, own_output, results_of
from arena.course.rows import FeedbackRow
from arena.engine.replay import Replay
from arena.engine.replay_file import export_row, to_json
from arena.errors import ArenaError, keyword, writing_to
from arena.ratings.fit import Surprise
from arena.settings.declared import PathLike
from arena.settings.values import checked, several
from arena.standings.leaderboard import Leaderboard
from arena.standings.notices import describe
from arena.store.database import Store
from arena.store.games import GameFilter, GameOutcome, newest_games
from arena.text import counted, percent, quoted, safe

_LOST_GAMES = 3
_SURPRISES = 5
_GAMES_OF_AN_OUTCOME = 2
_OUTCOMES: dict[GameOutcome, str] = {"loss": "lost", "draw": "drawn", "win": "won"}
_OURS = re.compile(r"feedback\.txt|output\.txt|game-\d+\.jsonl")
_NO_STANDING = {
    "missing": "You have not handed in a bot.",
    "refused": "You have no bot in the contest.",
    "unplayed": "Your bot is entered, and has no games to show here.",
    "disqualified": "Your bot is disqualified, and its games do not count. Ask the organiser why.",
}


def feedback(
    context: Context,
    folder: PathLike,
    tournament: int | None,
    game: str | None,
    anchor: str | None,
    against: str | Sequence[str] | None,
) -> list[FeedbackRow]:
    """Writes a folder for each person, named by their id, about a tournament or else the latest."""
    rows, named = [], checked("against", several(str), against) or ()
    with context.store() as store, store.reading():
        board = graded_board(context, store, tournament, game, anchor)
        if named and not board:
            raise ArenaError(
                "There is no tournament yet", hint="leave out " + keyword("against") + "."
            )
        opponents = [opponent(store, board, bot).label for bot in named] if board else []
        for result in results_of(store, board):
            person = result.person
            own = Path(folder) / folder_name(person.id)
            _write(own, _files(store, board, result, opponents))
            rows.append(FeedbackRow(person.id, person.name, person.email, person.bot, str(own)))
    return rows


def folder_name(name: str) -> str:
    """Escapes what some system's file names cannot hold, as an address would."""
    return re.sub(r'^\.|[/\\:*?"<>|%\x00-\x1f]', lambda found: f"%{ord(found[0]):02X}", name)


def _write(folder: Path, files: Mapping[str, str]) -> None:
    """Replaces the files of earlier feedback, and leaves any others."""
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for old in (path for path in folder.iterdir() if _OURS.fullmatch(path.name)):
            old.unlink()
        for name, text in files.items():
            (folder / name).write_text(safe(text), "utf-8")


def _files(
    store: Store, board: Leaderboard | None, result: Result, opponents: Sequence[str]
) -> dict[str, str]:
    person, files = result.person, {}
    paragraphs = [f"Feedback for {person.name or person.id}. Your bot's name is {person.bot}."]
    paragraphs += [_standing(board, result), *_hand_in(result)]
    if board and (version := result.version):
        label = version.label
        faults = own_faults(store, board, label)
        lost = [
            *(each.first for each in faults),
            *islice(_losses(store, board, label), _LOST_GAMES),
        ]
        games = {replay.id: replay for replay in lost}
        for each in faults:
            heading = f"It forfeited {counted(each.count.games, 'game')} ({each.count.kind})."
            paragraphs.append(f"{heading} In game {each.first.id}:\n{quoted(each.detail)}")
        if output := own_output(store, board, version):
            files["output.txt"] = output
            paragraphs.append("The end of what it printed is in output.txt.")
        paragraphs += [_games(list(games.values()), label)] if games else []
        for other in (each for each in opponents if each != label):
            met = _meetings(store, board, label, other)
            games |= {replay.id: replay for replay in met.values()}
            paragraphs.append(_against(board, label, other, met))
        for replay in games.values():
            line = json.dumps(to_json(export_row(replay.for_authors_of([label]))))
            files[f"game-{replay.id}.jsonl"] = f"{line}\n"
    return files | {"feedback.txt": "\n\n".join(paragraphs) + "\n"}


def _standing(board: Leaderboard | None, result: Result) -> str:
    if not (board and (standing := result.standing)):
        return _NO_STANDING[result.status]
    rating, tally = standing.rating, standing.tally
    lines = [
        f"Tournament {board.tournaments[0].id}: {describe(board.conditions)}",
        f"{standing.version.label} has rank {result.rank} of {result.rivals} contestants.",
        f"It scored {percent(tally.score)} in {counted(tally.games, 'game')}.",
    ]
    if not (board.bracket or rating.vague or rating.bound):
        value, low, high = map(rating.spell, (rating.value, rating.low, rating.high))
        lines.append(
            f"Its {'mean score' if board.scored else 'Elo'} is {value} (95%: {low} to {high})."
        )
    label = standing.version.label
    own = (each for each in board.surprises if label in (each.bot, each.opponent))
    lines += (_surprise(each, label) for each in islice(own, _SURPRISES))
    return "\n".join(lines)


def _surprise(pairing: Surprise, label: str) -> str:
    if label == pairing.bot:
        other, score, expected = pairing.opponent, pairing.score, pairing.expected
    else:
        other, score, expected = pairing.bot, 1 - pairing.score, 1 - pairing.expected
    return f"Against {other} it scored {score:.0%}, where the ratings predict {expected:.0%}."


def _hand_in(result: Result) -> Iterator[str]:
    if result.late:
        yield "Your hand-in was late."
    if refusal := result.refusal:
        detail = f"\n{quoted(refusal.detail)}" if refusal.detail else ""
        yield f"Your last hand-in was refused. {refusal.remark}{detail}"
    elif result.hand_ins and not (last := result.hand_ins[0]).refused and last.remark:
        yield f"On your last hand-in: {last.remark}"


def _losses(store: Store, board: Leaderboard, label: str) -> Iterator[Replay]:
    """Finds a lost game against each opponent, the hardest first."""
    met = [(each.score, other) for (bot, other), each in board.crosstable.items() if bot == label]
    for _, other in sorted(met):
        yield from newest_games(store, _between(board, label, other, "loss"), limit=1)


def _meetings(store: Store, board: Leaderboard, label: str, other: str) -> dict[str, Replay]:
    """Finds a few games of each outcome against one opponent, under the line that names each."""
    return {
        f"  game-{game.id}.jsonl  # {word} from seat {game.bots.index(label)}": game
        for outcome, word in _OUTCOMES.items()
        for game in newest_games(
            store, _between(board, label, other, outcome), _GAMES_OF_AN_OUTCOME
        )
    }


def _between(board: Leaderboard, bot: str, other: str, outcome: GameOutcome) -> GameFilter:
    number = board.tournaments[0].id
    return GameFilter(
        tournament=number, bot=bot, opponent=other, outcome=outcome, head_to_head=True
    )


def _against(board: Leaderboard, label: str, other: str, games: Iterable[str]) -> str:
    if not (met := board.crosstable.get((label, other))):
        return f"It has no games against {other} here."
    heading = f"Against {other}, it scored {percent(met.score)} in {counted(met.games, 'game')}"
    mean = "" if met.mean_score is None else f", with a mean score of {met.mean_score:.3g}"
    return "\n".join([f"{heading}{mean}. Some of them:", *games])


def _games(replays: Sequence[Replay], label: str) -> str:
    lines = ["Some games that it lost. Put your bot's path in place of BOT, to see it play again:"]
    for replay in replays:
        opponents = ", ".join(bot for bot in replay.bots if bot != label)
        command = f"arena debug game-{replay.id}.jsonl --seat {replay.bots.index(label)} BOT"
        lines.append(f"  {command}  # against {opponents}")
    return "\n".join([*lines, f"`arena replay game-{replays[0].id}.jsonl` tells a game's story."])
