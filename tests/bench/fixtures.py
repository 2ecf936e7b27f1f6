"""Writes the files that bench_paths.py reads: a table of x, t and u, in each format."""

import sys
from pathlib import Path

import h5py
import numpy as np
import scipy.io


def write_tables(stem: Path, rows: int) -> None:
    x, t = np.random.default_rng(0).uniform([-1, 0], [1, 1], (rows, 2)).T.copy()
    columns = {"x": x, "t": t, "u": -np.sin(np.pi * x) * np.exp(-t)}
    table = np.rec.fromarrays(list(columns.values()), names=list(columns))
    np.savetxt(f"{stem}.csv", table, "%.17g", ",", header=",".join(columns), comments="")
    np.save(f"{stem}.npy", table)
    np.savez(f"{stem}.npz", **columns)
    scipy.io.savemat(f"{stem}.mat", columns)
    with h5py.File(f"{stem}.h5", "w") as file:
        file.update(columns)


if __name__ == "__main__":
    write_tables(Path(sys.argv[1]), int(sys.argv[2]))
