from datetime import UTC, datetime

import pytest

from tests.readers.files import read, texts

NOTE = """\
# Signing

We use [[tools/Fastlane.md#Match|match]] and ![[Keys#^a1]]. #ios #发布/流程 ^why-1

## Steps

- Read [the guide](../docs/Release%20guide.md#top), not [this](https://example.com/a.md)
  ```sh
  echo [[not a link]] #nor-a-tag
  ```
- `[[code]]`, issue #12, colour #ff00aa

> [!tip] Renew
> In May.

[^1]: 脚注
"""


def test_blocks_have_their_kind_lines_and_headings():
    source = read("signing.md", NOTE)
    assert [(b.kind, b.lines, b.headings) for b in source.blocks] == [
        ("heading", (1, 1), ("Signing",)),
        ("paragraph", (3, 3), ("Signing",)),
        ("heading", (5, 5), ("Signing", "Steps")),
        ("list", (7, 11), ("Signing", "Steps")),
        ("quote", (13, 14), ("Signing", "Steps")),
        ("paragraph", (16, 16), ("Signing", "Steps")),
    ]
    assert (source.title, source.aliases) == ("Signing", ("signing",))
    assert source.blocks[1].id == "why-1"
    assert source.blocks[3].text == "\n".join(NOTE.split("\n")[6:11])


def test_links_and_tags_come_from_prose_alone():
    source = read("signing.md", NOTE)
    assert [link for b in source.blocks for link in b.links] == [
        "tools/Fastlane",
        "Keys",
        "../docs/Release guide",
    ]
    assert source.tags == ("ios", "发布/流程")


def test_comments_and_queries_go_and_lines_stay():
    note = (
        "a %%hidden%% b\n\n%%\nhidden [[Page]]\n\nhidden\n%%\n\n```dataview\nLIST hidden\n```\n\n"
        "> quote\n> ```query\n> hidden\n> ```\n\n<!-- hidden\n-->last `= this.hidden`"
    )
    source = read("a.md", note)
    assert [(b.text, b.lines) for b in source.blocks] == [
        ("a  b", (1, 1)),
        ("> quote", (13, 13)),
        ("last", (19, 19)),
    ]


@pytest.mark.parametrize(
    "note",
    [
        "```python\n%%time\nx = 1 %% 2\n```",
        "Write `%%` and then `%%`.",
        "100%% sure\n\nand 50%% done",
        "%% never closed\n\n<!-- nor this",
    ],
)
def test_what_only_looks_like_a_comment_stays(note):
    assert read("a.md", note).text == note


def test_a_quote_ends_where_its_marks_do():
    blocks = read("a.md", "> [!note] Title\n> inside\nafter").blocks
    assert [(b.kind, b.lines) for b in blocks] == [("quote", (1, 2)), ("paragraph", (3, 3))]


def test_a_drawing_keeps_only_its_words():
    note = (
        "---\nexcalidraw-plugin: parsed\n---\n==⚠  Switch to EXCALIDRAW VIEW ⚠==\n\n"
        '# Text Elements\nGateway ^Ab3dEf9h\n\n%%\n# Drawing\n```json\n{"type": "x"}\n```\n%%'
    )
    source = read("plan.md", note)
    assert (source.title, [(b.text, b.lines) for b in source.blocks]) == (
        "plan",
        [("Gateway", (7, 7))],
    )


def test_foams_link_definitions_are_dropped():
    note = 'See [[a]].\n\n[//begin]: # "Generated"\n[a]: sub/a.md "A"\n[//end]: # "Generated"'
    assert texts(read("n.md", note)) == ["See [[a]]."]


def test_a_long_tables_rows_carry_the_header():
    table = "| Tool | Use |\n|---|---|\n| [[match\\|m]] | certificates |\n| gym | builds |"
    assert texts(read("a.md", table)) == [table]
    first, second = read("a.md", table, max_chars=30).blocks
    assert first.links == ("match",)
    assert (second.text, second.lines) == ("Tool: gym; Use: builds", (4, 4))


def test_described_images_become_media():
    note = "![A red kite](img/kite%201.png)\n\nSee ![[map.jpg|Harbour map|300]] ![[x.png|200]]"
    blocks = read("a.md", note).blocks
    assert [(b.kind, b.media) for b in blocks] == [
        ("media", "img/kite 1.png"),
        ("paragraph", None),
        ("media", "map.jpg"),
    ]
    assert (blocks[0].text, blocks[1].links, blocks[2].text) == ("A red kite", (), "Harbour map")


def test_a_pasted_image_is_not_a_huge_line():
    note = f"Before ![](data:image/png;base64,{'QUJD' * 400_000}) after"
    assert texts(read("a.md", note)) == ["Before ![](data:) after"]


@pytest.mark.parametrize(
    "name", ["2024-05-31", "log 2024_05_31", "20240531 plan", "2024年5月31日", "May 31st, 2024",
             "31.05.2024", "2024/05/31"],
)  # fmt: skip
def test_the_name_gives_a_date(name):
    assert read(f"{name}.md", "x").time == datetime(2024, 5, 31, tzinfo=UTC)


@pytest.mark.parametrize("name", ["1984", "order 20249999", "01-02-2024", "Marketing 2024"])
def test_other_numbers_in_a_name_give_none(name):
    assert read(f"{name}.md", "x").time is None


def test_a_tag_keeps_its_combining_marks():
    assert read("a.md", "#हिन्दी, #ที่นี่ and #x̄/y.").tags == ("हिन्दी", "ที่นี่", "x̄/y")


@pytest.mark.parametrize(
    "block", ["- a\n- b\n\n", "- a\n- b\n", "> a\n", "|a|b|\n|-|-|\n|1|2|\n\n"]
)
def test_an_id_on_its_own_line_names_the_block_before_it(block):
    found = read("a.md", f"{block}^todo\n\nAfter").blocks
    assert [(b.text, b.id) for b in found] == [(block.strip(), "todo"), ("After", None)]
