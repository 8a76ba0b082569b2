"""Times h5py's read of the file that reads.c wrote, with and without libh5slab_preload."""

import os
import subprocess
import sys

ROUNDS = 3
PROGRAM = """
import sys, time, zlib, h5py
with h5py.File(sys.argv[1]) as file:
    samples = file["x"].astype("float32")
    begin = time.perf_counter()
    array = samples[:]
    print(time.perf_counter() - begin, zlib.crc32(array))
"""


def main(path: str, preload: str) -> None:
    times: dict[str, list[float]] = {"": [], preload: []}
    checksums = set()
    for library in ROUNDS * list(times):
        command = [sys.executable, "-c", PROGRAM, path]
        output = subprocess.check_output(command, env=os.environ | {"LD_PRELOAD": library})
        seconds, checksum = output.split()
        times[library].append(float(seconds))
        checksums.add(checksum)
    if len(checksums) > 1:
        sys.exit("WRONG RESULT: HDF5's conversion and h5slab's disagree")
    host, ours = (min(seconds) for seconds in times.values())
    print(
        f"h5py: big-endian int16 as float, {host:.3f} s and {ours:.4f} s: "
        f"{host / ours:.0f} times (target 30)"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
