import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sennit.nodes.chat.citations import CitationFilter


def filtered(pieces):
    citations = CitationFilter({1, 2})
    return "".join(map(citations.feed, pieces)) + citations.finish(), citations.cited


@pytest.mark.parametrize(
    ("text", "expected", "cited"),
    [
        ("Yes [1]. No [7].", "Yes [1]. No.", {1}),
        ("Both [1, 9, 2] and [1-5]", "Both [1][2] and [1][2]", {1, 2}),
        ("It lies in [0, 1].", "It lies in [0, 1].", set()),
        ("Mixed [9][2].", "Mixed [2].", {2}),
        ("是的【2】，不是【8】。", "是的[2]，不是。", {2}),
        ("Nested [[9]8].", "Nested.", set()),
        ("`rows[0]` and\n```\nx[1] `\n```\n[5]!", "`rows[0]` and\n```\nx[1] `\n```\n!", set()),
        ("A stray ` tick\nends [7].", "A stray ` tick\nends.", set()),
        ("In [2024], [a] and [", "In [2024], [a] and [", set()),
    ],
)
def test_only_real_citations_stay(text, expected, cited):
    assert filtered([text]) == filtered(text) == (expected, cited)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("[[]]129, a", max_size=20))
def test_every_marker_that_comes_out_is_real_and_reported(text):
    out, cited = filtered(text)
    assert set(map(int, re.findall(r"\[(\d{1,3})\]", out))) == cited <= {1, 2}
