"""Numbers that hold for one model, because they were fitted to its output."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Calibration:
    """The first four are a logistic fit that tells answerable queries from off-topic ones, which
    `benchmarks/confidence.py` makes. The others are likenesses between two questions."""

    bias: float
    likeness: float
    coverage: float
    size: float
    related: float
    paraphrase: float
    synonym: float
    """Needed when each has a word that the other lacks: mostly those are two questions."""


_FITTED = {
    "ibm-granite/granite-embedding-97m-multilingual-r2": Calibration(
        bias=-4.6,
        likeness=23.5,
        coverage=5.6,
        size=-3.0,
        related=0.55,
        paraphrase=0.78,
        synonym=0.85,
    ),
    "sentence-transformers/all-MiniLM-L6-v2": Calibration(
        bias=-4.3,
        likeness=28.8,
        coverage=6.9,
        size=-3.5,
        related=0.55,
        paraphrase=0.82,
        synonym=0.93,
    ),
}
UNKNOWN = Calibration(
    bias=-2.8, likeness=14.0, coverage=5.0, size=-2.0, related=0.55, paraphrase=0.82, synonym=0.93
)
"""Likeness has about one scale under every model. This leans on it less, and is less sure."""


def calibration_of(model: str) -> Calibration:
    return _FITTED.get(model.partition("@")[0], UNKNOWN)
