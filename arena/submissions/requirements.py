"""Gives Python requirements one spelling, so that bots which ask for the same share a folder."""

import re
from collections.abc import Iterable

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

_INDEX = re.compile(
    r"(?P<option>-i|--index-url|--extra-index-url)[\s=]+(?P<url>https://[\w.:/@%+~-]+)"
)
_ARCHIVE = re.compile(r"\.(whl|zip|tar|tgz|gz|bz2|xz|txt)$", re.IGNORECASE)
# A bot gets these from the running arena. `pip freeze` lists them, in any of several forms.
_PROVIDED = re.compile(
    r"(.*[#&]egg=)?(arena|arena[-_.]referee|grpcio|protobuf)(?![\w.-]).*", re.IGNORECASE
)
_LONGEST_LINE = 500


def standard_requirement(line: str) -> str | None:
    """Turns a line into one argument for pip, or None. Raises ValueError with a cure."""
    line = re.split(r"(?:^|\s)#", line, maxsplit=1)[0].strip()
    if not line or _PROVIDED.fullmatch(line):
        return None
    if len(line) > _LONGEST_LINE:
        raise ValueError("this requirement is too long; give one package a line.")
    if index := _INDEX.fullmatch(line):
        option = "--index-url" if index["option"] == "-i" else index["option"]
        return f"{option}={index['url']}"
    if line.startswith("-"):
        raise ValueError(
            f"{line!r} is not allowed; the only pip options are --index-url and "
            "--extra-index-url, with an https address."
        )
    wanted, semicolon, marker = line.partition(";")
    try:
        requirement = Requirement(wanted.lower() + semicolon + marker)
    except (InvalidRequirement, RecursionError):
        requirement = None
    if not requirement or requirement.url or _ARCHIVE.search(requirement.name):
        raise ValueError(
            f"{line!r} is no package name with optional versions; "
            "write it like numpy or numpy>=2, with no path, address or hash."
        )
    requirement.name = canonicalize_name(requirement.name)
    return str(requirement)


def standard_order(requirements: Iterable[str | None]) -> tuple[str, ...]:
    """Sorts them, each once. An index with no package to fetch from it asks for nothing."""
    ordered = tuple(sorted({requirement for requirement in requirements if requirement}))
    return () if all(requirement.startswith("-") for requirement in ordered) else ordered
