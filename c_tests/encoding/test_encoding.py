"""Each library reads what the others write, and what they once wrote.

The files in fixed/ are the output of `peer-LIBRARY write`. Users keep such bytes, so a line may be
added there but never changed or removed.
"""

import os
import subprocess
from pathlib import Path

import pytest

FIXED = Path(__file__).parent / "fixed"
LIBRARIES = ["h5slab", "hdf5-2.2", "hdf5-1.14"]


def run(library, command, lines=()):
    peer = Path(os.environ["PEERS"], f"peer-{library}")
    done = subprocess.run(
        [peer, command], input="\n".join(lines), stdout=subprocess.PIPE, text=True, check=True
    )
    return done.stdout.splitlines()


def check_reads(library, lines):
    if library == "hdf5-1.14":
        lines = [line for line in lines if not line.startswith("type complex")]
    assert len(lines) > 100
    assert run(library, "read", lines) == [str(len(lines))]


@pytest.mark.parametrize("writer", LIBRARIES)
def test_fixed_encodings_decode_to_their_samples(writer):
    check_reads("h5slab", (FIXED / f"{writer}.txt").read_text().splitlines())


@pytest.mark.parametrize("other", LIBRARIES[1:])
def test_both_ways(other):
    check_reads("h5slab", run(other, "write"))
    check_reads(other, run("h5slab", "write"))


def test_we_write_the_bytes_of_hdf5():
    theirs = [line for line in run("hdf5-2.2", "write") if "file" not in line.split()[2]]
    assert run("h5slab", "write") == theirs
