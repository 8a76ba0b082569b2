"""Ordinary work with h5py's mpio driver. An argument chooses a mistake to make."""

import sys

import h5py
import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
rank, ranks = comm.rank, comm.size
mistake = sys.argv[1] if sys.argv[1:] else None

with h5py.File("h5py.h5", "w", driver="mpio", comm=comm, track_order=True) as file:
    file.attrs["owner"] = rank if mistake == "attribute" else 0
    file.attrs["title"] = "ein Gitter für alle"
    file.attrs["pair"] = np.array((1, 2.5), np.dtype([("a", "i1"), ("b", "f8")], align=True))
    file.attrs["empty"] = h5py.Empty("f4")
    file["kind"] = np.dtype("f4")
    grid = file.create_dataset("fields/grid", (ranks, 8), file["kind"], fillvalue=-1)
    grid[rank] = rank
    log = file.create_dataset("log", (0, 8), "i4", maxshape=(None, 8), compression="gzip")
    for step in range(3):
        log.resize((step + 1) * ranks, axis=0)
        with log.collective:
            log[step * ranks + rank] = np.arange(8, dtype="i4") + step
    file["x"] = np.arange(8.0)
    file["x"].make_scale("x")
    grid.dims[1].attach_scale(file["x"])
    grid.attrs["part"] = grid.regionref[:, 2:4]
    grid.attrs.create("axis", file["x"].ref, dtype=h5py.ref_dtype)
    file["soft"], file["hard"] = h5py.SoftLink("/log"), grid
    file.copy("x", "fields/x")
    file.move("soft", "fields/soft")
    del file["hard"]
    file.create_dataset("own", data=np.arange(5000) * (rank if mistake == "data" else 1))
    if mistake == "wait" and rank == 1:
        grid[0, 0] = 7
        comm.barrier()
    file.flush()
    if rank == 0:
        kept = [file["fields/x"], grid.file, grid.parent]
        file.visit(lambda name: dict(file[name].attrs) and None)

with h5py.File("h5py.h5", "r+", driver="mpio", comm=comm) as file:
    file.atomic = True
    assert file["fields/grid"][(rank + 1) % ranks, 0] == (rank + 1) % ranks
    file.require_group("fields").attrs.modify("seen", True)

with h5py.File(f"own{rank}.h5", "w") as file:
    file[f"rank{rank}"] = rank
print("done")
