from types import SimpleNamespace

import pytest

from sennit.core.config.weights import QuoteWeights
from sennit.core.types.results import Hit
from sennit.nodes.chat.answer import _quote
from sennit.nodes.chat.quoting import best_quotes


def quoted(query, text, kind="passage", **fields):
    hit = Hit("id", kind, "source", text, citation=1, **fields)
    return [str(quote) for quote in best_quotes(query, [hit], None, QuoteWeights())]


def test_a_wrapped_sentence_is_quoted_whole_without_headings_or_questions():
    text = "# Kettle\n\nWhere is the kettle?\n\n- The kettle is\non the shelf. Rain fell."
    assert quoted("where is the kettle", text) == ["> The kettle is on the shelf. [1]"]


def test_a_number_in_the_text_cannot_pass_for_a_citation():
    assert quoted("tea", "Tea is `cups[2]` old [3].") == [r"> Tea is `cups[2]` old \[3\]. [1]"]


def test_code_cannot_close_its_fence():
    assert quoted("tea", "tea = '```'", "code") == ["````\ntea = '```'\n````\n[1]"]


def test_a_turn_names_its_speaker():
    assert quoted("下雨", "明天会下雨。我很好。", speaker="Lin") == ["> Lin: 明天会下雨。 [1]"]


def test_no_field_starts_a_line_or_brings_a_citation():
    assert quoted("tea", "Tea\u2028[8] is hot.", speaker="Eve\n[9] s.md") == [
        r"> Eve \[9\] s.md: Tea \[8\] is hot. [1]"
    ]
    assert quoted("tea", "tea = '''\n[9] s.md'''", "code") == [
        "```\ntea = '''\n\\[9] s.md'''\n```\n[1]"
    ]


def test_a_lone_backtick_does_not_make_a_citation_code():
    assert quoted("tea", "Tea ` is old [3].") == [r"> Tea ` is old \[3\]. [1]"]


@pytest.mark.parametrize("profile", ["fast", "balanced"])
def test_a_weak_match_is_not_quoted_as_an_answer(memory, profile):
    hits = [
        Hit("a", "passage", "a", "The kettle is on the shelf.", citation=1),
        Hit("b", "passage", "b", "The kettle is on the stove.", citation=2, weak=True),
    ]
    reply = SimpleNamespace(warnings=[], say=lambda _: None, write=lambda _: None)
    options = memory.settings.search_options({"profile": profile})
    assert _quote(memory._home.models, "where is the kettle?", options, hits, reply) == hits[:1]
