"""`Arena` and its rows. A method reads its settings, and calls a use case in a package below."""

import logging
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, overload

from arena.competitions import duel, games, ratings, results, tournament, tune
from arena.competitions.planning import FormatChoice
from arena.competitions.tune import TuneRow
from arena.context import Context, OnProgress, Progress, silent
from arena.course import backup, collect, disqualify, feedback, grades, membership, source, status
from arena.course.backup import BackupRow
from arena.course.rows import (
    CollectRow,
    DisqualifyRow,
    FeedbackRow,
    GradeRow,
    HostState,
    PersonRow,
    SourceRow,
    StatusRow,
)
from arena.course.status import ClassStatus
from arena.engine.driver import FaultKind
from arena.engine.replay_file import ExportRow
from arena.entries import bots, check, submit
from arena.entries.check import Checked
from arena.hosting import invite
from arena.hosting.invite import InviteRow
from arena.hosting.uploads import UploadRow, await_uploads, cancel
from arena.rows import (
    BotRow,
    CheckRow,
    CountRow,
    CrosstableRow,
    DuelRow,
    FaultRow,
    GameRow,
    RatingRow,
    ResultRow,
    SeatRow,
    Standings,
    SubmitRow,
    TournamentRow,
)
from arena.runtime.grants import Grants
from arena.runtime.sandbox import SandboxMode
from arena.settings.config import Config
from arena.settings.declared import Games, PathLike, RuleOptions
from arena.store.games import GameFilter, GameOutcome

__all__ = [
    "Arena",
    "BackupRow",
    "BotRow",
    "CheckRow",
    "ClassStatus",
    "CollectRow",
    "CountRow",
    "CrosstableRow",
    "DisqualifyRow",
    "DuelRow",
    "ExportRow",
    "FaultRow",
    "FeedbackRow",
    "GameRow",
    "GradeRow",
    "HostState",
    "InviteRow",
    "PersonRow",
    "Progress",
    "RatingRow",
    "ResultRow",
    "SeatRow",
    "SourceRow",
    "StatusRow",
    "SubmitRow",
    "TournamentRow",
    "TuneRow",
    "UploadRow",
]

# Or logging would print our warnings for a program that has not asked for them.
logging.getLogger("arena").addHandler(logging.NullHandler())


