"""The ledger's tables. A change here needs a migration in `migrations.py`."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

from sennit.stores import sqlite

metadata = MetaData()


class _PostgresText(TypeDecorator[str]):
    """Behaves as SQLite's text does: it sorts by code point, and can hold NUL (escaped, in a way
    that keeps the order)."""

    impl = Text(collation="C")
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\1", "\1\3").replace("\0", "\1\2")

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\1\2", "\0").replace("\1\3", "\1")


class _Packed(TypeDecorator[str]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | bytes | None:
        return value and sqlite.packed(value)

    def process_result_value(self, value: str | bytes | None, dialect: Dialect) -> str | None:
        return None if value is None else sqlite.unpacked(value)


_TEXT = Text().with_variant(_PostgresText(), "postgresql")
_BODY = _TEXT.with_variant(_Packed(), "sqlite")
"""JSON. SQL reads it through `statements.as_text`."""


def _key(name: str) -> Column[str]:
    return Column(name, _TEXT, primary_key=True)


def _text(name: str) -> Column[str]:
    return Column(name, _TEXT, nullable=False)


counters = Table("counters", metadata, _key("name"), Column("value", BigInteger, nullable=False))
"""`format`; `revision`, which every write raises; `generation`, which a rebuild raises;
`writer`, the number of the latest holder of PostgreSQL's lock; and for a while after an upgrade,
`cut`, a digest of the settings that its chunks were cut by."""

# What cannot be remade.

roots = Table(
    "roots",
    metadata,
    _key("group"),
    _key("name"),
    _text("path"),
    Column("whole", Boolean, nullable=False),
)

files = Table(
    "files",
    metadata,
    _key("group"),
    _key("id"),
    _text("root"),
    _text("hash"),
    Column("named", Boolean, nullable=False),
    Column("skipped", _TEXT),
    Index("files_by_root", "group", "root"),
)

sources = Table(
    "sources",
    metadata,
    _key("group"),
    _key("id"),
    _text("origin"),
    _text("family"),
    Column("position", BigInteger, nullable=False),
    Column("parent", _TEXT),
    _text("hash"),
    Column("created", Double, nullable=False),
    Column("body", _BODY, nullable=False),
    Index("sources_by_origin", "origin"),
    Index("sources_in_order", "family", "position"),
    Index("sources_by_parent", "group", "parent"),
)

items = Table(
    "items",
    metadata,
    _key("group"),
    _key("source"),
    _text("namespace"),
    _text("key"),
    _text("value"),
    Column("created", Double, nullable=False),
    Column("updated", Double, nullable=False),
    Column("ttl", Double),
    Column("expires", Double),
    Index("items_by_namespace", "namespace"),
    Index("items_by_expiry", "expires"),
)
"""What was put in LangGraph's store."""

tombstones = Table(
    "tombstones",
    metadata,
    _key("wall"),
    _key("owner"),
    _key("key"),
    _text("content"),
    Index("tombstones_by_owner", "owner"),
)
"""Digests of the forgotten files, and parts of files, that indexing keeps out."""

events = Table(
    "events",
    metadata,
    _key("group"),
    _key("id"),
    _text("kind"),
    Column("time", Double, nullable=False),
    Column("sequence", BigInteger, nullable=False),
    Column("source", _TEXT),
    Column("chunk", _TEXT),
    Column("concept", _TEXT),
    Column("query", _TEXT),
    Column("dwell", Double),
    Column("score", Double),
    Column("rating", _TEXT),
    Column("note", _TEXT),
    Index("events_by_source", "group", "source"),
    Index("events_by_sequence", "group", "sequence"),
)

answers = Table(
    "answers", metadata, _key("group"), _key("source"), _key("kind"), _key("key"), _text("value")
)
"""LLM output that was paid for."""

usage = Table(
    "usage",
    metadata,
    _key("model"),
    Column("calls", BigInteger, nullable=False),
    Column("cost", Double, nullable=False),
    Column("input_tokens", BigInteger, nullable=False),
    Column("output_tokens", BigInteger, nullable=False),
    Column("cache_read_tokens", BigInteger, nullable=False),
    Column("cache_write_tokens", BigInteger, nullable=False),
)

api_keys = Table(
    "api_keys",
    metadata,
    _key("name"),
    _text("hash"),
    _text("groups"),
    Column("can_write", Boolean, nullable=False),
    Column("created", Double, nullable=False),
)

