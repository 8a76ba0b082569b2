"""H5Dwrite, with h5slab converting."""

import sys

import pytest
from conftest import both, launched

PREAMBLE = """
import h5py, hashlib, numpy as np
from h5py import h5s
file, random = h5py.File("x.h5", "w"), np.random.default_rng(1)
def make(shape, dtype=">i2", **options):
    return file.create_dataset(None, shape, dtype, **options)
def values(*shape):
    return random.integers(0, 100, shape).astype("f4")
"""
WRITES = {
    "in parts": "x = make((3000, 2000)); x[...] = values(3000, 2000)",
    "in parts, between chunks": """
x = make((1, 2500, 2100), chunks=(1, 700, 900), compression=1)
x[0, 5:, 3:] = values(2495, 2097)""",
    "strided, in parts": """
x = make((7000, 1500), chunks=(100, 100))
x[4::3, 1:] = values(2332, 1499)""",
    "blocks": """
x = make((900, 50), chunks=(64, 32))
x[h5py.MultiBlockSlice(1, 5, 100, 3), :] = values(300, 50)""",
    "points": """
x = make((300, 200), chunks=(64, 32))
mask = random.random(x.shape) < 0.3
x[mask] = values(mask.sum())""",
    "listed rows": "x = make((300, 900)); x[[1, 2, 7, 100, 299]] = values(5, 900)",
    "an offset, and part of the memory": """
x = make((300, 200), chunks=(64, 32))
space, memory = x.id.get_space(), h5s.create_simple((100, 300))
space.select_hyperslab((0, 0), (100, 100)), space.offset_simple((7, 9))
memory.select_hyperslab((0, 1), (100, 100), (1, 3))
x.id.write(memory, space, values(100, 300))""",
    "NaN": "x = make(9000, '>i4'); x[...] = np.where(values(9000) < 9, np.nan, 5)",
    "records": """
x = make(9000, [("a", ">f8"), ("b", ">i2", 2)])
given = np.zeros(9000, [("b", "f4", 2), ("a", "i4")])
given["a"], given["b"] = values(9000), values(9000, 2)
x.id.write(h5s.ALL, h5s.ALL, given)""",
}


def script(write):
    return sys.executable, "-c", f"{PREAMBLE}{write}\nprint(hashlib.sha256(x[...]).hexdigest())"


@pytest.mark.parametrize("name", WRITES)
def test_the_same_is_stored(name):
    assert both(*script(WRITES[name])).taken("writes") == 1


def test_members_that_are_not_given_keep_their_values():
    write = """
x = file.create_dataset(None, data=np.ones(9000, [("a", ">f8"), ("b", ">i2")]))
x.id.write(h5s.ALL, h5s.ALL, values(9000).astype([("b", "f4")]))"""
    assert both(*script(write)).taken("writes") == 0


def test_they_saturate():
    write = "x = make(90000, '<i2'); x[...] = np.full(90000, 65535, '>u2'); print(x[0])"
    assert launched(*script(write)).stdout.split()[0] == "32767"


def test_a_read_only_file_refuses_in_hdf5s_words():
    write = """
file.create_dataset("x", 90000, ">i2"), file.close()
x = h5py.File("x.h5")["x"]
try:
    x[...] = values(90000)
except OSError as error:
    print(error)"""
    assert "no write intent" in both(*script(write)).stdout


def test_a_write_that_loses_a_chunk_to_a_full_disk_fails():
    write = """
import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
x = make((8, 9000), chunks=(1, 9000), compression=1, rdcc_nbytes=20000)
x[0] = values(9000)
limits = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (1, limits[1]))
try:
    x[1] = values(9000)
except OSError as error:
    print("refused", error.errno)
resource.setrlimit(resource.RLIMIT_FSIZE, limits)"""
    outcome = both(*script(write))
    assert outcome.stdout.startswith("refused") and "1 failed" in outcome.stderr
