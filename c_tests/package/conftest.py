"""What the tests of the installation share."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

CMAKE, CC, PROGRAM = os.environ["CMAKE"], os.environ["CC"], os.environ["PROGRAM"]
LIBDIR = os.environ["H5SLAB_LIBDIR"]
SOURCE = Path(os.environ["H5SLAB_SOURCE"])
OUTPUT = "10 12 20 22\n"
MPI_CONSUMER = Path(__file__).parent / "mpi_consumer"
STENCIL = SOURCE / "examples/stencil.c"
STENCIL_OUTPUT = "after 50 steps: total 136091.000, hottest 51.435122\n"


def attempt(command, variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def run(*command, **variables):
    result = attempt(command, variables)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def refusal(*command, **variables):
    """What a command that must fail says, on one line."""
    result = attempt(command, variables)
    assert result.returncode != 0, result.stdout
    return " ".join((result.stdout + result.stderr).split())


def summary(build, *options, **variables):
    output = run(CMAKE, "-S", SOURCE, "-B", build, *options, **variables)
    assert output.count("will build:") == 1
    return dict(re.findall(r"^ +(\S+) +((?:yes,|no:) .*)", output, re.MULTILINE))


def pkg_config(prefix, package, shared=True):
    """The flags for a program that runs as it is, with h5slab's libraries shared or static."""
    query = ["pkg-config", "--cflags", "--libs", *([] if shared else ["--static"]), package]
    flags = shlex.split(run(*query, PKG_CONFIG_PATH=prefix / LIBDIR / "pkgconfig"))
    if not shared:
        flags = [re.sub(r"^-l(h5slab\w*)", r"-l:lib\1.a", flag) for flag in flags]
    return [*flags, f"-Wl,-rpath,{prefix / LIBDIR}:{os.environ['HDF5_PREFIX']}/lib"]


def check_program(path, shared):
    assert run(path) == OUTPUT
    assert ("[libh5slab" in run("readelf", "--dynamic", path)) == shared


def install_and_move(build, folder):
    run(CMAKE, "--install", build, "--prefix", folder / "installed")
    return (folder / "installed").rename(folder / "moved here")


def exports(library):
    return {line.split()[-1] for line in run("nm", "-D", "--defined-only", library).splitlines()}


def declared(*headers):
    text = "".join(header.read_text() for header in headers)
    return set(re.findall(r"^(?!typedef)\w[\w *]*?\b(\w+)\(", text, re.MULTILINE))


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has been moved."""
    return install_and_move(os.environ["H5SLAB_BUILD"], tmp_path_factory.mktemp("prefix"))
