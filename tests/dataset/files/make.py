"""Writes the files beside it as their own programs do.

Needs numpy, scipy, h5py, hdf5storage and torch. Every value spells out its own place: the digits
are the sample, frame, x, y and channel. An output of a steady problem has the opposite sign.
"""

import os
from pathlib import Path

import h5py
import hdf5storage
import numpy as np
import scipy.io
import torch

os.chdir(Path(__file__).parent)

digits = np.indices((5, 6, 4, 3, 2))
full = np.tensordot([10000, 1000, 100, 10, 1], digits, 1).astype("f4")
plane = full[:, 0, :, :, 0]
line_in_time = full[:, :, :, 0, 0]
line = line_in_time[:, 0]
time_last = np.moveaxis(full[..., 0], 1, -1)

with h5py.File("pdebench_burgers.h5", "w") as file:
    file.update({"tensor": line_in_time, "t-coordinate": np.arange(7.0)})
with h5py.File("pdebench_darcy.hdf5", "w") as file:
    file.update({"nu": plane, "tensor": -plane[:, None], "x-coordinate": np.arange(4.0)})
with h5py.File("pdebench_groups.h5", "w", libver="v108") as file:
    for number, sample in enumerate(full):
        # As doubles, they compress. HDF5 skips the filter for a chunk that does not.
        data = file.create_dataset(f"{number:04}/data", data=sample, dtype="f8", compression="lzf")
        assert data.id.get_storage_size() < data.nbytes
        file[f"{number:04}/grid/t"] = np.arange(6.0)
with h5py.File("own.h5", "w", libver="v108") as file:
    file["trajectory"] = full
    file["trajectory"].attrs.update(axes="sample,t,x,y,channel", channels="u,v")
    file.attrs.update(placement="cells", periodic=False, frames_in=2, frames_out=3)
with h5py.File("uneven_groups.h5", "w", libver="v108") as file:
    file.update({"0000/data": full[0, :2], "0001/data": full[1, :3]})
with h5py.File("huge.h5", "w", libver="v108") as file:
    file.create_dataset("tensor", (10**9, 2, 2), "f4", chunks=(1, 2, 2))

scipy.io.savemat("fno_burgers.mat", {"a": line, "u": -line, "note": "text"}, do_compression=True)
scipy.io.savemat("fno_darcy.mat", {"coeff": plane.astype("f8"), "sol": -plane.astype("f8")})
hdf5storage.savemat(
    "fno_navier_stokes.mat", {"a": plane, "u": time_last[..., 1:]}, store_python_metadata=False
)

nan = plane.copy()
nan[3, 2, 1] = np.nan
np.save("a.npy", plane.astype(">f8"))
np.save("u.npy", np.asfortranarray(-plane))
np.savez_compressed(
    "parts.npz", p=plane, q=plane + 1, u=-plane, coarse=-plane[:, :2, :2], few=plane[:4], nan=nan
)
np.savez_compressed("mesh.npz", x=plane[0], y=plane[1], k=plane, u=-plane)
np.save("one.npy", full[0, :2])


def view(values: np.ndarray) -> torch.Tensor:
    """The last samples of a tensor that holds its samples along its fastest axis."""
    stored = np.ascontiguousarray(np.moveaxis(np.concatenate([values[:2], values]), 0, -1))
    return torch.from_numpy(stored).movedim(-1, 0)[2:]


torch.save({"x": view(plane % 20 == 10), "y": view(-plane)}, "darcy.pt")
torch.save({"x": view(line).double(), "y": view(line_in_time), "visc": 0.01}, "burgers.pt")
torch.save({"x": Path("an object"), "y": view(line)}, "object.pt")
