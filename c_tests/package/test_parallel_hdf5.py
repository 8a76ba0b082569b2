"""The hosted libraries and the checker, built over a parallel HDF5 that has its own MPI."""

import os
import re
import shutil
from pathlib import Path

import pytest
from conftest import (
    CC,
    CMAKE,
    MPI_CONSUMER,
    SOURCE,
    STENCIL,
    STENCIL_OUTPUT,
    install_and_move,
    pkg_config,
    refusal,
    run,
)

HDF5 = Path(os.environ["HDF5_MPI_PREFIX"])
LAUNCH = [HDF5 / "bin/mpiexec", *os.environ["HYDRA_OPTIONS"].split("|"), "-n", "2"]
CONFIGURE = [
    CMAKE,
    f"-S{SOURCE}",
    f"-DHDF5_ROOT={HDF5}",
    f"-DH5SLAB_CARGO_TARGET_DIR={os.environ['CARGO_TARGET_DIR']}",
    f"-DH5SLAB_CARGO_PROFILE={os.environ['CARGO_PROFILE']}",
    "-DH5SLAB_BUILD_EXAMPLES=OFF",
    "-DH5SLAB_BUILD_FORTRAN=OFF",
]
MISTAKES = SOURCE / "c_tests/hosted/check/mistakes.c"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed and moved, and with its build folder gone."""
    folder = tmp_path_factory.mktemp("parallel")
    assert re.search(r"h5slab-check +yes", run(*CONFIGURE, "-B", folder / "build"))
    # With CC set, cargo would compile libdeflate and its users again.
    run("env", "-u", "CC", CMAKE, "--build", folder / "build", "-j2")
    moved = install_and_move(folder / "build", folder)
    shutil.rmtree(folder / "build")
    return moved


def test_a_program_uses_both(prefix, tmp_path):
    consumer = tmp_path / "consumer"
    definitions = [f"-DSTENCIL={STENCIL}", "-DCOMPONENTS=mpi_hosted", "-DPARALLEL_HDF5=ON"]
    run(CMAKE, "-S", MPI_CONSUMER, "-B", consumer, f"-DCMAKE_PREFIX_PATH={prefix}", *definitions)
    run(CMAKE, "--build", consumer)

    for name in ["mpi_hosted", "mpi_hosted_static"]:
        assert run(*LAUNCH, consumer / name) == STENCIL_OUTPUT
    run(*LAUNCH, consumer / "write_file", tmp_path / "grid.h5")
    dump = run(HDF5 / "bin/h5dump", "--noindex", tmp_path / "grid.h5")
    assert "DATA{1,2,3,4}" in "".join(dump.split())


@pytest.mark.parametrize("route", ["launcher", "pkg-config", "find_package"])
def test_the_checker(prefix, tmp_path, route):
    command = [tmp_path / "program"]
    if route == "find_package":
        options = [f"-DPROGRAM={MISTAKES}", f"-DCMAKE_PREFIX_PATH={prefix}", f"-DHDF5={HDF5}"]
        run(CMAKE, "-S", Path(__file__).parent / "check_consumer", "-B", tmp_path, *options)
        run(CMAKE, "--build", tmp_path)
    else:
        checker = pkg_config(prefix, "h5slab-check") if route == "pkg-config" else []
        hdf5 = [f"-I{HDF5}/include", f"-L{HDF5}/lib", "-lhdf5", "-lmpi"]
        run(CC, MISTAKES, f"-Wl,-rpath,{HDF5}/lib", *checker, *hdf5, "-o", *command)
    if route == "launcher":
        command.insert(0, prefix / "bin/h5slab-check")

    run(*LAUNCH, *command, "none", tmp_path / "right.h5")
    report = refusal("timeout", "60", *LAUNCH, *command, "chunk", tmp_path / "wrong.h5")
    assert "h5slab-check: the ranks differ in H5Dcreate2 on /log" in report


def test_another_mpi_is_refused(tmp_path):
    message = refusal(*CONFIGURE, "-B", tmp_path, "-DMPI_C_COMPILER=mpicc.openmpi")
    assert "HDF5 needs the MPI libmpi.so.12" in message
