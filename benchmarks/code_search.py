"""Code search on semble's queries: ranking without and with the docs, tokens, the result cache.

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
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.repositories import Repo, fetch
from benchmarks.shared.code_labels import Question, ndcg, read_docs_questions, read_questions
from sennit import Sennit
from sennit.core.types.results import SearchResult
from sennit.models.tokens import TokenCounter
from sennit.text.languages import stop_words

WORK = Path(".benchmarks")
SEARCHES = 300
SEARCHES_PER_WRITE = (200, 50, 20)
ASKS_AGAIN = 0.25
RECENT = 5
DOCUMENT_AMONG = 3  # Hits.
COLUMNS = {
    "Code alone": ".3f",
    "With docs": ".3f",
    "Docs found": ".0%",
    "Tokens": ",.0f",
    "ripgrep's": ",.0f",
}


def score(memory: Sennit, repo: Repo, question: Question, **options: Any) -> float:
    hits = memory.search(question.text, **options).hits
    return ndcg(question, [(repo.label(hit.source), hit.lines) for hit in hits])


def finds_document(memory: Sennit, repo: Repo, query: str, paths: set[str], **options: Any) -> bool:
    hits = memory.search(query, group="docs", **options).hits
    return any(repo.label(hit.source) in paths for hit in hits[:DOCUMENT_AMONG])


def tokens_read(memory: Sennit, repo: Repo, question: Question) -> tuple[int, int]:
    """With us, and with ripgrep."""
    result, baseline = memory.search(question.text, group="code"), ripgrep_tokens(repo, question)
    read = tokens_to_first_hit(result, repo, question)
    # A reader who finds nothing in the context has read all of it, and still has to grep.
    return result.tokens + baseline if read is None else read, baseline


def measure(memory: Sennit, repo: Repo, questions: Sequence[Question]) -> list[float | None]:
    """The figures of `COLUMNS`. Its code is indexed in one group, and with its docs in another."""
    name = repo.release.name
    for group in ("code", "docs") if repo.docs else ("code",):
        memory.index(repo.staged(WORK / "staged" / name / group, docs=group == "docs"), group=group)
    alone = mean(score(memory, repo, question, group="code") for question in questions)
    tokens = map(mean, zip(*(tokens_read(memory, repo, q) for q in questions), strict=True))
    if not repo.docs:
        return [alone, None, None, *tokens]
    beside = mean(score(memory, repo, question, group="docs") for question in questions)
    found = [finds_document(memory, repo, *asked) for asked in read_docs_questions(name).items()]
    return [alone, beside, mean(found) if found else None, *tokens]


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


def _row(name: str, rows: Sequence[Sequence[float | None]]) -> str:
    """The mean of these rows, over the figures that they have."""
    cells = []
    for form, column in zip(COLUMNS.values(), zip(*rows, strict=True), strict=True):
        known = [figure for figure in column if figure is not None]
        cells.append(format(mean(known), form) if known else "")
    return f"| {name} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("queries", type=Path, help="a folder of semble's NAME.json files")
    parser.add_argument("--no-cache-test", action="store_true")
    arguments = parser.parse_args()
    if not shutil.which("rg"):
        parser.error("ripgrep is not installed")
    labels = {path.stem: path for path in arguments.queries.glob("*.json")}
    repos = fetch(WORK / "repositories", labels)
    questions = {name: read_questions(labels[name]) for name in repos}
    print(f"| Repository | {' | '.join(COLUMNS)} |\n|---|{'---:|' * len(COLUMNS)}")
    for held_out, title in ((False, "Mean, tuned on"), (True, "Mean, held out")):
        rows = []
        for name in (name for name in repos if repos[name].release.held_out == held_out):
            with Sennit(WORK / "code-search" / name) as memory:
                rows.append(measure(memory, repos[name], questions[name]))
            print(_row(name, rows[-1:]), flush=True)
        if rows:
            print(_row(title, rows))
    if not arguments.no_cache_test:
        queries = [question.text for found in questions.values() for question in found]
        print("\n| Searches for each write | Cache hit rate |\n|---|---|")
        for gap in SEARCHES_PER_WRITE:
            print(f"| {gap} | {cache_hit_rate(repos['redux'], queries, gap):.0%} |", flush=True)


if __name__ == "__main__":
    main()
