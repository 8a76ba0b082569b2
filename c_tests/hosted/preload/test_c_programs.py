"""C programs on each HDF5, plugins with an HDF5 of their own, and MPI-IO."""

import os
import sys
from pathlib import Path

import pytest
from conftest import LAUNCHER, both, launched, plain

PROGRAMS = Path(os.environ["PROGRAMS"])
SOURCE = Path(__file__).with_name("program.c")
on_each_hdf5 = pytest.mark.parametrize(
    "program", [PROGRAMS / f"program-libhdf5{version}" for version in ["", "-1.14", "-1.12"]]
)


@on_each_hdf5
def test_a_wrong_number_comes_out_right_also_after_h5close(program):
    assert "2147483647" not in plain(program).stdout
    outcome = launched(program)
    assert (outcome.stdout, outcome.taken(), outcome.other_lines()) == (2 * "2147483647\n", 2, [])


@on_each_hdf5
def test_the_floating_point_environment_is_the_programs(program):
    outcome = both(program, "environments")
    assert outcome.stdout.split()[1:] == ["-inf", "0x1p-149"]
    assert outcome.taken() == 2


@on_each_hdf5
def test_a_registered_conversion_stays_and_none_is_added(program):
    outcome = both(program, "own_conversion")
    assert (outcome.stdout, outcome.left("registered")) == ("0 0\n", 1)


@on_each_hdf5
def test_threads_make_their_first_calls_together(program):
    assert both(program, "threads").taken() >= 10 * 4


def test_an_older_hdf5_runs_as_it_is_after_one_line():
    plain("h5pcc.openmpi", "-shlib", "-O2", SOURCE, "-o", "old", "-lm")
    outcome = launched("./old")
    assert outcome.stdout == plain("./old").stdout != ""
    (line,) = outcome.other_lines()
    assert "HDF5 1.10." in line and "needs 1.12 to 2.x" in line
    assert (outcome.taken(), outcome.left("does not work with")) == (0, 2 + 2)


def tail_calls(more_ids):
    """Two plugins, each with its own HDF5 and one dataset, which it reads in a tail call."""
    script = f"""if True:
        import ctypes as c, sys
        plugins = [c.CDLL(path) for path in sys.argv[1:]]
        for number, plugin in enumerate(plugins):
            plugin.open_numbers.restype, kind = c.c_int64, c.c_int64()
            for _ in range({more_ids} * number):
                plugin.H5Dclose(c.c_int64(plugin.open_numbers(b"other.h5", 0, c.byref(kind))))
            dataset = plugin.open_numbers(b"%d.h5" % number, 10 + number, c.byref(kind))
            plugin.ids = c.c_int64(dataset), kind
        for plugin in plugins:
            numbers = (c.c_int * 12000)()
            print(plugin.read_all(*plugin.ids, numbers), numbers[0])"""
    plugins = [PROGRAMS / f"libplugin-libhdf5{version}.so" for version in ["", "-1.14"]]
    return sys.executable, "-c", script, *plugins


def test_tail_calls_go_to_the_hdf5_that_has_their_ids():
    outcome = both(*tail_calls(1))
    assert (outcome.stdout, outcome.taken()) == ("0 10\n0 11\n", 2)


def test_a_tail_call_fails_if_two_have_its_ids():
    outcome = launched(*tail_calls(0))
    assert outcome.stdout == 2 * "-1 0\n" and "cannot tell which" in outcome.stderr


def test_one_rank_may_read_alone_through_mpi_io():
    script = """if True:
        import h5py, numpy
        from mpi4py import MPI
        world = MPI.COMM_WORLD
        if world.rank == 0:
            with h5py.File("x.h5", "w") as file:
                file.create_dataset("x", data=numpy.arange(9e4), dtype=">f4", compression="gzip")
        world.Barrier()
        with h5py.File("x.h5", "r", driver="mpio", comm=world) as file:
            if world.rank == 0:
                assert file["x"].astype("f8")[::2].sum() == numpy.arange(0, 9e4, 2).sum()"""
    prefix = Path(os.environ["PYTHON_MPI_PREFIX"])
    options = os.environ["HYDRA_OPTIONS"].split("|")
    command = LAUNCHER, "--report", prefix / "bin/python", "-c", script
    assert plain(prefix / "bin/mpiexec", *options, "-n", 2, *command).left("MPI-IO") == 1
