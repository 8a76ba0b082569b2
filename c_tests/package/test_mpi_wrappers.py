"""One of MPI's compiler wrappers is enough to choose the other."""

import os
import shutil
from pathlib import Path

import pytest
from conftest import summary


def taken(build, *options, **variables):
    """The C and the Fortran wrapper with which both MPI libraries will be built."""
    parts = summary(build, "-DH5SLAB_BUILD_HOSTED=OFF", *options, **variables)
    notes = [parts["libh5slab_mpi"], parts["libh5slab_mpi_fortran"]]
    assert all(note.startswith("yes, for ") for note in notes), notes
    return [Path(note.split()[2]) for note in notes]


def script_for(path, wrapper):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\nexec {shutil.which(wrapper)} "$@"\n')
    path.chmod(0o755)
    return path


@pytest.mark.parametrize(
    ("option", "fortran"),
    [
        ("-DMPI_C_COMPILER=mpicc.mpich", "mpifort.mpich"),
        (f"-DMPI_Fortran_COMPILER={shutil.which('mpif90.mpich')}", "mpif90.mpich"),
    ],
)
def test_a_suffix_is_kept(tmp_path, option, fortran):
    assert [path.name for path in taken(tmp_path, option)] == ["mpicc.mpich", fortran]


def test_another_prefix_wins_over_the_path(tmp_path):
    for name in ["mpicc", "mpif90", "mpifort"]:
        script_for(tmp_path / "first/bin" / name, f"{name}.mpich")
    c = script_for(tmp_path / "opt/bin/site-mpicc-4", "mpicc.openmpi")
    fortran = script_for(tmp_path / "opt/bin/site-mpif90-4", "mpif90.openmpi")
    path = f"{tmp_path / 'first/bin'}:{os.environ['PATH']}"
    assert taken(tmp_path / "build", f"-DMPI_C_COMPILER={c}", PATH=path) == [c, fortran]


def test_a_link_is_followed_past_another_mpis_wrapper(tmp_path):
    script_for(tmp_path / "bin/mpicc", "mpicc.openmpi")
    (tmp_path / "bin/mpifort").symlink_to(shutil.which("mpifort.mpich"))
    option = "-DMPI_Fortran_COMPILER=mpifort"
    c, fortran = taken(tmp_path / "build", option, PATH=f"{tmp_path / 'bin'}:{os.environ['PATH']}")
    assert (c.name, fortran) == ("mpicc.mpich", tmp_path / "bin/mpifort")


def test_wrappers_of_two_mpis_are_not_mixed(tmp_path):
    options = ["-DMPI_C_COMPILER=mpicc.mpich", "-DMPI_Fortran_COMPILER=mpifort.openmpi"]
    note = summary(tmp_path, "-DH5SLAB_BUILD_HOSTED=OFF", *options)["libh5slab_mpi_fortran"]
    assert note.startswith("no:") and "mpifort.openmpi does not link" in note
