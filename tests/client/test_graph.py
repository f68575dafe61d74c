"""The knowledge graph as users meet it, on both back ends."""

import json
import shutil
from itertools import permutations

import pytest

from sennit import Sennit
from sennit.core.errors import NotFoundError
from tests.stores.knowledge.graphs import neo4j_settings

QUESTION = "Where does Ada work?"
RERANKERS = ["rrf", "mmr", "node_distance", "episode_mentions", "cross_encoder"]


def fact(name, subject, predicate, obj, **more):
    return {"id": name, "subject": subject, "predicate": predicate, "object": obj, **more}


def job(employer, year, **more):
    labels = {"subject_label": "Person", "object_label": "Company"}
    dated = {"valid_at": f"{year}-01-01", "exclusive": True}
    return fact(employer.lower(), "Ada", "works at", employer, **labels, **dated, **more)


JOBS = [job("Acme", 2018, rating=0.9), job("Borealis", 2020), job("Cinder", 2022, rating=0.8)]
# Ben -> Ada -> Cinder -> Oslo -> Norway, and two people apart.
RECORDS = [
    *JOBS,
    fact("mentor", "Ben", "mentors", "Ada", rating=0.3, object_label="Person"),
    fact("office", "Cinder", "is based in", "Oslo", subject_label="Company"),
    fact("capital", "Oslo", "is the capital of", "Norway"),
    fact("chess-1", "Yuri", "plays chess with", "Zoe"),
    fact("chess-2", "Zoe", "plays chess against", "Yuri"),
    fact("chess-3", "Yuri", "teaches chess to", "Zoe"),
    {"id": "kettle-old", "text": "the office kettle is green", "time": "2019-05-01"},
    {"id": "kettle-new", "text": "the office kettle is now red", "time": "2023-05-01"},
    fact("spy", "Ada", "works at", "Shadow", group="secret"),
]


@pytest.fixture(
    scope="module", params=["sqlite", pytest.param("neo4j", marks=pytest.mark.services)]
)
def known(request, tmp_path_factory):
    """Shared, so a test that writes uses `group`."""
    settings = neo4j_settings() if request.param == "neo4j" else {}
    with Sennit(tmp_path_factory.mktemp("graph") / "home", store_timeout=120, **settings) as memory:
        memory.rebuild()
        assert memory.add(RECORDS).warnings == []
        yield memory
        memory._home.knowledge.backend.destroy()


@pytest.fixture
def group(request):
    return request.node.name


@pytest.fixture
def cli(known, run, monkeypatch):
    if known.settings.graph_url:
        monkeypatch.setenv("SENNIT_GRAPH_URL", known.settings.graph_url)
        monkeypatch.setenv("NEO4J_PASSWORD", known.settings.graph_password.get_secret_value())
    return lambda *words: run(*words, home=known.home)


def sources(items):
    return [item.source for item in items]


def stated(result):
    assert not [warning for warning in result.warnings if "graph store" in warning]
    return {hit.source for hit in result.hits if hit.kind == "fact"}


def names(found):
    return {node.name for node in found.nodes}


def spans(found):
    return [
        (e.object, e.valid_at.year, e.invalid_at and e.invalid_at.year)
        for e in found.edges
        if e.predicate == "works at"
    ]


def test_exclusive_facts_end_each_other_in_any_order(known, group):
    groups = {f"{group}{i}": order for i, order in enumerate(permutations(JOBS))}
    bystanders = [
        fact("hobby", "Ada", "plays", "Go", valid_at="2010-01-01"),
        fact("ben", "Ben", "works at", "Acme", valid_at="2010-01-01"),
    ]
    known.add({**record, "group": name} for name in groups for record in bystanders)
    for turn in range(len(JOBS)):
        known.add({**order[turn], "group": name} for name, order in groups.items())
    for name in groups:
        found = known.graph("Ada", group=name, max_distance=2)
        assert spans(found) == [
            ("Acme", 2010, None),
            ("Acme", 2018, 2020),
            ("Borealis", 2020, 2022),
            ("Cinder", 2022, None),
        ]
        assert [e.invalid_at for e in found.edges if e.source == "hobby"] == [None]


def test_forgetting_a_fact_revives_its_predecessor_and_drops_orphans(known, group):
    known.add(JOBS, group=group)
    known.forget("cinder", group=group)
    assert spans(known.graph("Ada", group=group)) == [
        ("Acme", 2018, 2020),
        ("Borealis", 2020, None),
    ]
    with pytest.raises(NotFoundError, match="Cinder"):
        known.graph("Cinder", group=group)
    found = known.search_graph("Cinder", group=group, over=["nodes", "edges", "episodes"])
    assert "cinder" not in json.dumps(found.to_dict()).lower()
    known.forget(group=group, all=True)
    assert known._home.knowledge.backend.counts([group]) == (0, 0)
    assert known.graph("Cinder").center.name == "Cinder"


