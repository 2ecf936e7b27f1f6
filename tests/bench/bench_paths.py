"""What users wait for besides training: at a small size, the usual one and ten times that."""

import argparse
import functools
import json
import re
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench_operator import DARCY
from processes import (
    CORES,
    HERE,
    ROOT,
    SCVHOST,
    Failure,
    Finished,
    peer,
    predict,
    probe,
    result_of,
    run,
    train,
    versions,
    write_json,
)

BURGERS = ROOT / "manifests/burgers.json"
NETWORK = {"hidden": [12] * 4}  # As in peers/chores.py
POINTS = (1000, 10_000, 100_000)
ROWS = (10_000, 100_000, 1_000_000)
SAMPLES = (10, 100, 1000)
FNO_SIZE = (24, 16)  # Modes and width


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mib: float


def whole(process: Finished) -> Cost:
    return Cost(process.seconds, process.peak_mib)


def inside(process: Finished) -> Cost:
    """The time that the process reports for its work."""
    return Cost(process.records[0]["seconds"], process.peak_mib)


def chore(*arguments: object) -> Finished:
    return peer("peers/chores.py", *arguments, settings={"DDE_BACKEND": "pytorch"})


@dataclass(frozen=True)
class Chore:
    name: str
    unit: str
    sizes: tuple[int, ...]
    ours: Callable[[int], Cost]
    peer_name: str = ""
    theirs: Callable[[int], Cost] | None = None


