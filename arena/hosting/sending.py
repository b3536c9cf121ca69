"""Uploads a bot to a hosted contest, and waits for the verdict."""

import logging
import os
import posixpath
import re
import stat
import tempfile
import time
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import IO, Any
from urllib.parse import urlsplit
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import httpx

from arena.context import Context, OnProgress, Progress
from arena.errors import ArenaError, UsageError, keyword
from arena.hosting.invite import OWN_PAGE
from arena.hosting.uploads import too_large
from arena.rows import SubmitRow
from arena.settings.declared import Terms
from arena.settings.values import checked, web_address
from arena.submissions.intake import meant_by, open_submission

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.5
_PATIENCE_SECONDS = 60
_REFUSALS = (400, 403, 413, 429)
_LOCAL = ("localhost", "127.0.0.1", "::1")


class _RefusedError(ArenaError):
    """The upload was not queued."""


class _UnreachableError(ArenaError):
    """The contest does not answer just now."""


def send(context: Context, given: Mapping[str, Any]) -> SubmitRow:
    """Does what `submit` was asked with `to`: the contest's address, or a personal link."""
    for name in given.keys() - {"self", "paths", "to", "progress"}:
        if given[name] not in (None, False):
            raise UsageError(
                "With " + keyword("to") + ", the contest names and checks a bot",
                hint="leave out " + keyword(name) + ".",
            )
    if len(given["paths"]) != 1:
        raise UsageError(keyword("to") + " uploads one bot", hint="give it with a single path.")
    return _send(Path(given["paths"][0]), given["to"], context.folder, context.progress)


def _send(path: Path, to: str, results: Path, progress: OnProgress) -> SubmitRow:
    address, _, fragment = to.partition("#")
    url = f"{checked('to', web_address, address)}".removesuffix(OWN_PAGE)
    if urlsplit(url).scheme == "http" and urlsplit(url).hostname not in _LOCAL:
        log.warning("%s has no https, so others on the way can read your token.", url)
    headers = {"Authorization": f"Bearer {_token(fragment)}"}
    with httpx.Client(base_url=url, headers=headers, timeout=_PATIENCE_SECONDS) as client:
        me = _ask(client, "GET", "api/me")
        try:
            upload = _upload(client, meant_by(path), results, Terms(upload_size=me["upload_size"]))
        except _RefusedError as error:
            return SubmitRow(str(path), me["name"], "refused", remark=str(error))
        upload = _await_verdict(client, upload, progress)
    known = {each.name for each in fields(SubmitRow)}
    return SubmitRow(str(path), **{key: upload[key] for key in known & upload.keys()})


def _token(fragment: str) -> str:
    token = (fragment or os.environ.get("ARENA_TOKEN", "")).rpartition("token=")[2].strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise UsageError(
            keyword("to") + " needs your token",
            hint="set ARENA_TOKEN to what follows 'token=' in your link.",
        )
    return token


def _upload(client: httpx.Client, path: Path, results: Path, terms: Terms) -> Any:
    file: IO[bytes]
    with tempfile.TemporaryFile() as packed:
        try:
            if path.is_file():
                name, file = path.name, path.open("rb")
            else:
                name, file = "bot.zip", _pack(path, results, packed)
        except OSError as error:
            raise _RefusedError(
                f"{path} cannot be read ({error.strerror})", hint="check it."
            ) from error
        except ArenaError as error:
            raise _RefusedError(error.for_contestant) from error
        with file:
            if file.seek(0, os.SEEK_END) > terms.upload_size:
                raise _RefusedError(str(too_large(terms)))
            return _ask(client, "POST", "api/submissions", files={"file": (name, file)})


def _pack(folder: Path, results: Path, packed: IO[bytes]) -> IO[bytes]:
    """Zips just the files that a local submit would take."""
    with open_submission(folder, results) as (_, contents), ZipFile(packed, "w") as archive:
        for name, file in contents.files.items():
            archive.writestr(ZipInfo(name), b"".join(file.chunks()), ZIP_DEFLATED)
        for name, target in contents.links.items():
            (link := ZipInfo(name)).external_attr = stat.S_IFLNK << 16
            archive.writestr(link, posixpath.relpath(target, posixpath.dirname(name) or "."))
    return packed


def _await_verdict(client: httpx.Client, upload: Any, progress: OnProgress) -> Any:
    progress(Progress(f"Upload {upload['id']} arrived at {upload['arrived_at']}, and is queued."))
    heard = time.monotonic()
    try:
        while upload["status"] in ("queued", "checking"):
            time.sleep(_POLL_SECONDS)
            try:
                upload = _ask(client, "GET", f"api/submissions/{upload['id']}")
                heard = time.monotonic()
            except _UnreachableError:  # the host may be restarting
                if time.monotonic() - heard > _PATIENCE_SECONDS:
                    raise
    except (ArenaError, KeyboardInterrupt) as error:
        error.add_note("The upload is safe in the queue, and your page will show its verdict.")
        raise
    return upload


def _ask(client: httpx.Client, method: str, route: str, **more: Any) -> Any:
    url = client.base_url
    try:
        response = client.request(method, route, **more)
    except (httpx.HTTPError, UnicodeError) as error:
        raise _UnreachableError(
            f"{url} does not answer ({error})", hint="check the address, or try again later."
        ) from error
    status = f"{response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}"
    try:
        answer = response.json()
        if response.is_success and isinstance(answer["name"], str):
            return answer
        problem = str(answer["error"])
    except (ValueError, KeyError, TypeError):
        cure = "try again later" if response.is_server_error else "check the address"
        if response.is_redirect:
            status += f", towards {response.headers.get('location')}"
        problem = f"{url} answers with {status}, not as a contest does; {cure}."
    if response.is_server_error:
        raise _UnreachableError(problem)
    refused = method == "POST" and response.status_code in _REFUSALS
    raise _RefusedError(problem) if refused else ArenaError(problem)
