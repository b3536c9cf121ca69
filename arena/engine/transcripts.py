"""A recorded game in its own game's format, such as PGN."""

from arena.engine.notes import Note
from arena.engine.replay import Replay
from arena.games.contract import AdaptedRules
from arena.games.notation import Transcript


def transcribe(replay: Replay, date: str) -> str:
    """Writes a game among `FILE_GAMES`, with all the notes and texts of faults that it holds."""
    rules, last = replay.conditions.rules(), len(replay.moves)
    file_format = rules.file_format() if isinstance(rules, AdaptedRules) else None
    assert file_format
    moves, state = [], replay.start()
    for step in replay.steps():
        moves.append(str(step.action))
        state = step.state
    comments = dict.fromkeys(range(replay.book_moves), "book")
    comments |= {note.move: _worded(note) for note in replay.notes}
    ending = [*replay.tell_ending(state), *replay.tell_termination(replay.bots)]
    for forfeit in replay.forfeits:
        ending += [f"{replay.bots[forfeit.seat]} forfeits ({forfeit.kind}).", forfeit.detail]
    if last in comments:
        ending += [f"Its last note: {comments.pop(last)}"]
    transcript = Transcript(
        id=replay.id,
        event=f"Tournament {replay.tournament}",
        date=date,
        round=f"{replay.deal_number + 1}.{replay.seating + 1}",
        names=replay.bots,
        places=replay.places,
        moves=moves,
        comments=comments,
        ended_by=replay.forfeits[0].kind if replay.forfeits else replay.ended_by,
        ending=" ".join(filter(None, ending)),
    )
    return file_format.write_game(transcript, replay.start(), replay.conditions.options)


def _worded(note: Note) -> str:
    return " ".join(filter(None, [note.text, note.facts]))
