"""A made-up vault of any size, from the words of a real corpus, and cheap vectors for it."""

import re
from collections import Counter

import numpy as np

from benchmarks.shared.timing import evenly
from sennit.core.config.settings import DEFAULT_MODELS
from sennit.graph.writing import index
from sennit.indexing.files.sync import sync
from sennit.indexing.vectors.workers import LocalWorkers

SECTIONS_PER_NOTE = 10
SENTENCES_PER_SECTION = 4
WORDS_PER_SENTENCE = 12
"""Together just long enough for a section to be a chunk of its own."""
WORDS_PER_QUERY = 7
NOTES_PER_FOLDER = 200
NAMES_PER_NOTE = 2
LINKED_SHARE = 0.2
CLUSTERS = 200


class Vault:
    """Words, names and link targets follow Zipf's law. There are more names in a larger vault."""

    def __init__(self, texts, chunks):
        counts = Counter(word for text in texts for word in re.findall(r"\b[A-Za-z]+\b", text))
        self._words = [word for word, _ in counts.most_common() if word.islower()]
        proper = [word for word in counts if word.istitle() and word.lower() not in counts]
        self.notes = max(1, chunks // SECTIONS_PER_NOTE)
        chance, names = np.random.default_rng(0), {}
        while len(names) < self.notes * NAMES_PER_NOTE:
            names[" ".join(proper[at] for at in chance.integers(len(proper), size=2))] = None
        self._names = list(names)
        self._titles = self._names[::NAMES_PER_NOTE]

    def path(self, note):
        return f"{note // NOTES_PER_FOLDER}/{self._titles[note]}.md"

    def text(self, note):
        return "\n\n".join(f"## {heading}\n\n{body}" for heading, body in self._sections(note))

    def write(self, folder):
        for note in range(self.notes):
            path = folder / self.path(note)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(self.text(note), encoding="utf-8")

    def queries(self, count):
        """A note's title, and some words from one of its sections."""
        chance, queries = np.random.default_rng(1), []
        for note in chance.integers(self.notes, size=count):
            _, body = self._sections(note)[chance.integers(SECTIONS_PER_NOTE)]
            queries.append(" ".join([self._titles[note], *body.lower().split()[:WORDS_PER_QUERY]]))
        return queries

    def _sections(self, note):
        chance, sections = np.random.default_rng([2, note]), []
        for _ in range(SECTIONS_PER_NOTE):
            sentences = [
                " ".join(_zipf(chance, self._words, WORDS_PER_SENTENCE)).capitalize()
                for _ in range(SENTENCES_PER_SECTION)
            ]
            sentences[1] += f" with {_zipf(chance, self._names, 1)[0]}"
            if chance.random() < LINKED_SHARE:
                sentences[2] += f" in [[{_zipf(chance, self._titles, 1)[0]}]]"
            heading = " ".join(_zipf(chance, self._words, 3)).capitalize()
            sections.append((heading, ". ".join(sentences) + "."))
        return sections


class ClusteredVectors(LocalWorkers):
    """Scatters vectors around a few real ones, so that a real query lies nearer to some."""

    def __init__(self, embedder, texts):
        self._centres = embedder.embed(evenly(texts, CLUSTERS))
        self._chance = np.random.default_rng(3)

    def embed(self, name, embedder, texts):
        centres = self._chance.choice(self._centres, len(texts))
        return _unit(centres + _unit(self._chance.standard_normal(centres.shape, np.float32)))


def index_without_embedding(memory, folder, texts):
    """The report of a whole run whose vectors are synthetic, and lie around those of `texts`."""
    embedder = memory._home.models.embedder(DEFAULT_MODELS.embedder)
    workers = ClusteredVectors(embedder, texts)
    with memory._writer() as run:
        run.workers = workers
        index(run, lambda run: sync(run, memory._group(None), [folder]))
    return run.report


def _zipf(chance, items, count):
    return [items[int(rank) - 1] for rank in (len(items) + 1) ** chance.random(count)]


def _unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)
