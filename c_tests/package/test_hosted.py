"""The hosted library as it is installed, and the standalone one beside a libhdf5."""

import os
import subprocess
from pathlib import Path

import pytest
from conftest import CC, CMAKE, LIBDIR, PROGRAM, check_program, declared, exports, pkg_config, run

HDF5 = Path(os.environ["HDF5_PREFIX"])
LINK_HDF5 = [f"-L{HDF5}/lib", f"-Wl,-rpath,{HDF5}/lib", "-lhdf5"]


def stderr_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stderr


def test_exports_are_the_extensions_alone(prefix):
    hosted = exports(prefix / LIBDIR / "libh5slab_hosted.so")
    headers = [prefix / "include/h5slab.h", prefix / "include/h5slab_bindings.h"]
    assert hosted == declared(*headers, prefix / "include/h5slab_hosted.h")
    assert "H5Dtransfer" in hosted
    assert not hosted & exports(HDF5 / "lib/libhdf5.so")
    assert hosted & exports(prefix / LIBDIR / "libh5slab.so") == declared(*headers)


def test_find_package(prefix, tmp_path):
    source = Path(__file__).parent / "hosted_consumer"
    definitions = [f"-DPROGRAM={PROGRAM}", f"-DCMAKE_PREFIX_PATH={prefix}"]
    run(CMAKE, "-S", source, "-B", tmp_path, *definitions)
    run(CMAKE, "--build", tmp_path)
    for name in ["shared", "static"]:
        check_program(tmp_path / name, shared=name == "shared")
        assert "[libhdf5" in run("readelf", "--dynamic", tmp_path / name)
    assert "[libh5slab_hosted.so.0]" in run("readelf", "--dynamic", tmp_path / "shared")


@pytest.mark.parametrize("shared", [True, False])
def test_pkg_config(prefix, tmp_path, shared):
    flags = pkg_config(prefix, "h5slab-hosted", shared)
    assert not any(flag.endswith("include/h5slab") for flag in flags)
    run(CC, PROGRAM, *flags, "-o", tmp_path / "program")
    check_program(tmp_path / "program", shared)
    assert stderr_of(tmp_path / "program") == ""


def program(folder, body, *flags):
    (folder / "main.c").write_text(f"#include <dlfcn.h>\nint H5Dplan_close(long);\n{body}")
    run(CC, folder / "main.c", "-Wl,--no-as-needed", *flags, "-lm", "-o", folder / "main")
    return folder / "main"


@pytest.mark.parametrize("order", ["first", "last", "static", "alone"])
def test_linking_both_warns_once(prefix, tmp_path, order):
    ours = [prefix / LIBDIR / "libh5slab.so", f"-Wl,-rpath,{prefix / LIBDIR}"]
    flags = {
        "first": [*ours, *LINK_HDF5],
        "last": [*LINK_HDF5, *ours],
        "static": [prefix / LIBDIR / "libh5slab.a", *LINK_HDF5],
        "alone": ours,
    }
    body = "int main(int n, char **v) { return n > 1 ? H5Dplan_close(0) : 0; }"
    lines = stderr_of(program(tmp_path, body, *flags[order])).splitlines()
    assert len(lines) == (order != "alone")
    assert all("libh5slab_hosted" in line for line in lines)


@pytest.mark.parametrize("linked", [[], LINK_HDF5])
def test_loading_privately_is_silent(prefix, tmp_path, linked):
    body = (
        "int main(int n, char **v) { return !dlopen(v[1], RTLD_NOW) || !dlopen(v[2], RTLD_NOW); }"
    )
    libraries = [HDF5 / "lib/libhdf5.so", prefix / LIBDIR / "libh5slab.so"]
    assert stderr_of(program(tmp_path, body, *linked), *libraries) == ""
