"""An Anki collection: a SQLite file, alone or in a package, in schema 11 or a later one.

Anki's own library is under the AGPL, so the tables are read directly.
"""

import json
import sqlite3
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from io import BytesIO
from itertools import count
from typing import get_args

import zstandard
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

from sennit.core.errors import UnreadableError
from sennit.core.types.sources import Rating, Review

MAX_CARDS = 200_000
UNPACKED_PER_FILE_BYTE = 10
"""Most of a collection is indexes and history, which pack well."""
_NEWEST_FIRST = ("collection.anki21b", "collection.anki21", "collection.anki2")
"""Beside a newer one lies an older with a single card, which tells old programs to upgrade."""
_SQLITE = b"SQLite format 3\0"
_JOURNAL_MODE = slice(18, 20)
_STEPS_PER_CHECK, _MAX_CHECKS = 100_000, 5_000
_SUSPENDED, _CRAMMED, _SET_BY_HAND = -1, 3, 4
_RATINGS: dict[int, Rating] = dict(enumerate(get_args(Rating), 1))
_SEPARATOR = "\x1f"


@dataclass(frozen=True, slots=True)
class NoteType:
    name: str
    fields: list[str]
    templates: dict[int, tuple[str, str]]
    """Each card's front and back. A cloze type has one for all."""


@dataclass(frozen=True, slots=True)
class Card:
    id: int
    number: int
    """Which template or cloze of its note it is, from 0."""
    deck: str
    note_type: NoteType
    fields: list[str]
    tags: list[str]
    suspended: bool
    reviews: tuple[Review, ...]


def read_cards(data: bytes, max_bytes: int) -> list[Card]:
    with _opened(_unpacked(data, UNPACKED_PER_FILE_BYTE * max_bytes)) as db:
        if db.execute("select count(*) from cards").fetchone()[0] > MAX_CARDS:
            raise UnreadableError(f"over {MAX_CARDS:,} cards; export a deck at a time")
        is_new = db.execute("select 1 from sqlite_master where name = 'notetypes'").fetchone()
        types, decks = _from_tables(db) if is_new else _from_json(db)
        reviews = _reviews(db)
        # A card that is on loan to a filtered deck keeps its own deck in `odid`.
        rows = db.execute(
            "select cards.id, ord, coalesce(nullif(odid, 0), did), queue, mid, flds, tags"
            " from cards join notes on notes.id = nid order by cards.id"
        )
        return [
            Card(
                card,
                number,
                decks.get(deck, ""),
                types.get(note_type, NoteType("", [], {})),
                fields.split(_SEPARATOR),
                tags.split(),
                queue == _SUSPENDED,
                tuple(reviews[card]),
            )
            for card, number, deck, queue, note_type, fields, tags in rows
        ]


def _unpacked(data: bytes, limit: int) -> bytes:
    if data.startswith(_SQLITE):
        return data
    with zipfile.ZipFile(BytesIO(data)) as package:
        name = next((name for name in _NEWEST_FIRST if name in package.namelist()), None)
        if name is None:
            raise UnreadableError("a zip archive with no Anki collection in it; export it again")
        with package.open(name) as member:
            packed = name.endswith("b")
            stream = zstandard.ZstdDecompressor().stream_reader(member) if packed else member
            data = stream.read(limit + 1)
    if len(data) > limit:
        raise UnreadableError(f"unpacks to over {limit:,} bytes; export a deck at a time")
    return data


@contextmanager
def _opened(data: bytes) -> Iterator[sqlite3.Connection]:
    image = bytearray(data)
    image[_JOURNAL_MODE] = b"\1\1"  # A database in memory cannot be in WAL mode.
    with closing(sqlite3.connect(":memory:")) as db:
        db.deserialize(image)
        db.text_factory = lambda raw: raw.decode("utf-8", "replace")
        db.create_collation(
            "unicase", lambda a, b: (a.lower() > b.lower()) - (a.lower() < b.lower())
        )
        # What passes for a table could be a view that never ends.
        checks = count()
        db.set_progress_handler(lambda: next(checks) > _MAX_CHECKS, _STEPS_PER_CHECK)
        yield db


def _from_json(db: sqlite3.Connection) -> tuple[dict[int, NoteType], dict[int, str]]:
    models, decks = map(json.loads, db.execute("select models, decks from col").fetchone())
    types = {
        int(key): NoteType(
            model.get("name", ""),
            [field["name"] for field in model.get("flds", [])],
            {
                n: (t.get("qfmt", ""), t.get("afmt", ""))
                for n, t in enumerate(model.get("tmpls", []))
            },
        )
        for key, model in models.items()
    }
    return types, {int(key): deck["name"] for key, deck in decks.items()}


def _from_tables(db: sqlite3.Connection) -> tuple[dict[int, NoteType], dict[int, str]]:
    types = {
        key: NoteType(name, [], {}) for key, name in db.execute("select id, name from notetypes")
    }
    for key, name in db.execute("select ntid, name from fields order by ntid, ord"):
        if key in types:
            types[key].fields.append(name)
    for key, number, config in db.execute("select ntid, ord, config from templates"):
        # A protocol buffer, whose first two fields are the front and the back.
        found = {f.field_number: f.data for f in UnknownFieldSet(Empty.FromString(config))}
        if key in types:
            types[key].templates[number] = (found.get(1, b"").decode(), found.get(2, b"").decode())
    decks = db.execute("select id, name from decks")
    return types, {key: name.replace(_SEPARATOR, "::") for key, name in decks}


def _reviews(db: sqlite3.Connection) -> defaultdict[int, list[Review]]:
    """Those that count for the schedule: no cramming, and none before the card was last reset."""
    found: defaultdict[int, list[Review]] = defaultdict(list)
    rows = db.execute("select id, cid, ease, factor, time, type from revlog order by id")
    for moment, card, ease, factor, duration, kind in rows:
        if kind == _SET_BY_HAND and not factor:
            found[card].clear()
        elif ease in _RATINGS and (kind != _CRAMMED or factor):
            time = datetime.fromtimestamp(moment / 1000, UTC)
            found[card].append(Review(time, _RATINGS[ease], max(duration, 0) / 1000))
    return found
