"""Sentence boundaries."""

import re

from sennit.text.languages import compiled, language_cache, word_list

_ABBREVIATIONS = word_list(lambda language: language.abbreviation_words)


@language_cache
def _end() -> re.Pattern[str]:
    unabbreviated = "".join(rf"(?<!\b{re.escape(word)}.)" for word in _ABBREVIATIONS())
    return compiled(
        r"[。！？；][”’」』）]?[ \t]*"
        rf"|[.!?](?<!\b[A-Z].){unabbreviated}[\"'”’)\]]?[ \t]+(?![a-z ])|\n+"
    )


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Start and end of each sentence or line. Together they cover the text."""
    ends = [match.end() for match in _end().finditer(text)]
    if not ends or ends[-1] < len(text):
        ends.append(len(text))
    return list(zip([0, *ends], ends, strict=False))


def sentences(text: str) -> list[str]:
    return [s for start, end in sentence_spans(text) if (s := text[start:end].strip())]
