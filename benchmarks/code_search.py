"""Code search on semble's queries: ranking, tokens against ripgrep, and the result cache.

Usage: python -m benchmarks.code_search DATA/code-queries
"""

import argparse
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean, median

from benchmarks.code_labels import Question, ndcg, read_questions
from benchmarks.repositories import Repo, fetch
from sennit import Sennit
from sennit.core.types.results import SearchResult
from sennit.models.tokens import TokenCounter
from sennit.text.languages import stop_words

WORK = Path(".benchmarks")
SEARCHES = 300
SEARCHES_PER_WRITE = (200, 50, 20)
ASKS_AGAIN = 0.25
RECENT = 5


@dataclass(frozen=True, slots=True)
class Outcome:
    held_out: bool
    ndcg: float
    tokens: int
    ripgrep_tokens: int


def measure(memory: Sennit, repo: Repo, question: Question) -> Outcome:
    result = memory.search(question.text)
    ranking = [(repo.label(hit.source), hit.lines) for hit in result.hits]
    baseline = ripgrep_tokens(repo, question)
    read = tokens_to_first_hit(result, repo, question)
    # A reader who finds nothing in the context has read all of it, and still has to grep.
    tokens = result.tokens + baseline if read is None else read
    return Outcome(question.held_out, ndcg(question, ranking), tokens, baseline)


def tokens_to_first_hit(result: SearchResult, repo: Repo, question: Question) -> int | None:
    """The context up to the end of the first citation that is relevant."""
    relevant = [
        hit.citation
        for hit in result.hits
        if hit.citation
        and any(t.holds(repo.label(hit.source), hit.lines) for t in question.targets)
    ]
    if not relevant:
        return None
    return TokenCounter().count(result.context.partition(f"\n\n[{min(relevant) + 1}] ")[0])


def ripgrep_tokens(repo: Repo, question: Question) -> int:
    """Whole files up to the first relevant one, those that hold most of the query's words first."""
    words = {w for w in re.findall(r"\w+", question.text.lower()) if w not in stop_words()}
    distinct: Counter[str] = Counter()
    lines: Counter[str] = Counter()
    for word in words:
        command = ["rg", "--count", "--no-ignore", "-iF", "--", word, repo.folder.name]
        found = subprocess.run(
            command, cwd=repo.folder.parent, capture_output=True, text=True, check=False
        )
        for line in found.stdout.splitlines():
            source, _, count = line.rpartition(":")
            distinct[source] += 1
            lines[source] += int(count)
    total, wanted = 0, {target.path for target in question.targets}
    for source in sorted(distinct, key=lambda s: (-distinct[s], -lines[s], s)):
        total += _file_tokens(repo.folder.parent / source)
        if repo.label(source) in wanted:
            break
    return total


@cache
def _file_tokens(path: Path) -> int:
    return TokenCounter().count(path.read_text(encoding="utf-8", errors="replace"))


def cache_hit_rate(repo: Repo, queries: Sequence[str], searches_per_write: int) -> float:
    """A quarter of searches repeat one of the last five. The rest follow Zipf's law over the
    queries. Now and then a file is edited and indexed, which empties the cache."""
    chance = random.Random(0)
    popularity = [1 / rank for rank in range(1, len(queries) + 1)]
    asked: list[str] = []
    cached = 0
    with tempfile.TemporaryDirectory() as scratch, Sennit(Path(scratch) / "home") as memory:
        folder = shutil.copytree(repo.folder, Path(scratch) / repo.folder.name)
        files = sorted(path for path in folder.rglob("*.*") if path.is_file())
        memory.index(folder)
        for turn in range(SEARCHES):
            if chance.random() < 1 / searches_per_write:
                with chance.choice(files).open("a", encoding="utf-8") as file:
                    file.write(f"\nconst edit{turn} = {turn};\n")
                memory.index(folder)
            again = asked and chance.random() < ASKS_AGAIN
            choices = (
                chance.choices(asked[-RECENT:]) if again else chance.choices(queries, popularity)
            )
            asked.append(choices[0])
            cached += bool(memory.search(asked[-1], profile="fast").trace.get("cached"))
    return cached / SEARCHES


def _figures(outcomes: Sequence[Outcome]) -> list[float]:
    return [
        mean(o.ndcg for o in outcomes),
        mean(o.ndcg for o in outcomes if not o.held_out),
        mean(o.ndcg for o in outcomes if o.held_out),
        mean(o.tokens for o in outcomes),
        mean(o.ripgrep_tokens for o in outcomes),
    ]


def _row(name: str, figures: Sequence[float]) -> str:
    *scores, ours, theirs = figures
    cells = [
        *(f"{s:.3f}" for s in scores),
        f"{ours:,.0f}",
        f"{theirs:,.0f}",
        f"{ours / theirs:.1%}",
    ]
    return f"| {name} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("queries", type=Path, help="the folder with click.json and the others")
    parser.add_argument("--no-cache-test", action="store_true")
    arguments = parser.parse_args()
    if not shutil.which("rg"):
        parser.error("ripgrep is not installed")
    repos = fetch(WORK / "repositories")
    questions = {name: read_questions(arguments.queries / f"{name}.json") for name in repos}
    print("| Repository | nDCG@10 | Tuned half | Held-out half | Tokens | ripgrep's | Share |")
    print("|---|---|---|---|---|---|---|")
    outcomes = {}
    for name, repo in repos.items():
        with Sennit(WORK / "code-search" / name) as memory:
            memory.index(repo.folder)
            outcomes[name] = [measure(memory, repo, question) for question in questions[name]]
        print(_row(name, _figures(outcomes[name])), flush=True)
    columns = zip(*map(_figures, outcomes.values()), strict=True)
    print(_row("Mean", [mean(column) for column in columns]))
    every = [outcome for found in outcomes.values() for outcome in found]
    ours, theirs = median(o.tokens for o in every), median(o.ripgrep_tokens for o in every)
    print(f"\nMedian tokens: {ours:,.0f} against {theirs:,.0f}.")
    if not arguments.no_cache_test:
        queries = [question.text for found in questions.values() for question in found]
        print("\n| Searches for each write | Cache hit rate |\n|---|---|")
        for gap in SEARCHES_PER_WRITE:
            print(f"| {gap} | {cache_hit_rate(repos['redux'], queries, gap):.0%} |", flush=True)


if __name__ == "__main__":
    main()
