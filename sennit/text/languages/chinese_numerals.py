"""How Chinese numbers the items of a list."""

HEAVENLY_STEMS = "甲乙丙丁戊己庚辛壬癸"
_DIGITS = "零一二三四五六七八九"


def counted(number: int) -> str:
    """For 1 to 999."""
    places = zip(f"{number:03}", ("百", "十", ""), strict=True)
    written = "".join(_DIGITS[int(digit)] + unit * (digit != "0") for digit, unit in places)
    return written.strip("零").removeprefix("一" if 10 <= number < 20 else "")
