"""Uploads a bot to a hosted contest, and waits for the verdict."""

import hashlib
import logging
import os
import posixpath
import re
import stat
import tempfile
import time
from collections.abc import Mapping
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import IO, Any
from urllib.parse import parse_qsl, urlsplit
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import click
import httpx

from arena.context import Context, OnProgress, Progress
from arena.entries.kit import KIT_FILE, outdated
from arena.errors import ArenaError, UsageError, keyword
from arena.hosting.invite import OWN_PAGE
from arena.hosting.uploads import too_large
from arena.rows import SubmitRow
from arena.settings.config import CONTEST_FILE
from arena.settings.declared import Terms
from arena.settings.values import checked, web_address
from arena.submissions.intake import meant_by, open_submission
from arena.submissions.kinds import LINK_ENDING
from arena.text import listed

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
    return _send(Path(given["paths"][0]), given["to"], context)


def remember_link(to: str) -> None:
    """Keeps a personal link for the working folder, among the user's own settings."""
    url, token = _read_link(to)
    if not token or (url, token) == _remembered():
        return
    try:
        (file := _link_file()).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with open(file, "w", encoding="utf-8", opener=partial(os.open, mode=0o600)) as kept:
            kept.write(f"{url}#token={token}\n")
    except OSError as error:
        log.warning("Your link cannot be remembered in %s (%s).", file.parent, error.strerror)
    else:
        log.info("Your link is remembered: in this folder, " + keyword("to") + " alone will do.")


def with_remembered_link(to: str) -> str:
    """Fills in the link for no text, or the token for its address unless ARENA_TOKEN is set."""
    url, token = _remembered()
    if not (to or token):
        raise UsageError(
            keyword("to") + " remembers no link for this folder",
            hint="put your personal link after it, in quotes.",
        )
    if not to or (_read_link(to) == (url, "") and not os.environ.get("ARENA_TOKEN")):
        return f"{url}#token={token}"
    return to


def _link_file() -> Path:
    folder = hashlib.sha256(os.fsencode(Path.cwd().resolve())).hexdigest()[:32]
    return Path(click.get_app_dir("arena"), f"{folder}{LINK_ENDING}")


def _remembered() -> tuple[str, str]:
    try:
        return _read_link(_link_file().read_text("utf-8"))
    except (OSError, ValueError, UsageError):
        return "", ""


def _read_link(text: str) -> tuple[str, str]:
    """Gives the contest's address and any token, from a link as a mail program may have left it."""
    text = "".join(filter(str.isprintable, text)).replace("\\", "").replace(" ", "")
    text = text.lstrip("<([\"'\u201c").rstrip(">)]\"'\u201d.,;")
    # A mail filter wraps a link into the query of its own, which must not be sent the token.
    for _, value in parse_qsl(text.partition("?")[2]):
        if value.startswith("http") and "#token=" in value:
            text = value
    address, _, fragment = re.sub(r"%23token(=|%3D)", "#token=", text, flags=re.I).partition("#")
    address = re.sub(rf"/({OWN_PAGE}|enter.html|index.html)(\?.*)?$", "/", address)
    url = f"{checked('to', web_address, address)}".rstrip("/") + "/"
    return url, fragment.rpartition("token=")[2].partition("&")[0]


def _send(path: Path, to: str, context: Context) -> SubmitRow:
    url, token = _read_link(to)
    with _client(url, _token(token)) as client:
        me = _ask(client, "GET", "api/me")
        if changed := outdated(context.config, me.get("rules", {})):
            log.warning(
                "Your kit is older than the contest's rules, or its %s was edited: they differ in "
                "%s. Unpack %s into a new folder, and copy your bot there.",
                *(CONTEST_FILE, listed(changed), url + KIT_FILE),
            )
        terms = Terms(upload_size=me["upload_size"])
        try:
            upload = _upload(client, meant_by(path), context.folder, terms)
        except _RefusedError as error:
            return SubmitRow(str(path), me["name"], "refused", remark=str(error))
        upload = _await_verdict(client, upload, context.progress)
    known = {each.name for each in fields(SubmitRow)}
    return SubmitRow(str(path), **{key: upload[key] for key in known & upload.keys()})


def _client(url: str, token: str) -> httpx.Client:
    local = urlsplit(url).hostname in _LOCAL
    if urlsplit(url).scheme == "http" and not local:
        log.warning("%s has no https, so others on the way can read your token.", url)
    headers = {"Authorization": f"Bearer {token}"}
    try:
        direct = httpx.HTTPTransport() if local else None  # a proxy would be shown the token
        return httpx.Client(
            base_url=url, headers=headers, timeout=_PATIENCE_SECONDS, transport=direct
        )
    except ImportError as error:
        raise ArenaError(
            "This machine's proxy speaks SOCKS, which takes one more package",
            hint="run `pip install socksio`, or unset ALL_PROXY and HTTPS_PROXY.",
        ) from error
    except (httpx.InvalidURL, ValueError) as error:
        raise ArenaError(
            f"{url} cannot be called ({error})",
            hint="check it, and the variables NO_PROXY, HTTPS_PROXY, HTTP_PROXY and ALL_PROXY.",
        ) from error
    except OSError as error:
        raise ArenaError(
            f"The trusted certificates cannot be read ({error})", hint="check SSL_CERT_FILE."
        ) from error


def _token(linked: str) -> str:
    token = (linked or os.environ.get("ARENA_TOKEN", "")).rpartition("token=")[2].strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise UsageError(
            keyword("to") + " needs your token",
            hint="give it your whole personal link, in quotes, or set ARENA_TOKEN.",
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
    except (httpx.HTTPError, UnicodeError, OverflowError) as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):  # httpx keeps only OpenSSL's words
            raise ArenaError(
                f"The certificate of {url} is not trusted ({error})",
                hint="if your school has an authority of its own, set SSL_CERT_FILE to the file "
                "of that authority's certificate.",
            ) from error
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
