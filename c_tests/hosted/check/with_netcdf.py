"""Ordinary work with parallel netCDF-4. With an argument, a dimension differs between ranks."""

import sys

import numpy as np
from mpi4py import MPI
from netCDF4 import Dataset

rank, ranks = MPI.COMM_WORLD.rank, MPI.COMM_WORLD.size

with Dataset("netcdf.nc", "w", parallel=True) as file:
    file.title = "a run"
    file.createDimension("time", None)
    file.createDimension("x", ranks + (rank if sys.argv[1:] else 0))
    x = file.createVariable("x", "f4", ("x",))
    x.units = "m"
    x[rank] = rank
    heat = file.createGroup("fields").createVariable("heat", "f8", ("time", "x"), zlib=True)
    heat.setncattr_string("history", ["made", "filled"])
    heat.set_collective(True)
    for step in range(3):
        heat[step, rank] = step + rank
    pair = file.createCompoundType(np.dtype([("a", "i1"), ("b", "f8")]), "pair")
    file.createVariable("pairs", pair, ("x",))
    file.renameVariable("pairs", "couples")
    file.sync()

with Dataset("netcdf.nc", "a", parallel=True) as file:
    heat = file["fields/heat"]
    heat.set_collective(True)
    heat[3, rank] = 9
    assert heat[2, rank] == 2 + rank and file["x"].units == "m"
    file.delncattr("title")

with Dataset("netcdf.nc", parallel=True) as file:
    x = file["x"]
    assert x.units == "m"
    if rank == 0:
        assert list(x[:]) == list(range(ranks))
print("done")
