"""CoNO beside neuraloperator's FNO, on the same data, cores and seconds."""

import argparse
import functools
import json
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kept import KEEP_HELP, kept
from processes import (
    CORES,
    ROOT,
    SCVHOST,
    Failure,
    first_reached,
    history_of,
    peer,
    result_of,
    run,
    train,
    versions,
    write_json,
)

DARCY = ROOT / "manifests/operator/darcy.json"

# FNO's modes along each axis, and its width.
SIZES = [(24, 32), (24, 16), (16, 24)]
SMALL_SIZES = [(16, 32), (12, 24), (8, 16)]


@dataclass(frozen=True)
class Contest:
    name: str
    manifest: Path
    dataset: dict[str, Any]  # The manifest's data, as the peer reads them
    sizes: list[tuple[int, int]]


def darcy(scratch: Path) -> Contest:
    file = scratch / "darcy.h5"
    run(SCVHOST, "generate", DARCY, "--out", file)
    dataset = {"file": str(file), "input": "input", "output": "output", "split": [1000, 125, 125]}
    return Contest("darcy", DARCY, dataset, SIZES)


def small(folder: Path, scratch: Path) -> list[Contest]:
    """On the files that come with neuraloperator's repository, as far as `folder` has them."""
    folder = folder.resolve()
    tests = {f"at_{n}": {"file": str(folder / f"darcy_test_{n}.pt")} for n in [16, 32]}
    datasets: dict[str, dict[str, Any]] = {
        "darcy_16": {
            "file": str(folder / "darcy_train_16.pt"),
            "input": "x",
            "output": "y",
            "grid": "open",
            "split": [900, 100, 0],
            "tests": tests,
        },
        "burgers_16": {
            "file": str(folder / "burgers_test_16.pt"),
            "input": "y",
            "output": "y",
            "axes": ["sample", "t", "x"],
            "periodic": True,
            "frames": {"in": 1, "out": 16},
            "split": [320, 40, 40],
        },
    }
    contests = []
    for name, dataset in datasets.items():
        if Path(dataset["file"]).exists():
            manifest = write_json(
                scratch / f"{name}.json", {"operator": "cono", "dataset": dataset}
            )
            contests.append(Contest(name, manifest, dataset, SMALL_SIZES))
    if not contests:
        raise Failure(f"{folder} has neither darcy_train_16.pt nor burgers_test_16.pt")
    return contests


def train_fno(contest: Contest, modes: int, width: int, seconds: float) -> Any:
    dataset = json.dumps(contest.dataset)
    return peer("peers/fno.py", dataset, modes, width, "--seconds", seconds).records[0]


def print_row(title: str, errors: dict[str, float], remark: str = "") -> None:
    cells = "".join(f"{name:>12} {error:<8.4g}" for name, error in errors.items())
    print(f"{title:<26}{cells}{remark}", flush=True)


def least_of_fno(contest: Contest, seconds: float, keep: Path | None) -> dict[str, float]:
    """On each set, the least error of any size."""
    found = []
    for modes, width in contest.sizes:
        title = f"FNO {modes}x{modes}, width {width}"
        measure = functools.partial(train_fno, contest, modes, width, seconds)
        result, earlier = kept(keep, f"{contest.name}, {title}, {seconds:g} s", measure)
        remark = f"  {result['parameters']:,} parameters, {result['epochs']:.1f} epochs"
        remark += f", {result['warm_up']:.1f} s of warm-up not counted"
        print_row(title, result["errors"], remark + earlier)
        found.append(result["errors"])
    return {name: min(errors[name] for errors in found) for name in found[0]}


def run_cono(contest: Contest, seconds: float, out: Path, least: dict[str, float]) -> None:
    train(contest.manifest, out, f"stop.seconds={seconds}")
    history = history_of(out, "error.validation")
    errors = {"validation": min(error for _, error in history)}
    errors |= {name: found["relative_l2"] for name, found in result_of(out)["errors"].items()}
    print_row(f"CoNO in {seconds:g} s", errors)
    if least:
        reached = first_reached(history, least["validation"])
        when = "never" if reached is None else f"after {reached:.1f} s"
        ratios = {name: errors[name] / least[name] for name in least}
        print_row("  over the best FNO", ratios, f"  at its validation error: {when}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./scv bench operator", description=__doc__)
    parser.add_argument("data", nargs="?", choices=["darcy", "small"], default="darcy")
    parser.add_argument(
        "folder", nargs="?", type=Path, help="for small: neuraloperator's .pt files"
    )
    parser.add_argument("--seconds", type=float, default=300, help="of each training")
    parser.add_argument("--keep", type=Path, help=KEEP_HELP)
    parser.add_argument("--only", help="for small: darcy_16 or burgers_16")
    sides = parser.add_mutually_exclusive_group()
    sides.add_argument("--alone", action="store_true", help="without the peer")
    sides.add_argument("--peers", action="store_true", help="the peer alone, as for --keep")
    arguments = parser.parse_args()
    if (arguments.data == "small") != (arguments.folder is not None):
        parser.error("give either darcy, or small FOLDER")
    beside = "" if arguments.alone else f", beside {versions('neuraloperator', 'torch')}"
    print(f"The mean of the samples' relative L2 errors, on {CORES} cores{beside}")
    with tempfile.TemporaryDirectory() as name:
        scratch, seconds = Path(name), arguments.seconds
        for contest in small(arguments.folder, scratch) if arguments.folder else [darcy(scratch)]:
            if arguments.only not in (None, contest.name):
                continue
            print(f"\n{contest.name}, {seconds:g} s", flush=True)
            least = {} if arguments.alone else least_of_fno(contest, seconds, arguments.keep)
            for share in [] if arguments.peers else [1, 4]:
                run_cono(contest, seconds / share, scratch / f"{contest.name}-{share}", least)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
