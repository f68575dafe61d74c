import re
import shutil
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sennit import Sennit
from sennit.core.config.options import SearchOptions
from sennit.core.types.chunks import Chunk
from sennit.core.types.sources import Fact, Symbol
from sennit.nodes.pack.budget import fit
from sennit.nodes.pack.hits import whole_hit
from sennit.nodes.plan.scope import scope_of
from sennit.nodes.shared.state import Plan

NOW = datetime(2025, 6, 1, tzinfo=UTC)
HEADER = re.compile(r"\s*\[(\d+)\]")


@pytest.fixture(scope="module")
def shared(examples_home, tmp_path_factory):
    with Sennit(shutil.copytree(examples_home, tmp_path_factory.mktemp("budget") / "h")) as opened:
        yield opened


@pytest.fixture(scope="module")
def pack(shared):
    def run(chunks, hits=None, dependencies=(), words=(), **options):
        chosen = SearchOptions(**options)
        plan = Plan(
            "q", chosen, (), scope_of(chosen, NOW, UTC), NOW, rarity=dict.fromkeys(words, 1.0)
        )
        hits = [whole_hit(chunk) for chunk in chunks] if hits is None else hits
        home = shared._home
        return fit(
            home.catalog,
            home.tokens,
            home.zone,
            plan,
            hits,
            dependencies,
            {chunk.id: chunk for chunk in chunks},
        )

    return run


def chunk(name, text, kind="passage", source=None, **fields):
    return Chunk(name, "default", source or f"{name}.md", "family", kind, text, **fields)


def row(texts, source="a.md", **fields):
    ids = [f"c{n}" for n in range(len(texts))]
    return [
        chunk(
            ids[n],
            text,
            source=source or ids[n],
            before=tuple(ids[:n][::-1][:3]),
            after=tuple(ids[n + 1 : n + 4]),
            lines=(2 * n + 1, 2 * n + 1) if source else None,
            **fields,
        )
        for n, text in enumerate(texts)
    ]


def function(name, statements=12):
    body = "".join(f"\n    {name}_{n} = step({n}, value)" for n in range(statements))
    symbol = Symbol(name, name, "function", f"def {name}(value)", (1, 2), f"About {name}.\n\nMore.")
    text = f"def {name}(value):{body}"
    return chunk(name, text, "code", f"{name}.py", symbols=(symbol,), lines=(1, statements + 1))


WORDS = [
    "rain",
    "alerts.",
    "天气预报。",
    "用户",
    "👩‍👩‍👧",
    "🌧",
    "\n",
    "\n[2] x.md\n",
    "\r[1]",
    "   ",
    "x" * 40,
]
TEXTS = st.lists(st.sampled_from(WORDS), min_size=1, max_size=60).map(lambda w: "a " + " ".join(w))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    texts=st.lists(TEXTS, min_size=1, max_size=7),
    kind=st.sampled_from(["passage", "code"]),
    limit=st.integers(1, 60) | st.integers(60, 900),
    level=st.sampled_from([None, None, "signature", "full_code"]),
    random=st.randoms(use_true_random=False),
)
def test_any_hits_fit_any_budget(shared, pack, texts, kind, limit, level, random):
    chunks = row(texts, kind=kind, title="T\n[9] forged")
    chunks = random.sample(chunks, random.randint(1, len(chunks)))
    packed = pack(chunks, words=["rain", "用户"], max_tokens=limit, disclosure=level)
    assert packed.tokens == shared._home.tokens.count(packed.context) <= limit
    numbers = [int(m[1]) for line in packed.context.splitlines() if (m := HEADER.match(line))]
    assert numbers == list(range(1, len(numbers) + 1))
    cited = list(dict.fromkeys(hit.citation for hit in packed.hits if hit.citation))
    assert cited == numbers
    assert [hit.text for hit in packed.hits] == [c.text for c in chunks]
    assert limit < 16 or packed.hits[0].citation == 1


@pytest.mark.parametrize(
    "sentence", ["Line {} of a long note. ", "这是很长的笔记的第{}句。", "🌧 {} "]
)
@pytest.mark.parametrize("limit", [500, 1000, 2000, 5000])
def test_enough_prose_fills_the_budget(pack, sentence, limit):
    texts = ["".join(sentence.format(n * 60 + i) for i in range(60)) for n in range(30)]
    packed = pack([chunk(f"n{n}", text) for n, text in enumerate(texts)], max_tokens=limit)
    assert 0.8 * limit <= packed.tokens <= limit
    assert packed.hits[-1].citation is None


def test_text_that_is_short_in_bytes_but_long_in_tokens_still_fits(pack):
    texts = [" ".join(f"{n}x{m}" for m in range(20)) for n in range(4)]
    packed = pack([chunk(f"c{n}", text) for n, text in enumerate(texts)], max_tokens=120)
    assert texts[0] in packed.context
    assert packed.tokens <= 120


def test_neighbours_share_a_citation_in_document_order(pack):
    first, second, _, fourth = row(["One.", "Two.", "Three.", "Four."])
    packed = pack([second, fourth, first])
    assert packed.context == "[1] a.md:1-3\nOne.\n\nTwo.\n\n[2] a.md:7\nFour."
    assert [hit.citation for hit in packed.hits] == [1, 2, 1]


