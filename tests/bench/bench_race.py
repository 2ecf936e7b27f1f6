"""The seconds of training until u has a given relative L2 error, beside DeepXDE and jinns."""

import argparse
import functools
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from kept import KEEP_HELP, kept
from processes import (
    CORES,
    ROOT,
    Failure,
    first_reached,
    history_of,
    peer,
    result_of,
    train,
    versions,
    write_json,
)

PROBLEMS = ["burgers", "helmholtz", "kovasznay"]
PEERS = ["DeepXDE", "jinns"]
ERRORS = [1e-3, 1e-4, 1e-6]

History = list[tuple[float, float]]
Times = list[float | None]  # To each of ERRORS


def train_peer(name: str, problem: str, seconds: float) -> Any:
    script = f"peers/with_{name.lower()}.py"
    return peer(script, problem, seconds, settings={"DDE_BACKEND": "pytorch"}).records[0]


def print_row(title: str, cells: list[str], remark: str = "") -> None:
    print(f"{title:<26}{''.join(f'{cell:>10}' for cell in cells)}{remark}", flush=True)


def times_in(history: History) -> Times:
    return [first_reached(history, error) for error in ERRORS]


def print_times(title: str, times: Times, history: History, remark: str) -> None:
    cells = [f"> {history[-1][0]:.3g}" if time is None else f"{time:.3f}" for time in times]
    print_row(title, [*cells, f"{min(error for _, error in history):.1e}"], remark)


def lead(own: float | None, peers: Iterable[float | None], limit: float) -> str:
    times = [time for time in peers if time is not None]
    if not own:
        return "-"
    return f"{min(times) / own:.1f}x" if times else f"> {limit / own:.1f}x"


def first_stop_at(error: float, manifest: Path, run: Path) -> float | None:
    """history.csv has a sample's error at every tenth step. So the run is repeated and stopped at
    each step since the row before, until the model that it keeps has `error` on all points."""
    rows = history_of(run, "error.u", "step")
    row = next((k for k, (_, found) in enumerate(rows) if found <= error), len(rows))
    for steps in range(int(rows[row - 1][0]) + 1, int(rows[-1][0]) + 1):
        out = run.with_name(f"{error}-{steps}")
        train(manifest, out, f"stop.steps={steps}")
        if (result := result_of(out))["errors"]["u"]["relative_l2"] <= error:
            return float(result["seconds"])
    return None


def race(problem: str, peers: list[str], seconds: float, keep: Path | None) -> dict[str, History]:
    print_row(f"\n{problem:<26}", [*(f"{error:.0e}" for error in ERRORS), "least"])
    with tempfile.TemporaryDirectory() as name:
        out = Path(name) / "run"
        manifest = ROOT / f"manifests/{problem}.json"
        process = train(manifest, out, f"stop.seconds={seconds}")
        histories = {"scvhost": history_of(out, "error.u")}
        remark = f"  {process.seconds - result_of(out)['seconds']:.1f} s not counted"
        ours = [first_stop_at(error, manifest, out) for error in ERRORS]
    print_times("scvhost", ours, histories["scvhost"], remark)
    for name in peers:
        measure = functools.partial(train_peer, name, problem, seconds)
        found, earlier = kept(keep, f"{problem}, {name}, {seconds:g} s", measure)
        remark = f"  {found['warm_up']:.1f} s not counted{earlier}"
        history = histories[name] = found["history"]
        print_times(f"{name}, {found['recipe']}", times_in(history), history, remark)
    if peers:
        theirs = zip(*(times_in(histories[name]) for name in peers), strict=True)
        leads = [lead(own, times, seconds) for own, times in zip(ours, theirs, strict=True)]
        print_row("the best peer over scvhost", leads)
    return histories


def main() -> None:
    parser = argparse.ArgumentParser(prog="./scv bench race", description=__doc__)
    parser.add_argument("problems", nargs="*", choices=PROBLEMS, help="by default all")
    parser.add_argument("--seconds", type=float, default=120, help="the most that each trains")
    parser.add_argument("--keep", type=Path, help=KEEP_HELP)
    parser.add_argument("--picture", type=Path, help="an SVG file to draw the errors in")
    parser.add_argument("--alone", action="store_true", help="without the peers")
    arguments = parser.parse_args()
    peers = [] if arguments.alone else PEERS
    beside = f", beside {versions('deepxde', 'torch', 'jinns', 'jax')}" if peers else ""
    print(f"Seconds to each relative L2 error of u, in float64 on {CORES} cores{beside}.")
    print("Set-up and compilation are not counted.")
    problems = arguments.problems or PROBLEMS
    races = {name: race(name, peers, arguments.seconds, arguments.keep) for name in problems}
    if arguments.picture:
        with tempfile.TemporaryDirectory() as name:
            peer("draw_race.py", write_json(Path(name) / "races.json", races), arguments.picture)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
