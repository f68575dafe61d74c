from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sennit.core.config.settings import Chunking
from sennit.core.types.sources import Block, Source
from sennit.indexing.chunks.chunking import SEPARATOR, boundary_key, join_units, units_of
from sennit.readers import ReadOptions, read_file
from sennit.stores.ledger.modelled.answers import CONTINUITY

NOON = datetime(2025, 3, 3, 12, tzinfo=UTC)
ENGLISH = (
    "Sourdough needs a lively starter, strong flour, water and salt. Feed the starter overnight, "
    "mix the dough gently, then fold the dough every half hour until bubbles appear.",
    "Shape the dough into a tight round, dust a basket with flour and chill it. Bake the sourdough "
    "in a hot covered pot, so that steam lifts the loaf and browns its crust.",
    "Kubernetes schedules pods across worker nodes according to memory requests, taints and "
    "affinity rules. When pods crash, the kubelet restarts containers with exponential backoff.",
    "Upgrading a Kubernetes cluster means draining nodes singly, evicting pods, replacing the "
    "kubelet binary, verifying network policies, certificates, ingress controllers and volumes.",
)
CHINESE = (
    "做酸面包需要活跃的酵种、高筋面粉、水和盐。先把酵种喂一夜，再轻轻揉好面团。",
    "面团发酵以后整形，撒上面粉冷藏，然后放进铸铁锅烘烤，面包的外皮就会酥脆。",
    "集群调度器根据内存请求把容器分配到工作节点，容器崩溃时节点会自动重启服务。",
    "升级集群时要逐个排空节点，迁移容器，更换证书，并且检查网络策略与存储卷。",
)


def chunks(blocks, answers=None, **rules):
    chosen = Chunking(**rules)
    units = units_of(Source("s", blocks=tuple(blocks)), chosen.max_chars)
    return [[unit.block for unit in run] for run in join_units(units, chosen, answers or {})]


def sizes(blocks, **rules):
    return [len(chunk) for chunk in chunks(blocks, **rules)]


def timed(text, node, minute=0, kind="paragraph"):
    return Block(text, kind, node=f"n{node}", time=NOON + timedelta(minutes=minute))


def test_a_chunk_ends_at_1500_characters():
    assert sizes([Block("a" * 749), Block("b" * 749)]) == [2]
    assert sizes([Block("a" * 749), Block("b" * 750)]) == [1, 1]


def test_a_chunk_ends_at_a_gap_over_30_minutes():
    blocks = [timed("tea", 1), timed("more tea", 2, 30), timed("tea again", 3, 61)]
    assert sizes(blocks) == [2, 1]
    assert sizes(blocks, max_gap_minutes=31) == [3]


def test_a_chunk_holds_five_time_nodes_at_most():
    blocks = [timed(f"tea {n}", n // 2) for n in range(12)]
    assert sizes(blocks[:10]) == [10]
    assert len(sizes(blocks)) == 2
    assert sizes(blocks, max_nodes=1) == [2] * 6


@pytest.mark.parametrize("paragraphs", [ENGLISH, CHINESE], ids=["en", "zh"])
def test_a_chunk_ends_where_the_topic_does(paragraphs):
    blocks = [Block(text) for text in paragraphs]
    assert sizes(blocks) == [2, 2]
    assert sizes(blocks, topics="off") == [4]


def test_the_llm_s_continuity_decides_when_it_is_asked():
    blocks = [Block("Tea."), Block("More tea.")]
    for continuity, expected in (("0.69", 2), ("0.7", 1)):
        answers = {(CONTINUITY, boundary_key(*blocks)): continuity}
        assert len(chunks(blocks, answers, topics="llm")) == expected


def test_a_list_across_time_nodes_stays_with_its_lead_in_and_conclusion():
    before = [timed(f"Small talk number {n}", n) for n in range(4)]
    listed = [
        timed("Three risks remain", 4),
        timed("- signing", 4, kind="list"),
        timed("- 审核", 5, kind="list"),
        timed("- storage", 5, kind="list"),
        timed("So we wait a week.", 6),
    ]
    after = [timed(f"Small talk number {n}", n) for n in range(7, 11)]
    holder = next(c for c in chunks([*before, *listed, *after]) if listed[0] in c)
    assert all(block in holder for block in listed)


def test_a_heading_stays_with_what_follows_it():
    section = [Block("Bread", "heading"), Block(ENGLISH[0] + ENGLISH[1])]
    assert sizes(section * 2) == [2, 2]


WORDS = st.sampled_from(["tea ", "Kettle. ", "泡茶", "好。", "\n", "x" * 130, "🌧", " ", "e\u0301"])
PARAGRAPHS = st.lists(st.lists(WORDS, max_size=150).map("".join), max_size=6)


@settings(derandomize=True, deadline=None, max_examples=80, database=None)
@given(PARAGRAPHS, st.sampled_from(["paragraph", "list", "code"]), st.integers(100, 300))
def test_no_text_is_lost_and_every_piece_knows_its_lines(paragraphs, kind, max_chars):
    blocks, line = [], 1
    for text in paragraphs:
        blocks.append(Block(text, kind, (line, line + text.count("\n"))))
        line += text.count("\n") + 1
    lines = "\n".join(paragraphs).split("\n")
    made = chunks(blocks, max_chars=max_chars)
    texts = [SEPARATOR.join(block.text for block in chunk) for chunk in made]
    assert all(len(text) <= max_chars for text in texts)
    assert "".join("".join(texts).split()) == "".join("".join(paragraphs).split())
    for block in (block for chunk in made for block in chunk):
        first, last = block.lines
        assert block.text in "\n".join(lines[first - 1 : last])
        assert last - first == block.text.count("\n")


def test_the_lines_of_a_long_markdown_paragraph_count_from_the_top_of_its_file():
    rows = [
        "---",
        "tags: [tea]",
        "---",
        "# Tea",
        "",
        *(f"Line {n} is here." for n in range(6, 900)),
    ]
    [source] = read_file("\r\n".join(rows).encode(), "tea.md", ReadOptions())
    pieces = [b for chunk in chunks(source.blocks) for b in chunk if b.kind == "paragraph"]
    assert len(pieces) > 10
    for piece in pieces:
        assert piece.text.split("\n") == rows[piece.lines[0] - 1 : piece.lines[1]]
