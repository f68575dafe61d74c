from datetime import UTC, datetime

from sennit.core.config.settings import Chunking
from sennit.core.types.labels import row_label
from sennit.core.types.sources import Block, Source
from sennit.indexing.chunks.derive import derive
from sennit.nodes.pack.citations import Excerpt, write
from sennit.nodes.pack.hits import whole_hit


def cited(blocks, **rules):
    """The place of each chunk, and the headers of a context that holds them all."""
    chunks = derive([Source("f", blocks=tuple(blocks))], Chunking(**rules), UTC, {})
    excerpts = [Excerpt(n, whole_hit(chunk), chunk, chunk.text) for n, chunk in enumerate(chunks)]
    context, _ = write(excerpts, datetime.now(UTC), UTC)
    headers = [line for line in context.split("\n") if line.startswith("[")]
    return [excerpt.hit.place for excerpt in excerpts], headers


def test_neither_a_chunk_nor_a_citation_spans_two_slides():
    places, headers = cited(Block(f"point {n}", label=f"slide {n // 2}") for n in range(2, 6))
    assert places == ["f slide 1", "f slide 2"]
    assert headers == ["[1] f slide 1", "[2] f slide 2"]


def test_rows_of_one_sheet_are_cited_as_a_range():
    rows = [Block(f"{n} " + "x" * 140, "table", label=row_label("Costs", n)) for n in (3, 9)]
    blocks = [*rows, Block("total", "table", label=row_label("Sums", 1))]
    assert cited(blocks)[0] == ["f Costs rows 3-9", "f Sums row 1"]
    places, headers = cited(blocks, max_chars=200)
    assert places == ["f Costs row 3", "f Costs row 9", "f Sums row 1"]
    assert headers == ["[1] f Costs rows 3-9", "[2] f Sums row 1"]


def test_what_is_said_minutes_later_is_cited_by_its_own_time():
    cues = [Block(f"words {at}", "media", offset=at) for at in (0, 20, 660, 3725)]
    assert cited(cues)[1] == ["[1] f at 0:00", "[2] f at 11:00", "[3] f at 1:02:05"]
