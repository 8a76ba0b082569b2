"""The Fortran libraries as they are installed."""

import os
from pathlib import Path

import pytest
from conftest import CMAKE, check_program, pkg_config, run

CONSUMER = Path(__file__).parent / "fortran_consumer"


def test_find_package(prefix, tmp_path):
    run(CMAKE, "-S", CONSUMER, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run(CMAKE, "--build", tmp_path)
    for name in ["fortran", "fortran_static", "fortran_hosted", "fortran_hosted_static"]:
        check_program(tmp_path / name, shared=not name.endswith("static"))


@pytest.mark.parametrize("shared", [True, False])
@pytest.mark.parametrize(
    ("package", "source"),
    [("h5slab-fortran", "standalone.f90"), ("h5slab-fortran-hosted", "hosted.f90")],
)
def test_pkg_config(prefix, tmp_path, package, source, shared):
    flags = pkg_config(prefix, package, shared)
    run(os.environ["FC"], CONSUMER / source, *flags, "-o", tmp_path / "program")
    check_program(tmp_path / "program", shared)
