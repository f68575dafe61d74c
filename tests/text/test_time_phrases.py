from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sennit.core.types.periods import Period
from sennit.text.time_phrases import find_time_phrase, find_time_phrases

ZONE = ZoneInfo("America/New_York")
NOW = datetime(2024, 6, 12, 15, 30, tzinfo=ZONE)  # A Wednesday.

# The phrase is in brackets where it is not the whole text; "-" is an open side.
PHRASES = """
what did I write [yesterday afternoon]? | 2024-06-11T12 2024-06-11T18
the day before yesterday | 2024-06-10 2024-06-11
last night | 2024-06-11T18 2024-06-12T06
this morning | 2024-06-12T05 2024-06-12T12
[last week]'s notes | 2024-06-03 2024-06-10
next month | 2024-07-01 2024-08-01
last Friday | 2024-06-07 2024-06-08
last Tues | 2024-06-11 2024-06-12
last Wednesday | 2024-06-05 2024-06-06
on [Monday evening] | 2024-06-10T17 2024-06-11
Tuesday last week | 2024-06-04 2024-06-05
last weekend | 2024-06-08 2024-06-10
weak on from [the last 7 days] | 2024-06-05 2024-06-13
the past month | 2024-05-12 2024-06-13
the last 2 hours | 2024-06-12T13:30 2024-06-12T15:31
3 months ago | 2024-03-01 2024-04-01
a few days ago | 2024-06-07 2024-06-11
a year ago | 2023-01-01 2024-01-01
in [May 2023] | 2023-05-01 2023-06-01
in [may] | 2024-05-01 2024-06-01
in [July] we shipped | 2023-07-01 2023-08-01
last June | 2023-06-01 2023-07-01
March last year | 2023-03-01 2023-04-01
on [9 November, 2022] | 2022-11-09 2022-11-10
May 8th 2023 | 2023-05-08 2023-05-09
October 13,2023 | 2023-10-13 2023-10-14
Monday, May 8, 2023 | 2023-05-08 2023-05-09
the 3rd of Sept. 2021 | 2021-09-03 2021-09-04
May 8-10, 2023 | 2023-05-08 2023-05-11
December 25 | 2023-12-25 2023-12-26
2023-05-08 | 2023-05-08 2023-05-09
25/12/2023 | 2023-12-25 2023-12-26
the first week of August 2023 | 2023-08-01 2023-08-08
the last week of August 2023 | 2023-08-25 2023-09-01
the second weekend of October 2023 | 2023-10-14 2023-10-16
the Friday before 9 June 2023 | 2023-06-02 2023-06-03
the week before 9 June 2023 | 2023-06-02 2023-06-09
early March 2022 | 2022-03-01 2022-03-11
mid-March 2022 | 2022-03-11 2022-03-21
the end of March 2022 | 2022-03-21 2022-04-01
late 2022 | 2022-09-01 2023-01-01
the first half of 2022 | 2022-01-01 2022-07-01
summer 2022 | 2022-06-01 2022-09-01
last summer | 2023-06-01 2023-09-01
winter 2022 | 2021-12-01 2022-03-01
in [2021] | 2021-01-01 2022-01-01
Q3 2024 | 2024-07-01 2024-10-01
the last quarter of 2023 | 2023-10-01 2024-01-01
between March and May 2022 | 2022-03-01 2022-06-01
between August 11 and August 15 2023 | 2023-08-11 2023-08-16
between November and February 2022 | 2021-11-01 2022-03-01
from 2019 to 2021 | 2019-01-01 2022-01-01
from Monday to Friday | 2024-06-10 2024-06-15
since March | 2024-03-01 -
after May 2023 | 2023-06-01 -
before 2020 | - 2020-01-01
until yesterday | - 2024-06-12
我[昨天下午]写了什么 | 2024-06-11T12 2024-06-11T18
昨晚 | 2024-06-11T18 2024-06-12T06
上周三 | 2024-06-05 2024-06-06
上個禮拜天 | 2024-06-09 2024-06-10
[上周]的会议 | 2024-06-03 2024-06-10
上个月15号 | 2024-05-15 2024-05-16
上个月底 | 2024-05-21 2024-06-01
[最近7天]的薄弱点 | 2024-06-05 2024-06-13
过去半年 | 2023-12-12 2024-06-13
去年五月 | 2023-05-01 2023-06-01
去年夏天 | 2023-06-01 2023-09-01
2023年5月8日 | 2023-05-08 2023-05-09
２０２３ 年 ５ 月 | 2023-05-01 2023-06-01
二〇二三年十二月二十五日 | 2023-12-25 2023-12-26
2023年第三季度 | 2023-07-01 2023-10-01
今年上半年 | 2024-01-01 2024-07-01
三月中旬 | 2024-03-11 2024-03-21
三天前 | 2024-06-09 2024-06-10
两个月前 | 2024-04-01 2024-05-01
从2022年5月到7月 | 2022-05-01 2022-08-01
5月8日到10日 | 2024-05-08 2024-05-11
2023年以来 | 2023-01-01 -
5月8日之前 | - 2024-05-08
在[2023-05-08以后] | 2023-05-09 -
[昨天]前端改了什么 | 2024-06-11 2024-06-12
"""

