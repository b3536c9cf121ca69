"""One running bot: starts it, asks it for moves on the clock, and says how it failed."""

import re
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeVar

from google.protobuf.message import DecodeError

from arena.engine.driver import Fault, FaultKind
from arena.errors import HostError
from arena.games.notation import Scoresheet
from arena.games.wire import number_field
from arena.http2 import CallError
from arena.protocols.dialogue import MistakeError, NewClock
from arena.runtime import health
from arena.runtime.clock import Bank, wait_within
from arena.runtime.command import Pipes
from arena.runtime.confinement import DEFAULT_MEMORY, MB, REPLY_BYTES, START_TIME, Confinement
from arena.runtime.connection import Connection, Reply, SdkConnection
from arena.runtime.entrant import Capabilities
from arena.runtime.hints import EXIT_SYMPTOMS, Symptom, hints_for, protocol_hints
from arena.runtime.launch import Launch
from arena.runtime.pausing import Pauser
from arena.runtime.pipes import PipeConnection, PipeReply
from arena.runtime.program import Folders, Manifest, Program
from arena.runtime.system import Meter, descendants, pass_on_niceness
from arena.shipped import shipped
from arena.v1 import PROTOCOL_VERSION, bot_pb2

Response = TypeVar("Response", bot_pb2.HelloResponse, bot_pb2.PlayResponse)

_POLL_SECONDS = 0.01
# A dying process drops its connection before its exit code is known; on a busy host, long before.
_DYING_SECONDS = 10.0
# A bot that has ended the gRPC call itself is probably alive, so that wait is short.
_PARTING_SECONDS = 0.5
_NOT_RUN = re.compile(r"^bwrap: execvp ")
_HOUSE_BOT = Program(Manifest(script="random.py"), "", "", None)


class BotFailure(Exception):
    """The process is of no more use, and has been stopped."""

    def __init__(self, kind: FaultKind, summary: str, output: str = "") -> None:
        super().__init__(kind, summary, output)
        self.kind: FaultKind = kind
        self.summary = summary
        self.detail = f"{summary} Its output ends:\n{output}" if output else summary

    @property
    def fault(self) -> Fault:
        return Fault(self.kind, self.detail)


def fault_kind(problem: bot_pb2.Problem) -> FaultKind:
    return "illegal" if problem.illegal else "timeout" if problem.late else "error"


