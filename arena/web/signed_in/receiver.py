"""Reads an upload from its request, and refuses one as early as that can be told."""

from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import trio
from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Message

from arena.errors import UsageError
from arena.hosting.host import Host, Person
from arena.hosting.uploads import SentFile, TooOftenError, UploadRow, too_large

_FORM_BYTES = 4096
"""What a form may add to its file."""
_SILENCE_SECONDS = 60
_MOST_AT_ONCE = 5


class Receiver:
    """Takes uploads. Each is dated by its last byte, so none can be finished after the deadline."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._sending: Counter[str] = Counter()
        self._turns: defaultdict[str, trio.Lock] = defaultdict(trio.Lock)

    async def receive(self, request: Request, person: Person) -> UploadRow:
        self._host.admit(person)
        # One after another, so that the day's count holds and the queue has their order.
        async with self.form(request, person) as form, self._turns[person.bot]:
            return await self._host.take(person, _sent(form))

    @asynccontextmanager
    async def form(self, request: Request, person: Person) -> AsyncIterator[FormData]:
        """Reads a form with one file, within the limits of an upload."""
        if self._sending[person.id] >= _MOST_AT_ONCE:
            raise TooOftenError(
                f"You are sending {_MOST_AT_ONCE} uploads at once; let those end first.", 5
            )
        self._sending[person.id] += 1
        try:
            async with self._limited(request).form(max_files=1, max_fields=4) as form:
                yield form
        finally:
            self._sending[person.id] -= 1

    def _limited(self, request: Request) -> Request:
        """Gives the same request, which raises once it is too long or has fallen silent."""
        terms = self._host.terms
        left = terms.upload_size + _FORM_BYTES
        if int(request.headers.get("Content-Length", 0)) > left:
            raise too_large(terms)

        async def receive() -> Message:
            nonlocal left
            with trio.move_on_after(_SILENCE_SECONDS):
                message = await request.receive()
                if (left := left - len(message.get("body", b""))) < 0:
                    raise too_large(terms)
                return message
            raise HTTPException(408, "The upload stopped part of the way; send it again.")

        return Request(request.scope, receive)


def _sent(form: FormData) -> SentFile | int:
    match form.get("file"), form.get("version"):
        case UploadFile() as file, None:
            return SentFile(file.filename or "", file.size or 0, file.file)
        case None, str(number) if number.isascii() and number.isdigit() and len(number) < 10:
            return int(number)
    raise UsageError(
        "Send a form with your bot as its 'file', as with curl -F file=@bot.py, "
        "or else with the number of a 'version' to go back to."
    )
