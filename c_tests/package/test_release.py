"""The ways to get h5slab: its release tarball, and a git URL from CMake and from cargo.

It all happens outside the checkout. The builds share one unoptimised compilation of the crates.
"""

import os
import re
import tarfile
import tempfile
import tomllib
from pathlib import Path

import pytest
import test_fortran
import test_package
from conftest import CMAKE, PROGRAM, SOURCE, check_program, install_and_move, refusal, run

OPTIONS = [
    f"-DHDF5_ROOT={os.environ['HDF5_PREFIX']}",
    "-DH5SLAB_CARGO_PROFILE=unoptimised",
    "-DH5SLAB_BUILD_MPI=OFF",
    "-DCMAKE_BUILD_TYPE=Debug",
]
FETCHED_TARGETS = {
    "C": ["h5slab", "static", "hosted", "hosted_static"],
    "CXX": ["h5slab", "static", "hosted", "hosted_static"],
    "Fortran": ["fortran", "fortran_static", "fortran_hosted", "fortran_hosted_static"],
}


@pytest.fixture(scope="module")
def outside():
    with tempfile.TemporaryDirectory(prefix="h5slab-") as folder:
        yield Path(folder)


@pytest.fixture
def tmp_path(outside):
    return Path(tempfile.mkdtemp(dir=outside))


@pytest.fixture(scope="module")
def repository(outside):
    """The sources as they are now, committed or not, as the one commit of a new repository."""
    git = ["git", "-C", outside / "repository", "-c", "user.name=test", "-c", "user.email=test"]
    run("git", "init", "--initial-branch=main", outside / "repository")
    run(*git, f"--work-tree={SOURCE}", "add", "--all")
    run(*git, "commit", "--no-gpg-sign", "--message=Test")
    run(*git, "reset", "--hard")
    return outside / "repository"


@pytest.fixture(scope="module")
def tarball(repository, outside):
    return Path(run(repository / "scripts/release", outside / "new folder").strip())


@pytest.fixture(scope="module")
def unpacked(tarball, outside):
    run("tar", "-xf", tarball, "-C", outside)
    return outside / tarball.name.removesuffix(".tar.gz")


@pytest.fixture(scope="module")
def prefix(unpacked, outside):
    """Built from the tarball, installed and moved. Only cargo's output stays."""
    build, home = outside / "build", outside / "empty"
    home.mkdir()
    options = [*OPTIONS, f"-DH5SLAB_CARGO_TARGET_DIR={outside / 'cargo'}"]
    run(CMAKE, "-S", unpacked, "-B", build, *options, CARGO_HOME=home)
    run(CMAKE, "--build", build, "-j2", CARGO_HOME=home)
    # Cargo makes one of these before it asks any server for anything.
    assert not (home / "registry").exists() and not (home / "git").exists()
    moved = install_and_move(build, outside)
    build.rename(outside / "old build")
    return moved


@pytest.fixture(scope="module")
def cargo_home(unpacked, outside):
    """Takes crates from the tarball instead of from the network, and keeps clones out of yours."""
    settings = (unpacked / ".cargo/config.toml").read_text()
    (outside / "home").mkdir()
    (outside / "home/config.toml").write_text(settings.replace('"vendor"', f'"{unpacked}/vendor"'))
    return outside / "home"


def test_the_tarball_says_nothing_of_its_maker(tarball, outside):
    places = [outside, SOURCE, Path.home() / ".cargo", os.environ.get("CARGO_HOME", outside)]
    with tarfile.open(tarball) as archive:
        for member in archive:
            assert (member.uid, member.uname) == (0, "")
            content = archive.extractfile(member).read() if member.isfile() else b""
            assert not any(os.fsencode(place) + b"/" in content for place in places), member.name


def test_the_tarball_names_no_server(unpacked):
    assert "//" not in (unpacked / ".cargo/config.toml").read_text()


def test_licences_travel(unpacked, prefix):
    for crate in (unpacked / "vendor").iterdir():
        assert tomllib.loads((crate / "Cargo.toml").read_text())["package"]["license"]
        if any(source.stat().st_size for source in crate.rglob("*.rs")):
            assert list(crate.glob("LICEN[CS]E*")), crate.name
    notices = (prefix / "share/licenses/h5slab/LICENSE-CRATES").read_text()
    for crate in ["bytemuck", "libc", "parking_lot", "smallvec"]:
        assert next(unpacked.glob(f"vendor/{crate}-*/LICENSE-MIT")).read_text() in notices
    assert next(unpacked.glob("vendor/libdeflate-sys-*/libdeflate/COPYING")).read_text() in notices


def test_uncommitted_changes_are_refused(repository, tmp_path):
    run("git", "clone", repository, tmp_path / "clone")
    (tmp_path / "clone/README.md").write_text("changed")
    assert "commit or stash" in refusal(tmp_path / "clone/scripts/release", tmp_path / "out")
    assert not (tmp_path / "out").exists()


# What holds for an installation from the checkout holds for this one.
test_installed_files = test_package.test_installed_files
test_find_package = test_package.test_find_package
test_pkg_config = test_package.test_pkg_config
test_fortran_find_package = test_fortran.test_find_package
test_fortran_pkg_config = test_fortran.test_pkg_config


@pytest.mark.parametrize("language", FETCHED_TARGETS)
def test_fetch_content(repository, cargo_home, outside, tmp_path, language):
    options = [*OPTIONS, f"-DH5SLAB_CARGO_TARGET_DIR={outside / 'cargo'}", f"-DPROGRAM={PROGRAM}"]
    options += [f"-DLANGUAGE={language}", f"-DURL={repository.as_uri()}"]
    if language == "C":  # The C++ project shows that the modules build without being asked for.
        options.append("-DH5SLAB_BUILD_FORTRAN=OFF")
    # A new clone would be compiled anew, so the later projects take the first one's.
    if clone := next(outside.glob("*/_deps/h5slab-src"), None):
        options.append(f"-DFETCHCONTENT_SOURCE_DIR_H5SLAB={clone}")
    run(CMAKE, "-S", Path(__file__).parent / "fetching_consumer", "-B", tmp_path, *options)
    run(CMAKE, "--build", tmp_path, "-j2", CARGO_HOME=cargo_home)
    for target in FETCHED_TARGETS[language]:
        check_program(tmp_path / f"{target}_program", shared=not target.endswith("static"))


def test_rust_project(repository, cargo_home, tmp_path):
    """Its program is the example on the crate's front page."""
    page = re.sub(r"(?m)^//! ?", "", (SOURCE / "engine/src/lib.rs").read_text())
    (tmp_path / "src").mkdir()
    (tmp_path / "src/main.rs").write_text(page.split("```")[1])
    (tmp_path / "Cargo.toml").write_text(
        '[package]\nname = "consumer"\nedition = "2024"\n[profile.dev]\ndebug = false\n'
        f'[dependencies]\nh5slab-engine = {{ git = "{repository.as_uri()}" }}\n'
    )
    command = ["cargo", "run", "--manifest-path", tmp_path / "Cargo.toml"]
    output = run(*command, CARGO_HOME=cargo_home, CARGO_TARGET_DIR=tmp_path / "target")
    assert output == "[10.0, 12.0, 20.0, 22.0]\n"
