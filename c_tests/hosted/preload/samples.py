"""Prints a digest of several reads of every dataset of the sample files, through one library."""

import hashlib
import os
import resource
import sys
import warnings
from pathlib import Path

import h5py
import iris_sample_data
import netCDF4
import numpy as np
import xarray

FOLDERS = [Path(iris_sample_data.path), Path("/usr/share/python-tables")]


def digest(value):
    array = np.ma.asarray(value)
    if array.dtype.hasobject:
        content = repr(array.tolist()).encode()
    elif array.dtype.names:
        content = repr([digest(array.data[name]) for name in array.dtype.names]).encode()
    else:
        content = array.data.tobytes() + np.ma.getmaskarray(array).tobytes()
    return array.dtype.str, array.shape, hashlib.sha256(content).hexdigest()[:16]


def show(what, read):
    try:
        print(*what, digest(read()))
    except Exception as error:
        print(*what, "refused", type(error).__name__)


def show_parts(what, array):
    show(what, lambda: array[...])
    if array.shape and all(array.shape):
        show((*what, "last"), lambda: array[-1])
        show((*what, "column"), lambda: array[..., 0])
        show((*what, "strided"), lambda: array[(slice(1, None, 3),) * len(array.shape)])
        show((*what, "rows"), lambda: array[sorted({0, array.shape[0] // 3, array.shape[0] - 1})])


def through_h5py(path):
    def visit(name, item):
        if isinstance(item, h5py.Dataset):
            show_parts((path.name, name), item)
            show((path.name, name, "doubles"), lambda: item.astype("f8")[...])
            show((path.name, name, "members"), lambda: item.fields(item.dtype.names[::-2])[...])

    with h5py.File(path) as file:
        file.visititems(visit)


def through_netcdf4(path):
    def visit(group):
        for name, variable in group.variables.items():
            show_parts((path.name, group.path, name), variable)
        for child in group.groups.values():
            visit(child)

    with netCDF4.Dataset(path) as file:
        visit(file)


def through_xarray(path):
    for engine in ["netcdf4", "h5netcdf"]:
        with xarray.open_dataset(path, engine=engine, decode_times=False, cache=False) as file:
            for name, variable in file.variables.items():
                show_parts((path.name, engine, name), variable)


warnings.simplefilter("ignore")
sys.stdout.reconfigure(line_buffering=True)
paths = sorted(path for folder in FOLDERS for path in folder.rglob("*") if path.is_file())
# netCDF crashes on some of PyTables' files, so each has a process of its own.
for path in filter(h5py.is_hdf5, paths):
    if os.fork() == 0:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        try:
            globals()[f"through_{sys.argv[1]}"](path)
        except Exception as error:
            print(path.name, "refused", type(error).__name__)
        os._exit(0)
    if os.wait()[1] != 0:
        print(path.name, "refused with a crash")
