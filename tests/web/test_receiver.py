"""Uploads that are slow to arrive."""

from datetime import UTC, datetime

import pytest
import trio
import trio.testing
from starlette.exceptions import HTTPException
from starlette.requests import Request

from arena.context import Context
from arena.hosting.host import Host
from arena.hosting.uploads import TooOftenError
from arena.store.database import open_store
from arena.store.people import Person
from arena.store.uploads import waiting_uploads
from arena.web.signed_in.receiver import Receiver

ANN, BOB = Person("s1", None, None, "ann"), Person("s2", None, None, "bob")
FORM = (
    b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.py"\r\n\r\npass\r\n--b--\r\n'
)


@pytest.fixture
def host(tmp_path):
    with open_store(tmp_path, write=True) as store:
        yield Host(Context(tmp_path), store)


def request(wait=trio.lowlevel.checkpoint):
    """One whose body comes after that wait."""

    async def receive():
        await wait()
        return {"type": "http.request", "body": FORM}

    headers = [(b"content-type", b"multipart/form-data; boundary=b")]
    return Request({"type": "http", "headers": headers, "app": None}, receive)


async def test_an_upload_arrives_with_its_last_byte(host):
    ends = []

    async def slowly():
        await trio.sleep(0.01)
        ends.append(datetime.now(UTC))

    await Receiver(host).receive(request(slowly), ANN)
    assert waiting_uploads(host.store)[0].arrived_at >= ends[0]


async def test_stalled_uploads_are_limited_and_dropped_and_hold_up_nobody(host, mock_clock):
    receiver = Receiver(host)

    async def stall():
        with pytest.raises(HTTPException, match="408"):
            await receiver.receive(request(trio.sleep_forever), ANN)

    async with trio.open_nursery() as nursery:
        for _ in range(5):
            nursery.start_soon(stall)
        await trio.testing.wait_all_tasks_blocked()
        with pytest.raises(TooOftenError):
            await receiver.receive(request(), ANN)
        await receiver.receive(request(), BOB)
        mock_clock.jump(61)
    await receiver.receive(request(), ANN)

    assert [upload.name for upload in waiting_uploads(host.store)] == ["bob", "ann"]
