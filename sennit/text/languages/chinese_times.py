"""Chinese time phrases, simplified or traditional, with Chinese or Arabic numerals.

Chinese has no spaces, so patterns rule out the characters that would make a match the tail of
another word: 目前天气 holds 前天, and 看一下周报 holds 下周.
"""

import re
from dataclasses import replace
from datetime import datetime

from sennit.text.languages import time_windows as windows
from sennit.text.languages.time_grammar import Grammar, Match, Modifier, Opener, Rule
from sennit.text.languages.time_windows import Unit, Window

_DIGITS = str.maketrans("〇零一二两三四五六七八九", "001223456789")
_YEARS = {"大前": -3, "前": -2, "去": -1, "今": 0, "明": 1, "后": 2}
_DAYS = {"大前": -3, "前": -2, "昨": -1, "今": 0, "明": 1, "后": 2, "大后": 3}
_OFFSETS = {"上上": -2, "上": -1, "这": 0, "本": 0, "下": 1, "下下": 2}
_THIRDS = {"初": 0, "上旬": 0, "中旬": 1, "下旬": 2, "底": 2, "末": 2}
_SEASONS = {"春": windows.SPRING, "夏": windows.SUMMER, "秋": windows.AUTUMN, "冬": windows.WINTER}
_UNITS: dict[str, Unit] = {
    "分钟": "minute",
    "小时": "hour",
    "天": "day",
    "日": "day",
    "周": "week",
    "星期": "week",
    "礼拜": "week",
    "月": "month",
    "季度": "quarter",
    "年": "year",
}
_HALVES: dict[Unit, tuple[Unit, int]] = {
    "hour": ("minute", 30),
    "month": ("day", 15),
    "year": ("month", 6),
}
_DAY_PARTS = {
    "凌晨": windows.DAWN,
    "早上": windows.MORNING,
    "早晨": windows.MORNING,
    "上午": windows.MORNING,
    "中午": windows.NOON,
    "下午": windows.AFTERNOON,
    "傍晚": windows.EVENING,
    "晚上": windows.NIGHT,
    "夜里": windows.NIGHT,
}
_A_FEW = (2, 5)

_START = r"(?<![\d.〇零一二两三四五六七八九十百千万亿萬億几数第每])"
_NUMBER = r"(?:\d{1,3}|[二三四五六七八九]?十[一二三四五六七八九]?|[一二两三四五六七八九])"
_NEAR_YEAR = (
    r"(?P<near>大前|(?<![目以之从当提年])前|(?<![过失])去|(?<![如至])今"
    r"|(?<![说证表声发])明|(?<![然以之最前年])后)年"
)
_YEAR = (
    rf"(?:{_START}(?<!公元前)(?P<year>(?:1[5-9]|20)\d\d|(?:一九|二[〇零])[〇零一二三四五六七八九]{{2}})"
    rf" ?年(?!代|的?历史|多)|{_NEAR_YEAR}(?![代龄轻]))"
)
_DAY = rf" ?(?P<day>{_NUMBER}) ?(?:[日号]? ?[到至~-] ?(?P<last>{_NUMBER}) ?)?[日号]"
_WHICH = (
    r"(?P<which>上上|下下|(?<![马加以晚早线网])上|(?<![日版基成根脚文样])本|这|(?<![一以线剩])下)"
)
_WEEK = "(?:周|星期|礼拜)"
_WEEKDAY = r"(?P<weekday>[一二三四五六日天末])(?![次遍])"
_AMOUNT = rf"(?P<count>{_NUMBER}|几|半) ?个?(?P<unit>{'|'.join(_UNITS)})"

