"""Likeness: a cosine that is taken about the centre of each text's language.

Much of a vector says only which language its text is in, and that it is text at all. So plain
cosines favour the query's language, and some models give 0.75 to any two texts. With the centres
taken away, unrelated texts have a likeness near 0 under every model and in every pair of languages.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from sennit.models.protocols import Vectors
from sennit.text.languages import LANGUAGES, stored_name

Centres = Mapping[str, Vectors]
"""By a language's stored name."""


def find_centres(embed: Callable[[Sequence[str]], Vectors]) -> dict[str, Vectors]:
    known = [language for language in reversed(LANGUAGES) if language.everyday_texts]
    vectors = embed([text for language in known for text in language.everyday_texts])
    each = np.split(vectors, np.cumsum([len(language.everyday_texts) for language in known]))
    return {stored_name(it): rows.mean(axis=0) for it, rows in zip(known, each, strict=False)}


def centred(vectors: Vectors, languages: Sequence[str], centres: Centres) -> Vectors:
    """Unit rows, whose products are likenesses."""
    if centres:
        places = {name: place for place, name in enumerate(centres)}
        each = [places.get(name, places[""]) for name in languages]
        vectors = vectors - np.array(list(centres.values()))[each]
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9))
