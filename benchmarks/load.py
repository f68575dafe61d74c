"""A mixed load on a server of its own, and `sennit search` with that server against without.

    python -m benchmarks.load [DATA] [--minutes 10]

DATA is a labelled set in BEIR's layout. Each client sends its next request as soon as the last is
answered. Writes reuse a fixed set of ids, so the index stays the same size; only events pile up.
"""

import argparse
import json
import random
import shutil
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

import httpx
import numpy as np
import psutil

from sennit.evaluation.datasets import Query, load_dataset

ROOT = Path(__file__).parent.parent
SENNIT = [sys.executable, "-m", "sennit"]
MIX = {"search": 40, "fast search": 30, "ask": 5, "get": 10, "feedback": 7, "add": 6, "forget": 2}
IDS_PER_CLIENT = 10
MEMORY_SAMPLES = 12
SMOOTHED_SECONDS = 60
PATIENCE_SECONDS = 120


@dataclass(slots=True)
class Client:
    number: int
    http: httpx.Client
    queries: Sequence[Query]
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: Counter[tuple[str, str]] = field(default_factory=Counter)
    degraded: Counter[str] = field(default_factory=Counter)
    added: dict[str, str | None] = field(default_factory=dict)
    seen: dict[str, Any] | None = None
    """A hit that no client will forget."""

    def run(self, deadline: float) -> None:
        chance = random.Random(self.number)
        while time.monotonic() < deadline:
            [operation] = chance.choices(list(MIX), list(MIX.values()))
            if not (request := self._request(operation, chance)):
                continue
            started = time.perf_counter()
            try:
                reply = self.http.send(request)
            except httpx.HTTPError as error:
                self.errors[operation, repr(error)] += 1
                reply = None
            self.seconds[operation].append(time.perf_counter() - started)
            if reply is not None:
                self._check(operation, reply)

    def _request(self, operation: str, chance: random.Random) -> httpx.Request | None:
        query, hit = chance.choice(self.queries), self.seen

        def post(path: str, **body: Any) -> httpx.Request:
            return self.http.build_request("POST", path, json={"group": query.group, **body})

        match operation:
            case "search" | "fast search":
                profile = "balanced" if operation == "search" else "fast"
                return post("/v1/search", query=query.text, profile=profile, cache=False)
            case "ask":
                return post("/v1/ask", question=query.text, cache=False)
            case "add":
                name = f"load-{self.number}-{chance.randrange(IDS_PER_CLIENT)}"
                group = self.added.setdefault(name, query.group)
                text = " ".join(q.text for q in chance.choices(self.queries, k=3))
                return post("/v1/records", records=[{"id": name, "text": text}], group=group)
            case "forget" if self.added:
                name, group = self.added.popitem()
                return post("/v1/forget", sources=[name], group=group)
            case "get" if hit:
                path = f"/v1/records/{quote(hit['source'], safe='')}"
                return self.http.build_request("GET", path, params={"group": hit["group"]})
            case "feedback" if hit:
                return post(
                    "/v1/feedback", source=hit["source"], query=hit["query"], group=hit["group"]
                )
        return None

    def _check(self, operation: str, reply: httpx.Response) -> None:
        if not reply.is_success or (operation == "ask" and "event: answer" not in reply.text):
            self.errors[operation, f"{reply.status_code} {reply.text[-120:]}"] += 1
        elif operation.endswith("search"):
            found = reply.json()
            self.degraded.update(n["failure"] for n in found["trace"]["nodes"] if "failure" in n)
            lasting = (hit for hit in found["hits"] if not hit["source"].startswith("load-"))
            self.seen = next((hit | {"query": found["query"]} for hit in lasting), self.seen)


