import random

import pytest

from sennit.indexing.chunks import changes
from sennit.stores.ledger import sources
from sennit.stores.ledger.derived import chunks


def turn(number, **fields):
    said = {"id": f"t{number}", "parent": "talk", "speaker": "Ada", "text": f"Is it {number}?"}
    return said | {"time": f"2025-03-01T10:{number:02}"} | fields


def stored_and_due(memory):
    with memory._home.ledger.read() as db:
        families = list({entry.family for entry in sources.in_group(db, "default")})
        due = changes.of_families(db, memory.settings, "default", families).new
        stored = chunks.of_families(db, families)
    return ({chunk.id: chunk for chunk in found} for found in (stored, due))


@pytest.mark.parametrize("seed", range(4))
def test_turns_added_bit_by_bit_are_chunked_as_the_whole_conversation_would_be(memory, seed):
    chance, numbers = random.Random(seed), iter(range(60))
    oddities = [
        {"time": "2025-03-01T09:00"},
        {"time": "2025-03-01T10:30"},
        {"time": None},
        {"speaker": None},
        {"text": "A long story. " * 300},
        {"id": "t2"},
    ]
    for _ in range(20):
        odd = [chance.choice(oddities) if chance.random() < 0.15 else {} for _ in range(2)]
        memory.add([turn(next(numbers), **it) for it in odd[: chance.randint(1, 2)]], quick=True)
        stored, due = stored_and_due(memory)
        assert stored == due


def test_a_new_turn_has_only_the_last_few_read(memory, monkeypatch):
    memory.add([turn(number) for number in range(40)], quick=True)
    decoded, decode = [], sources.decode
    monkeypatch.setattr(sources, "decode", lambda body: decoded.append(body) or decode(body))
    memory.add(turn(40), quick=True)
    assert 0 < len(decoded) < 8
