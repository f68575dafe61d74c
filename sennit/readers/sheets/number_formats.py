"""A number as Excel shows it under a format code. Its libraries give the code, and apply none.

A date is written year first whatever its code says, since `01/02/24` has two readings.
"""

import math
import operator
import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from functools import lru_cache

# The codes that have a number and no text, because they differ by locale. East Asia's are dates.
_LOCAL_DATES = frozenset({*range(27, 32), 36, *range(50, 59), *range(71, 75), 81})
_LOCAL_TIMES = frozenset({*range(32, 36), *range(75, 81)})
_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|.', re.IGNORECASE | re.DOTALL
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    "<=": operator.le, ">=": operator.ge, "<>": operator.ne, "<": operator.lt, ">": operator.gt,
    "=": operator.eq,
}  # fmt: skip
_ELAPSED = re.compile(r"\[(?:h+|m+|s+)\]", re.IGNORECASE)
_FRACTION = re.compile(r"(?P<whole>[0#?]+ +)?[0#?]+ */ *(?:(?P<fixed>[1-9]\d*)|(?P<free>[0#?]+))")
_THOUSANDS = re.compile(r"(?<=\d)(?=(?:\d{3})+$)")
_DIGITS = frozenset("0#?")
_LONGEST_CODE = 255
_DAY = 86_400


def local_code(number: int) -> str | None:
    return "y-m-d" if number in _LOCAL_DATES else "h:m:s" if number in _LOCAL_TIMES else None


def shown(value: float, code: str, *, from_1904: bool = False) -> str:
    if not math.isfinite(value):
        return str(value)
    tokens, signed = _section(value, _sections(code[:_LONGEST_CODE]))
    bare = "".join(token.lower() if len(token) == 1 else " " for token in tokens)
    if any(map(_ELAPSED.fullmatch, tokens)):
        return "-" * (value < 0) + _clock(
            abs(value) * _DAY, bare + "s" * ("h" not in str(tokens).lower())
        )
    if re.search("[ymdhs]|aaa", bare):
        return _moment(value, bare, from_1904)
    text = " ".join(_number(abs(value), tokens, bare).split())
    return f"-{text}" if signed and value < 0 and re.search("[1-9]", text) else text


@lru_cache(maxsize=1000)
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections[:3]


def _section(value: float, sections: Sequence[list[str]]) -> tuple[list[str], bool]:
    """The part of the code for this value, and whether a minus is left for us to write."""
    conditions = [next(filter(None, map(_CONDITION.fullmatch, s)), None) for s in sections]
    if any(conditions):
        for tokens, test in zip(sections, conditions, strict=True):
            if not test or _COMPARISONS[test[1]](value, float(test[2])):
                return tokens, not {"-", "(", "\\-", "\\("} & set(tokens)
        return ["General"], True
    index = 1 if value < 0 else 2 if value == 0 else 0
    if index >= len(sections) or "@" in sections[index]:
        index = 0
    return sections[index], not index


def _moment(serial: float, bare: str, from_1904: bool) -> str:
    has_time = bool(re.search("[hs]", bare))
    has_date = bool(re.search("[yd]|aaa", bare)) or not has_time
    if not 0 <= serial < 2_957_000:
        return _general(serial)
    days, seconds = divmod(round(serial * _DAY, 3), _DAY)
    # Excel counts a 29th of February in 1900.
    epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30 + (days < 60))  # noqa: DTZ001
    date = (epoch + timedelta(days)).date().isoformat()
    if "y" in bare and "d" not in bare:
        date = date[: 7 if "m" in bare else 4]
    return " ".join([date] * has_date + [_clock(seconds, bare).zfill(5)] * has_time)


def _clock(seconds: float, bare: str) -> str:
    places = len(found[1]) if (found := re.search(r"s\.(0{1,3})", bare)) else 0
    minutes, second = divmod(round(seconds, places), 60)
    text = f"{int(minutes // 60):02}:{int(minutes % 60):02}"
    return f"{text}:{second:0{2 + bool(places) + places}.{places}f}" if "s" in bare else text


def _number(value: float, tokens: Sequence[str], bare: str) -> str:
    slots = [n for n, token in enumerate(tokens) if token in _DIGITS]
    if not slots:
        return "".join(
            _general(value) if t.lower() in {"general", "@"} else _literal(t) for t in tokens
        )
    if fraction := _FRACTION.search(bare):
        (start, end), text = fraction.span(), _fraction(value, fraction)
    else:
        start, end = slots[0] - (bare[slots[0] - 1 : slots[0]] == "."), slots[-1] + 1
        commas = len(bare[end:]) - len(bare[end:].lstrip(","))
        exact = Decimal(f"{value:.15g}").scaleb(2 * bare.count("%") - 3 * commas)
        text, end = _scientific(exact, tokens[start:end]), end + commas
    return "".join((*map(_literal, tokens[:start]), text, *map(_literal, tokens[end:])))


def _scientific(value: Decimal, tokens: Sequence[str]) -> str:
    at = next((n for n, token in enumerate(tokens) if token.lower() in {"e+", "e-"}), None)
    if at is None:
        return _fixed(value, tokens)
    step = max(1, len("".join(tokens[:at]).partition(".")[0]))
    power = value.adjusted() // step * step if value else 0
    sign = "-" if power < 0 else "+" * tokens[at].endswith("+")
    return f"{_fixed(value.scaleb(-power), tokens[:at])}E{sign}{abs(power):0{len(tokens) - at - 1}}"


def _fixed(value: Decimal, tokens: Sequence[str]) -> str:
    point = tokens.index(".") if "." in tokens else len(tokens)
    before, after = tokens[:point], [token for token in tokens[point:] if token in _DIGITS]
    rounded = value.scaleb(len(after)).to_integral_value(ROUND_HALF_UP)
    digits = f"{rounded:f}".zfill(len(after) + 1)
    cut = len(digits) - len(after)
    whole = digits[:cut].lstrip("0").zfill(before.count("0")) or "0" * bool(rounded)
    decimals = digits[cut:].rstrip("0").ljust(after.count("0"), "0")
    whole = _THOUSANDS.sub(",", whole) if "," in before else _fill(whole, before)
    return f"{whole}.{decimals}" if decimals else whole


def _fill(digits: str, tokens: Sequence[str]) -> str:
    """From the right, around what stands between them, as in a telephone number."""
    written = ""
    for token in reversed(tokens):
        if token in _DIGITS:
            digits, written = digits[:-1], digits[-1:] + written
        else:
            written = _literal(token) + written
    return digits + written


def _fraction(value: float, code: re.Match[str]) -> str:
    if code["fixed"]:
        top, bottom = round(value * int(code["fixed"])), int(code["fixed"])
    else:
        top, bottom = (
            Fraction(value).limit_denominator(10 ** len(code["free"]) - 1).as_integer_ratio()
        )
    whole, top = divmod(top, bottom) if code["whole"] else (0, top)
    return f"{whole or ''} {top}/{bottom}".strip() if top else str(whole)


def _literal(token: str) -> str:
    if len(token) == 1:
        return token
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token[1] == "$" else ""
    return {'"': token[1:-1], "\\": token[1:]}.get(token[0], "")


def _general(value: float) -> str:
    return f"{value:.15g}".upper()
