"""Words a bot's mistakes so that its author finds the line."""

import reprlib
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path

from arena.errors import ArenaError
from arena.games.contract import Action

_SDK = str(Path(__file__).parent)


class BadAnswerError(ArenaError):
    """`act` returned something other than a legal action."""

    def __init__(self, text: str, illegal: bool) -> None:
        super().__init__(text)
        self.illegal = illegal


def bad_answer(
    method: Callable[..., object], answer: object, legal: Sequence[Action]
) -> BadAnswerError:
    """Names the method that gave this answer."""
    code = getattr(method, "__code__", None)
    name = "act_many" if code and code.co_name == "act_many" else "act"
    where = f"{Path(code.co_filename).name}, line {code.co_firstlineno}: " if code else ""
    if answer is None:
        cure = "end every path through it with `return` and one of turn.legal"
        return BadAnswerError(f"{where}{name} returned nothing; {cure}.", illegal=False)
    given = repr(str(answer)) if isinstance(answer, Action) else reprlib.repr(answer)
    if isinstance(answer, type):
        given = f"the class {answer.__name__} in place of {answer.__name__}(...)"
    choices = ", ".join(f"'{action}'" for action in legal)
    cure = f"return one of turn.legal, here {choices}"
    return BadAnswerError(
        f"{where}{name} returned {given}, which is not legal; {cure}.", illegal=True
    )


def own_traceback(error: BaseException) -> str:
    """The traceback without the frames that called the bot."""
    report = traceback.TracebackException.from_exception(error)
    while report.stack and report.stack[0].filename.startswith((_SDK, "<frozen ")):
        del report.stack[0]
    return "".join(report.format()).rstrip()
