"""Draws quality against latency from the last run of `benchmarks.speed`.

python -m benchmarks.plot [RESULTS.json] [--measure ndcg@10] [--output FILE.png]
"""

import argparse
import json
from itertools import groupby
from pathlib import Path

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator, StrMethodFormatter
from matplotlib.transforms import Bbox

from benchmarks.shared.peers import FLOAT
from benchmarks.shared.timing import WORK

MEASURES = {"recall@5": "Recall@5, %", "ndcg@10": "nDCG@10 × 100"}
COLOURS = {"Sennit": "#0b62a4", "LangChain": "#b4570b", "Haystack": "#2c7a55"}
GREY, PALE = "#5f6368", "#e4e6e8"
SPOTS = (
    ((0, 9), "center", "bottom"),
    ((0, -9), "center", "top"),
    ((9, 0), "left", "center"),
    ((-9, 0), "right", "center"),
    ((0, 34), "center", "bottom"),
    ((0, -34), "center", "top"),
)
"""Where a label may go, best first: its offset in points, and its alignment."""
DOT_PIXELS = 24


def draw(results, measure):
    figure = Figure(figsize=(10, 5.6), dpi=160)
    FigureCanvasAgg(figure)
    axes = figure.add_axes((0.08, 0.12, 0.89, 0.72))
    points = {name: (row["p50"], 100 * row[measure]) for name, row in results["systems"].items()}
    for (stack, in_float), names in groupby(points, lambda name: (_stack(name), FLOAT in name)):
        colour, line = COLOURS.get(stack, GREY), [points[name] for name in names]
        axes.plot(*zip(*line, strict=True), color=colour, alpha=0.25, linewidth=1.2)
        axes.scatter(
            *zip(*line, strict=True),
            edgecolor=colour,
            facecolor="white" if in_float else colour,
            s=48,
            zorder=3,
        )
    _style(axes, measure)
    _label(axes, points)
    figure.text(0.08, 0.94, "Retrieval quality against search time", size=13, weight="bold")
    figure.text(
        0.08,
        0.89,
        f"{results['set']}, {results['records']:,} records, {results['queries']} queries; "
        f"the same models; {results['machine'].partition(',')[0]}. Up and left is better.",
        size=9,
        color=GREY,
    )
    return figure


def _stack(name):
    return name.split()[0]


def _style(axes, measure):
    axes.set_xscale("log")
    axes.margins(0.14, 0.22)
    axes.set_yticks([tick for tick in axes.get_yticks()[1:-1] if tick <= 100])
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    axes.set_xlabel("Median search time, ms (log scale)", color=GREY)
    axes.set_ylabel(MEASURES[measure], color=GREY)
    axes.tick_params(colors=GREY, length=0, labelsize=9)
    axes.grid(color=PALE, linewidth=0.7)
    axes.set_axisbelow(True)
    axes.spines[:].set_visible(False)


def _label(axes, points):
    """Each label takes the first spot where it covers the fewest dots and other labels."""
    axes.figure.canvas.draw()
    width, height = axes.figure.bbox.size
    margins = [Bbox.from_bounds(left, 0, axes.bbox.x0, height) for left in (0, width)]
    taken = margins + [
        Bbox.from_bounds(x, y, 0, 0).padded(DOT_PIXELS / 2)
        for x, y in axes.transData.transform(list(points.values()))
    ]
    for name, (milliseconds, quality) in sorted(points.items(), key=lambda point: point[1]):
        tried = [
            axes.annotate(
                f"{name}\n{quality:.1f} in {milliseconds:,.0f} ms",
                (milliseconds, quality),
                offset,
                textcoords="offset points",
                ha=across,
                va=upright,
                size=8.5,
                color=COLOURS.get(_stack(name), GREY),
            )
            for offset, across, upright in SPOTS
        ]
        best = min(tried, key=lambda label: label.get_window_extent().count_overlaps(taken))
        taken.append(best.get_window_extent().padded(4))
        for label in tried:
            label.set_visible(label is best)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="?", default=WORK / "results" / "speed.json")
    parser.add_argument("--measure", choices=MEASURES, default="recall@5")
    parser.add_argument("--output", type=Path, default=Path("docs/images/quality-latency.png"))
    arguments = parser.parse_args()
    if not arguments.results.exists():
        raise SystemExit(f"there is no {arguments.results}: run `python -m benchmarks.speed` first")
    results = json.loads(arguments.results.read_text(encoding="utf-8"))
    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    draw(results, arguments.measure).savefig(arguments.output)
    print(f"Drew {arguments.output}.")


if __name__ == "__main__":
    main()