class BotProcess:
    """A bot that we start, or a remote one that we only call."""

    def __init__(
        self,
        program: Program,
        folders: Folders,
        confinement: Confinement,
        pipes: Pipes | None = None,
    ) -> None:
        health.require_descriptors()
        self._confinement = confinement
        self._manifest = program.manifest
        self._grant = program.grant
        self._folder = None if program.manifest.address else folders.folder(program.files)
        self._interactive = pipes is not None
        self._pauser: Pauser | None = None
        self.capabilities = Capabilities()
        self._began = time.monotonic()
        self._sequence = 0
        self._games: set[str] = set()
        self._connection: Connection | SdkConnection | None = None
        self._pipes: PipeConnection | None = None
        """In place of the connection, for a bot that reads text."""
        self._carriers: set[int] = set()
        try:
            self._launch = None if self.remote else self._start(program, folders, pipes)
        except OSError as error:
            raise HostError(
                f"No bot can be started ({error})", hint="free some space in the temporary folder."
            ) from error
        if self._launch:
            self._carriers.add(self._launch.child.drainer.native_id or 0)
        self._meter = Meter(self._launch.child.pid if self._launch else None, self._carriers)

    def _start(self, program: Program, folders: Folders, pipes: Pipes | None) -> Launch:
        if program.manifest.protocol == "grpc":
            return Launch(program, folders, self._confinement, pipes)
        console = pipes[1] if pipes else None
        self._pipes = PipeConnection(program.manifest, console)
        try:
            return Launch(program, folders, self._confinement, self._pipes.theirs, console)
        except BaseException:
            self._pipes.close()
            raise

    @property
    def remote(self) -> bool:
        return self._manifest.address is not None

    @property
    def restless(self) -> bool:
        """Whether it is paused between its turns, for having used the processor there."""
        return self._pauser is not None and self._pauser.restless

    def greet(self, restless: bool = False, patience: float | None = None) -> None:
        """Waits until the bot is ready to play, and notes what it plays."""
        limit = min(self._confinement.start_time, patience or self._confinement.start_time)
        try:
            if self._pipes:
                self._pipes.greet()
            receive = self._pipes.receive if self._pipes else self._receive_greeting
            if (reply := wait_within(limit, self._meter, receive)) is None:
                step = "answer Hello" if self._connection else "listen at ARENA_ADDRESS"
                step = self._pipes.greeting if self._pipes else step
                listens = self._connection or self._manifest.protocol == "lines"
                symptom: Symptom = "silent" if listens else "deaf"
                raise self._failure("timeout", f"did not {step} within {limit:g} s", symptom)
            hello = self._parse(reply, bot_pb2.HelloResponse)
        except BotFailure:
            if not self.remote and self._manifest is not _HOUSE_BOT.manifest:
                health.require_room_to_start(self._confinement.sandboxed)
                _require_house_bot_to_start(replace(self._confinement, memory=DEFAULT_MEMORY))
            raise
        if not 1 <= hello.protocol_version <= PROTOCOL_VERSION:
            raise self._failure(
                "illegal",
                f"speaks version {hello.protocol_version} of the protocol, and this arena "
                f"version {PROTOCOL_VERSION}; set protocol_version in its HelloResponse",
            )
        if self._connection:
            self._connection.open_stream()
        if self._launch and not self._interactive:
            self._pauser = Pauser(self._launch.child.pid, restless)
            self._launch.child.on_usage = self._pauser.take_report
            pass_on_niceness([self._launch.child.pid, *descendants(self._launch.child.pid)][-1])
        self._meter.read()  # so that nothing of the start is charged to the first move
        try:
            self.capabilities = Capabilities.of(hello, self._manifest)
        except ValueError as error:
            raise self._failure("illegal", f"declares its parameters wrongly: {error}") from None

    def prepare(self, game: str, request: bytes) -> None:
        """Lets an SDK bot load a game's rules off the clock, with a request that has no turn."""
        if self._manifest.script and game not in self._games:
            self._games.add(game)
            BotProcess.ask(self, request, 0, self._confinement.start_time)

    def lend(self, sheet: Scoresheet | None) -> None:
        """Lets an engine's next turn be read from the referee's scoresheet, which is quicker."""
        assert self._pipes
        self._pipes.dialogue.lent = sheet

    def ask(
        self, request: bytes, turns: int, limit: float, bank: Bank | None = None
    ) -> bot_pb2.PlayResponse:
        """Sends a serialized PlayRequest that lacks only its sequence."""
        connection = self._pipes or self._connection
        assert connection
        self._sequence = self._sequence % 0xFFFF_FFFF + 1
        sequence = number_field(bot_pb2.PlayRequest.SEQUENCE_FIELD_NUMBER, self._sequence)
        if self._pauser:
            self._pauser.begin_turn()
        connection.send(sequence + request)
        reply = wait_within(limit, self._meter, connection.receive, bank)
        while isinstance(reply, NewClock):
            if reply is NewClock.MOVE:
                reply = wait_within(limit, self._meter, connection.receive, bank)
            else:
                reply = self._await_setup(connection.receive)
        if self._pauser and isinstance(reply, bytes | bot_pb2.PlayResponse):
            self._pauser.end_turn()
        if reply is None:
            banked = f" and the {bank.seconds * 1000:.0f} ms left in its time bank" if bank else ""
            story = f"did not answer within {limit * 1000:g} ms{banked}"
            raise self._failure("timeout", story, "silent")
        response = self._parse(reply, bot_pb2.PlayResponse)
        if self._grant:
            self._grant.mask_response(response)
        if response.sequence != self._sequence:
            raise self._failure(
                "illegal",
                f"answered request {self._sequence} with the sequence {response.sequence}; "
                "send one response to each request, and copy its sequence",
            )
        if len(response.actions) != turns:
            raise self._failure(
                "illegal", f"gave {len(response.actions)} actions for {turns} turns"
            )
        return response

    def with_hints(self, text: str) -> str:
        """Adds to a bot's complaint what its files suggest as the cause."""
        hints = hints_for(text, self._manifest, self._folder) if self._folder else []
        return "\n".join([text, *hints])

    def has_ended(self) -> bool:
        if self._pauser and self._pauser.escaped:
            return False  # or it would be replaced for nothing
        return self._launch is not None and self._launch.child.wait(0) is not None

    def memory(self) -> int:
        """The bytes that it and its supervisor hold, without mapped files."""
        return self._meter.memory()

    def take_output(self) -> str:
        """The end of what it printed since the last call."""
        return self._masked(self._launch.child.take_output()) if self._launch else ""

    def stop(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None
        if self._launch:
            self._launch.stop()
        if self._pipes:  # only now, or the bot might complain of the end of its input
            self._pipes.close()

    def _await_setup(
        self, receive: Callable[[float], Reply | PipeReply | None]
    ) -> Reply | PipeReply:
        limit = self._confinement.start_time
        reply = wait_within(limit, self._meter, receive)
        if reply is None:
            raise self._failure("timeout", f"did not get ready for a new game within {limit:g} s")
        return reply

    def _receive_greeting(self, seconds: float) -> Reply | None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            if self.has_ended():
                return EOFError()
            if self._connection:
                if (reply := self._connection.receive(_POLL_SECONDS)) is not None:
                    return reply
            elif address := self._launch.address() if self._launch else self._manifest.address:
                self._connection = self._connect(address)
            else:
                # Ever less often, as on a busy machine the looks would cost a fifth of the start.
                waited = time.monotonic() - self._began
                time.sleep(min(max(_POLL_SECONDS, waited / 10), 10 * _POLL_SECONDS))
        return None

    def _connect(self, address: str) -> Connection | SdkConnection:
        if self._manifest.script and self._launch:
            return SdkConnection(address)
        connection = Connection(address, self._carriers)
        connection.greet(patiently=not self.remote)
        return connection

    def _parse(self, reply: Reply | PipeReply, expected: type[Response]) -> Response:
        if isinstance(reply, expected):
            return reply
        if isinstance(reply, MistakeError):
            raise self._failure("illegal", str(reply))
        if not isinstance(reply, bytes):
            assert isinstance(reply, CallError | EOFError)
            raise self._broken_call(reply)
        try:
            return expected.FromString(reply)
        except (DecodeError, UnicodeDecodeError):
            raise self._failure("illegal", f"sent a reply that is no {expected.__name__}") from None

    def _broken_call(self, error: CallError | EOFError) -> BotFailure:
        if self._pauser and self._pauser.escaped:
            return self._failure("limit", "ran on while it was paused between its turns")
        status = error.code if isinstance(error, CallError) else None
        if status == "RESOURCE_EXHAUSTED":
            return self._failure("limit", f"needed a message of more than {REPLY_BYTES // MB} MB")
        dropped = status == "UNAVAILABLE"
        seconds = _DYING_SECONDS if dropped or self._pipes else _PARTING_SECONDS
        if self._launch and (ended := self._launch.child.wait(seconds)):
            kind: FaultKind = "limit" if ended.code is None else "crash"
            return self._failure(kind, ended.story, EXIT_SYMPTOMS.get(ended.code))
        if not isinstance(error, CallError):
            return self._failure("crash", "closed the stream")
        if dropped:
            return self._failure("crash", f"cannot be reached ({error})")
        return self._failure("error", f"ended the call with an error ({error})")

    def _failure(self, kind: FaultKind, story: str, symptom: Symptom | None = None) -> BotFailure:
        health.require_descriptors()
        said = self._pipes.last_lines() if self._pipes and self._manifest.is_engine else ""
        self.stop()
        if kind == "timeout" and self._launch and (broken := self._launch.child.broken_limit()):
            kind, story, symptom = "limit", broken, None
        output = self._launch.child.tail() if self._launch else ""
        output = f"{said}\n{_NOT_RUN.sub('Cannot run ', output)}".strip()
        sentence = f"The bot {story}" + ("" if story.endswith("?") else ".")
        summary = " ".join([sentence, *protocol_hints(symptom, self._manifest)])
        return BotFailure(
            kind, self._masked(summary), self.with_hints(self._masked(output)).strip()
        )

    def _masked(self, text: str) -> str:
        return self._grant.mask(text) if self._grant else text


class _ShippedBots:
    def folder(self, digest: str) -> Path:
        return shipped("bots")


@cache
def _require_house_bot_to_start(confinement: Confinement) -> None:
    """Raises HostError if not even the simplest SDK bot starts here."""
    process = BotProcess(_HOUSE_BOT, _ShippedBots(), replace(confinement, start_time=START_TIME))
    try:
        process.greet()
    except BotFailure as failure:
        where = "in this machine's sandbox" if confinement.sandboxed else "on this machine"
        raise HostError(
            f"Not even a house bot starts {where}, so no bot is blamed",
            hint="install arena again, in a virtual environment of its own.",
            output=failure.detail,
        ) from failure
    finally:
        process.stop()
