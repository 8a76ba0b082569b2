"""The MPI libraries as they are installed. scripts/test builds them for Open MPI."""

import os

import pytest
from conftest import (
    CC,
    CMAKE,
    LIBDIR,
    MPI_CONSUMER,
    STENCIL,
    STENCIL_OUTPUT,
    declared,
    exports,
    pkg_config,
    run,
)

LAUNCH = [*os.environ["LAUNCH_OPENMPI"].split("|"), "-n", "2"]
COMPONENTS = ["mpi", "mpi_hosted", "mpi_fortran", "mpi_fortran_hosted"]


def output_of(component):
    return "3 30 0\n" if "fortran" in component else STENCIL_OUTPUT


@pytest.mark.parametrize("name", ["libh5slab_mpi.so", "libh5slab_mpi_hosted.so"])
def test_exports_are_the_headers(prefix, name):
    assert exports(prefix / LIBDIR / name) == declared(prefix / "include/h5slab_mpi.h")


def test_find_package(prefix, tmp_path):
    definitions = [f"-DSTENCIL={STENCIL}", f"-DCOMPONENTS={';'.join(COMPONENTS)}"]
    run(CMAKE, "-S", MPI_CONSUMER, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}", *definitions)
    run(CMAKE, "--build", tmp_path)
    for component in COMPONENTS:
        for name in [component, f"{component}_static"]:
            assert run(*LAUNCH, tmp_path / name) == output_of(component)
            needed = run("readelf", "--dynamic", tmp_path / name)
            assert ("[libh5slab" in needed) != name.endswith("static")


@pytest.mark.parametrize("shared", [True, False])
@pytest.mark.parametrize("component", COMPONENTS)
def test_pkg_config(prefix, tmp_path, component, shared):
    flags = pkg_config(prefix, f"h5slab-{component.replace('_', '-')}", shared)
    is_fortran = "fortran" in component
    command = [os.environ["FC"], MPI_CONSUMER / "sum.f90"] if is_fortran else [CC, STENCIL]
    run(*command, *flags, "-o", tmp_path / "program")
    assert run(*LAUNCH, tmp_path / "program") == output_of(component)
