"""`arena submit`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from arena.cli import options
from arena.cli.formats import Columns, Format, emit, format_options
from arena.cli.terminal import show, tell
from arena.cli.trying import check_options, quoted, sandbox_hint
from arena.contestant.check import tables_to_try
from arena.contestant.submit import Entry, Receipt, Terms, entries_in, submit_all
from arena.hosting.confinement import Confinement
from arena.hosting.sandbox import use_sandbox
from arena.hosting.submission.manifest import bot_name
from arena.store.database import open_store
from arena.tournament.field import enter_house_bots

_PATH = click.Path(path_type=Path, readable=False)
_COLUMNS: Columns[Receipt] = {
    "path": lambda receipt: str(receipt.entry.path),
    "name": lambda receipt: receipt.entry.name,
    "status": lambda receipt: receipt.status,
    "bot": lambda receipt: receipt.version.label if receipt.version else None,
    "version": lambda receipt: receipt.version.number if receipt.version else None,
    "remark": lambda receipt: receipt.remark or None,
    "fault": lambda receipt: receipt.fault.kind if receipt.fault else None,
    "detail": lambda receipt: receipt.fault.detail if receipt.fault else None,
}


@click.command()
@click.argument("paths", nargs=-1, type=_PATH, metavar="[PATH]...")
@click.option("--name", help="The bot's name.  [default: its bot.toml's, or its file's]")
@click.option(
    "--each", type=_PATH, metavar="DIR", help="Enter each child of a folder, under its own name."
)
@click.option("--force", is_flag=True, help="Enter a bot even if it fails the check.")
@check_options
@options.results_option
@format_options
@click.pass_context
def submit(context: click.Context, /, folder: Path, form: Format | None, **flags: Any) -> None:
    """Check a bot and enter a copy of it.

    A PATH is a Python file, a folder or a zip. New content under a known name becomes the next
    version. Each entry is new, updated, unchanged or refused, and the exit code is 1 if any is
    refused.
    """
    entries = _entries(flags["paths"], flags["each"], flags["name"])
    tables = tables_to_try(flags["games"], flags["players"], flags["options"], flags["move_time"])
    with open_store(folder, write=True) as store:
        confinement = Confinement(use_sandbox(flags["sandbox"]), flags["memory"], (store.folder,))
        enter_house_bots(store)
        terms = Terms(tables, confinement, flags["force"], flags["allow_remote"])
        receipts = list(_reported(submit_all(store, entries, terms), terms, form))
    counts = Counter(receipt.status for receipt in receipts)
    if form:
        emit(form, _COLUMNS, receipts)
    elif len(receipts) > 1:
        show("\n" + ", ".join(f"{count} {status}" for status, count in counts.items()) + ".")
    context.exit(1 if counts["refused"] else 0)


def _entries(paths: Sequence[Path], each: Path | None, name: str | None) -> list[Entry]:
    if not paths and not each:
        raise click.UsageError("There is nothing to submit; give a PATH, or --each DIR.")
    if name is not None and (each or len(paths) > 1):
        raise click.UsageError("--name names one bot; give it with a single PATH.")
    entries = [Entry(path, None if name is None else bot_name(name)) for path in paths]
    return entries + (entries_in(each) if each else [])


def _reported(receipts: Iterable[Receipt], terms: Terms, form: Format | None) -> Iterator[Receipt]:
    """Tells of each as it comes, since a class takes a while."""
    for receipt in receipts:
        entry, fault = receipt.entry, receipt.fault
        label = receipt.version.label if receipt.version else entry.name
        line = f"{receipt.status:9}  " + (f"{label} ({entry.path})" if label else str(entry.path))
        if form:
            tell(line)
        else:
            show(f"{line}: {receipt.remark}" if receipt.remark else line)
            if fault:
                show(quoted(fault.detail))
            if fault and terms.confinement.sandboxed and (hint := sandbox_hint(fault)):
                show(f"  {hint}")
        yield receipt
