"""Books of openings, kept so that no run or replay needs the file again."""

import json
from collections.abc import Sequence

from arena.engine import deals
from arena.engine.conditions import Book
from arena.games.notation import Opening
from arena.store.database import Store


def find_book(store: Store, name: str, source: bytes) -> Book | None:
    """Finds the book that was last read from the file with that hash."""
    row = store.sql("SELECT digest, size FROM books WHERE source = ?", source).fetchone()
    return Book(name, *row) if row else None


def add_book(store: Store, book: Book, source: bytes, openings: Sequence[Opening]) -> None:
    """Stores a book, unless another file has given the same one."""
    with store.writing():
        if store.sql("UPDATE books SET source = ? WHERE digest = ?", source, book.digest).rowcount:
            return
        book_id = store.insert("books", digest=book.digest, size=book.size, source=source)
        store.connection.executemany(
            "INSERT INTO openings VALUES (?, ?, ?, ?)",
            (
                (book_id, number, each.position, json.dumps(each.moves, separators=(",", ":")))
                for number, each in enumerate(openings)
            ),
        )


def openings_of(
    store: Store, book: Book | None, table_key: bytes, numbers: range
) -> dict[int, Opening]:
    """Gives the openings of those deals of a table, by the deal's number."""
    if not book:
        return {}
    query = """SELECT position, moves FROM openings JOIN books ON books.id = book_id
        WHERE digest = ? AND number = ?"""
    found = {}
    for number in numbers:
        entry = deals.book_entry(table_key, number, book.size)
        position, moves = store.sql(query, book.digest, entry).fetchone()
        found[number] = Opening(position, tuple(json.loads(moves)))
    return found
