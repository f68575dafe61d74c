"""The main job, through the client, on the examples."""

import asyncio
import json
import shutil

import pytest

from sennit import InputError, Sennit, SennitError
from sennit.core.errors import StoreError

QUESTION = "why did we pick Fastlane?"


def sources(result):
    return [hit.source for hit in result.hits]


def nodes(result):
    return {node["node"]: node for node in result.trace["nodes"]}


@pytest.mark.parametrize("fusion", ["rrf", "weighted", "cascade"])
@pytest.mark.parametrize("profile", ["fast", "balanced", "precise"])
def test_cited_context(examples, profile, fusion):
    result = examples.search(QUESTION, k=5, profile=profile, fusion=fusion)
    assert {"notes/decisions/adopt-fastlane.md", "notes/signing.md"} <= set(sources(result)[:4])
    assert result.context.startswith("[1] ")
    assert result.hits[0].citation == 1
    assert len(result.hits) == 5
    assert result.found
    assert not result.warnings
    assert json.loads(json.dumps(result.to_dict()))["hits"][0]["source"] == result.hits[0].source


def test_the_trace_accounts_for_every_score(examples):
    result = examples.search(QUESTION, profile="precise", rounds=1)
    assert set(nodes(result)) == {
        "plan", "documents", "graph", "behavior", "weighted", "expand", "rerank", "grade", "pack",
    }  # fmt: skip
    for hit in result.hits:
        why = result.trace["hits"][hit.id]
        assert sum(why["signals"].values()) == pytest.approx(hit.score, abs=0.002)
        assert why["cross_encoder"] is not None
    best = result.trace["hits"][result.hits[0].id]
    assert {place["store"] for place in best["lists"].values()} == {"documents", "graph"}
    assert [step["node"] for step in best["nodes"]][:3] == ["weighted", "expand", "rerank"]


def test_a_skipped_cross_encoder_says_why(examples):
    assert "fast" in nodes(examples.search(QUESTION, profile="fast"))["rerank"]["skipped"]
    assert "skipped" not in nodes(examples.search("中国区上线要做什么"))["rerank"]


def test_english_models_stand_aside_for_chinese(tmp_path):
    with Sennit(tmp_path, preset="english") as memory:
        texts = ("中国区上线之前要完成备案。", "We picked Fastlane.")
        memory.add({"id": str(n), "text": text} for n, text in enumerate(texts))
        english, chinese = (nodes(memory.search(q)) for q in (QUESTION, "中国区上线要做什么"))
    assert "language" in chinese["rerank"]["skipped"]
    assert english["weighted"]["weights"]["vectors"] > 0.3
    assert chinese["weighted"]["weights"].get("vectors", 0) < 0.3


def test_cascade_asks_a_later_tier_only_when_it_must(examples):
    assert nodes(examples.search("Fastlane", fusion="cascade"))["cascade"]["not_asked"] == ["graph"]
    vague = examples.search("hippopotamus invoices marmalade", fusion="cascade")
    assert "graph" in nodes(vague)["cascade"]["asked"]


def test_given_fusion_weights_are_used(examples):
    given = examples.search(QUESTION, fusion="rrf", fusion_weights={"vectors": 0.25, "graph": 0})
    assert nodes(given)["rrf"]["weights"] == {
        "keywords": 1,
        "vectors": 0.25,
        "entities": 0,
        "facts": 0,
    }


@pytest.mark.parametrize(
    "query",
    [
        '"unclosed',
        "a AND (b OR",
        "title:x -y*",
        "'; DROP TABLE chunks; --",
        "NEAR(a b)",
        "\0\ud800",
        "x " * 5000,
    ],
)
def test_a_query_is_only_ever_text(examples, query):
    assert set(examples.search(query, profile="fast").warnings) <= {"nothing relevant was found"}


def test_punctuation_finds_nothing_and_is_no_error(examples):
    result = examples.search("?!…")
    assert (result.hits, result.context, result.found) == ([], "", False)


def test_one_unknown_word_does_not_sink_a_short_query(examples):
    assert examples.search("Who decided that? Fastlane", profile="fast").found


def test_an_off_topic_query_says_so(examples):
    result = examples.search("mitochondrial apoptosis in zebrafish larvae")
    assert not result.found
    assert result.warnings == ["nothing relevant was found"]


@pytest.mark.parametrize(
    ("query", "options", "message"),
    [
        ("  ", {}, "the query is empty"),
        ("x", {"top_k": 3}, "unknown option 'top_k'"),
        ("x", {"k": 0}, "option 'k'"),
        ("x", {"stores": ["web"]}, "unknown store 'web'"),
        ("x", {"recipe": "soup"}, "unknown recipe"),
        ("x", {"as_of": "soonish"}, "soonish"),
        ("x", {"fusion_weights": {"web": 1}}, "fusion_weights names 'web'"),
    ],
)
def test_bad_input_is_named(examples, query, options, message):
    with pytest.raises(InputError, match=message):
        examples.search(query, **options)


def test_an_empty_home_says_what_to_do(memory):
    result = memory.search("anything")
    assert not result.hits
    assert "sennit index" in result.warnings[0]


