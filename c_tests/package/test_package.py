"""Builds and runs the README's example as a separate project would."""

import os
from pathlib import Path

import pytest
from conftest import CC, CMAKE, LIBDIR, PROGRAM, SOURCE, check_program, pkg_config, run


def test_installed_files(prefix):
    libraries = ["libh5slab.a", "libh5slab.so", "libh5slab.so.0"]
    for name in [
        "include/h5slab.h",
        "include/h5slab_bindings.h",
        "include/h5slab/hdf5.h",
        *(f"{LIBDIR}/{x}" for x in libraries),
    ]:
        assert (prefix / name).is_file()
    assert (prefix / "share/licenses/h5slab/LICENSE").read_text().startswith("BSD 3-Clause License")
    for file in [*prefix.rglob("*.cmake"), *prefix.rglob("*.pc")]:
        assert str(SOURCE) not in file.read_text()
        assert os.environ["H5SLAB_BUILD"] not in file.read_text()


def test_find_package(prefix, tmp_path):
    source = Path(__file__).parent / "consumer"
    run(
        CMAKE, "-S", source, "-B", tmp_path, f"-DPROGRAM={PROGRAM}", f"-DCMAKE_PREFIX_PATH={prefix}"
    )
    run(CMAKE, "--build", tmp_path)
    check_program(tmp_path / "shared", shared=True)
    check_program(tmp_path / "from_cxx", shared=True)
    check_program(tmp_path / "static", shared=False)
    check_program(tmp_path / "static_from_cxx", shared=False)


@pytest.mark.parametrize("shared", [True, False])
@pytest.mark.parametrize("compiler", [[CC], ["c++", "-xc++"]], ids=["C", "C++"])
def test_pkg_config(prefix, tmp_path, compiler, shared):
    flags = [*pkg_config(prefix, "h5slab", shared), *([] if shared else ["-static"])]
    run(*compiler, PROGRAM, *flags, "-o", tmp_path / "program")
    check_program(tmp_path / "program", shared)
