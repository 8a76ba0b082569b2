"""Builds the checker for a parallel HDF5, and runs programs under it."""

import os
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]


def succeed(*command):
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


class Checker:
    def __init__(self, hdf5, folder, *options, build=None):
        self.hdf5, self.folder, self.build = Path(hdf5), folder, build or folder / "build"
        self.launcher = self.build / "bin/h5slab-check"
        self.linking = [f"-L{hdf5}/lib", f"-Wl,-rpath,{hdf5}/lib"]
        self.mpiexec = [self.hdf5 / "bin/mpiexec", *os.environ["HYDRA_OPTIONS"].split("|")]
        cmake = os.environ["CMAKE"]
        succeed(
            *[cmake, "-S", HERE.parents[2], "-B", self.build, f"-DHDF5_ROOT={hdf5}"],
            *["-DH5SLAB_BUILD_FORTRAN=OFF", "-DCMAKE_C_STANDARD=99", "-DCMAKE_C_EXTENSIONS=OFF"],
            *options,
            f"-DCMAKE_C_FLAGS=-O1 {' '.join(WARNINGS)}",
        )
        succeed(cmake, "--build", self.build, "-j2", "-t", "h5slab-check", "h5slab_check_static")

    def program(self, name):
        program = self.folder / name
        if not program.exists():
            succeed(
                *[os.environ["CC"], "-std=c99", "-g", *WARNINGS, "-isystem", self.hdf5 / "include"],
                *[HERE / f"{name}.c", "-o", program, *self.linking, "-lhdf5_hl", "-lhdf5"],
                *["-lmpi", "-lm"],
            )
        return program

    def launch(self, ranks, *command, **settings):
        settings = {f"H5SLAB_CHECK_{name.upper()}": str(value) for name, value in settings.items()}
        return subprocess.run(
            ["timeout", "120", *self.mpiexec, "-n", str(ranks), *command],
            env=os.environ | settings,
            capture_output=True,
            text=True,
        )

    def run(self, ranks, *command, **settings):
        return self.launch(ranks, self.launcher, *command, **settings)

    def rules(self):
        return succeed(self.launcher, "--rules")


def assert_silent(result):
    assert (result.returncode, result.stderr) == (0, "")


def assert_words(report, words):
    for word in words:
        assert word in report


def assert_stopped(result, *words):
    """The job ended after one report, which has these words."""
    assert result.returncode not in (0, 124), result.stderr
    assert len(re.findall("^h5slab-check:", result.stderr, re.MULTILINE)) == 1, result.stderr
    assert_words(result.stderr, words)


def assert_warned(result, *words):
    """The job went on after one warning, which has these words."""
    assert result.returncode == 0, result.stderr
    assert re.findall("^h5slab-check: (.{8})", result.stderr, re.MULTILINE) == ["warning:"]
    assert_words(result.stderr, words)


def with_errors_in(file):
    """The start of a command whose standard error goes round mpiexec."""
    return ["sh", "-c", f'exec "$@" 2>>{file}', "sh"]


def rules_in(report):
    return re.search(r"H5SLAB_CHECK_IGNORE=(\S+)", report)[1]


def leftovers():
    return list(Path().rglob(".h5slab-check*"))


def for_ranks(words, ranks, **more):
    """{rest} is all ranks but the last, {last} that one, and {others} all but the first."""
    rest, others = ("rank 0", "rank 1") if ranks == 2 else ("ranks 0-1", "ranks 1-2")
    names = {"all": f"ranks 0-{ranks - 1}", "last": f"rank {ranks - 1}", **more}
    return [word.format(rest=rest, others=others, **names) for word in words]


def line_of(source, text):
    lines = (HERE / source).read_text().splitlines()
    return f"{source}:{next(at for at, line in enumerate(lines, 1) if text in line)}\n"


@pytest.fixture(scope="session")
def checker(tmp_path_factory):
    """The files of tests run one at a time, and share one build."""
    build = Path(os.environ["CHECKER_BUILD"]) / "a checker"
    return Checker(os.environ["HDF5_MPI_PREFIX"], tmp_path_factory.mktemp("programs"), build=build)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