@pytest.fixture
def filed(examples):
    """The examples, with their chunks in LanceDB."""
    with Sennit(examples.home, recent_chunks=0) as memory:
        memory.add({"id": "last", "text": "One too many."})
        yield memory


@pytest.mark.parametrize(("lost", "other"), [("graph", "documents"), ("documents", "graph")])
def test_a_lost_store_costs_only_its_share(filed, lost, other):
    shutil.rmtree(filed.home / lost)
    result = filed.search(QUESTION)
    assert "sennit rebuild" in next(w for w in result.warnings if f"the {lost} store" in w)
    assert {hit.stores for hit in result.hits} == {(other,)}


def test_losing_every_store_is_an_error(filed):
    for folder in ("graph", "documents"):
        shutil.rmtree(filed.home / folder)
    with pytest.raises(StoreError, match="no store could answer"):
        filed.search(QUESTION)


def test_stores_run_side_by_side_and_a_slow_one_is_dropped(examples):
    meeting = asyncio.Barrier(2)

    async def meets(query, options):
        await meeting.wait()
        return []

    async def hangs(query, options):
        await asyncio.Event().wait()

    with Sennit(examples.home, retrievers={"one": meets, "two": meets, "slow": hangs}) as memory:
        result = memory.search(
            QUESTION, store_timeout=3, stores=["documents", "one", "two", "slow"]
        )
    assert result.hits
    assert result.warnings == ["the slow store gave no answer in 3 s (store_timeout)"]


async def test_sync_and_async_agree_inside_a_running_loop(examples):
    blocking = examples.search(QUESTION, cache=False)
    assert (await examples.asearch(QUESTION, cache=False)).hits == blocking.hits


def test_every_method_has_an_async_twin():
    public = {n for n in dir(Sennit) if not n.startswith("_") and callable(getattr(Sennit, n))}
    twins = {f"a{name.rstrip('_')}" for name in public}
    assert {n for n in public - twins if f"a{n.rstrip('_')}" not in public} == {"chat_graph"}


def test_the_cache_never_outlives_a_write(examples):
    first = examples.search("zeppelin hangar")
    first.hits.clear()
    again = examples.search("zeppelin hangar")
    assert again.trace["cached"]
    assert again.hits
    with Sennit(examples.home, k=7) as other:
        other.add({"id": "z", "text": "The zeppelin hangar is booked."})
    assert sources(examples.search("zeppelin hangar"))[0] == "z"


def test_a_chunk_with_no_vector_yet_is_not_ranked_down(examples):
    text = "Rain alerts are sent by the server once an hour."
    examples.add({"id": "embedded", "text": text})
    examples.add({"id": "waiting", "text": text}, quick=True)
    result = examples.search(
        "rain alerts sent once an hour", profile="fast", expand=False, stores=["documents"]
    )
    scores = {hit.source: hit.score for hit in result.hits}
    assert scores["waiting"] >= scores["embedded"] * 0.95
    assert "no vector yet" in result.warnings[0]


def test_a_closed_client_says_so(memory):
    memory.close()
    with pytest.raises(SennitError, match="closed"):
        memory.search("x")


def test_a_question_in_other_words_is_found_in_a_small_home(examples):
    assert examples.search("how do we roll out a release?").found


@pytest.mark.parametrize(
    "query",
    ["谁调用了 merge_setting", "is it safe to rename `merge_setting`", "who calls merge_seting"],
)
def test_code_that_is_found_by_name_counts_as_found(memory, folder, query):
    code = "def merge_setting(a):\n    return a\n\n\ndef prepare():\n    return merge_setting(1)\n"
    memory.index(folder({"settings.py": code, "x.egg-info/SOURCES.txt": "settings.py"}))
    result = memory.search(query)
    assert result.confidence >= 0.9
    assert [hit.source for hit in result.hits] == ["notes/settings.py"] * len(result.hits)


def test_a_hit_gives_the_symbol_that_was_asked_for(memory, folder):
    memory.index(
        folder({"errors.py": "class Slow(Exception): ...\nclass TooMany(Exception): ...\n"})
    )
    assert memory.search("TooMany").hits[0].symbol.name == "TooMany"


@pytest.mark.parametrize(
    ("marked", "opposite"),
    [
        ("怎么导入数据", "怎么导出数据"),
        ("how do I scale up the server", "how do I scale down the server"),
    ],
)
def test_feedback_does_not_pass_to_the_opposite_question(examples, marked, opposite):
    examples.feedback("notes/Teapot.md", query=marked)
    assert "notes/Teapot.md" in sources(examples.search(marked))[:2]
    assert all("behavior" not in hit.stores for hit in examples.search(opposite).hits)


def test_an_answer_quotes_no_unasked_property(examples):
    assert "date:" not in examples.ask("隐私合规要求是什么").text


@pytest.mark.parametrize(
    ("query", "found"),
    [("Who decided that?", True), ("多少钱？", True), ("Who won the world cup?", False)],
)
def test_a_follow_up_is_found_through_its_conversation(examples, query, found):
    said = [("user", "Why did we pick Fastlane?"), ("assistant", "It automates signing.")]
    result = examples.search(query, conversation=said)
    assert result.found == found == ("Fastlane" in result.context)
