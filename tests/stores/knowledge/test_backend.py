"""The contract that both back ends keep."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from sennit.core.errors import StoreError
from sennit.core.types.filters import Scope
from sennit.stores.knowledge.backend import Mention
from sennit.stores.knowledge.neo4j.backend import Neo4jBackend
from sennit.stores.knowledge.sqlite.backend import SqliteBackend
from sennit.text.terms import query_terms, terms
from tests.stores.knowledge.graphs import (
    SPACE,
    direction,
    entity,
    episode,
    ids,
    neo4j_settings,
    where,
)

SCOPE = Scope(("g",))


@pytest.fixture(scope="module")
def server():
    """Making and dropping indexes is slow, so the tests share them."""
    settings = neo4j_settings()
    backend = Neo4jBackend(settings["graph_url"], "neo4j", settings["graph_password"])
    backend.create()
    yield backend
    backend.destroy()
    backend.close()


@pytest.fixture
def neo4j(server):
    yield server
    for group in ("g", "other"):
        server.write(group, [], [i.removeprefix("other:") for i in server.passage_ids()])


@pytest.fixture
def sqlite(tmp_path):
    backend = SqliteBackend(tmp_path / "graph")
    backend.create()
    yield backend
    backend.close()


@pytest.fixture(params=["sqlite", pytest.param("neo4j", marks=pytest.mark.services)])
def backend(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def filled(backend):
    def stated(seed, **more):
        return {"vector": direction(seed), "stated": True, **more}

    ended = stated(0, valid_at=10.0, invalid_at=20.0, rating=0.9, facets="red")
    current = stated(1, valid_at=20.0, rating=0.2, facets="red blue", created_at=5.0)
    episodes = [
        episode("old", "Ada", "WORKS_AT", "Acme", **ended),
        episode("new", "Ada", "works at", "Zenith", **current),
        episode("page", "Ada", "knows", "Ben", about=True, vector=direction(2), time=30.0),
        episode("zh", "Zenith", "总部位于", "杭州市", vector=direction(3), facets="blue"),
    ]
    backend.write("g", episodes, [])
    secret = episode("old", "Ada", "works at", "Secret", group="other", vector=direction(0))
    backend.write("other", [secret], [])
    return backend


def edge_ids(edges):
    return [edge.id for edge in edges]


def passages(found):
    return [item.passage for item in found]


def test_an_edge_comes_back_as_written_with_its_ends_counted(filled):
    [edge] = filled.edges_in(["old"], where())
    written = episode("old", "Ada", "WORKS_AT", "Acme", valid_at=10.0, invalid_at=20.0).edges[0]
    assert edge == replace(
        written,
        subject=replace(entity("Ada"), mentions=2, passages=1),
        object=replace(entity("Acme"), mentions=1),
        rating=0.9,
        stated=True,
    )


def test_lookups_keep_the_order_asked_for_and_repeat_nothing(filled):
    found = filled.entities([*ids("Ben", "Nobody", "Ada", "Ben")], where())
    assert [n.name for n in found] == ["Ben", "Ada"]
    assert edge_ids(filled.edges_in(["zh", "old", "zh"], where())) == ["zh", "old"]
    assert [
        (m.passage, m.entity.name, m.about) for m in filled.mentions_in(["page", "zh"] * 2)
    ] == [
        ("page", "Ada", True),
        ("page", "Ben", False),
        ("zh", "Zenith", False),
        ("zh", "杭州市", False),
    ]
    found = filled.mentions_of(ids("Zenith", "Acme", "Zenith"), SCOPE, about=False, each=5)
    assert passages(found) == ["new", "zh", "old"]


@pytest.mark.parametrize(
    ("criteria", "expected"),
    [
        ({}, {"old", "new", "page", "zh"}),
        ({"scope": {"valid_at": 15.0}}, {"old", "page", "zh"}),
        ({"scope": {"valid_at": 20.0}}, {"new", "page", "zh"}),
        ({"scope": {"since": 25.0}}, {"page"}),
        ({"scope": {"until": 25.0}}, {"old", "new", "zh"}),
        ({"scope": {"require": (("red", "green"), ("blue",))}}, {"new"}),
        ({"scope": {"forbid": ("red", "green")}}, {"page", "zh"}),
        ({"scope": {"withheld": {("g", "new"), ("other", "old")}}}, {"old", "page", "zh"}),
        ({"created_at": ((4.0, 6.0),)}, {"new"}),
        ({"valid_at": ((0.0, 10.0), (19.0, 21.0))}, {"old", "new"}),
        ({"invalid_at": ((0.0, 99.0),)}, {"old"}),
        ({"labels": ("company",)}, {"old"}),
        ({"predicates": ("works at",)}, {"old", "new"}),
        ({"min_rating": 0.0}, {"old", "new"}),
        ({"min_rating": 0.9}, {"old"}),
        ({"near": tuple(ids("Zenith"))}, {"new", "zh"}),
        ({"near": ()}, set()),
    ],
)
def test_every_way_to_an_edge_applies_the_criteria(filled, criteria, expected):
    test = where(**criteria)
    assert set(edge_ids(filled.match_edges(terms("Ada Zenith"), test, 10))) == expected
    assert set(edge_ids(filled.edges_in(filled.passage_ids(), test))) == expected
    assert sorted(edge_ids(filled.edges_at(ids("Ada", "Zenith"), test, 10))) == sorted(expected)
    if criteria.keys() <= {"scope", "created_at", "near"}:
        assert set(passages(filled.match_passages(terms("Ada Zenith"), test, 10))) == expected
        assert set(passages(filled.nearest_passages(SPACE, direction(0), test, 10))) == expected


@pytest.mark.parametrize(
    ("criteria", "expected"),
    [
        ({"labels": ("person",)}, {"Ada", "Ben"}),
        ({"scope": {"require": (("red",),), "valid_at": 25.0}}, {"Ada", "Zenith"}),
        ({"created_at": ((4.0, 6.0),), "near": tuple(ids("Ada", "Ben"))}, {"Ada"}),
    ],
)
def test_entities_pass_by_their_passages(filled, criteria, expected):
    names, test = ("Ada", "Ben", "Acme", "Zenith", "Secret"), where(**criteria)
    assert {n.name for n in filled.entities(ids(*names), test)} == expected
    assert {n.name for n in filled.match_entities(terms(" ".join(names)), test, 9)} == expected


def test_groups_are_walls(filled):
    assert filled.entities(ids("Secret", group="other"), where()) == []
    assert filled.edges_at(ids("Secret", group="other"), where(), 5) == []
    assert filled.mentions_of(ids("Secret", group="other"), SCOPE, about=False, each=5) == []
    assert filled.match_edges(terms("Secret"), where(), 5) == []
    both = where("g", "other", "g")
    assert sorted(edge_ids(filled.match_edges(terms("Secret Acme"), both, 5))) == [
        "old",
        "other:old",
    ]
    assert passages(filled.nearest_passages(SPACE, direction(0), both, 2)) == ["old", "other:old"]
    assert [filled.counts(g) for g in (["g"], ["other"], ["none"], None)] == [
        (5, 4), (2, 1), (0, 0), (7, 5),
    ]  # fmt: skip
    filled.write("other", [], ["old"])
    assert sorted(filled.passage_ids()) == ["new", "old", "page", "zh"]


def test_bm25_prefers_rare_terms_and_reads_chinese(filled):
    assert edge_ids(filled.match_edges(query_terms("Ada Acme"), where(), 1)) == ["old"]
    assert edge_ids(filled.match_edges(query_terms("总部在哪里"), where(), 5)) == ["zh"]
    assert [n.name for n in filled.match_entities(query_terms("杭州"), where(), 5)] == ["杭州市"]
    found = filled.match_passages(query_terms("Ada Acme"), where(), 5)
    assert found[0].passage == "old"
    assert found[0].score > found[1].score > 0
    assert filled.match_edges([], where(), 5) == []


def test_text_is_never_syntax(backend):
    odd = "Sennit_x\"}) OR * '\\ $ids `"
    backend.write("g", [episode(odd, odd, "needs", "v1.2", vector=direction(0), space=odd)], [])
    [edge] = backend.match_edges(['"', "\\", "*", "a:b", "(", "OR", "1.2"], where(), 5)
    assert (edge.source, edge.subject.name) == (odd, odd)
    assert passages(backend.nearest_passages(odd, direction(0), where(), 5)) == [odd]


def test_many_terms_in_many_groups(filled):
    words = ["acm", *(f"word{i}" for i in range(95))]
    assert edge_ids(filled.match_edges(words, where("g", *"abcdefhijklm"), 5)) == ["old"]


def test_a_filter_applies_before_the_limit(backend):
    loud = [episode(f"e{i}", "Ada", "sails", f"N{i}", vector=direction(0)) for i in range(300)]
    quiet = episode("rare", "Ada", "sails by a long slow route", "Oslo", facets="red")
    quiet = replace(quiet, passages=[replace(quiet.passages[0], vector=-direction(0))])
    backend.write("g", [*loud, quiet], [])
    red = where(scope={"require": (("red",),)})
    assert edge_ids(backend.match_edges(terms("sails"), red, 1)) == ["rare"]
    assert passages(backend.match_passages(terms("sails"), red, 1)) == ["rare"]
    assert edge_ids(backend.edges_at(ids("Ada"), red, 1)) == ["rare"]
    assert passages(backend.nearest_passages(SPACE, direction(0), red, 1)) == ["rare"]


@pytest.mark.parametrize("crowd", [150, 1700])
def test_a_crowd_in_another_group_does_not_starve_vector_search(backend, crowd, monkeypatch):
    monkeypatch.setattr("sennit.stores.knowledge.neo4j.backend.SMALL_SCOPE", 5)
    query = direction(0)

    def near(seed, noise):
        vector = query + noise * direction(seed)
        return vector / np.linalg.norm(vector)

    others = [
        episode(f"o{i}", "A", "is", "B", group="other", vector=near(i + 99, 0.1))
        for i in range(crowd)
    ]
    backend.write("other", others, [])
    backend.write(
        "g", [episode(f"e{i}", "A", "is", "B", vector=near(1, i + 1)) for i in range(9)], []
    )
    assert passages(backend.nearest_passages(SPACE, query, where(), 3)) == ["e0", "e1", "e2"]


def test_vectors_stay_in_their_space(filled):
    small = np.array([0.6, 0.8], np.float32)
    blank = episode("blank", "C", "is", "D", vector=np.zeros(2, np.float32), space="tiny")
    tiny = episode("tiny", "A", "is", "B", vector=small, space="tiny")
    filled.write("g", [tiny, blank, episode("none", "E", "is", "F")], [])
    [found] = filled.nearest_passages("tiny", np.array([1, 0], np.float32), where(), 1)
    assert (found.passage, found.score) == ("tiny", pytest.approx(0.6, abs=4e-3))
    assert filled.nearest_passages("unknown", small, where(), 5) == []
    vectors = filled.vectors(["old", "tiny", "none", "missing"], SPACE)
    assert vectors.keys() == {"old"}
    assert vectors["old"] == pytest.approx(direction(0), abs=4e-3)


def test_a_hub_gives_its_stated_and_latest_edges_each_way(backend):
    times = {"a": -5.0, "b": 2e9, "c": 2e9 + 0.5, "d": 0.0}
    out = [episode(name, "Hub", "has", name, valid_at=time) for name, time in times.items()]
    out += [episode("undated", "Hub", "has", "x"), episode("said", "Hub", "has", "y", stated=True)]
    into = [episode(f"in{i}", f"N{i}", "has", "Hub", ordinal=12 - i) for i in range(4)]
    backend.write("g", [*out, *into], [])
    assert edge_ids(backend.edges_at(ids("Hub"), where(), 2)) == ["said", "c", "in0", "in1"]
    assert edge_ids(backend.edges_at(ids("Hub"), where(), 6))[:6] == ["said", *"cbda", "undated"]
    found = backend.mentions_of(ids("Hub"), SCOPE, about=False, each=8)
    assert passages(found) == [*"abcd", "said", "undated", "in3", "in2"]


def test_an_edge_from_an_entity_to_itself_comes_once(backend):
    backend.write("g", [episode("loop", "Ada", "trusts", "Ada", stated=True)], [])
    assert edge_ids(backend.edges_at(ids("Ada"), where(), 5)) == ["loop"]
    assert backend.counts(None) == (1, 1)


def test_rewriting_and_removing_leave_nothing_behind(filled):
    assert passages(filled.nearest_passages(SPACE, direction(0), where(), 1)) == ["old"]
    filled.write(
        "g", [episode("old", "Ben", "visits", "Oslo", vector=direction(9))], ["page", "no"]
    )
    assert filled.counts(["g"]) == (5, 3)
    assert filled.entities(ids("Acme"), where()) == []
    assert filled.match_entities(terms("Acme"), where(), 5) == []
    assert filled.match_edges(terms("Acme knows"), where(), 5) == []
    assert filled.match_passages(terms("Acme knows"), where(), 5) == []
    assert filled.entities(ids("Ada"), where()) == [replace(entity("Ada"), mentions=1)]
    [best, *rest] = filled.nearest_passages(SPACE, direction(9), where(), 9)
    assert (best.passage, best.score, len(rest)) == ("old", pytest.approx(1, abs=1e-3), 2)


def test_an_entity_is_found_by_its_latest_name(filled):
    renamed = replace(entity("Ada"), name="Countess", label="Noble")
    later = episode("later", "Ben", "met", "Oslo")
    mentions = [*later.mentions, Mention("later", "later", renamed, False)]
    filled.write("g", [replace(later, mentions=mentions)], [])
    [found] = filled.match_entities(terms("Countess"), where(labels=("noble",)), 5)
    assert found.id == renamed.id
    assert filled.match_entities(terms("Ada"), where(), 5) == []


def test_a_write_that_fails_changes_nothing(filled):
    broken = replace(episode("old", "Ben", "visits", "Oslo"), passages=[])
    with pytest.raises(KeyError):
        filled.write("g", [broken], ["page"])
    assert filled.counts(["g"]) == (5, 4)


def test_threads_share_a_back_end(filled):
    def ask(_):
        return passages(filled.nearest_passages(SPACE, direction(2), where(), 1))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, range(12))) == [["page"]] * 12


def test_a_missing_graph_says_how_to_fill_it(filled):
    filled.destroy()
    assert not filled.exists()
    for ask in (
        lambda: filled.entities(ids("Ada"), where()),
        lambda: filled.match_edges(["ada"], where(), 5),
        lambda: filled.nearest_passages(SPACE, direction(0), where(), 5),
        lambda: filled.write("g", [], ["old"]),
    ):
        with pytest.raises(StoreError, match="sennit rebuild"):
            ask()
    filled.create()
    assert filled.exists()
    assert filled.counts(None) == (0, 0)


@pytest.mark.services
def test_the_back_ends_agree_after_random_writes(sqlite, neo4j):
    chance, names = random.Random(0), [f"N{i}" for i in range(12)]
    for turn in range(8):
        sources = chance.sample([f"s{i}" for i in range(40)], 14)
        episodes = [
            episode(
                source,
                chance.choice(names),
                "ties",
                chance.choice(names),
                vector=direction(turn * 100 + place),
                about=chance.random() < 0.3,
                stated=chance.random() < 0.3,
                valid_at=float(chance.randrange(5)),
                ordinal=chance.randrange(12),
            )
            for place, source in enumerate(sources[:10])
        ]
        answers = []
        for backend in (sqlite, neo4j):
            backend.write("g", episodes, sources[10:])
            stored, test = sorted(backend.passage_ids()), where(scope={"valid_at": 3.0})
            answers.append(
                (
                    backend.counts(None),
                    backend.entities(ids(*names), test),
                    backend.edges_in(stored, test),
                    backend.edges_at(ids(*names), test, 2),
                    backend.mentions_in(stored),
                    backend.mentions_of(ids(*names), test.scope, about=False, each=2),
                    passages(backend.nearest_passages(SPACE, direction(999), test, 3)),
                )
            )
        assert answers[0] == answers[1]
