"""Vector sets from end to end: migration, hosted vectors, regions and the cap."""

import pytest

from sennit.core.config.settings import DEFAULT_MODELS, PRESETS
from sennit.core.errors import ModelError
from sennit.indexing.vectors import embedding
from tests.models.hosted_homes import opened, server

__all__ = ["opened", "server"]

LOCAL = DEFAULT_MODELS.embedder
VOYAGE, QWEN = "voyage:voyage-4", "dashscope:text-embedding-v4"
REGIONS = {"us": {"embedder": VOYAGE, "language": "en"}, "cn": {"embedder": QWEN, "language": "zh"}}
RECORDS = [
    {"id": "sign", "text": "Fastlane signs the app with our certificate."},
    {"id": "beans", "text": "Soak the beans overnight before you cook them."},
    {"id": "rain", "text": "Heavy rain is expected on the coast tomorrow."},
]


def searched(memory, query="who signs the app?", **options):
    """The best source, the vector set that was used, and the warnings."""
    result = memory.search(query, profile="fast", **options)
    plan = next(step for step in result.trace["nodes"] if step["node"] == "plan")
    return result.hits[0].source, plan["embedder"], result.warnings


def providers(server):
    """Those that were called since the last look."""
    called = {request.provider for request in server.requests}
    server.requests.clear()
    return called


def test_a_migration_resumes_while_the_old_set_serves(opened, server, monkeypatch):
    monkeypatch.setitem(embedding.HOSTED_TEXTS_PER_SAVE, "voyage", 1)
    memory = opened()
    memory.add(RECORDS)
    server.fail(None, None, None, 503)  # The languages' centres, and two records.
    with pytest.raises(ModelError, match="HTTP 503"):
        memory.migrate(VOYAGE)
    assert searched(memory) == ("sign", LOCAL, [])
    with pytest.raises(ModelError, match="no vector set"):
        memory.search("app", embedder=VOYAGE)

    assert memory.migrate(VOYAGE).embedded == 2
    assert searched(memory) == ("sign", VOYAGE, [])
    assert searched(memory, embedder=LOCAL) == ("sign", LOCAL, [])
    assert memory.add({"id": "new", "text": "Both sets are kept up to date."}).embedded == 2

    assert memory.migrate(VOYAGE, drop_old=True).embedded == 0
    assert (memory.status().vector_sets, memory.status().pending) == ([VOYAGE], {})


def test_a_set_can_be_built_without_switching(opened):
    memory = opened()
    memory.add(RECORDS)
    memory.migrate(VOYAGE, switch=False)
    assert [searched(memory)[1], searched(memory, embedder=VOYAGE)[1]] == [LOCAL, VOYAGE]


def test_another_model_is_refused_with_a_cure_that_works(opened):
    opened().add(RECORDS)
    memory = opened(embedder=VOYAGE)
    for attempt in (lambda: memory.add(RECORDS), lambda: memory.search("app")):
        with pytest.raises(ModelError, match=f"migrate --embedder {VOYAGE}"):
            attempt()
    assert memory.migrate(VOYAGE).warnings == []
    assert searched(memory) == ("sign", VOYAGE, [])


def test_migrating_to_a_wrong_name_changes_nothing(opened, tmp_path):
    memory = opened()
    memory.add(RECORDS)
    with pytest.raises(ModelError):
        memory.migrate(str(tmp_path / "no-such-model"))
    assert memory.status().vector_sets == [LOCAL]


def test_the_multilingual_preset_finds_english_from_chinese(opened):
    opened().add(RECORDS)
    memory = opened(preset="multilingual")
    memory.migrate(PRESETS["multilingual"].embedder)
    assert [searched(memory, query)[0] for query in ("明天会下雨吗", "豆子怎么煮")] == [
        "rain",
        "beans",
    ]


@pytest.mark.parametrize(("corrected", "used"), [({"embedder": VOYAGE}, VOYAGE), ({}, LOCAL)])
def test_a_model_that_never_worked_does_not_bind_the_home(opened, server, corrected, used):
    server.down["openai"] = 404
    memory = opened(embedder="openai:txet-embedding")
    with pytest.raises(ModelError, match="searchable by keyword"):
        memory.add(RECORDS)
    assert searched(memory)[:2] == searched(opened(**corrected))[:2] == ("sign", None)
    memory = opened(**corrected)
    assert memory.add([]).embedded == 3
    assert searched(memory) == ("sign", used, [])
    assert (memory.status().vector_sets, memory.status().pending) == ([used], {})


def test_a_first_model_that_was_only_down_is_kept_once_it_works(opened, server):
    server.fail(503)
    with pytest.raises(ModelError):
        opened(embedder=VOYAGE).add(RECORDS)
    opened(embedder=VOYAGE).add([])
    assert searched(opened()) == ("sign", VOYAGE, [])


def test_hosted_vectors_are_paid_for_once(opened, server):
    memory = opened(embedder=VOYAGE)
    assert memory.add(RECORDS).spending.cost > 0
    server.requests.clear()
    memory.rebuild()
    assert not server.requests
    assert searched(memory) == ("sign", VOYAGE, [])