def test_notes_give_links_tags_aliases_and_properties(known, group, folder):
    files = {
        "Heron.md": "---\ntags: [boats]\nowner: '[[Ingrid]]'\n---\nShe is moored at [[Pier Nine]].",
        "Ingrid.md": "---\naliases: [Skipper Inga]\n---\nBorn by the sea.",
        "log.md": "Today we met Skipper Inga for lunch.",
    }
    known.index(folder(files), group=group)
    assert {"boats", "Ingrid", "Pier Nine"} <= names(known.graph("Heron", group=group))
    found = known.graph("Skipper Inga", group=group)
    assert found.center.name == "Ingrid"
    assert "Today we met Skipper Inga for lunch." in [edge.fact for edge in found.edges]


def test_a_page_added_later_is_linked_from_older_text(known, group):
    known.add({"id": "old", "title": "Trip", "text": "We sailed to Quillport in May."}, group=group)
    known.add({"id": "page", "title": "Quillport", "text": "A fishing town."}, group=group)
    [edge] = known.graph("Quillport", group=group).edges
    assert (edge.subject, edge.source) == ("Trip", "old")
    assert edge.fact == "We sailed to Quillport in May."


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        (
            "Marlow Finch",
            [
                "The audit was led by Marlow Finch last spring.",
                "We asked Marlow Finch about the budget.",
                "Nobody but Marlow Finch has the key.",
            ],
        ),
        ("王小明", ["昨天王小明提交了预算。", "我们请王小明负责审计。", "钥匙只有王小明才有。"]),
    ],
    ids=["english", "chinese"],
)
def test_a_recurring_name_needs_no_page(known, group, name, texts):
    known.add(({"id": f"r{i}", "text": text} for i, text in enumerate(texts)), group=group)
    assert known.graph(name, group=group).center.mentions == len(texts)
    assert name in names(known.search_graph(name, group=group, over="nodes", methods="bm25"))


def test_edges_grow_in_line_with_the_text(known, group):
    def edges(count):
        people = [f"Person{chr(97 + i % 26)}{chr(97 + i // 26)}" for i in range(count)]
        records = [{"id": name, "title": name, "text": "Sings in the Choir."} for name in people]
        records.append({"id": "hub", "title": "Choir", "text": f"It has {', '.join(people)}."})
        known.add(records, group=f"{group}{count}")
        return known._home.knowledge.backend.counts([f"{group}{count}"])[1]

    few, many = edges(8), edges(32)
    assert few >= 8
    assert 3 * few <= many <= 4.5 * few


def test_only_facts_valid_then_are_returned(known):
    jobs = {"acme", "borealis", "cinder"}
    for as_of, expected in ((None, "cinder"), ("2019-06-01", "acme"), ("2020-01-01", "borealis")):
        assert jobs & set(sources(known.search(QUESTION, as_of=as_of).hits)) == {expected}
        assert jobs & set(sources(known.search_graph(QUESTION, as_of=as_of).edges)) == {expected}
    assert jobs <= set(sources(known.search(QUESTION, graph={"history": True}).hits))
    assert spans(known.graph("Ada", as_of="2021-01-01")) == [("Borealis", 2020, 2022)]


def test_as_of_hides_later_passages(known):
    found = sources(known.search("office kettle", as_of="2020-01-01").hits)
    found_too = sources(known.search_graph("kettle", over="episodes", as_of="2020-01-01").episodes)
    assert found[0] == found_too[0] == "kettle-old"
    assert "kettle-new" not in found + found_too


@pytest.mark.parametrize("method", ["semantic", "bm25", "bfs"])
@pytest.mark.parametrize("over", ["nodes", "edges", "episodes"])
def test_every_method_searches_every_kind(known, method, over):
    found = known.search_graph("capital of Norway", over=over, methods=method, k=2)
    assert [kind for kind in ("nodes", "edges", "episodes") if getattr(found, kind)] == [over]
    if over == "nodes":
        assert "Norway" in names(found)
    else:
        assert sources(getattr(found, over))[0] == "capital"
    options = {"over": over, "methods": method}
    result = known.search("capital of Norway", stores=["graph"], graph=options, k=2)
    assert "capital" in sources(result.hits)


def test_meaning_finds_what_shares_no_word(known):
    assert sources(known.search_graph("board games", methods="semantic").edges)[0].startswith(
        "chess"
    )
    assert known.search_graph("board games", methods="bm25").edges == []


