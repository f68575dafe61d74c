"""Numbers that hold for one model, because they were fitted to its output."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Fit:
    """A logistic fit that tells answerable queries from those whose answers were removed or that
    are off topic. `benchmarks/confidence.py` measures it."""

    bias: float
    together: float
    """The share of the query that the best hits hold between them."""
    alone: float
    """The most that one of them holds."""
    cosine: float
    odds: float = 0.0


@dataclass(frozen=True, slots=True)
class Calibration:
    typical_cosine: float
    """Stands in where there are no vectors, or the model cannot read the query."""
    agreed_cosine: float
    """From here up, the model agrees with a keyword match."""
    first_stage: Fit
    reranked: Fit


MINILM = Calibration(
    typical_cosine=0.5,
    agreed_cosine=0.45,
    first_stage=Fit(bias=-6.4, together=2.2, alone=3.0, cosine=6.5),
    reranked=Fit(bias=-4.3, together=1.3, alone=3.0, cosine=3.2, odds=0.21),
)