@contextmanager
def server(home: Path) -> Iterator[tuple[str, psutil.Process]]:
    command = [*SENNIT, "serve", "--port", "0", "--json", "--home", str(home)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield json.loads(process.stdout.readline())["url"], psutil.Process(process.pid)
        finally:
            process.terminate()


def command_seconds(home: Path, queries: Sequence[Query]) -> float:
    def once(query: Query) -> float:
        group = ["--group", query.group] if query.group else []
        started = time.perf_counter()
        command = [*SENNIT, "search", "--home", str(home), *group, "--", query.text]
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - started

    return statistics.median(map(once, queries))


def load(clients: Sequence[Client], process: psutil.Process, seconds: float) -> list[tuple]:
    """Returns, over time, the seconds gone and the server's mean resident megabytes just then."""
    started, samples = time.monotonic(), [(0, process.memory_info().rss / 1e6)]
    with ThreadPoolExecutor(len(clients)) as pool:
        running = [pool.submit(client.run, started + seconds) for client in clients]
        for number in range(1, MEMORY_SAMPLES + 1):
            resident, due = [], started + seconds * number / MEMORY_SAMPLES
            while wait(running, 1).not_done and (time.monotonic() < due or not resident):
                resident.append(process.memory_info().rss / 1e6)
            megabytes = statistics.fmean(resident[-SMOOTHED_SECONDS:] or [samples[-1][1]])
            samples.append((time.monotonic() - started, megabytes))
            print(f"{samples[-1][0]:.0f} s: {megabytes:.0f} MB", file=sys.stderr)
        for future in running:
            future.result()
    return samples


def table(header: Sequence[str], *rows: Sequence[object]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, row))} |")
    print()


def report(clients: Sequence[Client], samples: Sequence[tuple]) -> int:
    """Returns how many requests failed or lost a store."""
    errors = sum((client.errors for client in clients), Counter())
    degraded = sum((client.degraded for client in clients), Counter())
    times = {name: [s for client in clients for s in client.seconds[name]] for name in MIX}
    times["all"] = [s for seconds in times.values() for s in seconds]
    table(
        ["Operation", "Requests", "Errors", "A second", "p50 (ms)", "p95 (ms)"],
        *(
            [
                name,
                len(seconds),
                sum(n for (operation, _), n in errors.items() if name in {operation, "all"}),
                f"{len(seconds) / samples[-1][0]:.1f}",
                *(f"{1000 * s:.0f}" for s in np.percentile(seconds, [50, 95])),
            ]
            for name, seconds in times.items()
            if seconds
        ),
    )
    table(
        ["Seconds", *(f"{gone:.0f}" for gone, _ in samples)],
        ["Resident MB", *(f"{megabytes:.0f}" for _, megabytes in samples)],
    )
    print(f"Searches that lost a store: {degraded.total()}\n")
    for cause, count in (errors + degraded).most_common(10):
        print(f"{count} times: {cause}", file=sys.stderr)
    return errors.total() + degraded.total()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", nargs="?", type=Path, default=ROOT / "examples" / "eval")
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--runs", type=int, default=5, help="of the command, each way")
    parser.add_argument("--indexed", type=Path, help="a home that holds DATA; it is copied")
    arguments = parser.parse_args()
    dataset = load_dataset(arguments.data)
    queries = list(dataset.queries)

    (ROOT / ".benchmarks").mkdir(exist_ok=True)
    with TemporaryDirectory(prefix="load-", dir=ROOT / ".benchmarks") as scratch:
        home = Path(scratch, "home")
        if arguments.indexed:
            shutil.copytree(arguments.indexed, home)
        else:
            index = [*SENNIT, "index", str(dataset.corpus), "--home", str(home)]
            subprocess.run(index, check=True, stdout=sys.stderr)
        cold = command_seconds(home, queries[: arguments.runs])
        with (
            server(home) as (url, process),
            httpx.Client(base_url=url, timeout=PATIENCE_SECONDS, trust_env=False) as http,
        ):
            warm = command_seconds(home, queries[: arguments.runs])
            clients = [Client(number, http, queries) for number in range(arguments.clients)]
            samples = load(clients, process, arguments.minutes * 60)
    failures = report(clients, samples)
    table(
        ["`sennit search`, cold (s)", "With a server (s)", "Ratio"],
        [f"{cold:.2f}", f"{warm:.2f}", f"{warm / cold:.2f}"],
    )
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