_WRITTEN_TENS = re.compile(r"(\d?)十(\d?)")
_WRITTEN_WEEKDAY = re.compile(r"\(?(?:星期|礼拜|禮拜|周|週)[一二三四五六日天]\)?")
_WRITTEN_DATE = re.compile(r"(\d{4}) ?年 ?(?:(\d\d?) ?月 ?(?:(\d\d?) ?[日号號]?)?)?")
_WRITTEN_CLOCK = re.compile(r"(\d\d?)[点點时時][钟鐘整]?(?:(半)|(\d\d?)分?(?:(\d\d?)秒)?)?")
_WRITTEN_DAY_PART = re.compile(r"(凌晨|早上|早晨|上午|中午|下午|傍晚|晚上) ?(\d\d?)(?=:)")


def date_in_digits(text: str) -> str:
    text = _WRITTEN_WEEKDAY.sub(" ", text).translate(_DIGITS)
    text = _WRITTEN_TENS.sub(lambda m: f"{m[1] or 1}{m[2] or 0}", text)
    text = _WRITTEN_DATE.sub(lambda m: f"{m[1]}-{m[2] or 1:0>2}-{m[3] or 1:0>2} ", text)
    text = _WRITTEN_CLOCK.sub(lambda m: f"{m[1]}:{30 if m[2] else m[3] or 0}:{m[4] or 0}", text)
    return _WRITTEN_DAY_PART.sub(_hour_of_day, text)


def _hour_of_day(match: re.Match[str]) -> str:
    part, hour = match[1], int(match[2])
    if part == "凌晨":
        return f" {hour % 12}"
    afternoon = part in {"下午", "傍晚", "晚上"} or (part == "中午" and hour < 6)
    return f" {hour + 12 if afternoon and hour < 12 else hour}"


def _number(text: str) -> int:
    tens, has_ten, ones = text.translate(_DIGITS).partition("十")
    return int(tens or 1) * 10 + int(ones or 0) if has_ten else int(tens)


def _year(match: Match, now: datetime) -> int | None:
    if match["near"]:
        return now.year + _YEARS[match["near"]]
    return _number(match["year"]) if match["year"] else None


def _amount(match: Match) -> tuple[Unit, int, int]:
    unit = _UNITS[match["unit"]]
    if match["count"] == "半":
        unit, count = _HALVES.get(unit, (unit, 1))
        return unit, count, count
    return (unit, *(_A_FEW if match["count"] == "几" else (_number(match["count"]),) * 2))


def _days(match: Match, now: datetime, year: int | None, month: int) -> Window:
    return windows.days(now, year, month, _number(match["day"]), _number(match["last"] or "0"))


def _read_date(match: Match, now: datetime) -> Window:
    year, month = _year(match, now), _number(match["month"])
    window = _days(match, now, year, month) if match["day"] else windows.months(now, year, month)
    return replace(window, relative=bool(match["near"]))


def _read_year(match: Match, now: datetime) -> Window | None:
    year = _year(match, now)
    # 2000年前 is two thousand years ago far more often than it is before 2000.
    is_count = match["year"] and match.string.startswith(("前", "来"), match.end())
    if year is None or not windows.is_plausible_year(now, year) or (is_count and year % 100 == 0):
        return None
    return replace(windows.months(now, year, 1, 12), relative=bool(match["near"]))


def _read_months(match: Match, now: datetime) -> Window:
    if match["half"]:
        first, count = (1 if match["half"] == "上" else 7), 6
    elif match["season"]:
        first, count = _SEASONS[match["season"]], 3
    else:
        first, count = _number(match["quarter"] or match["q"]) * 3 - 2, 3
    window = windows.months(now, _year(match, now), first, count)
    return replace(window, relative=bool(match["near"]))


def _read_named_day(match: Match, now: datetime) -> Window:
    day = windows.unit_at(now, "day", _DAYS[match["name"]])
    if match["part"] in {"天", "日"}:
        return day
    return windows.hours_of(day, windows.MORNING if match["part"] == "早" else windows.NIGHT)


def _read_weekday(match: Match, now: datetime) -> Window:
    name = match["weekday"].replace("天", "日")
    weekday, length = (windows.SATURDAY, 2) if name == "末" else ("一二三四五六日".index(name), 1)
    if match["which"]:
        return windows.weekday_in_week(now, weekday, _OFFSETS[match["which"]], length)
    return windows.weekday_near(now, weekday, 0, length)


