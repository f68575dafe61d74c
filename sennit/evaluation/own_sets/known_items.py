"""Queries made by rule: a passage as someone might half remember it.

A quotation would be found by its words every time, and show only that keyword search works. So half
of its words give way to others of like meaning, which the home uses but the passage does not.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sennit.core.types.chunks import Chunk
from sennit.models.protocols import Embedder
from sennit.text.languages import in_language_of
from sennit.text.sentences import sentences
from sennit.text.terms import UNSPACED, is_content, terms

MIN_WORDS, MAX_WORDS = 4, 8
"""Of those that carry meaning; a typed question has about as many."""
MAX_VOCABULARY = 1500  # Each is embedded.
_RUN = re.compile(rf"([{UNSPACED}]+)|[^\W\d{UNSPACED}]+")


@dataclass(frozen=True, slots=True)
class _Word:
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def known_items(
    passages: Sequence[Chunk], embedder: Embedder, size: int
) -> list[tuple[Chunk, str]]:
    """The first `size` passages that have a long enough sentence, each with its query."""
    chosen = [(p, *best) for p in passages if (best := _best_sentence(p.text))][:size]
    if not chosen:
        return []
    used = Counter(
        w for p in passages for w in dict.fromkeys(w.text.lower() for w in _words(p.text))
    )
    others = [word for word, _ in used.most_common(MAX_VOCABULARY)]
    own = (word.text.lower() for _, _, words in chosen for word in words)
    rows = {word: row for row, word in enumerate(dict.fromkeys([*others, *own]))}
    vectors = embedder.embed(list(rows))
    stems = [terms(word)[-1] for word in others]
    made = []
    for passage, sentence, words in chosen:
        held = {*passage.terms.split(), *passage.context_terms.split()}
        free = [row for row, stem in enumerate(stems) if stem not in held]
        swaps = {}
        if free:
            likeness = vectors[[rows[word.text.lower()] for word in words]] @ vectors[free].T
            for _ in range(min((len(words) + 1) // 2, len(free))):
                word, other = np.unravel_index(likeness.argmax(), likeness.shape)
                swaps[words[word]] = others[free[other]]
                likeness[word] = likeness[:, other] = -np.inf
        made.append((passage, _reworded(sentence, words, swaps)))
    return made


def _best_sentence(text: str) -> tuple[str, list[_Word]] | None:
    """The first that is long enough for a full query, or else the longest."""
    cut = ((sentence, list(_words(sentence))[:MAX_WORDS]) for sentence in sentences(text))
    best = max(cut, key=lambda pair: len(pair[1]), default=None)
    return best if best and len(best[1]) >= MIN_WORDS else None


def _words(text: str) -> Iterator[_Word]:
    for run in _RUN.finditer(text):
        start = run.start()
        segment = in_language_of(run[0], lambda language: language.segment) if run[1] else None
        for word in segment(run[0]) if segment else [run[0]]:
            if (found := terms(word)) and is_content(found[-1]):
                yield _Word(word, start)
            start += len(word)


def _reworded(sentence: str, words: Sequence[_Word], swaps: dict[_Word, str]) -> str:
    pieces, start = [], 0
    for word in words:
        pieces += [sentence[start : word.start], swaps.get(word, word.text)]
        start = word.end
    return " ".join("".join(pieces).split())