@pytest.mark.parametrize("reranker", RERANKERS)
def test_every_reranker_orders_every_kind_and_has_a_floor(known, reranker):
    options = {"over": ["nodes", "edges", "episodes"], "reranker": reranker, "k": 20}
    found = known.search_graph("Ada and chess", **options)
    for results in (found.nodes, found.edges, found.episodes):
        scores = [result.score for result in results]
        assert len(scores) > 2
        assert scores == sorted(scores, reverse=True)
    best = found.edges[0].score
    kept = known.search_graph("Ada and chess", min_score=best - 1e-4, **options).edges
    assert 0 < len(kept) < len(found.edges)
    assert kept[0].id == found.edges[0].id


def test_node_distance_scores_each_result_by_its_hops(known):
    options = {"over": ["nodes", "edges", "episodes"], "reranker": "node_distance", "center": "Ada"}
    found = known.search_graph("Norway, Yuri", **options, k=20)
    expected = {"cinder": 1, "mentor": 1, "office": 1 / 2, "capital": 1 / 3, "chess-1": 0}
    for results in (found.edges, found.episodes):
        assert expected.items() <= {r.source: r.score for r in results}.items()
    nodes = {node.name: (node.distance, node.score) for node in found.nodes}
    assert (nodes["Ada"], nodes["Norway"], nodes["Yuri"]) == ((0, 1), (3, 1 / 4), (None, 0))
    graph = {"reranker": "node_distance", "center": "Ada"}
    hits = sources(
        known.search("capital of Norway", stores=["graph"], graph=graph, rerank=False).hits
    )
    assert hits.index("cinder") < hits.index("office") < hits.index("capital")


def test_episode_mentions_counts_sources(known):
    options = {"over": ["nodes", "edges"], "reranker": "episode_mentions", "methods": "bm25"}
    found = known.search_graph("Norway, Yuri", **options)
    assert [(node.name, node.score) for node in found.nodes] == [("Yuri", 3), ("Norway", 1)]
    scores = {edge.source: edge.score for edge in found.edges}
    assert scores == {"chess-1": 3, "chess-2": 3, "chess-3": 3, "capital": 1}


def test_mmr_trades_relevance_for_diversity(known):
    def chess(**options):
        found = known.search_graph("Yuri plays chess with Zoe, and Ada", k=3, **options)
        return sum(edge.source.startswith("chess") for edge in found.edges)

    options = {"reranker": "mmr", "methods": ["semantic", "bm25"]}
    assert (chess(mmr_lambda=1, **options), chess(mmr_lambda=0, **options)) == (3, 1)


def test_the_cross_encoder_scores_each_fact_itself(known):
    found = known.search_graph("Who mentors Ada?", reranker="cross_encoder", center="Norway")
    assert found.edges[0].source == "mentor"
    assert found.edges[0].score > 0.9 > 0.5 > found.edges[-1].score


@pytest.mark.parametrize(
    ("hops", "entities", "facts"),
    [
        (0, {"Cinder"}, set()),
        (1, {"Cinder", "Ada", "Oslo"}, {"cinder", "office"}),
        (2, {"Cinder", "Ada", "Oslo", "Ben", "Norway"}, {"cinder", "office", "mentor", "capital"}),
    ],
)
def test_max_distance_counts_hops_either_way(known, hops, entities, facts):
    query, limits = "Ben, Norway, Yuri", {"center": "cinder", "max_distance": hops}
    found = known.search_graph(query, over=["nodes", "edges"], **limits)
    assert (names(found), set(sources(found.edges))) == (entities, facts)
    assert stated(known.search(query, graph=limits)) == facts
    around = known.graph("Cinder", max_distance=hops, history=False)
    assert (names(around) | {"Cinder"}, set(sources(around.edges))) == (entities, facts)


def test_a_centre_may_be_an_id_and_must_exist(known):
    oslo = known.graph("Oslo").center.id
    found = known.search_graph("anything", center=oslo, max_distance=1)
    assert set(sources(found.edges)) == {"office", "capital"}
    with pytest.raises(NotFoundError, match="Atlantis"):
        known.search("anything", graph={"center": "Atlantis"})


def test_origins_take_turns(known):
    found = known.search_graph("anything", methods="bfs", origins=["Yuri", "Norway"], k=2)
    assert {edge.source.partition("-")[0] for edge in found.edges} == {"chess", "capital"}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"min_fact_rating": 0.5}, {"cinder"}),
        ({"min_fact_rating": 0.5, "history": True}, {"acme", "cinder"}),
        ({"edge_types": ["WORKS_AT", "mentors"]}, {"cinder", "mentor"}),
        ({"labels": "company"}, {"cinder", "office"}),
        ({"valid_at": [{"until": "2018-01-01"}, {"since": "2021-01-01"}]}, {"acme", "cinder"}),
        ({"invalid_at": {"since": "2021-01-01"}}, {"borealis"}),
        ({"created_at": {"until": "2001-01-01"}}, set()),
        ({"created_at": {"since": "2001-01-01"}, "edge_types": "mentors"}, {"mentor"}),
    ],
)
def test_filters_hold_in_the_graph_and_in_the_whole_search(known, options, expected):
    query = "Ada and Cinder"
    assert set(sources(known.search_graph(query, **options).edges)) == expected
    assert stated(known.search(query, graph=options)) == expected


