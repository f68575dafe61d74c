import random
from collections import Counter
from itertools import combinations

import pytest

from sennit.code.copies import like_pairs, likeness, tokenize


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ('for x in xs:\n    """Doc."""\n    use(x.key)  # Why.', "for 甲 in all:\n  use( 甲.key )"),
        (
            "if ($a > 1) { /* x */ return $a->size; }",
            "if ($len > 1) {\n  return $len->size; // y\n}",
        ),
    ],
)
def test_variables_comments_and_layout_do_not_count(one, other):
    assert likeness(tokenize(one).runs(), tokenize(other).runs()) == 1


def test_the_same_shape_with_other_calls_is_half_alike():
    one, other = tokenize("a.read(b.size(), c.end())"), tokenize("a.draw(b.colour(), c.top())")
    assert 0.5 <= likeness(one.runs(), other.runs()) < 0.6


def test_the_filter_misses_no_pair():
    chance = random.Random(0)
    pieces = [Counter(chance.choices(range(6), k=chance.randint(5, 40))) for _ in range(80)]
    pairs = combinations(range(len(pieces)), 2)
    wanted = {(a, b) for a, b in pairs if likeness(pieces[a], pieces[b]) >= 0.8}
    assert {pair[:2] for pair in like_pairs(pieces, 0.8)} == wanted != set()
