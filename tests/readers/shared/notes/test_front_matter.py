from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from sennit.core.types.sources import Fact
from tests.readers.files import read, texts


def test_a_note_of_properties_alone():
    zone = ZoneInfo("Asia/Shanghai")
    source = read(
        "2020-01-01 film.md",
        '---\ntitle: Night Ferry\naliases: [Ferry]\ntags: "#film noir"\ndirector: [[Ada Lin]]\n'
        'cast:\n  - "[[Bo|B]]"\nrating: 7\ndate created: 2024-05-31\ncover:\n---\n',
        zone=zone,
    )
    (block,) = source.blocks
    assert (block.kind, block.lines, block.links) == ("properties", (1, 11), ("Ada Lin", "Bo"))
    assert "rating: 7" in block.text
    assert "cover" not in block.text
    assert (source.aliases, source.tags) == (("Ferry", "2020-01-01 film"), ("film", "noir"))
    assert source.time == datetime(2024, 5, 31, tzinfo=zone)
    assert source.facts == (
        Fact("Night Ferry", "director", "Ada Lin"),
        Fact("Night Ferry", "cast", "Bo"),
    )


def test_values_stay_as_written():
    note = (
        "---\ncountry: NO\nat: 12:30\nzip: 01234\nv: 1.10\nday: 2024-02-30\nn: 2.5\nok: true\n---"
    )
    assert read("a.md", note).metadata == {
        "country": "NO", "at": "12:30", "zip": "01234", "v": "1.10", "day": "2024-02-30",
        "n": 2.5, "ok": True,
    }  # fmt: skip


def test_broken_yaml_loses_nothing():
    source = read("a.md", "---\ntitle: Plan: part two\ntags:\n\t- a\n\t- b\nrating: 7\n---\nBody")
    assert source.metadata == {"title": "Plan: part two", "tags": ["a", "b"], "rating": 7}
    assert source.blocks[-1].lines == (8, 8)


@pytest.mark.parametrize(
    "note", ["---\nJust a thought.\n---\nBody", "---\nthought: unclosed\nBody"]
)
def test_what_is_no_front_matter_stays_in_the_body(note):
    source = read("a.md", note)
    assert source.metadata == {}
    assert "thought" in source.text
    assert "Body" in source.text


def test_toml():
    source = read("a.md", '+++\ntitle = "Plan"\ndate = 2024-05-31\n+++\nBody')
    assert source.metadata == {"title": "Plan", "date": "2024-05-31"}


def test_a_deep_toml_key_is_kept_as_text():
    assert read("a.md", f"+++\n{'a.' * 40_000}b = 1\n+++").metadata == {}


ALIAS_BOMB = "a0: &a0 [x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(30)
)


@pytest.mark.parametrize(
    "yaml",
    [ALIAS_BOMB, "a: &a [*a]\n", f"a: {'[' * 40_000}\n", "a: !!python/object/apply:os.getpid []\n"],
    ids=["aliases", "cycle", "depth", "object"],
)
def test_hostile_yaml_is_kept_as_text(yaml):
    source = read("a.md", f"---\n{yaml}---\nBody")
    assert texts(source)[-1] == "Body"
    assert len(source.text) < 2 * len(yaml) + 10
    assert not any(isinstance(value, int) for value in source.metadata.values())
