"""Builds, checks and enters bots, side by side. A bad entry is refused, and stops no other."""

import time
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from arena.context import Context, Progress
from arena.engine.driver import Fault
from arena.entries.bots import enter_house_bots
from arena.entries.staging import open_staging
from arena.errors import ArenaError, HostError, joined, keyword
from arena.referee.check import Report, check_bot
from arena.rows import SubmitRow
from arena.runtime import machine
from arena.runtime.confinement import BuildGuards, Confinement
from arena.runtime.entrant import Capabilities
from arena.runtime.grants import Grant
from arena.runtime.program import Program
from arena.settings.declared import Settings
from arena.store.bots import Version, add_version, latest_versions, mark_checked
from arena.store.database import Store, open_store
from arena.submissions.file_store import Overlay
from arena.submissions.fingerprint import fingerprint
from arena.submissions.remarks import remarks_on
from arena.text import listed

_POLL_SECONDS = 0.5


@dataclass(frozen=True)
class Entry:
    """A hand-in: a file, an archive, or a folder of one person's files."""

    path: Path
    name: str | None
    """None only with a problem."""
    label: str | None = None
    """What its row calls it, in place of the path."""
    problem: str | None = None
    """Why it is refused unread."""
    vet: Callable[[Store, Program, Overlay], None] | None = None
    """Raises to refuse the bot once it is built. A worker calls it, so it must be picklable."""
    grant: Grant | None = None
    every_size: bool = True
    """Whether to check it at all the table sizes that it claims, or only at the smallest."""


@dataclass(frozen=True)
class _Verdict:
    """What a worker found out about an entry."""

    program: Program | None = None
    """As it now lies in the results folder. None if it is refused."""
    capabilities: Capabilities = field(default_factory=Capabilities)
    fault: Fault | None = None
    remarks: Sequence[str] = ()


