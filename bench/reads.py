"""Times reads through h5py, netCDF4 and xarray, with and without h5slab-run.

Usage: reads.py LAUNCHER FOLDER. It also times hidefix, if that is installed.
"""

import importlib
import importlib.util
import subprocess
import sys
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROUNDS = 5
h5py, netCDF4, numpy, samples, xarray = map(
    importlib.import_module, ["h5py", "netCDF4", "numpy", "iris_sample_data", "xarray"]
)


def create(path: str) -> None:
    random = numpy.random.default_rng(1)
    smooth = 280 + 20 * numpy.sin(numpy.arange(32 * 600 * 800).reshape(32, 600, 800) / 50)
    field = numpy.round(256 * (smooth + random.random(smooth.shape) / 4)) / 256
    with netCDF4.Dataset(path, "w") as file:
        axes = [file.createDimension(*axis) for axis in zip("tyx", field.shape, strict=True)]
        file.createVariable("field", "f4", axes, zlib=True, chunksizes=(2, 150, 200))[:] = field
        file.createVariable("counts", ">i2", axes, endian="big")[:] = field


def whole(path: str) -> list[Any]:
    with h5py.File(path) as file:
        return [file["field"][:]]


def halved(path: str) -> list[Any]:
    with h5py.File(path) as file:
        return [file["field"][:, ::2, ::2]]


def converted(path: str) -> list[Any]:
    with h5py.File(path) as file:
        return [file["counts"].astype("f4")[:]]


def through_xarray(path: str) -> list[Any]:
    with xarray.open_dataset(path) as file:
        return [file["field"].values]


def real_files(_: str) -> list[Any]:
    arrays = []
    for path in filter(h5py.is_hdf5, sorted(Path(samples.path).rglob("*.nc"))):
        with netCDF4.Dataset(path) as file:
            file.set_auto_mask(False)
            arrays += [each[:] for each in file.variables.values() if each.dtype is not str]
    return arrays


def call_by_call(path: str, columns: slice) -> list[Any]:
    with netCDF4.Dataset(path) as file:
        file["field"].use_nc_get_vars(False)
        return [file["field"][:2, ::2, columns].data]


def hidefix(path: str) -> list[Any]:
    return [importlib.import_module("hidefix").Index(path).dataset("field")[(slice(None),)]]


CASES: dict[str, Callable[[str], list[Any]]] = {
    "h5py, deflated": whole,
    "h5py, every second row and column": halved,
    "h5py, big-endian int16 as float": converted,
    "xarray, deflated": through_xarray,
    "netCDF4, iris-sample-data": real_files,
    "netCDF4, a call for each row": lambda path: call_by_call(path, slice(None)),
    "netCDF4, a call for each number": lambda path: call_by_call(path, slice(0, 200, 2)),
    "hidefix, deflated": hidefix,
}


def run_case(name: str, path: str) -> None:
    times = []
    for _ in range(ROUNDS):
        begin = time.perf_counter()
        arrays = CASES[name](path)
        times.append(time.perf_counter() - begin)
    print(min(times), sum(zlib.crc32(numpy.ascontiguousarray(array)) for array in arrays))


def race(name: str, path: str, launchers: list[list[str]]) -> None:
    times, checksums = [], set()
    for launcher in 2 * launchers:
        command = [*launcher, sys.executable, __file__, "--case", name, path]
        seconds, checksum = subprocess.check_output(command).split()
        times.append(1e3 * float(seconds))
        checksums.add(checksum)
    if len(checksums) > 1:
        sys.exit(f"WRONG RESULT in {name}")
    best = [min(times[place :: len(launchers)]) for place in range(len(launchers))]
    print(f"{name:36}" + "".join(f"{each:12.1f}" for each in best), flush=True)


def main(launcher: str, folder: str) -> None:
    path = f"{folder}/reads.nc"
    create(path)
    print(f"{'ms':36}{'alone':>12}{'h5slab-run':>12}{'2 threads':>12}")
    *ours, rival = CASES
    for name in ours:
        race(name, path, [[], [launcher], [launcher, "--threads", "2"]])
    if importlib.util.find_spec("hidefix"):
        print(f"{'':36}{'all cores':>12}{'1 thread':>12}{'2 threads':>12}")
        threads = [["env", f"RAYON_NUM_THREADS={count}"] for count in [1, 2]]
        race(rival, path, [[], *threads])
    else:
        print("hidefix is left out: it is not installed")


if __name__ == "__main__":
    run_case(*sys.argv[2:]) if sys.argv[1] == "--case" else main(*sys.argv[1:])
