"""Kill a real indexer at seeded points, and compare each home with one that was never interrupted.

python -m benchmarks.kills [--kills 50] [--seed 0]
"""

import argparse
import json
import tempfile
from pathlib import Path

from tests.kills import SCENARIOS, Trials


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    outcomes = {scenario: [] for scenario in SCENARIOS}
    with tempfile.TemporaryDirectory() as scratch:
        trials = Trials(Path(scratch))
        for seed in range(arguments.seed, arguments.seed + arguments.kills):
            scenario = SCENARIOS[seed % len(SCENARIOS)]
            step, faults = trials.kill(scenario, seed)
            outcomes[scenario].append((step, faults))
            if faults:
                print(json.dumps({"seed": seed, "after": step, "faults": faults}), flush=True)
    print(
        "| Scenario | Kills | Sound, and equal after the next run | Killed in |\n|---|---|---|---|"
    )
    for scenario, found in outcomes.items():
        sound = sum(not faults for _, faults in found)
        steps = ", ".join(sorted({step.split()[0].lower() for step, _ in found}))
        print(f"| {scenario} | {len(found)} | {sound} | {steps} |")
    raise SystemExit(any(faults for found in outcomes.values() for _, faults in found))


if __name__ == "__main__":
    main()
