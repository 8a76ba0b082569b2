"""Every dataset of iris-sample-data and of PyTables' samples, through PyPI's wheels."""

import sys
from pathlib import Path

import pytest
from conftest import both


@pytest.mark.parametrize("library", ["h5py", "netcdf4", "xarray"])
def test_every_read_is_the_same(library):
    outcome = both(sys.executable, "-B", Path(__file__).with_name("samples.py"), library)
    good = [line for line in outcome.stdout.splitlines() if "refused" not in line]
    assert len({line.split()[0] for line in good}) > 25
    assert outcome.taken() > 50


def test_both_wheels_have_an_hdf5_of_their_own():
    script = "import h5py, netCDF4; print(open('/proc/self/maps').read())"
    maps = both(
        "sh", "-c", '"$0" -c "$1" | grep -o "/.*libhdf5-.*" | sort -u', sys.executable, script
    )
    assert len(maps.stdout.splitlines()) == 2


def test_a_damaged_chunk_raises_what_it_does_without():
    script = """if True:
        import h5py, numpy
        with h5py.File("x.h5", "w") as file:
            data = file.create_dataset("x", data=numpy.arange(1e5), chunks=(9000,), compression=1)
            data.id.write_direct_chunk((9000,), b"no deflate stream")
        try:
            h5py.File("x.h5")["x"][:]
        except Exception as error:
            print(type(error).__name__)"""
    outcome = both(sys.executable, "-c", script)
    assert outcome.stdout == "OSError\n" and "1 failed" in outcome.stderr
