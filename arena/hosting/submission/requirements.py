"""Python requirements in one spelling, so that bots which ask for the same can share a folder."""

import re
from collections.abc import Iterable

_CLAUSE = r"(?:===|[=!<>~]=|[<>])\s*[\w.*+!-]+"
_NAME = r"[a-z0-9](?:[\w.-]*[a-z0-9])?"
_REQUIREMENT = re.compile(
    rf"""(?P<name>{_NAME}) \s* (?:\[(?P<extras>[\w\s,.-]*)\]\s*)?
    (?P<versions>{_CLAUSE}(?:\s*,\s*{_CLAUSE})*)? \s* (?:;(?P<marker>[\w\s.'"()<>=!~*+-]+))?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_INDEX = re.compile(
    r"(?P<option>-i|--index-url|--extra-index-url)[\s=]+(?P<url>https://[\w.:/@%+~-]+)"
)
_ARCHIVE = re.compile(r"\.(whl|zip|tar|tgz|gz|bz2|xz|txt)$", re.IGNORECASE)
# A bot gets these from the running arena. `pip freeze` lists them, in any of several forms.
_PROVIDED = re.compile(
    r"(arena|arena[-_.]referee|grpcio|protobuf)(?![\w.-]).*|-e .*#egg=arena[-_]referee",
    re.IGNORECASE,
)
_LONGEST_LINE = 500


def standard_requirement(line: str) -> str | None:
    """One argument for pip, or None if the line asks for nothing. Raises ValueError with a cure."""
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
    parts = _REQUIREMENT.fullmatch(line)
    if not parts or _ARCHIVE.search(parts["name"]):
        raise ValueError(
            f"{line!r} is no package name with optional versions; "
            "write it like numpy or numpy>=2, with no path, address or hash."
        )
    name = re.sub(r"[-_.]+", "-", parts["name"]).lower()
    extras = f"[{_sorted_list(parts['extras'])}]" if parts["extras"] else ""
    marker = f"; {' '.join(parts['marker'].split())}" if parts["marker"] else ""
    return f"{name}{extras}{_sorted_list(parts['versions'] or '')}{marker}"


def standard_order(requirements: Iterable[str | None]) -> tuple[str, ...]:
    """Each once and sorted. An index with no package to fetch from it asks for nothing."""
    ordered = tuple(sorted({requirement for requirement in requirements if requirement}))
    return () if all(requirement.startswith("-") for requirement in ordered) else ordered


def _sorted_list(text: str) -> str:
    return ",".join(sorted("".join(text.lower().split()).split(",")))
