"""Runs each `sh` block of the manual as it is written, in a folder that looks like a checkout.

A block must succeed, and print the lines of a `text` block that comes right after it. The folder
holds the files that the pages take for granted, and what the README's build leaves. Cargo uses the
tests' own output, so no Rust is compiled. unrun.bash lists the commands that are only checked.
"""

import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from test_pages import PAGES, ROOT

HERE = Path(__file__).parent
BUILD = Path(os.environ["H5SLAB_BUILD"])
# One prefix with a parallel HDF5, its MPI and an h5py, so that one build serves every page.
HDF5 = Path(os.environ["PYTHON_MPI_PREFIX"])
SCAN = np.arange(256 * 256, dtype=">u2").reshape(256, 256)


class Snippet(NamedTuple):
    name: str
    code: str
    shown: str


def snippets_of(page):
    blocks = re.findall(
        r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", page.read_text(), re.M | re.S
    )
    return [Snippet(f"{page.stem}-{number}", *block) for number, block in enumerate(blocks, 1)]


SNIPPETS = [snippet for page in PAGES for snippet in snippets_of(page)]


def snippet_with(words):
    return next(snippet for snippet in SNIPPETS if words in snippet.code)


def write_script(path, *command):
    path.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
    path.chmod(0o755)


def outputs_among(folder, names):
    marks = ["CACHEDIR.TAG", "CMakeCache.txt", "pyvenv.cfg"]
    built = [name for name in names if any(Path(folder, name, mark).exists() for mark in marks)]
    return [".git", "target", "build", "wheels", *built]


