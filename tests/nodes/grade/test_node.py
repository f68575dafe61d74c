"""The corrective loop."""

import json

import pytest

from sennit import Sennit
from tests.models.providers import Providers

COMPOUND = "Why did we pick Fastlane, and how does offline mode cache forecasts?"


def rounds(result):
    return [node for node in result.trace["nodes"] if node["node"] == "plan"]


def test_a_compound_question_is_split(examples):
    result = examples.search(COMPOUND, profile="precise", k=5)
    assert [r["query"] for r in rounds(result)[1:]] == [
        "Why did we pick Fastlane",
        "how does offline mode cache forecasts?",
    ]
    assert {"notes/decisions/adopt-fastlane.md", "notes/offline-mode.md"} <= {
        hit.source for hit in result.hits
    }


@pytest.mark.parametrize(
    ("options", "count"),
    [({}, 3), ({"rounds": 2}, 2), ({"loop_timeout": 1e-6}, 1), ({"profile": "balanced"}, 1)],
)
def test_the_loop_is_bounded(examples, options, count):
    assert len(rounds(examples.search(COMPOUND, **{"profile": "precise", **options}))) == count


def test_a_filter_holds_in_every_round(examples):
    result = examples.search(COMPOUND, profile="precise", filter={"folders": "notes/daily"})
    assert len(rounds(result)) > 1
    assert {hit.source.rpartition("/")[0] for hit in result.hits} == {"notes/daily"}


def test_a_guessed_window_is_widened(memory):
    days = {"near": "2025-05-28", "far": "2024-02-01"}
    memory.add(
        {"id": name, "text": "The boiler was serviced.", "time": day} for name, day in days.items()
    )
    result = memory.search("boiler service last week", now="2025-06-11", profile="precise")
    assert rounds(result)[1]["reason"] == "a wider time window"
    assert result.hits[0].source == "near"


def test_a_bridge_entity_is_followed(memory):
    memory.add(
        [
            {"id": "a", "text": "The lighthouse mural was painted by Ilse Marrow."},
            {"id": "b", "text": "Ilse Marrow grew up in a fishing village."},
        ]
    )
    result = memory.search("birthplace of the lighthouse mural's painter", profile="precise")
    assert rounds(result)[1]["reason"] == "through Ilse Marrow"


def test_a_configured_llm_rewrites_and_grades(examples, monkeypatch):
    with Providers() as providers:
        providers.set_keys(monkeypatch)
        providers.script(
            json.dumps({"sufficient": False, "confidence": 0.1, "next_queries": ["offline mode"]}),
            json.dumps({"sufficient": True, "confidence": 0.9, "next_queries": []}),
        )
        with Sennit(
            examples.home, llm="openai:gpt-4o-mini", base_urls=providers.base_urls
        ) as memory:
            result = memory.search("what if there is no signal?", profile="precise")
            assert [r["query"] for r in rounds(result)] == [
                "what if there is no signal?",
                "offline mode",
            ]
            assert result.confidence == 0.9
            memory.search("what if there is no signal?")
        assert len(providers.requests) == 2
