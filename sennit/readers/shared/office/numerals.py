"""The numbers that a program puts before the items of a list."""

from sennit.text.languages.chinese_numerals import HEAVENLY_STEMS, counted

_ROMAN = {
    "M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40, "X": 10,
    "IX": 9, "V": 5, "IV": 4, "I": 1,
}  # fmt: skip
_SERIES = {"stems": HEAVENLY_STEMS, "①": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"}
_LARGEST = 999


def numeral(number: int, style: str, *, doubling: bool = True) -> str:
    """A style is named by its first number: 1, 01, a, A, i, I or ①; or "chinese" or "stems".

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
    if style == "chinese":
        return counted(number)
    return _SERIES.get(style, "")[number - 1 : number] or str(number)


def _roman(number: int) -> str:
    written = ""
    for letters, worth in _ROMAN.items():
        count, number = divmod(number, worth)
        written += letters * count
    return written