def test_the_cap_stops_embedding_cleanly(opened, server):
    memory = opened(embedder=VOYAGE, spending_cap=0)
    assert "spending cap" in memory.add(RECORDS).warnings[0]
    assert (searched(memory)[:2], server.requests) == (("sign", None), [])
    assert opened().add([]).embedded == 3
    assert searched(opened())[1] == VOYAGE


def test_the_cap_covers_hosted_reranking(opened, server):
    memory = opened(reranker="cohere:rerank-v3.5", spending_cap=0.003)
    memory.add(RECORDS)
    assert memory.search("who signs the app?", rerank=True).warnings == []
    result = memory.search("what signs the app?", rerank=True)
    assert (result.hits[0].source, len(server.requests)) == ("sign", 1)
    assert "spending cap" in result.warnings[0]
    assert memory.status().spending.cost == pytest.approx(0.002)


def test_keys_in_the_environment_send_nothing(opened, server):
    memory = opened()
    memory.add(RECORDS)
    assert memory.search("who signs the app?", profile="precise").hits
    assert not server.requests


def test_auto_follows_the_querys_language_where_both_sets_exist(opened, server):
    memory = opened(embedder=VOYAGE, regions=REGIONS)
    memory.add(RECORDS)
    assert (searched(memory, "app 是谁签名的")[1], providers(server)) == (VOYAGE, {"voyage"})
    memory.migrate(QWEN, switch=False)
    assert [searched(memory, "app 是谁签名的")[1], searched(memory)[1]] == [QWEN, VOYAGE]


def test_a_pinned_group_never_leaves_its_region(opened, server):
    groups = {"li": {"region": "cn"}}
    memory = opened(embedder=VOYAGE, reranker="cohere:rerank-v3.5", regions=REGIONS, groups=groups)
    memory.add(RECORDS, group="li")
    assert searched(memory, group="li") == ("sign", QWEN, [])
    server.down["dashscope"] = 503
    source, used, warnings = searched(memory, "signs the app", group="li")
    assert (source, used) == ("sign", None)
    assert QWEN in warnings[0]
    with pytest.raises(ModelError, match="no vector set"):
        memory.search("app", group="li", embedder=VOYAGE)
    assert "pinned" in " ".join(memory.search("the app", group="li", rerank=True).warnings)
    assert providers(server) == {"dashscope"}


def test_a_fallback_region_answers_with_its_own_vectors(opened, server):
    memory = opened(regions=REGIONS, groups={"li": {"region": "cn", "fallback": "us"}})
    memory.add(RECORDS, group="li")
    server.down["dashscope"] = 503
    source, used, warnings = searched(memory, group="li")
    assert (source, used) == ("sign", VOYAGE)
    assert QWEN in warnings[0]


def test_groups_of_two_regions_are_searched_together_by_keyword(opened, server):
    memory = opened(regions=REGIONS, groups={"li": {"region": "cn"}, "ada": {"region": "us"}})
    memory.add([{**record, "group": group} for record in RECORDS for group in ("li", "ada")])
    server.requests.clear()
    source, used, warnings = searched(memory, group=["li", "ada"])
    assert (source, used, server.requests) == ("sign", None, [])
    assert "share no vector set" in warnings[0]


def test_a_group_stays_pinned_in_a_process_whose_settings_leave_it_out(opened, server):
    opened(embedder=VOYAGE).add({"id": "public", "text": "For anyone."})
    opened(regions=REGIONS, groups={"li": {"region": "cn"}}).add(RECORDS, group="li")
    server.requests.clear()
    memory = opened(reranker="voyage:rerank-3", groups={"li": {"retention_days": 9}})
    assert memory.add({"id": "new", "text": "One more."}, group="li").embedded == 1
    assert "pinned" in " ".join(memory.search("the app", group="li", rerank=True).warnings)
    assert providers(server) == {"dashscope"}


def test_a_group_that_leaves_its_region_gets_the_default_vectors(opened, server):
    opened(regions=REGIONS, groups={"li": {"region": "cn"}}).add(RECORDS, group="li")
    server.requests.clear()
    memory = opened(groups={"li": {"region": "auto"}})
    assert memory.add({"id": "new", "text": "One more."}, group="li").embedded == 4
    assert (searched(memory, group="li"), server.requests) == (("sign", LOCAL, []), [])


def test_a_long_batch_tells_its_progress_and_keeps_what_it_has_made(memory, monkeypatch):
    monkeypatch.setattr("sennit.indexing.vectors.embedding.LOCAL_TEXTS_PER_SAVE", 2)
    records, told = [{"id": str(n), "text": f"Tree number {n}"} for n in range(8)], []

    def progress(step, done, total):
        told.extend([(done, total)] * (step == "Embedding" and done > 0))
        if len(told) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        memory.add(records, progress=progress)
    assert told == [(2, 8), (4, 8)]
    assert memory.add(records).embedded == 4
    assert memory.status().pending == {}