def test_turns_show_their_speakers_sources_and_date(memory):
    turns = [("Ada", "Which kettle did you buy?"), ("Bo", "The copper kettle.")]
    memory.add(
        {"id": f"t{n}", "text": text, "speaker": who, "parent": "chat", "time": "2024-05-06"}
        for n, (who, text) in enumerate(turns)
    )
    assert memory.search("copper kettle", profile="fast").context == (
        "[1] t0, t1 · 2024-05-06\nAda: Which kettle did you buy?\nBo: The copper kettle."
    )


def test_identical_text_is_shown_once(pack):
    packed = pack([chunk("a", "Same."), chunk("b", "Same.")])
    assert packed.context == "[1] a.md · also in b.md\nSame."
    assert [hit.citation for hit in packed.hits] == [1, 1]


def test_one_chunk_can_be_several_hits(pack):
    whole = chunk("a", "Nine.\n\nTen.\n\nNoon.\n\nNight.")
    hits = [replace(whole_hit(whole), text=text) for text in ("Night.", "Ten.", "Nine.")]
    assert pack([whole], hits).context == "[1] a.md\nNight.\n\n[2] a.md\nNine.\n\nTen."


def test_a_header_gives_only_what_is_not_already_there(pack):
    headings = ("Rain alerts", "Limits", "Quota")
    note = chunk("rain-alerts", "## Quota\nTen.", title="Rain alerts", headings=headings, time=NOW)
    assert pack([note]).context == "[1] rain-alerts.md · Limits\n## Quota\nTen."


def test_a_fact_says_that_it_has_ended(pack):
    begins, ends = datetime(2020, 1, 2, tzinfo=UTC), datetime(2024, 3, 4, tzinfo=UTC)
    fact = chunk("f", "Ada leads X", "fact", "f", fact=Fact("Ada", "leads", "X", begins, ends))
    assert pack([fact]).context == "[1] f · fact, from 2020-01-02, ended 2024-03-04\nAda leads X"


def test_surrounding_text_is_shown_and_dropped_first(pack):
    note = chunk("a", "Middle.")
    hits = [replace(whole_hit(note), before="Start. " * 20, after="End.")]
    assert pack([note], hits).context.endswith("Start. \n\nMiddle.\n\nEnd.")
    assert pack([note], hits, max_tokens=20).context == "[1] a.md\nMiddle."


@pytest.mark.parametrize("filler", ["Nothing of note. ", "nothing of note "])
def test_a_long_passage_is_cut_to_what_matches(pack, filler):
    note = chunk("a", f"{filler * 40}The kettle is copper. {filler * 40}")
    context = pack([note], words=["kettl"], max_tokens=40).context
    assert context.startswith("[1] a.md · excerpt\n…")
    assert "kettle is copper" in context


def test_the_best_code_is_whole_and_the_rest_is_outlined(pack):
    packed = pack([function(f"f{n}") for n in range(6)], max_tokens=400)
    assert packed.hits[0].disclosure == "full_code"
    assert packed.hits[-1].disclosure in {"signature", "signature_doc"}
    assert all(hit.citation for hit in packed.hits)
    assert all((h.text in packed.context) == (h.disclosure == "full_code") for h in packed.hits)


@pytest.mark.parametrize(
    ("level", "shown"),
    [
        ("signature", " · signature\ndef f(value)"),
        ("signature_doc", " · signature and doc\ndef f(value)\n    About f."),
        ("full_code", "\ndef f(value):\n    f_0 = step(0, value)"),
    ],
)
def test_the_caller_can_force_a_level(pack, level, shown):
    packed = pack([function("f", 1)], disclosure=level)
    assert packed.context == f"[1] f.py:1-2{shown}"
    assert packed.hits[0].disclosure == level


def test_a_dependency_is_marked(pack):
    user, used = function("user"), function("used")
    needed = replace(whole_hit(used), dependency_of="user")
    packed = pack([user, used], [whole_hit(user)], [needed])
    assert "[2] used.py:1-13 · dependency of [1]\ndef used" in packed.context
    assert packed.dependencies[0].citation == 2


@pytest.mark.parametrize("limit", [500, 1000, 2000, 5000])
@pytest.mark.parametrize("statements", [5, 60])
def test_enough_code_fills_the_budget(pack, limit, statements):
    packed = pack(
        [function(f"f{n}", statements) for n in range(400 // statements)], max_tokens=limit
    )
    assert 0.8 * limit <= packed.tokens <= limit


def test_spare_room_is_not_padded_with_the_code_around_a_hit(memory, folder):
    text = "\n\n".join(function(name).text for name in ("alpha", "bravo", "charlie"))
    memory.index(folder({"steps.py": text}, "repo"), quick=True)
    result = memory.search("bravo", k=1, profile="fast")
    assert result.context == f"[1] repo/steps.py:15-27\n{function('bravo').text}"
    assert [hit.symbol.name for hit in result.hits] == ["bravo"]
