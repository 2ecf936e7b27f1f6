"""One loss and gradient, beside eager PyTorch and jitted JAX on the same weights and points."""

import argparse
import itertools
import re
import statistics
import sys
import tempfile
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from processes import BUILD, CORES, Failure, peer, probe, versions, write_json

RIVALS = {"torch": "PyTorch", "jax": "JAX"}
UNTILED = "untiled JAX"  # As it is usually written: one call on all points, and no shard_map
WIDEST_NARROW = 50
TOLERANCE = {"float32": 1e-3, "float64": 1e-9}

# A kernel library that chooses its instructions by itself may still use wider ones.
AVX2_ONLY = {
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "XLA_FLAGS": "--xla_cpu_max_isa=AVX2",
}


@dataclass(frozen=True)
class Equation:
    """Residuals read as formulas and as Python alike. Suffixes keep the coordinates in order."""

    residuals: list[str]
    summed: dict[str, float]  # Derivatives that appear only in this sum; the first counts once
    coordinates: str = "xt"
    rows: str = "u"
    outputs: int = 1
    plugin: dict[str, Any] | None = None  # What scvhost is given instead


BURGERS = Equation(["u_t + u*u_x - 0.05*u_xx"], {"t": 1, "xx": -0.05})
BIHARMONIC = Equation(["u_xxxx + 2*u_xxyy + u_yyyy - 1"], {"xxxx": 1, "xxyy": 2, "yyyy": 1}, "xy")
NAVIER_STOKES = Equation(
    [
        f"{f}_t + u*{f}_x + v*{f}_y + w*{f}_z + p_{k} - 0.05*({f}_xx + {f}_yy + {f}_zz)"
        for f, k in zip("uvw", "xyz", strict=True)
    ]
    + ["u_x + v_y + w_z"],
    {"t": 1, "xx": -0.05, "yy": -0.05, "zz": -0.05},
    "xyzt",
    "uvwp",
    4,
)
SCHRODINGER = Equation(
    ["-v_t + 0.5*u_xx + (u*u + v*v)*u", "u_t + 0.5*v_xx + (u*u + v*v)*v"],
    summed={},
    rows="uv",
    plugin={"type": "schrodinger"},
)


@dataclass
class Row:
    name: str
    hidden: list[int]
    activation: str
    points: int = 10_000
    equation: Equation = BURGERS
    precision: str = "float64"
    avx2: bool = False
    tuned: bool = False

    seconds: float = 0
    one_thread: float = 0
    rivals: dict[str, list[Any]] = field(default_factory=dict)  # Formulations, the fastest first

    @property
    def label(self) -> str:
        return f"{self.name} {self.precision}"

    @property
    def is_narrow(self) -> bool:
        return max(self.hidden) <= WIDEST_NARROW

    @property
    def best(self) -> dict[str, float]:
        """Each rival's least seconds."""
        best = {RIVALS[rival]: found[0]["seconds"] for rival, found in self.rivals.items()}
        for found in self.rivals.get("jax", []):
            if "tiled" not in found["formulation"]:
                best.setdefault(UNTILED, found["seconds"])
        return best


def all_rows() -> list[Row]:
    in_both_precisions = [
        Row("8x20 tanh", [20] * 8, "ctanh", tuned=True),
        Row("4x50 tanh", [50] * 4, "ctanh", tuned=True),
        Row("3x30 GELU", [30] * 3, "cgelu", tuned=True),
        Row("4x128 GELU", [128] * 4, "cgelu", 20_000, tuned=True),
        Row("AVX2, 4x24 tanh", [24] * 4, "ctanh", avx2=True),
    ]
    return [
        *(replace(row, precision=p, rivals={}) for row in in_both_precisions for p in TOLERANCE),
        Row("odd 17-33-9-27 tanh", [17, 33, 9, 27], "ctanh"),
        Row("odd 3x97 tanh", [97] * 3, "ctanh", 5000),
        Row("3-D flow, 3x24 tanh", [24] * 3, "ctanh", 5000, NAVIER_STOKES),
        Row("fourth order, 3x16 tanh", [16] * 3, "ctanh", 5000, BIHARMONIC),
        Row("complex field, 4x24 tanh", [24] * 4, "ctanh", equation=SCHRODINGER),
        Row("non-split, 4x24 cardioid", [24] * 4, "cardioid"),
        Row("third-party, 4x24 snake", [24] * 4, "snake"),
        Row("few points, 4x12 tanh", [12] * 4, "ctanh", 200),
        Row("many points, 4x12 tanh", [12] * 4, "ctanh", 1_000_000),
    ]


def manifest_of(row: Row) -> dict[str, Any]:
    """On [-1, 1], where the networks' arguments are the coordinates themselves."""
    equation = row.equation
    formula = {"type": "formula", "fields": list(equation.rows), "residuals": equation.residuals}
    faces = ["boundary", "t_min"] if "t" in equation.coordinates else ["boundary"]
    return {
        "domain": {name: [-1, 1] for name in equation.coordinates},
        "equation": equation.plugin or formula,
        "conditions": [{"type": "free", "on": face} for face in faces],
        "plugins": [str(BUILD / "tests/bench/snake.so")],
        "network": {"hidden": row.hidden, "activation": row.activation},
        "sampling": {"points": row.points, "sampler": "random"},
        "train": [{"type": "adam", "steps": 1}],
        "precision": row.precision,
        "device": "cpu",
        "auto": False,
    }


