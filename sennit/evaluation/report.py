"""What an evaluation measured: as numbers, JSON, text, HTML or a data frame."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from html import escape
from importlib import import_module
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from rich.cells import cell_len

from sennit.core.errors import InputError, SennitError
from sennit.evaluation.significance import bootstrap_interval, randomisation_test

Rows = list[list[str]]


@dataclass(frozen=True, slots=True)
class Outcome:
    """One configuration's result on one query."""

    query: str
    metrics: Mapping[str, float]
    tokens: int
    milliseconds: float
    warnings: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Comparison:
    """A configuration's mean minus the baseline's, with a 95% interval."""

    config: str
    baseline: str
    metric: str
    difference: float
    interval: tuple[float, float]
    p_value: float
    """Two-sided, and not corrected for the number of comparisons."""


@dataclass(frozen=True, slots=True, repr=False)
class Report:
    outcomes: Mapping[str, Sequence[Outcome]]
    """By configuration; each holds the same queries in the same order."""
    notes: Sequence[str] = ()
    """What must be known to read the figures, such as who made the labels."""
    origin: str | None = None
    """For a set that was made from the home: `feedback`, `llm` or `rules`."""
    folder: Path | None = None
    """Where that set is saved."""

    @property
    def configs(self) -> tuple[str, ...]:
        return tuple(self.outcomes)

    @property
    def metrics(self) -> tuple[str, ...]:
        return tuple(self._of(self.configs[0])[0].metrics)

    def values(self, config: str, metric: str) -> list[float]:
        """A metric such as `recall@5`, query by query."""
        if metric not in self.metrics:
            raise InputError(f"unknown metric {metric!r}; use one of {', '.join(self.metrics)}")
        return [outcome.metrics[metric] for outcome in self._of(config)]

    def mean(self, config: str, metric: str) -> float:
        return fmean(self.values(config, metric))

    def tokens(self, config: str) -> float:
        return fmean(outcome.tokens for outcome in self._of(config))

    def latency(self, config: str, percentile: float = 50) -> float:
        """In milliseconds."""
        return float(np.percentile([o.milliseconds for o in self._of(config)], percentile))

    def warnings(self, config: str) -> dict[str, int]:
        """Each warning seen, and on how many queries."""
        seen = Counter(text for o in self._of(config) for text in dict.fromkeys(o.warnings))
        return dict(seen.most_common())

    def compare(
        self, baseline: str | None = None, metrics: Sequence[str] | None = None
    ) -> list[Comparison]:
        """Test every other configuration against the baseline, by default the first."""
        baseline = self.configs[0] if baseline is None else baseline
        return [
            self._compare(config, baseline, metric)
            for config in self.configs
            if config != baseline
            for metric in metrics or self.metrics
        ]

    def to_dict(
        self, *, per_query: bool = False, comparisons: Sequence[Comparison] = ()
    ) -> dict[str, Any]:
        configs: dict[str, dict[str, Any]] = {}
        for config, outcomes in self.outcomes.items():
            configs[config] = {**self._summary(config), "warnings": self.warnings(config)}
            if per_query:
                configs[config]["per_query"] = [asdict(outcome) for outcome in outcomes]
        result = {"queries": len(self._of(self.configs[0])), "configs": configs}
        if self.origin:
            result |= {"labels": self.origin, "folder": str(self.folder), "notes": list(self.notes)}
        return result | ({"comparisons": [asdict(c) for c in comparisons]} if comparisons else {})

    def to_table(
        self, metrics: Sequence[str] | None = None, *, comparisons: Sequence[Comparison] = ()
    ) -> str:
        """A row for each metric and a column for each configuration, then any warnings."""
        parts = ["\n".join(map(_printable, self.notes))] if self.notes else []
        parts.append(_aligned(self._rows(metrics)))
        if comparisons:
            parts.append(_aligned(_comparison_rows(comparisons)))
        if warnings := self._warning_lines():
            parts.append("\n".join(map(_printable, warnings)))
        return "\n\n".join(parts)

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each configuration."""
        try:
            pandas = import_module("pandas")
        except ImportError:
            raise SennitError("to_frame needs pandas; run `pip install pandas`") from None
        rows = {config: self._summary(config) for config in self.configs}
        return pandas.DataFrame.from_dict(rows, orient="index").rename_axis("config")

    def __repr__(self) -> str:
        return self.to_table()

    def _repr_html_(self) -> str:
        head, *body = self._rows(None)
        rows = _html_row("th", head) + "".join(_html_row("td", row) for row in body)
        warnings = "".join(f"<p>{escape(line)}</p>" for line in self._warning_lines())
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes)
        return f"{notes}<table>{rows}</table>{warnings}"

    def _of(self, config: str) -> Sequence[Outcome]:
        if config not in self.outcomes:
            known = ", ".join(self.configs)
            raise InputError(f"unknown configuration {config!r}; use one of {known}")
        return self.outcomes[config]

    def _compare(self, config: str, baseline: str, metric: str) -> Comparison:
        before, after = self.values(baseline, metric), self.values(config, metric)
        interval, p_value = bootstrap_interval(before, after), randomisation_test(before, after)
        return Comparison(config, baseline, metric, fmean(after) - fmean(before), interval, p_value)

    def _summary(self, config: str) -> dict[str, float]:
        return {metric: self.mean(config, metric) for metric in self.metrics} | {
            "tokens": self.tokens(config),
            "p50_ms": self.latency(config, 50),
            "p95_ms": self.latency(config, 95),
        }

    def _rows(self, metrics: Sequence[str] | None) -> Rows:
        configs = self.configs
        return [
            [f"{len(self._of(configs[0]))} queries", *configs],
            *([m, *(f"{self.mean(c, m):.3f}" for c in configs)] for m in metrics or self.metrics),
            ["tokens", *(f"{self.tokens(c):.0f}" for c in configs)],
            *([f"p{p} ms", *(f"{self.latency(c, p):.1f}" for c in configs)] for p in (50, 95)),
        ]

    def _warning_lines(self) -> list[str]:
        return [
            f"{config} warned on {count} of {len(outcomes)} queries: {text}"
            for config, outcomes in self.outcomes.items()
            for text, count in self.warnings(config).items()
        ]


def _comparison_rows(comparisons: Sequence[Comparison]) -> Rows:
    return [["comparison", "metric", "difference", "95% interval", "p"]] + [
        [
            f"{c.config} - {c.baseline}",
            c.metric,
            f"{c.difference:+.3f}",
            f"{c.interval[0]:+.3f} to {c.interval[1]:+.3f}",
            f"{c.p_value:.4f}",
        ]
        for c in comparisons
    ]


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _aligned(rows: Rows) -> str:
    """Pad by terminal cells, of which a Chinese character fills two."""
    rows = [[_printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        pads = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        numbers = (pad + cell for pad, cell in zip(pads[1:], row[1:], strict=True))
        lines.append("  ".join([row[0] + pads[0], *numbers]))
    return "\n".join(lines)


def _html_row(tag: str, cells: Sequence[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"
