"""Whether some words surely name a thing. Search may follow a guess, but no edge claims one."""

import re
from collections.abc import Container
from functools import cached_property
from itertools import accumulate

from sennit.text.languages import LANGUAGES, compiled, cue, standard, stop_words, word_list
from sennit.text.names import Span, follows_prose, without_qualifier
from sennit.text.terms import UNSPACED

_NOT_PROSE = re.compile(
    r"(?ms:^[ \t>]*(```|~~~)(?!ad-)[^`\n]*$.*?(?:^[ \t>]*\1|\Z))"
    r"|`[^`\n]+`|\[\[[^\[\]\n]+\]\]|\[![\w-]+\]|\]\([^()\s]*\)|</?[a-z][^<>\n]*>"
    r"|://[^\s)\]>，。]+"
)
"""Code, wikilinks, callouts' kinds, links' targets, HTML tags and URLs."""
_HEADING = re.compile(r"(?m)^#{1,6} .*")
_PAUSE = re.compile(r"[,;:!?|()\[\]/，。；：！？、（）]|\n\W")
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_LOWER_CASE = re.compile(r"(?<= )[a-z]+(?![\w@/-]|\.\w)")
_TWO_LETTERS = re.compile(f"[{UNSPACED}] [{UNSPACED}]")
_PROSE_NEXT = re.compile(rf" [a-z]|['’]s\b| ?[{UNSPACED}]")
_HYPHENATED = re.compile(r"-[a-z]")
_OPENERS = word_list(lambda language: language.opener_words)
_SURE_NAME = cue(lambda language: language.sure_name)
_AFTER_NAME = cue(lambda language: language.after_name)


class Evidence:
    """What one passage's text shows."""

    def __init__(self, text: str) -> None:
        self._text = text

    def is_prose(self, span: Span) -> bool:
        return not any(self._not_prose[span.start : span.end])

    def lower_case_words(self) -> set[str]:
        return {m[0] for m in _LOWER_CASE.finditer(self._text) if not self._not_prose[m.start()]}

    def shows_a_name(self, span: Span, ordinary: Container[str]) -> bool:
        """Whether a likely name stands where nothing else explains its look. Headings, labels and
        a sentence's first word have capitals anyway, and a tagger takes many nouns for names.

        `ordinary` holds the words that the source also writes in lower case.
        """
        text, written = self._text, self._text[span.start : span.end]
        if not self.is_prose(span):
            return False
        if written.lower() == written or _UNSPACED_RUN.search(written):
            return bool(_SURE_NAME().fullmatch(written) or _AFTER_NAME().match(text, span.end))
        if self._headings[span.start] or span.key.rpartition(" ")[2] in stop_words():
            return False
        first, _, rest = written.partition(" ")
        is_ordinary = first.istitle() and first.lower() in ordinary
        if follows_prose(text, span.start):
            return bool(rest) or not is_ordinary
        is_opener = is_ordinary or first.lower() in _OPENERS()
        return not is_opener and bool(_PROSE_NEXT.match(text, span.end))

    def means(self, span: Span, name: str, *, is_alias: bool) -> bool:
        """Whether words that match a known name are more than ordinary words that happen to."""
        text, written = self._text, self._text[span.start : span.end]
        if not self.is_prose(span) or not set(_PAUSE.findall(written)) <= set(name):
            return False
        if span.start in self._inside_words or span.end in self._inside_words:
            return False
        if written.rpartition(" ")[2].islower() and _HYPHENATED.match(text, span.end):
            return False
        if " " in span.key or not written.isalpha() or not written[1:].islower():
            return True
        if _UNSPACED_RUN.search(text, max(0, span.start - 2), span.end + 2):
            return not is_alias  # A borrowed word is a term, whatever its case.
        if written.islower():
            return False
        return follows_prose(text, span.start) or written == without_qualifier(name)

    @cached_property
    def _not_prose(self) -> bytearray:
        return _covered(_NOT_PROSE, self._text)

    @cached_property
    def _headings(self) -> bytearray:
        return _covered(_HEADING, self._text)

    @cached_property
    def _inside_words(self) -> set[int]:
        """The places between two letters of one word, where no space shows the words."""
        inside: set[int] = set()
        for language in () if self._text.isascii() else LANGUAGES:
            if not (language.letters and language.segment):
                continue
            for run in compiled(f"[{language.letters}]{{2,}}").finditer(self._text):
                lengths = map(len, language.segment(standard(run[0])))
                inside |= set(range(*run.span())) - set(accumulate(lengths, initial=run.start()))
        return inside


def is_slight(key: str) -> bool:
    """Whether a name is a number, a date, or as short as most words of an unspaced script. Where
    no page has such a name, one link or card that does says little about other text."""
    return not any(map(str.isalpha, key)) or bool(_TWO_LETTERS.fullmatch(key))


def _covered(pattern: re.Pattern[str], text: str) -> bytearray:
    flags = bytearray(len(text))
    for match in pattern.finditer(text):
        flags[match.start() : match.end()] = b"\1" * len(match[0])
    return flags