class Workshop:
    """Does each piece of work at a size. The inputs are made in `folder`, once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def fresh(self, name: str) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder)) / name

    def table(self, rows: int, suffix: str) -> Path:
        """In another process, as this one's memory would count in the peak of each later child."""
        stem = self.folder / f"table-{rows}"
        if not stem.with_suffix(suffix).exists():
            run(sys.executable, "-B", HERE / "fixtures.py", stem, rows)
        return stem.with_suffix(suffix)

    def variant(self, name: str, **changes: object) -> Path:
        manifest = json.loads((ROOT / f"manifests/{name}.json").read_text()) | changes
        del manifest["reference"]
        return write_json(self.fresh("manifest.json"), manifest | {"device": "cpu"})

    def check(self, points: int) -> Cost:
        return whole(run(SCVHOST, "check", BURGERS, "--set", f"sampling.points={points}"))

    def sample(self, points: int) -> Cost:
        manifest = self.variant(
            "helmholtz_hole",
            equation={"type": "poisson", "points": points},
            conditions=[{"type": "dirichlet", "values": {"u": 0}, "points": points // 10}],
        )
        return inside(probe("sample", "--in", manifest))

    def resample(self, points: int) -> Cost:
        sampling = {"points": points, "adaptive": {"type": "rad", "candidates": 8}}
        return inside(
            probe("resample", "--in", self.variant("burgers", network=NETWORK, sampling=sampling))
        )

    def one_step(self, out: Path, *changes: str) -> Finished:
        stage = 'train=[{"type": "adam", "steps": 1}]'
        return train(BURGERS, out, f"network={json.dumps(NETWORK)}", stage, *changes)

    def bare_run(self, points: int) -> Cost:
        return whole(self.one_step(self.fresh("run"), f"sampling.points={points}"))

    @functools.cached_property
    def model(self) -> Path:
        self.one_step(out := self.fresh("run"))
        return out

    def predict(self, rows: int) -> Cost:
        points = self.table(rows, ".csv")
        return whole(predict(self.model, points, self.fresh("u.csv")))

    def report(self, rows: int) -> Cost:
        """A finished run that lacks its report writes that again, and the VTK file."""
        out = self.fresh("run")
        self.one_step(out, f"reference.file={self.table(rows, '.npz')}")
        (out / "report.html").unlink()
        again = run(SCVHOST, "run", out / "manifest.json", "--out", out, "--resume", good=(0, 1))
        if not (out / "report.html").exists():
            raise Failure("resuming a finished run wrote no report")
        return whole(again)

    def fields(self, samples: int) -> Path:
        if not (file := self.folder / f"darcy-{samples}.h5").exists():
            self.generate(samples)
        return file

    def generate(self, samples: int) -> Cost:
        dataset = {"type": "darcy", "samples": samples}
        manifest = write_json(self.fresh("darcy.json"), {"operator": "cono", "dataset": dataset})
        out = self.folder / f"darcy-{samples}.h5"
        out.unlink(missing_ok=True)
        return whole(run(SCVHOST, "generate", manifest, "--out", out))

    def dataset(self, samples: int) -> dict[str, Any]:
        arrays = {"file": str(self.fields(samples)), "input": "input", "output": "output"}
        return arrays | {"split": [samples * tenths // 10 for tenths in (8, 1, 1)]}

    def epoch(self, samples: int) -> Cost:
        out = self.folder / f"cono-{samples}"
        changes = [f"dataset={json.dumps(self.dataset(samples))}"]
        changes += ['train=[{"type": "adam", "epochs": 1, "batch": 8}]']
        peak = train(DARCY, out, *changes).peak_mib
        return Cost(result_of(out)["seconds"], peak)

    def infer(self, samples: int) -> Cost:
        if not (model := self.folder / f"cono-{SAMPLES[0]}").exists():
            self.epoch(SAMPLES[0])
        inputs = self.fields(samples)
        return whole(predict(model, inputs, self.fresh("out.h5")))

    def fno(self, samples: int, *options: object) -> Cost:
        return inside(peer("peers/fno.py", json.dumps(self.dataset(samples)), *FNO_SIZE, *options))

    def reading(self, suffix: str, peer_name: str) -> Chore:
        return Chore(
            f"read {suffix}",
            "rows",
            ROWS,
            lambda n: inside(probe("read", "--in", self.table(n, suffix))),
            peer_name,
            lambda n: inside(chore("read", self.table(n, suffix))),
        )

    def chores(self) -> list[Chore]:
        out = self.folder / "out.csv"
        readers = {".csv": "numpy.loadtxt", ".npy": "numpy.load", ".npz": "numpy.load"}
        readers |= {".h5": "h5py", ".mat": "scipy.io.loadmat"}
        return [
            Chore(
                "start-up *",
                "",
                (1,),
                lambda _: whole(run(SCVHOST, "--version")),
                "import deepxde *",
                lambda _: whole(chore("start")),
            ),
            Chore("check *", "points", POINTS, self.check),
            Chore("a run of one step *", "points", POINTS, self.bare_run),
            Chore(
                "sample a geometry",
                "points",
                POINTS,
                self.sample,
                "DeepXDE",
                lambda n: inside(chore("sample", n)),
            ),
            Chore(
                "RAD",
                "points",
                (350, 3500, 35_000),
                self.resample,
                "DeepXDE",
                lambda n: inside(chore("resample", n)),
            ),
            Chore(
                "predict, CSV to CSV *",
                "points",
                ROWS,
                self.predict,
                "DeepXDE and numpy",
                lambda n: inside(chore("predict", self.table(n, ".csv"), out)),
            ),
            *(self.reading(suffix, peer_name) for suffix, peer_name in readers.items()),
            Chore(
                "write .csv",
                "rows",
                ROWS,
                lambda n: inside(probe("write", "--in", self.table(n, ".npy"), "--out", out)),
                "numpy.savetxt",
                lambda n: inside(chore("write", self.table(n, ".npy"), out)),
            ),
            Chore("report and VTK *", "reference", (2500, 25_000, 250_000), self.report),
            Chore("generate Darcy to .h5 *", "samples", SAMPLES, self.generate),
            Chore(
                "operator epoch",
                "samples",
                SAMPLES,
                self.epoch,
                "neuraloperator",
                lambda n: self.fno(n, "--epochs", 1),
            ),
            Chore(
                "operator inference *",
                "samples",
                SAMPLES,
                self.infer,
                "neuraloperator",
                lambda n: self.fno(n, "--infer"),
            ),
        ]


def print_rows(chore: Chore, sizes: int, alone: bool) -> None:
    for size in chore.sizes[:sizes]:
        own = chore.ours(size)
        line = f"{chore.name:<24}{size:>8} {chore.unit:<10}{1e3 * own.seconds:>9.2f}"
        line += f"{size / own.seconds:>10.3g}{own.peak_mib:>6.0f}"
        if chore.theirs and not alone:
            other = chore.theirs(size)
            line += f"  {chore.peer_name:<18}{1e3 * other.seconds:>9.2f}{other.peak_mib:>6.0f}"
            line += f"{other.seconds / own.seconds:>7.2f}"
        print(line, flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./scv bench paths", description=__doc__)
    parser.add_argument("paths", nargs="*", help="only those that match, such as read or RAD")
    parser.add_argument("--sizes", type=int, choices=[1, 2, 3], default=3, help="from the smallest")
    parser.add_argument("--alone", action="store_true", help="without the peers")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        chores = Workshop(Path(folder)).chores()
        patterns = arguments.paths or [""]
        chosen = [chore for chore in chores if any(re.search(p, chore.name) for p in patterns)]
        if not chosen:
            parser.error(f"no path matches; they are {'; '.join(c.name for c in chores)}")
        packages = [] if arguments.alone else ["deepxde", "neuraloperator", "torch", "numpy"]
        print(f"On {CORES} cores" + (f", beside {versions(*packages)}" if packages else ""))
        print("* is the time of a whole process. MiB is always the peak of one.\n")
        titles = f"{'size':>32}{'ms':>20}{'a second':>10}{'MiB':>6}"
        print(titles + (f"  {'peer':<18}{'ms':>9}{'MiB':>6}{'ratio':>7}" if packages else ""))
        status = 0
        for chore in chosen:
            try:
                print_rows(chore, arguments.sizes, arguments.alone)
            except Failure as failure:
                print(f"{chore.name} FAILED: {failure}", flush=True)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
