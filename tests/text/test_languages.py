import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import sennit
from sennit.core.types.messages import Message
from sennit.nodes.plan.conversation import spelt_out
from sennit.text import languages
from sennit.text.languages import time_windows
from sennit.text.languages.chinese import HAN
from sennit.text.languages.language import Language
from sennit.text.languages.time_grammar import Grammar, Rule
from sennit.text.terms import query_terms

YESTERDAY = Rule("вчера", lambda _, now: time_windows.unit_at(now, "day", -1), hint="вчера")
TOY = Language(
    letters="\u0430-\u044f",
    stop_words="где это",
    stem=lambda word: word.removesuffix("ами"),
    refers_back=r"\bэто\b",
    time_phrases=Grammar(rules=(YESTERDAY,)),
    nothing_found="Ничего.",
)


@pytest.fixture
def toy():
    before = list(languages.LANGUAGES)
    assert query_terms("где мостами") == ["где", "мостами"]
    languages.use(*before, TOY)
    yield
    languages.use(*before)


def test_a_registered_language_works_in_a_search(toy, memory):
    now = datetime.now(UTC)
    memory.add(
        [
            {"id": "old", "text": "мостами", "time": now - timedelta(days=30)},
            {"id": "new", "text": "дом, мостами, лес", "time": now - timedelta(days=1)},
            {"id": "other", "text": "где это, где это", "time": now - timedelta(days=60)},
        ]
    )

    def best(query):
        by_words = {"profile": "fast", "fusion_weights": {"vectors": 0}}
        return memory.search(query, **by_words).hits[0].source

    assert query_terms("где мостами bridges") == ["мост", "bridg"]
    assert best("где мост") == "old"
    assert best("мост вчера") == "new"
    assert best(spelt_out("это далеко?", [Message("user", "где лес")])) == "new"


def test_what_a_language_leaves_out_is_said_in_the_first(toy):
    assert languages.in_language_of("мост", lambda it: it.nothing_found) == "Ничего."
    assert languages.in_language_of("мост", lambda it: it.quotes_without_llm).startswith("No LLM")


def test_a_field_that_no_language_has_matches_nothing():
    assert not languages.cue(lambda _: "")().search("anything")


def test_chinese_stands_only_in_the_tables():
    files = Path(sennit.__file__).parent.rglob("*.py")
    holding = {file.parent for file in files if re.search(f"[{HAN}]", file.read_text("utf-8"))}
    assert holding == {Path(languages.__file__).parent}
