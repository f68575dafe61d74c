from datetime import UTC, datetime, timedelta

import pytest

from sennit.core.types.events import Event

ASKED = "why did we pick Fastlane?"
UNRELATED = "notes/Teapot.md"


def sources(memory, query, **options):
    return [hit.source for hit in memory.search(query, **{"profile": "fast", **options}).hits]


def signals(memory, query, source, **options):
    hits = memory.search(query, profile="fast", **options).trace["hits"].values()
    return next(hit["signals"] for hit in hits if hit["source"] == source)


def test_with_no_events_nothing_changes_and_searching_records_none(examples):
    hits = examples.search(ASKED, profile="fast").hits
    assert hits == examples.search(ASKED, profile="fast", stores=["documents", "graph"]).hits
    assert examples.status().events == 0


def test_one_helpful_wins_under_every_fusion_and_profile(examples):
    assert UNRELATED not in sources(examples, ASKED)[:2]
    examples.feedback(UNRELATED, query=ASKED)
    for options in [{"fusion": f} for f in ("rrf", "weighted", "cascade")] + [
        {"profile": "balanced"},
        {"profile": "precise", "k": 2},
        {"weights": {"behavior": 0}},
    ]:
        paraphrase = "what was the reason for choosing Fastlane"
        assert UNRELATED in sources(examples, paraphrase, **options)[:2], options
    result = examples.search(ASKED, profile="fast")
    assert "behavior" in result.hits[0].stores
    parts = result.trace["hits"][result.hits[0].id]["signals"]
    assert sum(parts.values()) == pytest.approx(result.hits[0].score, abs=0.01)
    assert UNRELATED not in sources(examples, "why did we pick Nimbus?", stores=["behavior"])
    assert UNRELATED not in sources(examples, ASKED, filter={"exclude": {"sources": UNRELATED}})
    assert UNRELATED not in sources(examples, ASKED, stores=["documents"])[:2]


def test_a_chinese_paraphrase_counts_on_an_english_model(examples):
    examples.feedback(UNRELATED, query="中国区什么时候上线")
    assert UNRELATED in sources(examples, "中国区的上线时间是什么")[:2]


def test_the_latest_word_stands(examples):
    best = sources(examples, ASKED)[0]
    examples.feedback(best, query=ASKED)
    examples.feedback(best, query=ASKED, helpful=False)
    assert best not in sources(examples, ASKED)[:3]
    examples.feedback(best, query=ASKED)
    assert sources(examples, ASKED)[0] == best


def test_feedback_on_a_hit_is_about_that_passage(examples):
    hits = examples.search("signing keys", profile="fast", filter={"sources": "notes/signing.md"})
    first, last = hits.hits[0], hits.hits[-1]
    examples.feedback(last.id, query="signing keys")
    examples.feedback(first.id, query="signing keys", helpful=False)
    ids = [hit.id for hit in examples.search("signing keys", profile="fast").hits]
    assert ids[0] == last.id
    assert first.id not in ids[:3]


def test_use_is_capped_fades_and_lifts_nothing_irrelevant(examples):
    best, before = sources(examples, ASKED)[0], sources(examples, ASKED, k=50)
    examples.record({"kind": "viewed", "source": s, "dwell": 99} for s in [best, UNRELATED] * 200)
    after = sources(examples, ASKED, k=50)
    assert [s == UNRELATED for s in after] == [s == UNRELATED for s in before]
    fresh = signals(examples, ASKED, best)
    assert 0 < fresh["use.attention"] + fresh["use.recency"] < 0.2 * sum(fresh.values())
    later = signals(examples, ASKED, best, now=datetime.now(UTC) + timedelta(days=365))
    assert later.get("use.attention", 0) < fresh["use.attention"] / 10


def test_a_hint_adds_no_more_than_its_weight_and_stays_out_of_the_top_two(examples):
    before = examples.search(ASKED, profile="fast").hits
    last = before[-1]
    examples.record({"kind": "used", "source": last.id, "query": ASKED})

    def hinted(weight):
        weights = {"use": {"related": weight, "attention": 0, "recency": 0}}
        return examples.search(ASKED, profile="fast", weights=weights)

    lift = hinted(0.05).trace["hits"][last.id]["signals"]["use.related"]
    assert lift == pytest.approx(0.05 * before[0].score, abs=0.001)
    assert [hit.id for hit in hinted(5).hits[:3]] == [before[0].id, before[1].id, last.id]


def test_history_survives_an_edit_a_move_and_a_rebuild(memory, folder):
    text = "# Kettle\n\nDescale it monthly with vinegar, then rinse it twice."
    notes = folder({"a.md": text, "b.md": "Tea is made of leaves.", "c.md": "Tea grows on hills."})
    memory.index(notes)
    memory.feedback("notes/a.md", query="how do I make tea")
    (notes / "a.md").rename(notes / "moved.md")
    memory.index(notes)
    (notes / "moved.md").write_text("# Kettle\n\nDescale it weekly.")
    memory.index(notes)
    memory.rebuild()
    assert "notes/moved.md" in sources(memory, "what is the way to make tea")[:2]
    home = memory._home
    model = home.vector_sets.default().model
    assert home.behavior.stored_vectors("default", model, ["how do I make tea"])


def test_a_query_with_no_vector_yet_gets_one_when_it_is_needed(examples):
    event = Event("1", "default", "helpful", datetime.now(UTC), UNRELATED, query=ASKED)
    examples._home.behavior.append("default", [event])
    assert UNRELATED in sources(examples, "what was the reason for choosing Fastlane")[:2]


def test_a_note_is_searchable_until_its_source_is_forgotten(examples):
    examples.feedback(UNRELATED, query="build machine", note="the zeppelin workaround is here")
    result = examples.search("zeppelin workaround")
    assert (result.hits[0].source, result.found) == (UNRELATED, True)
    assert "zeppelin" in result.context
    assert examples.record({"kind": "used", "source": result.hits[0].id}) == 1
    assert "zeppelin" not in examples.search("zeppelin", filter={"folders": "code"}).context
    examples.forget(UNRELATED)
    assert "zeppelin" not in examples.search("zeppelin workaround").context
