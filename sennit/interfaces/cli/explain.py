"""A result's trace, as text."""

from collections.abc import Iterator
from typing import Any

from sennit.core.lines import one_line
from sennit.interfaces.cli.output import table


def explanation(result: dict[str, Any]) -> str:
    trace = result["trace"]
    nodes = [
        [n["node"], f"round {n['round']}", f"{n['ms']:.1f} ms", _details(n)] for n in trace["nodes"]
    ]
    lines = [f"Confidence {result['confidence']:.2f}, {result['tokens']} tokens", table(nodes)]
    for rank, hit in enumerate(result["hits"], 1):
        lines.append(
            f"\n{rank}. {one_line(hit['source'])}  (score {hit['score']:.3f}, id {hit['id']})"
        )
        lines += [f"   {line}" for line in table(_reasons(trace["hits"][hit["id"]])).splitlines()]
    return "\n".join(lines)


def _reasons(why: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for name, place in why["lists"].items():
        yield f"{place['store']}/{name}", f"#{place['rank']} ({place['score']:.3f})"
    yield "ranks", " → ".join(f"{step['node']} #{step['rank']}" for step in why["nodes"])
    yield "score", ", ".join(f"{name} {part:+.3f}" for name, part in why["signals"].items())
    if why["cross_encoder"] is not None:
        yield "cross-encoder", f"{why['cross_encoder']:+.2f} log-odds"
    if why["path"]:
        yield "path", " → ".join(why["path"])


def _details(node: dict[str, Any]) -> str:
    def text(value: object) -> str:
        if isinstance(value, dict):
            return "(" + ", ".join(f"{name} {text(inner)}" for name, inner in value.items()) + ")"
        return " ".join(map(str, value)) if isinstance(value, list) else str(value)

    shown = {k: v for k, v in node.items() if v and k not in {"node", "round", "ms"}}
    return "; ".join(f"{name}: {text(value)}" for name, value in shown.items())