spaces = Table("spaces", metadata, _key("group"), _key("model"), _text("name"), _text("state"))
"""Vector sets. An empty group means the whole home."""

commits = Table("commits", metadata, _key("model"), _text("commit"))
"""For an embedder from the Hub, the commit that made its vectors."""

vectors = Table(
    "vectors", metadata, _key("key"), _key("model"), Column("vector", LargeBinary, nullable=False)
)
"""By the digest of the embedded text, so that no text is embedded twice."""

transcripts = Table(
    "transcripts",
    metadata,
    _key("group"),
    _key("source"),
    _key("method"),
    _text("content"),
    Column("position", Double, nullable=False),
    Column("done", Boolean, nullable=False),
    _text("segments"),
    Index("transcripts_by_content", "group", "content"),
)

pictures = Table(
    "pictures",
    metadata,
    _key("group"),
    _key("source"),
    _text("model"),
    _text("content"),
    Column("vector", LargeBinary, nullable=False),
    Index("pictures_by_content", "group", "content"),
)

KEPT = (
    spaces,
    commits,
    roots,
    files,
    tombstones,
    sources,
    items,
    answers,
    transcripts,
    pictures,
    vectors,
    events,
    usage,
    api_keys,
)
"""What an export holds, in its order."""

dates = Table(
    "dates",
    metadata,
    _key("group"),
    _key("source"),
    Column("time", Double, nullable=False),
    Column("aged", Double),
    Column("expires", Double),
    Index("dates_by_time", "group", "time"),
    Index("dates_by_age", "group", "aged"),
    Index("dates_by_expiry", "expires"),
    sqlite_with_rowid=False,
)
"""What each source's body says of its times, written along with it."""

# What an agent's earlier prompts held. It is not exported.

replies = Table("replies", metadata, _key("key"), _text("value"))
"""By a mark of a message: that it has been dealt with or, for a model's reply, which memory that
had been shown. It holds no text or name, and no exact digest of a text that is not stored."""

shown = Table(
    "shown",
    metadata,
    _key("piece"),
    _key("hit"),
    _text("group"),
    _text("source"),
    Column("time", Double, nullable=False),
    _text("body"),
    Index("shown_by_source", "group", "source"),
    Index("shown_by_time", "time"),
)
"""The text of that memory, under each source that it quotes, and so forgotten with any of them."""

# What `rebuild` remakes.

chunks = Table(
    "chunks",
    metadata,
    _key("id"),
    _text("group"),
    _text("source"),
    _text("family"),
    Column("ordinal", Integer, nullable=False),
    _text("vector_key"),
    Column("recent", BigInteger),
    _text("stamp"),
    Column("body", _BODY, nullable=False),
    Index("chunks_by_source", "group", "source"),
    Index("chunks_by_recency", "group", "recent", "id"),
    Index("chunks_by_family", "family"),
    Index("chunks_by_vector", "vector_key"),
)
"""Until a chunk is filed in LanceDB, `recent` is the revision that last changed it.
`stamp` is a digest of the body."""

versions = Table(
    "versions",
    metadata,
    _key("table"),
    Column("version", BigInteger, nullable=False),
    Column("pruned", Boolean, nullable=False),
)

terms = Table(
    "terms",
    metadata,
    _key("group"),
    _key("term"),
    Column("chunks", Integer, nullable=False),
    sqlite_with_rowid=False,
)

names = Table(
    "names",
    metadata,
    # With the group first, SQLite would walk the whole group here and leave the indexes unused.
    _key("role"),
    _key("group"),
    _key("key"),
    _key("source"),
    _key("entity"),
    _text("name"),
    _text("label"),
    Column("head", _TEXT),
    Index("names_by_source", "group", "source"),
    sqlite_with_rowid=False,
)
_headed = names.c.head.is_not(None)
Index("names_by_head", names.c.group, names.c.head, sqlite_where=_headed, postgresql_where=_headed)

listings = Table(
    "listings",
    metadata,
    _key("group"),
    _key("folder"),
    _text("conditions"),
    _text("names"),
    Column("stamps", LargeBinary, nullable=False),
    _text("yields"),
)
"""What the system said of each folder's files when they were last read."""

pending = Table(
    "pending", metadata, _key("step"), _key("group"), _key("item"), sqlite_with_rowid=False
)
