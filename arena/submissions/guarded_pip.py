"""Runs pip for a contest, as a script in the sandbox. Its exit code tells two failures apart.

pip has no option to refuse a dependency that names an address: it would fetch that, and build it
with the network. Nor does it report an index that fails other than as a package that is missing.
"""

import logging
import os
import runpy
import sys
from typing import Any

NAMES_AN_ADDRESS, INDEX_FAILED = 97, 98


def _refuse_addresses() -> None:
    """Ends pip as it takes up such a dependency. One under an unused extra never gets this far."""
    from pip._internal.req.req_install import InstallRequirement

    original = InstallRequirement.__init__

    def checked(self: Any, req: Any, *arguments: Any, **keywords: Any) -> None:
        if req and req.url:
            sys.stderr.write(f"A package asks for {req}\n")
            sys.stderr.flush()
            os._exit(NAMES_AN_ADDRESS)  # pip would catch any exception
        original(self, req, *arguments, **keywords)

    InstallRequirement.__init__ = checked  # type: ignore[method-assign]


def _watch_index() -> list[str]:
    """Gives a list that collects the failures of the index. "Not found" is an answer."""
    failures = []

    def note(record: logging.LogRecord) -> bool:
        text = record.getMessage()
        if text.startswith("Could not fetch URL") and " Client Error" not in text:
            failures.append(text)
        return True

    collector = logging.getLogger("pip._internal.index.collector")
    collector.setLevel(logging.DEBUG)
    collector.addFilter(note)
    return failures


def main() -> None:
    _refuse_addresses()
    failures = _watch_index()
    try:
        runpy.run_module("pip", run_name="__main__")
    except SystemExit as end:
        if not (end.code and failures):
            raise
        sys.exit(INDEX_FAILED)


if __name__ == "__main__":
    main()