class User:
    def __init__(self, home):
        self.folder, self.venv, self.prefix = home / "h5slab", home / "new env", home / "prefix"
        self.printed = {}
        self.make_checkout()
        self.make_venv()
        (home / "bin").mkdir()
        hydra = os.environ["HYDRA_OPTIONS"].split("|")
        write_script(home / "bin/mpiexec", HDF5 / "bin/mpiexec", *hydra)
        # pip's backend sets CC, for which cargo would compile libdeflate and its users again.
        write_script(home / "bin/cargo", "env", "-u", "CC", shutil.which("cargo"))
        (home / "cargo.cmake").write_text(
            f'set(H5SLAB_CARGO_TARGET_DIR "{os.environ["CARGO_TARGET_DIR"]}" CACHE PATH "")\n'
            f'set(H5SLAB_CARGO_PROFILE {os.environ["CARGO_PROFILE"]} CACHE STRING "")\n'
        )
        path = [self.venv / "bin", home / "bin", self.prefix / "bin", os.environ["PATH"]]
        self.variables = {
            "PREFIX": self.prefix,
            "HDF5_ROOT": HDF5,
            "PATH": ":".join(map(str, path)),
            "BASH_ENV": HERE / "unrun.bash",
            "CMAKE_TOOLCHAIN_FILE": home / "cargo.cmake",
            "CMAKE_BUILD_TYPE": "Debug",
            "CMAKE_BUILD_PARALLEL_LEVEL": 2,
            "SKBUILD_BUILD_DIR": home / "wheel",
            "CARGO_NET_OFFLINE": "true",
            "PYTHONDONTWRITEBYTECODE": 1,
            "PIP_NO_INDEX": 1,
            "PIP_NO_BUILD_ISOLATION": 0,  # To pip, this value means no isolation.
            "PIP_DISABLE_PIP_VERSION_CHECK": 1,
        }

    def make_checkout(self):
        # The copies keep their times, so cargo finds its output fresh.
        shutil.copytree(ROOT, self.folder, ignore=outputs_among)
        # In the real folder, ctest would overwrite the log of the run that this test is part of.
        tests = self.folder / "target/cmake"
        tests.mkdir(parents=True)
        (tests / "CTestTestfile.cmake").write_text(f'subdirs("{BUILD}")\n')
        (tests / "c_tests").symlink_to(BUILD / "c_tests")

        shutil.copytree(HERE / "user", self.folder, dirs_exist_ok=True)
        shutil.copy(os.environ["PROGRAM"], self.folder / "app.c")
        SCAN.tofile(self.folder / "scan.raw")
        compile = ["cc", "-g", f"-fdebug-prefix-map={self.folder}=/home/me", f"-I{HDF5}/include"]
        link = [f"-L{HDF5}/lib", f"-Wl,-rpath,{HDF5}/lib", "-lhdf5", "-lmpi", "-o", "simulation"]
        subprocess.run([*compile, "simulation.c", *link], cwd=self.folder, check=True)

    def make_venv(self):
        """Its `python` has the h5py of HDF5_ROOT, and its `pip` a build backend."""
        options = ["--without-pip", "--system-site-packages"]
        subprocess.run([HDF5 / "bin/python", "-m", "venv", *options, self.venv], check=True)
        packages = next(self.venv.glob("lib/python*/site-packages"))
        for name in ["pip", "packaging", "pathspec", "scikit_build_core"]:
            for package in Path(sysconfig.get_path("purelib")).glob(f"{name}*"):
                (packages / package.name).symlink_to(package)
        write_script(self.venv / "bin/pip", self.venv / "bin/python", "-m", "pip")

    def shell(self, code):
        variables = os.environ | {name: str(value) for name, value in self.variables.items()}
        command = ["bash", "-euo", "pipefail", "-c", code]
        result = subprocess.run(
            command,
            cwd=self.folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if result.returncode != 0:
            pytest.fail(f"{code}ended with {result.returncode}:\n{result.stdout[-5000:]}", False)
        return result.stdout

    def follow(self, snippet):
        if snippet not in self.printed:
            self.printed[snippet] = self.shell(snippet.code)
        return self.printed[snippet]


@pytest.fixture(scope="module")
def user(tmp_path_factory):
    user = User(tmp_path_factory.mktemp("home"))
    after(user, "cmake --install")
    return user


def after(user, words):
    """The output of the first snippet that has these words."""
    return user.follow(snippet_with(words))


@pytest.mark.parametrize("snippet", SNIPPETS, ids=lambda snippet: snippet.name)
def test_a_snippet_does_what_its_page_shows(user, snippet, capsys):
    *earlier, _ = snippet.code.replace("\\\n", "").splitlines()
    assert "&&" not in "".join(earlier), "bash -e would miss a failure before &&"
    printed = user.follow(snippet)
    with capsys.disabled():
        for line in re.findall(r"^Checked, but not run: .*", printed, re.MULTILINE):
            print(f"\n{snippet.name}: {line}", end="")
    lines = iter(printed.splitlines())
    for line in snippet.shown.splitlines():
        assert line in lines, printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_block_escapes_under_another_name(page):
    fences = re.findall(r"^(.*?)```(.*)", page.read_text(), re.MULTILINE)
    assert not any(indent for indent, _ in fences)
    assert {name for _, name in fences[::2]} <= {"sh", "text", "c", "fortran", "h", "cmake", "rust"}


def test_pip_gives_a_launcher_that_needs_no_hdf5(user):
    assert "h5slab-run: took 2 of 3 reads" in after(user, "pip install")
    assert user.shell("type -P h5slab-run") == f"{user.venv}/bin/h5slab-run\n"
    library = shlex.quote(str(user.venv / "lib/libh5slab_preload.so"))
    assert "libhdf5" not in user.shell(f"readelf --dynamic {library}")
    exported = user.shell(f"nm --dynamic --defined-only --just-symbols {library}")
    assert exported.split() == ["H5Dread", "H5Dwrite"]
    user.shell(f"pip uninstall --yes h5slab; test ! -e {library}")


def test_the_wheel_serves_any_python(user):
    after(user, "pip wheel")
    assert len(list(user.folder.glob("wheels/h5slab-*-py3-none-linux_*.whl"))) == 1


@pytest.mark.parametrize(
    ("words", "needed"),
    [("--static h5slab", []), ("--libs h5slab-hosted", ["libh5slab_hosted", "libhdf5"])],
)
def test_a_program_is_linked_as_the_page_says(user, words, needed):
    printed = user.shell(f"rm -f app\n{snippet_with(words).code}./app; readelf --dynamic app")
    assert printed.startswith("10 12 20 22\n")
    assert re.findall(r"\[(lib(?:h5slab|hdf5)\w*)\.so", printed) == needed


def test_the_toolchain_file_sets_cargos_target(user):
    after(user, "--toolchain")
    cache = (user.folder / "build-arm/CMakeCache.txt").read_text()
    assert "H5SLAB_CARGO_TARGET:STRING=aarch64-unknown-linux-gnu\n" in cache


def test_the_slice_is_numpys(user):
    after(user, "examples/slice")
    assert (user.folder / "part.raw").read_bytes() == SCAN[64:192, ::2].astype("f4").tobytes()


def test_the_connector_leaves_no_file(user):
    after(user, "HDF5_VOL_CONNECTOR")
    assert not (user.folder / "a.h5").exists()
