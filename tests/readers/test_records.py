from datetime import UTC, datetime

import pytest

from sennit.core.errors import InputError
from sennit.core.types.sources import Fact
from sennit.readers.records import read_record

MAY = datetime(2024, 5, 31, tzinfo=UTC)
FACT = {"subject": "Ada", "predicate": "lives in", "object": "Oslo"}


def test_a_record():
    text = " Ask [[Bo]].\r\n\nSoon "
    item = {"_id": 7, "text": text, "speaker": "Ada", "time": 1717113600000, "parent": 3.0}
    source = read_record(
        {**item, "tags": "a, b", "group": "g", "x": 1, "metadata": {"y": MAY}}, UTC
    )
    (block,) = source.blocks
    assert (source.id, source.kind, source.parent, source.group) == ("7", "record", "3", "g")
    assert (block.text, block.speaker, block.time, block.links) == (text, "Ada", MAY, ("Bo",))
    assert (source.people, source.tags) == (("Ada",), ("a", "b"))
    assert source.metadata == {"x": 1, "y": "2024-05-31T00:00:00+00:00"}


def test_what_no_store_accepts_is_replaced():
    item = {"id": "a\0", "text": "x\ud800", "k\0": ["\udfff", float("nan"), 2**70]}
    source = read_record(item, UTC)
    assert (source.id, source.text) == ("a\ufffd", "x\ufffd")
    assert source.metadata == {"k\ufffd": ["\ufffd", None, str(2**70)]}


def test_a_data_frames_empty_cells():
    empty = dict.fromkeys(("time", "speaker", "title", "tags"), float("nan"))
    source = read_record({"id": 1, "text": "x", **empty}, UTC)
    assert (source.time, source.people, source.title, source.tags) == (None, (), "", ())


def test_a_fact():
    source = read_record({**FACT, "valid_at": "2024-05-31", "exclusive": True, "rating": 1}, UTC)
    assert (source.kind, source.blocks, source.time) == ("fact", (), MAY)
    assert source.facts == (Fact("Ada", "lives in", "Oslo", MAY, exclusive=True, rating=1.0),)
    assert source.id == read_record({**FACT, "valid_at": "2024-05-31T08:00+08:00"}, UTC).id
    assert source.id != read_record(FACT, UTC).id


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ("text", "is an object"),
        ({"text": "x"}, "'id'"),
        ({"id": "a"}, "'text'"),
        ({"id": "a", "text": ["x"]}, "'text'"),
        ({"id": "a", "text": "x", "time": "01/02/2024"}, "'time'.*ambiguous"),
        ({"id": "a", "text": "x", "metadata": [1]}, "'metadata'"),
        ({"subject": "a", "predicate": "b"}, "'object'"),
        ({**FACT, "valid_at": "2024-02-01", "invalid_at": "2024-01-01"}, "'invalid_at'"),
        ({**FACT, "exclusive": "maybe"}, "'exclusive'"),
        ({**FACT, "rating": "high"}, "'rating'"),
        ({"id": "c", "messages": [{"content": "x"}]}, "message 1.*'role'"),
        ({"id": "e", "timeNodes": [{"blocks": 3}]}, "time node 1.*'blocks'"),
    ],
)
def test_an_error_names_the_field(item, message):
    with pytest.raises(InputError, match=message):
        read_record(item, UTC)


def test_metadata_that_contains_itself():
    item = {"id": "a", "text": "x"}
    item["metadata"] = item
    with pytest.raises(InputError, match="nested"):
        read_record(item, UTC)