NOT_DATES = """
port 9077 | port 2023 | we may | march on | this may work | step 3 may fail | log in may fail
version 2023.1 | version 2023.10.1 | v2023.5.8 | in 2000 tokens | after 2000 iterations | in 2048
CVE-2023-12345 | 10.1.2023.4 | 5/8/2023 | 31 February 2023 | 2023-13-45 | a letter from April
the last week of term | every Friday | beans in Spring | in the fall of Rome | 10,000 years ago
9999 years ago | 1.5 years ago | 1920-2000 | the last 7 days of the trial
十万年前 | 2000年前 | 五千年前 | 公元前2000年 | 目前天气很好 | 看一下周报 | 每周三 | 一周三次
五月天的歌 | 版本周期 | 13月40日 | 三个月 | 过去年代 | 说明天气
"""


def moment(text):
    return None if text == "-" else datetime.fromisoformat(text).replace(tzinfo=ZONE)


@pytest.mark.parametrize("line", PHRASES.strip().splitlines())
def test_reads_a_phrase(line):
    marked, period = line.split(" | ")
    text = marked.replace("[", "").replace("]", "")
    span = (marked.index("["), marked.index("]") - 1) if "[" in marked else (0, len(text))
    [phrase] = find_time_phrases(text, NOW)
    assert phrase.period == Period(*map(moment, period.split()))
    assert phrase.span == span


@pytest.mark.parametrize("text", ["", *NOT_DATES.strip().replace("\n", " | ").split(" | ")])
def test_leaves_other_text_alone(text):
    assert find_time_phrase(text, NOW) is None


@pytest.mark.parametrize(
    ("text", "relative", "yearless"),
    [
        ("yesterday", True, False),
        ("去年五月", True, False),
        ("8 May", False, True),
        ("五月", False, True),
        ("between March and May 2022", False, False),
        ("8 May 2023", False, False),
    ],
)
def test_says_what_it_assumed(text, relative, yearless):
    phrase = find_time_phrase(text, NOW)
    assert (phrase.relative, phrase.yearless) == (relative, yearless)


def test_a_yearless_leap_day_is_the_latest_that_existed():
    assert find_time_phrase("29 February", moment("2023-06-01")).period.start.year == 2020


def test_finds_all_in_order():
    text = "İ went yesterday, as in May 2021; 下周再去"
    found = [text[slice(*phrase.span)] for phrase in find_time_phrases(text, NOW)]
    assert found == ["yesterday", "May 2021", "下周"]


@pytest.mark.parametrize(
    ("text", "now", "length"),
    [
        ("yesterday", "2024-03-11T09", timedelta(hours=23)),
        ("yesterday", "2024-11-04T09", timedelta(hours=25)),
        ("the last 24 hours", "2024-03-10T09", timedelta(hours=24, minutes=1)),
    ],
)
def test_follows_clock_changes(text, now, length):
    period = find_time_phrase(text, moment(now)).period
    assert period.end.astimezone(UTC) - period.start.astimezone(UTC) == length


def test_a_long_text_yields_every_phrase():
    assert len(find_time_phrases("we met on 8 May 2023; " * 1000 + "9" * 50_000, NOW)) == 1000


FRAGMENTS = sorted(
    {word + " " for line in PHRASES.splitlines() for word in line.split(" | ")[0].split()}
    | {character for character in PHRASES + NOT_DATES if not character.isascii()}
    | {"0", "9999 ", "31 ", "-", "."}
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=2), max_size=12).map("".join),
    st.datetimes(timezones=st.sampled_from([UTC, ZONE, ZoneInfo("America/Sao_Paulo")])),
)
def test_any_text_gives_ordered_spans_and_periods(text, now):
    phrases = find_time_phrases(text, now)
    for phrase in phrases:
        start, end = phrase.period.start, phrase.period.end
        assert 0 <= phrase.span[0] < phrase.span[1] <= len(text)
        assert start or end
        assert not (start and end) or start.timestamp() < end.timestamp()
    assert all(a.span[1] <= b.span[0] for a, b in pairwise(phrases))


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Black Friday plan", None),
        ("Monday.com export", None),
        ("The Sunday Times subscription", None),
        ("USA Today article", None),
        ("Saturday Night Live tickets", None),
        ("今日头条的文章", None),
        ("On Friday Anna called", "Friday"),
        ("Yesterday Mara said so", "Yesterday"),
        ("Last Friday Anna called", "Last Friday"),
        ("上週五的會議", "上週五"),
    ],
)
def test_a_day_within_a_name_is_no_time(text, phrase):
    found = find_time_phrase(text, datetime(2026, 8, 7, tzinfo=UTC))
    assert (found and text[slice(*found.span)]) == phrase
