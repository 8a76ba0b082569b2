"""h5slab-run's options, its report, and how it ends."""

import os
import signal
import sys

import pytest
from conftest import LAUNCHER, launched, plain

READER = """if True:
    import h5py, numpy, os
    with h5py.File("x.h5", "w") as file:
        file.create_dataset("x", data=numpy.arange(1e5), compression="gzip")
        file.create_dataset("words", data=5000 * ["word"], chunks=True)
    def read():
        with h5py.File("x.h5") as file:
            file["x"][:], file["x"][5], file["words"][:]
    if os.fork() == 0:
        read()
        os._exit(0)
    os.wait()
    os.chdir("/"), os.chdir(os.environ["HERE"])
    read()
    os.abort()"""


def test_the_report_sums_all_processes_however_they_end(tmp_path, monkeypatch):
    monkeypatch.setenv("HERE", str(tmp_path))
    monkeypatch.setenv("TMPDIR", ".")
    outcome = launched("prlimit", "--core=0", sys.executable, "-c", READER, status=-signal.SIGABRT)
    assert outcome.stderr.splitlines()[:3] == [
        "h5slab-run: took 2 of 6 reads, 1600000 bytes",
        "h5slab-run:   left 2 to HDF5: tiny",
        "h5slab-run:   left 2 to HDF5: variable-length data or references",
    ]
    assert os.listdir() == ["x.h5"]


def test_without_a_report_it_becomes_the_program():
    script = "echo $PPID $H5SLAB_THREADS $0; exit 7"
    outcome = plain(LAUNCHER, "--threads=3", "sh", "-c", script, "--report", status=7)
    assert (outcome.stdout, outcome.stderr) == (f"{os.getpid()} 3 --report\n", "")


def test_a_program_without_hdf5_loads_none():
    outcome = launched("cat", "/proc/self/maps")
    assert "libh5slab_preload" in outcome.stdout and "libhdf5" not in outcome.stdout
    assert "no call of H5Dread came" in outcome.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ([], 2, "usage:"),
        (["--report"], 2, "usage:"),
        (["--fast", "true"], 2, "--fast"),
        (["--threads", "0", "true"], 2, "from 1 to 1024"),
        (["--threads", "true"], 2, 'cannot be "true"'),
        (["no-such-%s"], 127, "no-such-%s: No such file"),
        (["--report", "/dev/null"], 126, "/dev/null: Permission denied"),
    ],
)
def test_bad_usage_is_named(arguments, status, words, monkeypatch):
    monkeypatch.setenv("TMPDIR", ".")
    assert words in plain(LAUNCHER, *arguments, status=status).stderr
    assert os.listdir() == []