def enter(
    context: Context,
    entries: Sequence[Entry],
    *,
    guards: BuildGuards | None = None,
    force: bool | None = None,
    seconds: float | None = None,
    record: Callable[[Store, SubmitRow], object] = lambda store, row: None,
    watch: Callable[[Store], object] = lambda store: None,
) -> list[SubmitRow]:
    """Enters bots into a results folder, in the order given. Only the host's trouble is raised.

    Any thread or process may call it. A row tells of nothing but its own entry, so its owner may
    read it. With `force=None`, a refusal names no setting. An entry whose verdict takes over
    so many `seconds` is refused. `record` gets each row in the transaction that adds its version.
    `watch` is called twice a second meanwhile, and ends the checks by raising. `guards` stand in
    for the config's.
    """
    from arena.execution.workers import LocalWorkers, side_by_side

    rows, settings = [], context.settings
    with context.store(write=True) as store:
        confinement = replace(settings.confinement(store), guards=guards or context.config.guards())
        enter_house_bots(store)
        examine = partial(_examine, store.folder, settings, confinement, bool(force))
        # A bot that ran short of memory beside others would be blamed for it.
        fitting = max(1, machine.memory()[0] // settings.memory)
        workers = LocalWorkers(store.files, min(machine.core_count(), fitting))
        with side_by_side(workers, [partial(examine, entry) for entry in entries]) as futures:
            for done, (entry, future) in enumerate(zip(entries, futures, strict=True), start=1):
                began = time.monotonic()
                while not wait([future], _POLL_SECONDS).done:
                    watch(store)
                    if seconds and time.monotonic() - began > seconds:
                        break
                verdict = _outcome(future, seconds, for_contestant=force is None)
                with store.writing():
                    rows.append(_labelled(_record(store, entry, verdict, force), entry))
                    record(store, rows[-1])
                context.progress(Progress(f"{done} of {len(entries)} entries", done, len(entries)))
    return rows


def _examine(
    folder: Path, settings: Settings, confinement: Confinement, force: bool, entry: Entry
) -> _Verdict:
    """Builds and checks an entry, in a worker. It writes files, but nothing to the database."""
    if entry.problem:
        raise ArenaError(entry.problem)
    assert entry.name
    with (
        open_store(folder) as store,
        open_staging(store, confinement, settings.allow_remote) as staging,
    ):
        latest = latest_versions(store).get(entry.name)
        if latest and latest.house:
            raise ArenaError(
                f"A house bot is called '{entry.name}'", hint="give yours another name."
            )
        staged = staging.stage(entry.path)
        # A remote bot changes while its files stay the same.
        same = latest and latest.program.source == staged.source and not latest.entrant.remote
        if latest and same and latest.checked and latest.program.grant == entry.grant:
            capabilities, fault, remarks = latest.capabilities, None, []
        else:
            bot = staging.ready(entry.name, staged)
            bot = replace(bot, program=replace(bot.program, grant=entry.grant))
            report = check_bot(
                bot, settings.conditions, confinement, repeat=False, every_size=entry.every_size
            )
            capabilities, fault, remarks = report.capabilities, report.fault, _on_games(report)
            if entry.vet and not fault:
                entry.vet(store, bot.program, staging.files)
        remarks += remarks_on(staged.manifest, staging.files.folder(staged.source))
        program = replace(staging.keep(staged), grant=entry.grant) if force or not fault else None
    return _Verdict(program, capabilities, fault, remarks)


def _on_games(report: Report) -> list[str]:
    """Names the games that a bot fails in, if it plays others and so may not be meant for them."""
    failed = {table.conditions.game for table in report.tables if table.fault}
    if not failed or all(table.conditions.game in failed for table in report.tables):
        return []
    return [f"It fails only in {listed(sorted(failed))}, which its `games` can leave out."]


def _outcome(future: Future[_Verdict], seconds: float | None, for_contestant: bool) -> _Verdict:
    """Reads a worker's verdict, and makes one of an error that is the entry's own."""
    from arena.execution.workers import WorkerLostError

    try:
        return future.result(0)
    except HostError:
        raise
    except ArenaError as error:
        return _Verdict(remarks=[error.for_contestant if for_contestant else error.text])
    except WorkerLostError as error:
        if for_contestant:  # a sandboxed bot cannot end its worker, so the machine did
            raise HostError(f"A check broke off twice, as {error}.") from error
        return _Verdict(remarks=[f"Its check broke off twice, as {error}; submit it again."])
    except TimeoutError:
        return _Verdict(remarks=[f"Its build and check took over {seconds:g} s; shorten them."])


def _record(store: Store, entry: Entry, verdict: _Verdict, force: bool | None) -> SubmitRow:
    """Adds the version of an entry that was accepted, and words the row."""
    fault, remarks = verdict.fault, list(verdict.remarks)
    latest = latest_versions(store).get(entry.name or "")
    row = SubmitRow(str(entry.path), entry.name, "refused")
    row = replace(row, fault=fault.kind, detail=fault.detail) if fault else row
    if entry.name and verdict.program:
        version, change = add_version(store, entry.name, verdict.program, verdict.capabilities)
        if not fault:
            mark_checked(store, version)
        remarks += ["It failed the check, and was entered by force."] if fault else []
        had_network = latest and latest.program.grant
        remarks += ["It has the network."] if entry.grant else []
        remarks += ["It no longer has the network."] if had_network and not entry.grant else []
        remarks += ["It is no longer retired."] if latest and latest.retired else []
        row = replace(row, status=change, bot=version.label, version=version.number)
    else:
        offer = "" if force is None else ", or enter it anyway with " + keyword("force", True)
        remarks[:0] = ["It cannot play; correct the fault" + offer + "."] if fault else []
        if latest and not (latest.house or latest.retired):
            remarks.append(f"{latest.label} still plays.")
    return replace(row, remark=joined(remarks) or None)


def _labelled(row: SubmitRow, entry: Entry) -> SubmitRow:
    if entry.label is None:
        return row
    remark = row.remark and row.remark.replace(row.path, entry.label)
    return replace(row, path=entry.label, remark=remark)


def identical_remarks(store: Store, names: Collection[str]) -> dict[str, str]:
    """Words a remark for each of these bots whose latest version is the same as another bot's."""
    alike: defaultdict[str, list[Version]] = defaultdict(list)
    for version in latest_versions(store).values() if names else ():
        with suppress(ArenaError, OSError):  # a damaged copy is reported when it is to play
            if not (version.house or version.values) and (
                found := fingerprint(version.program, store.files)
            ):
                alike[found].append(version)
    return {
        version.name: "Comments and spacing aside, it is identical to "
        f"{listed([other.label for other in group if other != version], 3)}."
        for group in alike.values()
        for version in group
        if len(group) > 1 and version.name in names
    }
