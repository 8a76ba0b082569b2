"""What configuring says about the optional parts, and about Rust."""

import os
import shutil
import tomllib

import pytest
from conftest import CMAKE, SOURCE, refusal, summary

MANIFEST = tomllib.loads((SOURCE / "Cargo.toml").read_text())
OLDEST = MANIFEST["workspace"]["package"]["rust-version"]
NO_OPTIONAL_PARTS = [f"-DH5SLAB_BUILD_{part}=OFF" for part in ["HOSTED", "FORTRAN", "MPI"]]


def test_missing_parts_say_what_they_need_and_the_advice_works(tmp_path):
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON" for package in ["HDF5", "MPI"]]
    parts = summary(tmp_path, *hidden, FC="/no/such/compiler")
    assert parts.pop("libh5slab").startswith("yes, with Rust 1.")
    assert parts == {
        "h5slab-run": "yes, for any shared HDF5 from 1.12 to 2.x",
        "libh5slab_hosted": "no:  set HDF5_ROOT to an HDF5 1.12 or later",
        "h5slab-check": "no:  set HDF5_ROOT to a parallel HDF5, with H5SLAB_BUILD_HOSTED on",
        "libh5slab_fortran": "no:  set FC to a Fortran compiler",
        "libh5slab_mpi": "no:  set MPI_C_COMPILER to an mpicc",
        "libh5slab_mpi_fortran": "no:  needs libh5slab_fortran and libh5slab_mpi",
    }
    assert "CMAKE_BUILD_TYPE:STRING=RelWithDebInfo" in (tmp_path / "CMakeCache.txt").read_text()

    hdf5 = os.environ["HDF5_PREFIX"]
    advice = [f"-DHDF5_ROOT={hdf5}", f"-DMPI_C_COMPILER={shutil.which('mpicc.openmpi')}"]
    parts = summary(tmp_path, "-UCMAKE_DISABLE_*", "-DMPI_EXECUTABLE_SUFFIX=.openmpi", *advice)
    assert [name for name, note in parts.items() if note.startswith("no")] == ["h5slab-check"]
    assert hdf5 in parts["libh5slab_hosted"]

    parts = summary(tmp_path, *NO_OPTIONAL_PARTS)
    for part in ["hosted", "fortran", "mpi"]:
        assert parts[f"libh5slab_{part}"] == f"no:  H5SLAB_BUILD_{part.upper()} is off"


def pretend_rust(folder, **scripts):
    """The PATH, with these tools ahead of the real ones."""
    for tool, script in scripts.items():
        (folder / tool).write_text(f"#!/bin/sh\n{script}\n")
        (folder / tool).chmod(0o755)
    return f"{folder}:{os.environ['PATH']}"


@pytest.mark.parametrize(
    ("scripts", "words"),
    [
        ({"cargo": "echo cargo 1.65.0"}, "cargo is 1.65.0"),
        ({"cargo": f"echo cargo {OLDEST}.0", "rustc": "echo rustc 1.9.0"}, "rustc is 1.9.0"),
        ({"cargo": "echo no default toolchain >&2; exit 1"}, "no default toolchain"),
    ],
)
def test_an_unfit_rust_is_refused_until_another_comes(tmp_path, scripts, words):
    path = pretend_rust(tmp_path, **scripts)
    message = refusal(CMAKE, "-S", SOURCE, "-B", tmp_path / "build", PATH=path, RUSTC="")
    assert f"h5slab needs Rust {OLDEST} or later" in message
    assert words in message
    assert str(tmp_path) not in summary(tmp_path / "build", *NO_OPTIONAL_PARTS)["libh5slab"]


def test_the_oldest_rust_is_taken_with_its_own_rustc(tmp_path):
    cargo = f'echo cargo {OLDEST}.0; [ "$1" = --version ] || {{ echo "with $RUSTC"; exit 1; }}'
    pretend_rust(tmp_path, cargo=cargo, rustc=f"echo rustc {OLDEST}.0")
    options = [*NO_OPTIONAL_PARTS, f"-DH5SLAB_CARGO={tmp_path / 'cargo'}"]
    assert f"Rust {OLDEST}.0" in summary(tmp_path / "build", *options, RUSTC="")["libh5slab"]
    assert f"with {tmp_path / 'rustc'}" in refusal(CMAKE, "--build", tmp_path / "build")


def test_the_manual_states_the_oldest_rust():
    assert f"Rust {OLDEST} or later" in (SOURCE / "docs/install.md").read_text()
