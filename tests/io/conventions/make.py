"""Writes the files beside it. Needs numpy, netCDF4, and h5py with HDF5 2.0 or later."""

import os
from pathlib import Path
from typing import Any

import h5py
import netCDF4
import numpy as np

os.chdir(Path(__file__).parent)

FORMATS = {
    "classic.nc": "NETCDF3_CLASSIC",
    "offset64.nc": "NETCDF3_64BIT_OFFSET",
    "cdf5.nc": "NETCDF3_64BIT_DATA",
    "netcdf4.nc": "NETCDF4",
}


def add(file: Any, name: str, kind: str, axes: str, stored: Any, **attributes: Any) -> None:
    fill = attributes.pop("fill", None)
    variable = file.createVariable(name, kind, tuple(axes.split()), fill_value=fill)
    variable.set_auto_maskandscale(False)
    variable.setncatts(attributes)
    variable[: len(stored)] = np.array(stored)


for name, form in FORMATS.items():
    with netCDF4.Dataset(name, "w", format=form) as file:
        file.title = "odd"
        for axis, length in [("t", None), ("x", 3), ("sample", 5), ("bare", 3)]:
            file.createDimension(axis, length)
        add(file, "x", "f8", "x", [1, 2, 3], units="km")
        # Each of these is 1.5, a gap, and 2.5.
        packing = {"scale_factor": 0.25, "add_offset": 1.0}
        add(file, "packed", "i2", "x", [2, -1, 6], fill=-1, units="K", **packing)
        add(file, "default", "i2", "x", [2, -32767, 6], **packing)
        add(file, "unwritten", "f4", "x", [1.5, netCDF4.default_fillvals["f4"], 2.5])
        add(file, "missing", "f4", "x", [1.5, 1e20, 2.5], missing_value=[-9.0, 1e20])
        add(file, "ranged", "i2", "x", [2, 7, 6], valid_range=np.array([0, 6], "i2"), **packing)
        add(file, "bounded", "i2", "x", [2, 7, 6], valid_max=2.5, **packing)
        unsigned = {"_Unsigned": "true", "scale_factor": 0.5, "add_offset": -62.0}
        add(file, "unsigned", "i1", "x", [127, -1, -127], fill=-1, **unsigned)
        add(file, "wrong", "i2", "x", [1, 2, 3], scale_factor="a tenth")
        # Samples for an operator, whose digits are the sample and x.
        line = 10000 * np.arange(5) + 100 * np.arange(3)[:, None]
        add(file, "a", "i2", "x sample", line // 100 - 1, scale_factor=100.0, add_offset=100.0)
        add(file, "b", "f8", "x sample", -line)
        add(file, "gappy", "i4", "x sample", line, fill=20100)
        add(file, "t", "i2", "t", [10, 20, 30])
        add(file, "u", "f4", "t x", [[11, 12, 13], [21, 22, 23], [31, 32, 33]])

with h5py.File("source.h5", "w") as file:
    file["run/u"] = [4.0, 5.0, 6.0]


def add_virtual(file: Any, name: str, source: str, key: str, length: int, fill: Any = None) -> None:
    layout = h5py.VirtualLayout((3,), "f8")
    layout[:length] = h5py.VirtualSource(source, key, (3,))[:length]
    file.create_virtual_dataset(name, layout, fillvalue=fill)


with h5py.File("links.h5", "w") as file:
    file.update({"grid/x": [1.0, 2.0, 3.0], "grid/u": [4.0, 5.0, 6.0]})
    file["x"] = h5py.SoftLink("/grid/x")
    file["alias"] = h5py.SoftLink("/grid")
    file["grid/up"] = h5py.SoftLink("/")
    file["outside"] = h5py.ExternalLink("source.h5", "/run")
    file["dangling"] = h5py.SoftLink("/nowhere")
    file["lost"] = h5py.ExternalLink("gone.h5", "/u")
    file.create_dataset("blank", (3,), "f8")
    add_virtual(file, "virtual", "source.h5", "run/u", 3)
    add_virtual(file, "own", ".", "grid/u", 3)
    add_virtual(file, "no_file", "gone.h5", "run/u", 3)
    add_virtual(file, "no_key", "source.h5", "run/v", 3)
    add_virtual(file, "nested", ".", "no_file", 3)
    add_virtual(file, "partial", "source.h5", "run/u", 2)
    add_virtual(file, "gap", "source.h5", "run/u", 2, np.nan)

with h5py.File("virtual.nc", "w") as file:
    file["x"] = [1.0, 2.0, 3.0]
    add_virtual(file, "no_file", "gone.h5", "run/u", 3)

with h5py.File("newer.h5", "w", libver="latest") as file:
    file.update({"x": [1.0, 2.0, 3.0], "u": [4.0, 5.0, 6.0]})
    file.create_dataset("other", data=np.arange(3.0), chunks=(2,), compression="gzip")

with h5py.File("lost_sample.h5", "w") as file:
    file.update({f"{k:04}/data": np.ones((2, 2, 1)) for k in range(3)})
    file["0003"] = h5py.ExternalLink("gone.h5", "/")
