"""The numbers that a program puts before the items of a list."""

_ROMAN = {
    "M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40, "X": 10,
    "IX": 9, "V": 5, "IV": 4, "I": 1,
}  # fmt: skip
_SERIES = {"甲": "甲乙丙丁戊己庚辛壬癸", "①": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"}
_DIGITS = "零一二三四五六七八九"
_LARGEST = 999


def numeral(number: int, style: str, *, doubling: bool = True) -> str:
    """A style is named by its first number: 1, 01, a, A, i, I, 一, 甲 or ①.

    After z, Office doubles its letters (aa, bb), and a browser counts on (aa, ab).
    """
    if style == "01":
        return f"{number:02}"
    if not 0 < number <= _LARGEST:
        return str(number)
    if style in {"a", "A"}:
        rounds, index = divmod(number - 1, 26)
        letter = chr(ord(style) + index)
        if doubling or not rounds:
            return letter * (rounds + 1)
        return numeral(rounds, style, doubling=False) + letter
    if style in {"i", "I"}:
        return _roman(number) if style == "I" else _roman(number).lower()
    if style == "一":
        return _chinese(number)
    return _SERIES.get(style, "")[number - 1 : number] or str(number)


def _roman(number: int) -> str:
    written = ""
    for letters, worth in _ROMAN.items():
        count, number = divmod(number, worth)
        written += letters * count
    return written


def _chinese(number: int) -> str:
    places = zip(f"{number:03}", ("百", "十", ""), strict=True)
    written = "".join(_DIGITS[int(digit)] + unit * (digit != "0") for digit, unit in places)
    return written.strip("零").removeprefix("一" if 10 <= number < 20 else "")
