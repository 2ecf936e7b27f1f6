"""The peers' side of bench_paths.py. Each chore imports only what it needs, for a fair peak memory.

A chore prepares its work, which is then repeated for half a second. If it runs more than once, the
first run is a warm-up.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Work = Callable[[], object]


def start() -> Work:
    import deepxde

    return lambda: deepxde


def sample(count: str) -> Work:
    """The domain of manifests/helmholtz_hole.json, with a tenth as many points on its boundary."""
    from deepxde.geometry import Disk, Rectangle

    domain = Rectangle([-0.5, -0.5], [0.5, 0.5]) - Disk([0, 0], 0.25)
    return lambda: (
        domain.random_points(int(count)),
        domain.random_boundary_points(int(count) // 10),
    )


def burgers_model() -> Any:
    """A real network with the rows, and so the arithmetic, of that in bench_paths.py."""
    import deepxde as dde
    from with_deepxde import burgers

    dde.config.set_default_float("float64")
    model = dde.Model(burgers().data, dde.nn.FNN([2, 24, 24, 24, 24, 1], "tanh", "Glorot normal"))
    model.compile("adam", lr=1e-3, verbose=0)
    return model


def resample(count: str) -> Work:
    """RAD, with eight candidates for each point."""
    model, random = burgers_model(), np.random.default_rng(0)

    def work() -> object:
        candidates = model.data.geom.random_points(8 * int(count))
        sizes = np.abs(model.predict(candidates, operator=model.data.pde))[:, 0]
        odds = sizes / sizes.mean() + 1
        return random.choice(candidates, int(count), replace=False, p=odds / odds.sum())

    return work


def load_csv(file: str, columns: tuple[int, ...] | None = None) -> Any:
    return np.loadtxt(file, delimiter=",", skiprows=1, usecols=columns)


def save_csv(file: str, table: Any) -> None:
    np.savetxt(file, table, "%.17g", ",")


def predict(file: str, out: str) -> Work:
    model = burgers_model()

    def work() -> None:
        points = load_csv(file, (0, 1))
        save_csv(out, np.hstack([points, model.predict(points)]))

    return work


def read(file: str) -> Work:
    suffix = Path(file).suffix
    if suffix == ".mat":
        from scipy.io import loadmat

        return lambda: loadmat(file)
    if suffix == ".h5":
        import h5py

        return lambda: [array[:] for array in h5py.File(file).values()]
    if suffix == ".npz":
        return lambda: dict(np.load(file))
    return lambda: np.load(file) if suffix == ".npy" else load_csv(file)


def write(file: str, out: str) -> Work:
    table = np.load(file)
    return lambda: save_csv(out, table)


def main(chore: str, *arguments: str) -> None:
    chores: list[Callable[..., Work]] = [start, sample, resample, predict, read, write]
    work = {function.__name__: function for function in chores}[chore](*arguments)
    times: list[float] = []
    while sum(times) < 0.5 and len(times) < 50:
        begun = time.perf_counter()
        work()
        times.append(time.perf_counter() - begun)
    print(json.dumps({"seconds": statistics.median(times[1:] or times)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