class Arena:
    """A results folder, with a method for each command.

    A method's keywords are its command's flags, and its rows have the keys of the command's JSON.
    Nothing stays open between calls, so any thread may use it.
    """

    folder: Path

    def __init__(self, results: PathLike | None = None, *, config: PathLike | None = None) -> None:
        """Names the folder: by default $ARENA_RESULTS, or else the config's, or else ./results.

        The config is by default the working folder's arena.toml, as for the commands.
        """
        self._config = Config.of(None if config is None else Path(config))
        if results is None:
            results = os.environ.get("ARENA_RESULTS") or self._config.results() or "results"
        self.folder = Path(results).expanduser().absolute()

    def __repr__(self) -> str:
        return f"Arena({str(self.folder)!r})"

    def check(
        self,
        bot: PathLike,
        *,
        game: Games | None = None,
        players: int | None = None,
        option: RuleOptions | None = None,
        opening_moves: int | None = None,
        move_time: float | str | None = None,
        time_bank: float | str | None = None,
        memory: int | str | None = None,
        sandbox: SandboxMode | None = None,
        allow_network: PathLike | Sequence[PathLike] | None = None,
        env: str | Sequence[str] | None = None,
        allow_remote: bool | None = None,
    ) -> Checked:
        """Tries a bot out without entering it, and gives a row for each kind and size of game."""
        return check.check(context_of(self, locals()), bot)

    def submit(
        self,
        *paths: PathLike,
        name: str | None = None,
        each: PathLike | None = None,
        to: str | None = None,
        force: bool = False,
        reference: bool = False,
        no_reference: bool = False,
        game: Games | None = None,
        players: int | None = None,
        option: RuleOptions | None = None,
        opening_moves: int | None = None,
        move_time: float | str | None = None,
        time_bank: float | str | None = None,
        memory: int | str | None = None,
        sandbox: SandboxMode | None = None,
        allow_network: PathLike | Sequence[PathLike] | None = None,
        env: str | Sequence[str] | None = None,
        allow_remote: bool | None = None,
        progress: OnProgress = silent,
    ) -> list[SubmitRow]:
        """Checks bots and enters copies of them. A bad entry is a row with the status "refused".

        A `reference` bot is the organiser's own: it plays and is rated, but takes no rank.
        `no_reference` makes it an ordinary one again.
        With `to` it uploads one bot: to a personal link, or a contest's address with $ARENA_TOKEN.
        """
        if to is not None:
            given = dict(locals())
            from arena.hosting.sending import send  # late, as httpx is slow to import

            return [send(replace(context_of(self), progress=progress), given)]
        return submit.submit(
            context_of(self, locals()), paths, name, each, force, reference, no_reference
        )

    def invite(
        self,
        *,
        renew: str | Sequence[str] | bool = (),
        url: str | None = None,
        organiser: bool = False,
    ) -> list[InviteRow]:
        """Makes a token for each person who has none, or else new ones for the ids in `renew`.

        With `organiser` it makes the organiser's, which only reads; `renew=True` replaces that.
        """
        return invite.invite(context_of(self), renew, url, organiser)

    def cancel(self, bot: str, *, upload: int | None = None) -> list[UploadRow]:
        """Ends the queued and running checks of a bot's uploads, or only that of one.

        `bot` is its name, or the id of one of its people. It works while a host runs.
        """
        return cancel(context_of(self), bot, upload)

    def retire(self, bot: str, *, undo: bool = False) -> BotRow:
        """Takes a bot out of future fields, or with `undo` brings it back. Its games are kept."""
        return disqualify.retire(context_of(self), bot, undo)

    def bots(self) -> list[BotRow]:
        """Lists every version of every bot, the submitted ones first."""
        return bots.bots(context_of(self))

    def roster(
        self,
        file: PathLike | None = None,
        *,
        remove: str | Sequence[str] = (),
        merge: Sequence[str] | None = None,
        undo: bool = False,
    ) -> list[PersonRow]:
        """Lists the people, after adding or updating those of a class list.

        `remove` takes ids off the roster, or with `undo` puts them back. `merge` is two ids of one
        person, the one to keep first. No game or file is deleted.
        """
        return membership.roster(context_of(self), file, remove, merge, undo)

    def status(self) -> ClassStatus:
        """Gives a row for each person, with those who need help first, and the `host`'s state."""
        return status.status(context_of(self))

    def source(self, folder: PathLike) -> list[SourceRow]:
        """Writes each contestant's latest files and the starters, for a plagiarism checker."""
        return source.source(context_of(self), folder)

    def backup(self, folder: PathLike) -> BackupRow:
        """Makes or renews a whole copy of the results folder, also while a host runs."""
        return backup.backup(context_of(self), folder)

    def collect(
        self,
        download: PathLike,
        *,
        force: bool = False,
        dry_run: bool = False,
        game: Games | None = None,
        players: int | None = None,
        option: RuleOptions | None = None,
        opening_moves: int | None = None,
        move_time: float | str | None = None,
        time_bank: float | str | None = None,
        memory: int | str | None = None,
        sandbox: SandboxMode | None = None,
        allow_remote: bool | None = None,
        progress: OnProgress = silent,
    ) -> list[CollectRow]:
        """Enters each contestant's hand-in under their alias, and gives a row for each person.

        With `dry_run` it only tells who would get what, and checks no bot.
        """
        return collect.collect(context_of(self, locals()), download, force, dry_run)

    def disqualify(
        self, bot: str, *, reason: str | None = None, undo: bool = False
    ) -> DisqualifyRow:
        """Takes a bot's games out of everyone's ratings, or with `undo` counts them again.

        `bot` is its name, or the id of one of its people. It holds for later versions too.
        """
        return disqualify.disqualify(context_of(self), bot, reason, undo)

    def grades(
        self,
        tournament: int | None = None,
        *,
        game: str | None = None,
        anchor: str | None = None,
        against: str | Sequence[str] | None = None,
        xlsx: PathLike | None = None,
    ) -> Standings[GradeRow]:
        """Gives a row for each person, the best first, from a tournament or else the latest.

        `against` names bots that each is compared with, and `xlsx` a workbook to write the rows to.
        """
        return grades.grades(context_of(self), tournament, game, anchor, against, xlsx)

    def feedback(
        self,
        folder: PathLike,
        *,
        tournament: int | None = None,
        game: str | None = None,
        anchor: str | None = None,
        against: str | Sequence[str] | None = None,
    ) -> list[FeedbackRow]:
        """Writes each person a folder, named by their id, about a tournament or else the latest."""
        return feedback.feedback(context_of(self), folder, tournament, game, anchor, against)

    def tournament(
        self,
        bots: Sequence[PathLike] = (),
        *,
        game: Games | None = None,
        players: int | None = None,
        deals: int | None = None,
        move_time: float | str | None = None,
        time_bank: float | str | None = None,
        option: RuleOptions | None = None,
        opening_moves: int | None = None,
        openings: PathLike | None = None,
        resign: str | Sequence[int] | None = None,
        draw: str | Sequence[int] | None = None,
        seed: str | int | None = None,
        fresh_deals: bool | None = None,
        public_notes: bool | None = None,
        no_house: bool | None = None,
        gauntlet: PathLike | None = None,
        top: int | None = None,
        settle: int | None = None,
        knockout: bool = False,
        resume: bool = False,
        extend: int | None = None,
        memory: int | str | None = None,
        sandbox: SandboxMode | None = None,
        allow_network: PathLike | Sequence[PathLike] | None = None,
        env: str | Sequence[str] | None = None,
        jobs: int | None = None,
        cluster: str | None = None,
        progress: OnProgress = silent,
    ) -> Standings[ResultRow]:
        """Plays a round robin of each game, and gives the standings, the best first.

        With `settle` or `knockout` it plays that format instead. Without `bots`, the field is every
        submitted bot and the quick house bots.
        """
        context = context_of(self, locals())
        bots = [bots] if isinstance(bots, str | os.PathLike) else list(bots)
        choice = FormatChoice.of(gauntlet, top, settle, knockout, bots)
        return tournament.tournament(context, bots, choice, resume, extend, await_uploads)

    def duel(
        self,
        new: PathLike,
        old: PathLike,
        *,
        game: Games | None = None,
        bounds: tuple[float, float] | None = None,
        error: float | None = None,
        max_deals: int | None = None,
        move_time: float | str | None = None,
        time_bank: float | str | None = None,
        option: RuleOptions | None = None,
        opening_moves: int | None = None,
        openings: PathLike | None = None,
        resign: str | Sequence[int] | None = None,
        draw: str | Sequence[int] | None = None,
        seed: str | int | None = None,
        fresh_deals: bool | None = None,
        memory: int | str | None = None,
        sandbox: SandboxMode | None = None,
        allow_network: PathLike | Sequence[PathLike] | None = None,
        env: str | Sequence[str] | None = None,
        jobs: int | None = None,
        cluster: str | None = None,
        progress: OnProgress = silent,
    ) -> DuelRow:
        """Plays until it can tell whether `new` is stronger. It changes no entry or rating."""
        return duel.duel(context_of(self, locals()), new, old)

    def tune(
        self,
        bot: PathLike | None = None,
        *,
        against: PathLike | None = None,
        deals: int | None = None,
        game: Games | None = None,
        players: int | None = None,
        move_time: float | str | None = None,
        time_bank: float | str | None = None,
        option: RuleOptions | None = None,
        opening_moves: int | None = None,
        openings: PathLike | None = None,
        resign: str | Sequence[int] | None = None,
        draw: str | Sequence[int] | None = None,
        seed: str | int | None = None,
        fresh_deals: bool | None = None,
        resume: bool = False,
        memory: int | str | None = None,
        sandbox: SandboxMode | None = None,
        jobs: int | None = None,
        cluster: str | None = None,
        progress: OnProgress = silent,
    ) -> list[TuneRow]:
        """Tunes all the bot's parameters at once by SPSA, against itself or `against`.

        It changes nobody's entry or rating, and keeps no games.
        """
        return tune.tune(context_of(self, locals()), bot, against, resume)

    def ratings(
        self,
        *,
        game: str | None = None,
        players: int | None = None,
        tournament: int | Sequence[int] | None = None,
        anchor: str | None = None,
        all_versions: bool = False,
        classic: bool = False,
    ) -> Standings[RatingRow]:
        """Gives Elo ratings over all games so far, the best first under each set of conditions."""
        return ratings.ratings(
            context_of(self), game, players, tournament, anchor, all_versions, classic
        )

    def void(self, tournament: int, *, undo: bool = False) -> TournamentRow:
        """Leaves a tournament out of the ratings, or with `undo` counts it again."""
        return results.void(context_of(self), tournament, undo)

    @overload
    def results(
        self,
        tournament: int | None = None,
        *,
        show: Literal["standings"] | None = None,
        game: str | None = None,
        anchor: str | None = None,
    ) -> Standings[ResultRow]: ...
    @overload
    def results(
        self,
        tournament: int | None = None,
        *,
        show: str,
        game: str | None = None,
        anchor: str | None = None,
    ) -> Standings[Any]: ...
    def results(
        self,
        tournament: int | None = None,
        *,
        show: str | None = None,
        game: str | None = None,
        anchor: str | None = None,
    ) -> Standings[Any]:
        """Gives the standings of a tournament, or without an id of each game's latest.

        `show` asks instead for the "crosstable", "seats", "faults", "counts" or all "tournaments".
        """
        return results.results(context_of(self), tournament, show, game, anchor)

    def export(
        self,
        *ids: int,
        game: str | None = None,
        tournament: int | None = None,
        bot: str | None = None,
        opponent: str | None = None,
        outcome: GameOutcome | None = None,
        fault: FaultKind | Literal["any"] | None = None,
        for_: str | None = None,
    ) -> list[ExportRow]:
        """Gives the replays with those ids, or else all that fit the filters.

        `for_` names the bot whose author gets them: only its games, without others' error texts.
        In a contest with a roster, no other export has any error text.
        """
        wanted = GameFilter(game, tournament, bot, opponent, outcome, fault)
        return list(games.stream_export(context_of(self), ids, wanted, for_))

    def games(
        self,
        *,
        game: str | None = None,
        tournament: int | None = None,
        bot: str | None = None,
        opponent: str | None = None,
        outcome: GameOutcome | None = None,
        fault: FaultKind | Literal["any"] | None = None,
        limit: int | None = None,
    ) -> list[GameRow]:
        """Finds games, the newest first."""
        wanted = GameFilter(game, tournament, bot, opponent, outcome, fault)
        return list(games.stream_games(context_of(self), wanted, limit))


def context_of(arena: Arena, arguments: Mapping[str, Any] | None = None) -> Context:
    """Gives the context of a call, with the settings and the `progress` among its arguments."""
    config, arguments = arena._config, arguments or {}
    progress = arguments.get("progress", silent)
    grants = Grants.of(arguments.get("allow_network"), arguments.get("env"))
    return Context(arena.folder, config, config.settings(arguments), progress, grants)
