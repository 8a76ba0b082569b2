"""libh5slab_preload in C programs, in programs without HDF5, and in this one, with h5py."""

import ctypes
import os
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest

PRELOAD = os.environ["LD_PRELOAD"]
SAMPLES = Path("/usr/share/python-tables/tests")


def bytes_converted():
    hosted = ctypes.CDLL("libh5slab_hosted.so.0", os.RTLD_NOLOAD)
    index, value = ctypes.c_int(), ctypes.c_int64()
    assert hosted.h5slab_pvar_get_index(b"bytes_convert", ctypes.byref(index)) == 0
    assert hosted.h5slab_pvar_read(index, ctypes.byref(value)) == 0
    return value.value


def run(*command, preload=PRELOAD):
    environment = os.environ | {"LD_PRELOAD": preload}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)


@pytest.mark.parametrize("target", ["u1", "<i2", ">u2", "<f2", "<f4", ">f4"])
@pytest.mark.parametrize("name", ["f64be", "i32be", "i64be", "SDSextendible"])
def test_big_endian_arrays(name, target):
    with h5py.File(SAMPLES / f"smpl_{name}.h5") as file:
        (dataset,) = file.values()
        assert dataset.dtype.byteorder == ">"
        stored, before = dataset[()], bytes_converted()
        converted = dataset.astype(target)[()]
    assert stored.any()
    assert converted.tobytes() == stored.astype(target).tobytes()
    assert bytes_converted() - before == converted.nbytes


def test_members_of_big_endian_records():
    wanted = np.dtype([("f_name", "<f4", 10), ("a_name", "<f8"), ("d_name", "<i4", (5, 10))])
    with h5py.File(SAMPLES / "smpl_compound_chunked.h5") as file:
        dataset = file["CompoundChunked"]
        stored, before = dataset[()], bytes_converted()
        converted = dataset.astype(wanted)[()]
    for name in wanted.names:
        assert stored[name].any()
        np.testing.assert_array_equal(converted[name], stored[name].astype(wanted[name].base))
    assert bytes_converted() - before == converted.nbytes


def test_writes_saturate(tmp_path):
    with h5py.File(tmp_path / "new.h5", "w") as file:
        dataset = file.create_dataset("x", 3, "<i2")
        dataset[:] = np.array([65535, 1, 32768], ">u2")
        assert list(dataset) == [32767, 1, 32767]


def test_nan_becomes_what_hdf5_alone_makes_of_it(tmp_path):
    program = """if True:
        import h5py, numpy, sys
        with h5py.File(sys.argv[1], "w") as file:
            for stored in ["<f4", "<f8", ">f8"]:
                file[stored] = numpy.array([numpy.nan, 7], stored)
                print([file[stored].astype(wanted)[()] for wanted in ["i2", "i4", "u4", "i8"]])"""
    command = sys.executable, "-c", program, tmp_path / "new.h5"
    assert run(*command).stdout == run(*command, preload="").stdout != ""


def test_a_failed_open_keeps_its_message(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        h5py.File(tmp_path / "absent.h5")


def test_a_c_program_gets_right_results_also_after_h5close(tmp_path):
    command = os.environ["ON_THE_SAME_HDF5"], tmp_path / "new.h5"
    assert run(*command, preload="").stdout.split() == 3 * ["-2147483648"]
    result = run(*command)
    assert (result.stdout.split(), result.stderr) == (3 * ["0"], "")


def test_another_hdf5_is_left_alone_with_one_warning(tmp_path):
    command = os.environ["ON_ANOTHER_HDF5"], tmp_path / "new.h5"
    result = run(*command)
    assert result.stdout == run(*command, preload="").stdout
    (warning,) = result.stderr.splitlines()
    assert "keeps its own conversions: h5slab was built for" in warning


def test_a_program_without_hdf5_loads_nothing_more():
    result = run(sys.executable, "-c", "print(open('/proc/self/maps').read())")
    assert "libh5slab_preload" in result.stdout
    assert "libh5slab_hosted" not in result.stdout
    assert "libhdf5" not in result.stdout
    assert result.stderr == ""
