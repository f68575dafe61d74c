"""Keeping a LanceDB table quick to search, at a cost that follows what was written to it."""

from datetime import UTC, datetime, timedelta
from typing import Any

from lancedb.index import FTS, BTree, IvfSq

TEXT_FIELDS = ("terms", "context_terms")
VECTOR_INDEX_FROM = 4000
"""Below this many rows an exact scan takes a few milliseconds."""
ROWS_PER_PARTITION = 1000
MAX_LOOSE_ROWS = 200
"""Searches scan the rows that no index covers yet."""
ROWS_PER_FRAGMENT = 50_000
"""A full fragment is not written again when later ones are merged."""
VERSIONS_PER_CLEANUP = 250
KEEP_OLD_VERSIONS = timedelta(minutes=1)
"""After it was replaced: long enough for any search that is still reading one."""

_COMPACTION = {"target_rows_per_fragment": ROWS_PER_FRAGMENT}
_COMPACTING = timedelta(seconds=15)
_AT_ONCE = timedelta(milliseconds=1)
"""Zero would print a warning."""
# The terms arrive analysed; see `text.terms`.
_AS_GIVEN: dict[str, Any] = {
    "base_tokenizer": "whitespace",
    "lower_case": False,
    "stem": False,
    "remove_stop_words": False,
    "ascii_folding": False,
    "max_token_length": None,
}


async def add_indices(table: Any, *, afresh: bool = False) -> None:
    """`id` comes last, so a table that has its index has them all."""
    present = set() if afresh else {index.columns[0] for index in await table.list_indices()}
    columns = (await table.schema()).names
    wanted: dict[str, Any] = {field: FTS(**_AS_GIVEN) for field in TEXT_FIELDS}
    for column, config in (wanted | {"owner": BTree(), "id": BTree()}).items():
        if column in columns and column not in present:
            await table.create_index(column, config=config, replace=True)


async def compact(table: Any, since_version: int) -> None:
    rows, stats = await table.count_rows(), await table.index_stats("id_idx")
    loose = stats.num_unindexed_rows if stats else rows
    due = since_version // VERSIONS_PER_CLEANUP < await table.version() // VERSIONS_PER_CLEANUP
    if loose > MAX_LOOSE_ROWS or due:
        # Where most rows are new, the old versions would hold the table a second time.
        age = _AT_ONCE if 2 * loose > rows else await _unread_age(table)
        await table.optimize(cleanup_older_than=age, compaction_options=_COMPACTION)
    if rows >= VECTOR_INDEX_FROM:
        await _fit_vector_index(table, rows)


async def scrub(table: Any, *, wholly: bool) -> None:
    """Write the indexes anew, and the fragments with deleted rows or else `wholly` all of them.
    Then delete all older files. Searches can go on meanwhile."""
    if wholly:
        await table.update(updates_sql={"id": "id"})
    await add_indices(table, afresh=True)
    await _fit_vector_index(table, await table.count_rows(), afresh=True)
    options = _COMPACTION | {"materialize_deletions_threshold": 0.0}
    await table.optimize(
        cleanup_older_than=_AT_ONCE, delete_unverified=True, compaction_options=options
    )


async def _unread_age(table: Any) -> timedelta:
    """Lance ages a version from its making, but it is read until the next one is made. So the one
    that was current a while ago stays, with a margin for the work that precedes the cleanup."""
    now = datetime.now(UTC)
    ages = [now - version["timestamp"].astimezone(UTC) for version in await table.list_versions()]
    current_then = min((age for age in ages if age > KEEP_OLD_VERSIONS), default=KEEP_OLD_VERSIONS)
    return current_then + _COMPACTING


async def _fit_vector_index(table: Any, rows: int, *, afresh: bool = False) -> None:
    """Train the partitions anew each time the table has doubled; the name holds the size."""
    if "vector" not in (await table.schema()).names:
        return
    names = [index.name for index in await table.list_indices() if index.columns == ["vector"]]
    if not afresh and any(rows < 2 * int(name.rpartition("_")[2]) for name in names):
        return
    for name in names:
        await table.drop_index(name)
    if rows >= VECTOR_INDEX_FROM:
        config = IvfSq(distance_type="dot", num_partitions=rows // ROWS_PER_PARTITION)
        await table.create_index("vector", config=config, name=f"vector_{rows}")
