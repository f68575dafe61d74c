from contextlib import suppress
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sennit.core.errors import InputError
from sennit.text.times import parse_time

SHANGHAI = ZoneInfo("Asia/Shanghai")


@pytest.mark.parametrize(
    "value",
    [
        date(2024, 5, 31), "2024-05-31", " 2024/5/31 ", "2024.05.31", "20240531", 20240531,
        "31/05/2024", "5/31/2024", "31.05.2024", "31-May-2024", "May 31st, 2024",
        "Friday, 31 May 2024", "2024年5月31日", "２０２４年５月３１号 星期五",
        "二〇二四年五月三十一日",
    ],
)  # fmt: skip
def test_days(value):
    assert parse_time(value, SHANGHAI) == datetime(2024, 5, 31, tzinfo=SHANGHAI)


@pytest.mark.parametrize(
    "value",
    [
        "2024-05-31 15:30", "2024-05-31T07:30:00.000Z", "2024-05-31 07:30:00 UTC", "202405311530",
        "5/31/2024 3:30 PM", "Fri, 31 May 2024 03:30:00 EDT", "3:30 pm on 31 May, 2024",
        "Fri May 31 2024 15:30:00 GMT+0800 (China Standard Time)", "2024-05-31 15:30 UTC+8",
        "2024年5月31日下午3点半", "2024年5月31日 15时30分", "2024/5/31 下午3:30:00",
        1717140600, 1717140600.0, "1717140600000", 1717140600000000, 1717140600000000000,
    ],
)  # fmt: skip
def test_moments(value):
    assert parse_time(value, SHANGHAI) == datetime(2024, 5, 31, 7, 30, tzinfo=UTC)


@pytest.mark.parametrize("value", [2024, "2024-01", "Jan 2024", "2024年1月", "01/01/2024"])
def test_a_year_or_month_is_its_start(value):
    assert parse_time(value) == datetime(2024, 1, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        *((text, "ambiguous") for text in ("01/02/2024", "24-05-31", "2024-05-31 15:30 CST")),
        *((text, "no year") for text in ("May 31", "15:30")),
        *(
            (value, "not a date")
            for value in ("", "soon", "2024-02-30", True, None, 45443, float("nan"), 1e30, [])
        ),
    ],
)
def test_refusals(value, message):
    with pytest.raises(InputError, match=message):
        parse_time(value)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.text("0129-/.:+ TZe年月日点十下午²") | st.integers() | st.floats() | st.datetimes())
def test_anything_is_a_zoned_time_or_an_input_error(value):
    with suppress(InputError):
        assert parse_time(value, SHANGHAI).utcoffset() is not None
