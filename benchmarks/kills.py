"""Kill a real writer at seeded points, and compare each home with one that was never interrupted.

python -m benchmarks.kills [--kills 1000] [--seed 0] [--scenario NAME]...
"""

import argparse
import gc
import json
import tempfile
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path

from tests.kills.scenarios import SCENARIOS
from tests.kills.trials import Trials


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scenario", action="append", choices=SCENARIOS)
    arguments = parser.parse_args()
    scenarios, outcomes = arguments.scenario or SCENARIOS, defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        trials = Trials(Path(scratch))
        gc.freeze()  # Or each full collection walks all that was imported.
        for seed in range(arguments.seed, arguments.seed + arguments.kills):
            scenario = scenarios[seed % len(scenarios)]
            outcome = trials.kill(scenario, seed)
            outcomes[outcome.method].append(outcome)
            if outcome.faults:
                told = {"seed": seed, "scenario": scenario} | asdict(outcome)
                print(json.dumps(told, ensure_ascii=False), flush=True)
    print("| Killed in | Kills | Sound | Last steps reported |\n|---|---:|---:|---|")
    for method, found in sorted(outcomes.items()):
        sound = sum(not outcome.faults for outcome in found)
        steps = sorted({outcome.step.split()[0].lower() for outcome in found if outcome.step})
        print(f"| `{method}` | {len(found)} | {sound} | {', '.join(steps)} |")
    raise SystemExit(any(outcome.faults for found in outcomes.values() for outcome in found))


if __name__ == "__main__":
    main()