def _read_near_unit(match: Match, now: datetime) -> Window:
    window = windows.unit_at(now, _UNITS[match["unit"]], _OFFSETS[match["which"]])
    if match["day"] and match["unit"] == "月":
        return replace(_days(match, now, window.start.year, window.start.month), relative=True)
    return window


def _read_trailing(match: Match, now: datetime) -> Window:
    unit, _, most = _amount(match)
    return windows.trailing(now, unit, most)


def _part_of_day(match: Match, window: Window) -> Window | None:
    is_day = (window.end - window.start).days == 1
    return windows.hours_of(window, _DAY_PARTS[match["part"]]) if is_day else None


_RULES = (
    Rule(
        rf"(?:{_YEAR}的? ?|{_START})(?P<month>{_NUMBER}) ?月(?!天|饼|亮|光|薪)份?(?:{_DAY})?",
        _read_date,
        "月",
    ),
    Rule(_YEAR, _read_year, "年"),
    Rule(
        rf"(?:{_YEAR}的? ?|(?![春夏秋冬q]){_START})"
        r"(?:(?P<half>[上下])半年|(?P<season>[春夏秋冬])[天季]"
        r"|第?(?P<quarter>[1-4一二三四])季度|q(?P<q>[1-4]))",
        _read_months,
        "年|季",
    ),
    Rule(
        r"(?P<name>大[前后]|(?<![目以之从当提眼])前(?=天)|昨|(?<![如至])今|(?<![说证表声发聪])明"
        r"|(?<![然以之最前])后(?=天(?![性的])))(?P<part>天|日(?!头条|志)|晚|夜|早)",
        _read_named_day,
        "[前昨今明后]",
    ),
    Rule(rf"(?:{_WHICH}个?|{_START}(?<!个)(?!周末)){_WEEK}{_WEEKDAY}", _read_weekday, _WEEK),
    Rule(
        rf"{_WHICH}一?个?(?P<unit>{_WEEK}(?![期围边])|月(?![球亮])|季度)(?:{_DAY})?",
        _read_near_unit,
        "[周期拜月季]",
    ),
    Rule(
        rf"(?:最近|过去|(?<![将接附])近|这(?=[几两])|(?<![提目])前(?=[几两]天))的? ?{_AMOUNT}",
        _read_trailing,
        "[近去这前]",
    ),
    Rule(
        # 五月前 is "before May"; five months ago is 五个月前.
        rf"{_START}(?<!月)(?!{_NUMBER} ?月){_AMOUNT}[以之]?前",
        lambda match, now: windows.ago(now, *_amount(match)),
        "前",
    ),
)

GRAMMAR = Grammar(
    rules=_RULES,
    modifiers=(
        Modifier(rf"的? ?(?P<part>{'|'.join(_DAY_PARTS)})", _part_of_day, follows=True),
        Modifier(
            rf"[年月]?(?P<third>{'|'.join(_THIRDS)})(?![步始中层])",
            lambda match, window: windows.share_of(window, _THIRDS[match["third"]], 3),
            follows=True,
        ),
        Modifier(
            rf"的?(?:第(?P<week>[1-5一二三四五])|最后一)个?{_WEEK}",
            lambda match, window: windows.week_of(window, _number(match["week"] or "0") - 1),
            follows=True,
        ),
    ),
    openers=(
        Opener("以来|至今|到现在|起(?![床来飞草诉])", "since", follows=True),
        Opener("[以之]后|后(?![端台来面续])", "after", follows=True),
        Opener("[以之]前|前(?![端台往面后])", "before", follows=True),
        Opener("自从 ?", "since"),
        Opener("(?:截至|截止到?|直到) ?", "until"),
    ),
    ranges=(("从? ?", " ?[到至~-] ?"),),
)
