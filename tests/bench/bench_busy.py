"""How much longer a run takes beside one process that keeps a core busy."""

import argparse
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from processes import CORES, ROOT, result_of, train

STEPS = {"burgers": 100, "lorenz_inverse": 100, "kovasznay": 40, "paper/burgers": 40}


def seconds_of(name: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        train(ROOT / f"manifests/{name}.json", Path(folder), f"stop.steps={STEPS[name]}")
        return float(result_of(Path(folder))["seconds"])


def seconds_beside_another(name: str) -> float:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            return seconds_of(name)
        finally:
            busy.kill()


def main() -> None:
    parser = argparse.ArgumentParser(prog="./scv bench busy", description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="the median of so many is shown")
    repeats = parser.parse_args().repeats
    print(f"Seconds of training on {CORES} cores\n{'':<18}{'alone':>8}{'beside':>8}{'ratio':>8}")
    for name in STEPS:
        pairs = [(seconds_of(name), seconds_beside_another(name)) for _ in range(repeats)]
        alone, beside = map(statistics.median, zip(*pairs, strict=True))
        print(f"{name:<18}{alone:>8.2f}{beside:>8.2f}{beside / alone:>8.2f}", flush=True)


if __name__ == "__main__":
    main()
