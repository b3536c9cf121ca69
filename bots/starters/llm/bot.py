"""A bot that asks a language model, on any server that has OpenAI's chat completions.

Name the server and the model where it plays: ./NAME:url=http://HOST/v1,model=MODEL
If the server wants a key, set OPENAI_API_KEY and add --env OPENAI_API_KEY.
"""

import asyncio
import json
import os
import re
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from arena.sdk import Action, Bot, Param, Turn, Unavailable

TASK = "Think briefly. End with a line of the form 'Move: ...' that names one legal move."


class LanguageModel(Bot):
    games = ()  # the games that it plays, by name; none means any

    url = Param("http://127.0.0.1:8080/v1", hidden=True)
    model = Param("default")
    max_tokens = Param(1000, low=1, high=100_000)

    # Being async, it plays 16 games at once. Set games_at_once to go easier on the server.
    async def act(self, turn: Turn) -> Action:
        if len(turn.legal) == 1:
            return turn.legal[0]
        messages = [
            {"role": "system", "content": turn.rules_text},
            {"role": "user", "content": f"{turn.describe()}\n\n{TASK}"},
        ]
        for _ in range(2):
            reply = await asyncio.to_thread(self.ask, messages, turn.time_left())
            message = reply["choices"][0]["message"]
            answer = message.get("content") or ""
            turn.count(requests=1, tokens=(reply.get("usage") or {}).get("total_tokens", 0))
            turn.note(answer)
            turn.note(message.get("reasoning_content") or message.get("reasoning") or "")
            if (move := find_move(answer, turn.legal)) is not None:
                return move
            turn.count(invalid=1)
            choices = ", ".join(map(str, turn.legal))
            messages += [
                {"role": "assistant", "content": answer},
                {"role": "user", "content": f"That is no legal move. Choose from: {choices}"},
            ]
        turn.count(random_moves=1)
        turn.note("It named no legal move, so this one is at random.")
        return turn.rng.choice(turn.legal)

    def ask(self, messages: list[dict[str, str]], seconds: float) -> Any:
        body = {"model": self.model, "messages": messages, "max_tokens": self.max_tokens}
        headers = {"Content-Type": "application/json"}
        if key := os.environ.get("OPENAI_API_KEY"):
            headers["Authorization"] = f"Bearer {key.strip()}"
        address = f"{self.url.rstrip('/')}/chat/completions"
        try:
            request = Request(address, json.dumps(body).encode(), headers)
            with urlopen(request, timeout=max(seconds, 0) + 5) as response:
                return json.load(response)
        except HTTPError as error:
            cause = f"The server answers {error.code}: {error.read(500).decode(errors='replace')}"
            if error.code == 429 or error.code >= 500:
                raise Unavailable(cause) from None  # no forfeit: the turn is asked again later
            raise RuntimeError(cause) from None
        except (OSError, HTTPException) as error:
            raise Unavailable(f"The server cannot be reached: {error}") from None


def find_move(answer: str, legal: tuple[Action, ...]) -> Action | None:
    """Finds the move after the last 'Move:' that has one, or else the last move in the answer."""
    first, *choices = re.split(r"(?i)\bmove\W{0,2}:", answer)
    spellings = "|".join(map(re.escape, sorted(map(str, legal), key=len, reverse=True)))
    whole = re.compile(rf"(?i)(?<![\w-])(?<!\w\.)(?:{spellings})(?![.-]?\w)")  # no 1 of -1 or 1.5
    chosen = [moves[0] for moves in map(whole.findall, choices) if moves]
    if not (found := chosen if choices else whole.findall(first)):
        return None
    named = found[-1]
    alike = [move for move in legal if str(move).lower() == named.lower()]
    return max(alike, key=lambda move: str(move) == named, default=None)  # Bxc4 is not bxc4