def test_labels_filter_entities(known):
    assert names(known.search_graph("Ada and Cinder", over="nodes", labels="Person")) == {"Ada"}


def test_groups_are_walls(known):
    everything = {"over": ["nodes", "edges", "episodes"], "history": True}
    assert "Shadow" not in json.dumps(known.search_graph("Ada Shadow", **everything).to_dict())
    assert sources(known.graph("Ada", group="secret").edges) == ["spy"]
    with pytest.raises(NotFoundError):
        known.graph("Shadow")
    both = known.search_graph(QUESTION, group=["default", "secret"])
    assert {"spy", "cinder"} <= set(sources(both.edges))


def test_the_command_line_shows_and_searches(cli):
    shown = cli("graph", "Ada").stdout
    assert shown.startswith("Ada (Person)")
    assert shown.index("2018-01-01 to 2020-01-01") < shown.index("Ada works at Cinder")
    assert "Cinder" not in cli("graph", "Ada", "--as-of", "2019-01-01").stdout
    flags = ["--valid-at", "..2018-06-01", "--valid-at", "2021-01-01..", "--graph-reranker", "mmr"]
    found = json.loads(cli("graph", "--search", QUESTION, *flags, "--json").stdout)
    assert {edge["source"] for edge in found["edges"]} == {"acme", "cinder"}
    limits = ["--center", "Norway", "--max-distance", "1", "--stores", "graph", "--json"]
    assert [h["source"] for h in json.loads(cli("search", "Oslo", *limits).stdout)["hits"]] == [
        "capital"
    ]
    missing = cli("graph", "Atlantis")
    assert missing.exit_code != 0
    assert "Atlantis" in missing.stderr


@pytest.mark.services
def test_moving_to_neo4j_warns_until_a_rebuild(examples_home, tmp_path):
    home = shutil.copytree(examples_home, tmp_path / "home")
    with Sennit(home) as memory:
        before = memory.graph("Puddle")
    with Sennit(home, **neo4j_settings("moved")) as memory:
        result = memory.search("Who manages Puddle's releases?")
        assert result.hits
        assert any("sennit rebuild" in warning for warning in result.warnings)
        try:
            memory.rebuild()
            assert memory.search("Who manages Puddle's releases?").warnings == []
            assert memory.graph("Puddle") == before
        finally:
            memory._home.knowledge.backend.destroy()


@pytest.mark.services
def test_a_refused_password_costs_only_the_graph(examples_home, tmp_path):
    settings = neo4j_settings() | {"graph_password": "not-the-password"}
    with Sennit(shutil.copytree(examples_home, tmp_path / "home"), **settings) as memory:
        result = memory.search("Why did we adopt Fastlane?")
    assert "notes/decisions/adopt-fastlane.md" in sources(result.hits)
    [warning] = result.warnings
    assert settings["graph_url"].partition("#")[0] in warning
    assert "not-the-password" not in warning


@pytest.mark.parametrize(
    ("change", "options"),
    [
        ({"tags": ["private"]}, {"filter": {"exclude": {"tags": ["private"]}}}),
        ({"valid_at": "2024-01-01"}, {"as_of": "2020-01-01"}),
        ({"object": "Hay"}, {}),
    ],
)
def test_a_graph_that_is_behind_shows_only_what_passes_now(known, group, change, options):
    ill = fact("ill", "Ann", "suffers from", "Asthma")
    others = [fact("job", "Ann", "works at", "Acme"), fact("cure", "Asthma", "needs", "Rest")]
    known.add([ill, *others[:1]], group=group)

    def shown():
        over = ["edges", "nodes", "episodes"]
        found = known.search_graph("Ann asthma", over=over, group=group, **options)
        sources = ({it.source for it in its} for its in (found.edges, found.episodes))
        return *sources, {node.name for node in found.nodes}

    assert shown() == ({"ill", "job"}, {"ill", "job"}, {"Ann", "Asthma", "Acme"})
    known.add(ill | change, group=group, quick=True)
    assert shown() == ({"job"}, {"job"}, {"Ann", "Acme"})

    known.add([ill, *others], group=group)
    assert len(known.graph("Ann", max_distance=2, group=group, **options).edges) == 3
    known.add(ill | change, group=group, quick=True)
    around = known.graph("Ann", max_distance=2, group=group, **options)
    assert [edge.source for edge in around.edges] == ["job"]
    assert [node.name for node in around.nodes] == ["Acme"]