def time_ours(row: Row, file: Path) -> None:
    manifest = write_json(file.with_suffix(".json"), manifest_of(row))
    command = ["evaluate", "--in", manifest, "--out", file, *["--avx2"] * row.avx2]
    row.one_thread, row.seconds = (
        probe(*command, settings={"OMP_NUM_THREADS": str(threads)}).records[0]["seconds"]
        for threads in [1, CORES]
    )


def time_rival(rival: str, rows: list[Row], folder: Path) -> None:
    """The rows are all for AVX2, or none is."""
    cases = []
    for row in rows:
        case = asdict(row.equation) | {"file": str(folder / f"{row.label}.bin")}
        case["summed"] = list(row.equation.summed.items())
        del case["plugin"]
        keys = ["name", "precision", "hidden", "activation", "points"]
        cases.append(case | {key: getattr(row, key) for key in keys})
    options = ["--device", "cpu", "--repeats", 9, "--cases", write_json(folder / "cases", cases)]
    finished = peer("bundle/rivals.py", rival, *options, settings=AVX2_ONLY if rows[0].avx2 else {})
    for row, record in zip(rows, finished.records, strict=True):
        row.rivals[rival] = sorted(record["formulations"], key=lambda found: found["seconds"])
        for found in row.rivals[rival]:
            if not found["distance"] <= TOLERANCE[row.precision]:
                raise Failure(f"{row.label}: {RIVALS[rival]} differs from scvhost: {found}")


def gigaflops(row: Row) -> float:
    """Of the three channels that Burgers' equation takes. A complex product counts as four real
    ones, done forward, backward and for the weights' gradient. The first layer has real inputs,
    which need no backward product."""
    weights = sum(n * m for n, m in itertools.pairwise([*row.hidden, 1]))
    products = 3 * 4 * weights + 2 * 2 * 2 * row.hidden[0]
    return 2e-9 * 3 * products * row.points / row.seconds


def print_table(rows: list[Row]) -> None:
    titles = "".join(f"{title:>12}{'ratio':>6}" for title in rows[0].best)
    print(f"\n{'ms':<33}{'points':>8}{'scvhost':>9}{'1 thread':>10}{'gain':>6}{titles}")
    for row in rows:
        line = f"{row.label:<33}{row.points:>8}{1e3 * row.seconds:>9.3f}"
        line += f"{1e3 * row.one_thread:>10.3f}{row.one_thread / row.seconds:>6.2f}"
        for seconds in row.best.values():
            line += f"{1e3 * seconds:>12.2f}{seconds / row.seconds:>6.1f}"
        print(line)


def print_formulations(rows: list[Row], rival: str) -> None:
    print(f"\n{RIVALS[rival]}: each formulation's ms, and (seconds of warm-up, not counted)")
    for row in rows:
        cells = [
            f"{found['formulation']} {1e3 * found['seconds']:.4g} ({found['warm_up']:.1f})"
            for found in row.rivals[rival]
        ]
        print(f"{row.label:<33}{'; '.join(cells)}")


def print_summary(rows: list[Row], rivals: list[str]) -> None:
    narrow = [row for row in rows if row.is_narrow]
    groups = {"all": narrow, "tuned": [row for row in narrow if row.tuned]}
    groups["untuned"] = [row for row in narrow if not row.tuned]
    print(f"\nWidths up to {WIDEST_NARROW}: the geometric mean, and (the least)")
    for name, group in groups.items():
        ratios = {
            f"over {title}": [row.best[title] / row.seconds for row in group]
            for title in rows[0].best
        }
        ratios[f"from {CORES} threads"] = [row.one_thread / row.seconds for row in group]
        if group:
            cells = [
                f"{statistics.geometric_mean(values):.2f}x ({min(values):.2f}x) {title}"
                for title, values in ratios.items()
            ]
            print(f"{f'{name}, {len(group)} rows':<20}{', '.join(cells)}")
    if wide := [row for row in rows if not row.is_narrow]:
        rates = probe("product").records[0]
        print("\nWider: GFLOP/s, and its share of a matrix product's")
        for row in wide:
            rate, peak = gigaflops(row), rates[row.precision]
            print(f"{row.label:<33}{rate:.0f} of {peak:.0f}, {rate / peak:.0%}")
    for precision in TOLERANCE:
        own = [row.rivals[rival] for row in rows for rival in rivals if row.precision == precision]
        if distances := [found["distance"] for found in itertools.chain(*own)]:
            print(f"In {precision}, losses and gradients are within {max(distances):.0e} of ours.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./scv bench kernel", description=__doc__)
    parser.add_argument("rows", nargs="*", help="only rows that match, such as AVX2 or 8x20.*64")
    parser.add_argument("--alone", action="store_true", help="without the peers")
    arguments = parser.parse_args()
    patterns = arguments.rows or [""]
    rows = [row for row in all_rows() if any(re.search(text, row.label) for text in patterns)]
    if not rows:
        parser.error(f"no row matches; they are {'; '.join(row.label for row in all_rows())}")
    rivals = [] if arguments.alone else list(RIVALS)
    print(f"On {CORES} cores" + (f", beside {versions(*rivals)}" if rivals else ""), flush=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for row in rows:
            print(f"timing {row.label}", file=sys.stderr)
            time_ours(row, folder / f"{row.label}.bin")
        for rival, avx2 in itertools.product(rivals, [False, True]):
            if group := [row for row in rows if row.avx2 == avx2]:
                print(f"timing {RIVALS[rival]}{' on AVX2' * avx2}", file=sys.stderr)
                time_rival(rival, group, folder)
    for rival in rivals:
        print_formulations(rows, rival)
    print_table(rows)
    print_summary(rows, rivals)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
