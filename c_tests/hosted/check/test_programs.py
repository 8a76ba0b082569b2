"""The ways to run the checker, and programs that others wrote."""

import os
import select
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest
from conftest import (
    HERE,
    Checker,
    assert_silent,
    assert_stopped,
    assert_warned,
    line_of,
    succeed,
    with_errors_in,
)

NOTICE = "h5slab-check: no HDF5 call was intercepted"
FORTRAN_SHAPES = ["rank 0: dims 2 x 30 x 400", "rank 1: dims 2 x 30 x 401", "Fortran's order"]
PYTHON = Path(os.environ["PYTHON_MPI_PREFIX"]) / "bin/python"


@pytest.fixture(scope="module")
def python_checker(tmp_path_factory):
    return Checker(os.environ["PYTHON_MPI_PREFIX"], tmp_path_factory.mktemp("python"))


def link_options(checker):
    shutil.copy(checker.build / "package/h5slab-check.pc", ".")
    shutil.copy(next(checker.build.glob("*/libh5slab_check.a")), ".")
    return succeed("pkg-config", "--libs", "--define-variable=libdir=.", "h5slab-check.pc").split()


@pytest.mark.parametrize("options", [[], ["-c"], ["-C", "-g"]])
def test_h5perf_passes(checker, options):
    sizes = ["-A", "phdf5", "-e", "64", "-x", "16", "-X", "16", "-B", "16", "-d", "2", "-p", "2"]
    result = checker.run(2, checker.hdf5 / "bin/h5perf", *sizes, *options)
    assert_silent(result)
    assert "Maximum Throughput" in result.stdout


@pytest.mark.parametrize("script", ["with_h5py.py", "with_netcdf.py"])
def test_a_python_program_passes(python_checker, script):
    result = python_checker.run(3, PYTHON, "-Wignore::DeprecationWarning", HERE / script)
    assert_silent(result)
    assert result.stdout.count("done") == 3


def test_a_mistake_in_h5py_has_its_line(python_checker):
    result = python_checker.run(2, PYTHON, HERE / "with_h5py.py", "attribute")
    assert_stopped(result, "H5Awrite", "rank 0: 0", "rank 1: 1", line_of("with_h5py.py", "owner"))


def test_h5py_data_that_differs_has_its_line(python_checker):
    result = python_checker.run(2, PYTHON, "-Wignore", HERE / "with_h5py.py", "data")
    assert_warned(result, "H5Dwrite on /own", "5000 elements", line_of("with_h5py.py", '"own"'))


def test_a_serial_script_on_several_ranks(python_checker):
    script = "import h5py, time\nwith h5py.File('a.h5', 'w', locking=False): time.sleep(30)"
    result = python_checker.run(2, PYTHON, "-c", script)
    assert_stopped(result, "ranks 0-1: H5Fcreate on a.h5, without the MPI-IO", "<string>:2")


def test_a_timeout_in_h5py_has_each_line(python_checker):
    script = [PYTHON, HERE / "with_h5py.py", "wait"]
    result = python_checker.run(2, *script, timeout=3, on_timeout="abort")
    lines = [line_of("with_h5py.py", text) for text in ["file.flush()", "grid[0, 0] = 7"]]
    assert_stopped(result, "rank 0: waiting in H5Fflush", "rank 1: not arrived; its last", *lines)


def test_a_mistake_in_netcdf_is_found(python_checker):
    result = python_checker.run(2, PYTHON, HERE / "with_netcdf.py", "wrong")
    assert_stopped(result, "H5Dcreate2 on /x", "rank 0: dims 2", "rank 1: dims 3")


def test_another_hdf5_runs_unchecked_and_says_so(checker, python_checker):
    result = python_checker.launch(2, checker.launcher, PYTHON, HERE / "with_h5py.py")
    assert result.returncode == 0 and NOTICE in result.stderr
    assert result.stderr.count("are not checked: the checker was built for") == 1


def test_fortran(checker):
    succeed(
        *[f"{os.environ['GFORTRAN_PREFIX']}/bin/gfortran", "-g", "-Wall", "-Werror"],
        *[HERE / "groups.f90", "-o", "groups", f"-I{checker.hdf5}/include", *checker.linking],
        *["-lhdf5_fortran", "-lmpifort"],
    )
    assert_silent(checker.run(2, "./groups"))
    words = ["H5Gcreate2", "rank 0: /rest", "rank 1: /last", "/groups.f90:"]
    assert_stopped(checker.run(2, "./groups", "name"), *words)
    assert_stopped(checker.run(2, "./groups", "shape"), *FORTRAN_SHAPES)


def test_debians_hdf5_is_checked_both_shared_and_static(tmp_path):
    """That is HDF5 1.10 over Open MPI, whose h5pcc links statically unless told otherwise."""
    root = next(Path("/usr/lib").glob("*/hdf5/openmpi"))
    checker = Checker(root, tmp_path, "-DMPI_C_COMPILER=mpicc.openmpi")
    checker.mpiexec = os.environ["LAUNCH_OPENMPI"].split("|")
    succeed("h5pcc.openmpi", "-g", "-c", HERE / "mistakes.c")
    programs = {"shared": ["-shlib"], "static": [], "linked": link_options(checker)}
    for name, options in programs.items():
        succeed("h5pcc.openmpi", "mistakes.o", *options, "-o", name)

    for command in [[checker.launcher, "./shared"], ["./linked"]]:
        assert_silent(checker.launch(2, *command, "ok_plist_order"))
        words = [
            "H5Dcreate2 on /grid",
            "rank 1: dims 2 x 2048",
            line_of("mistakes.c", "H5Dcreate2"),
        ]
        assert_stopped(checker.launch(2, *command, "dims"), *words)
    waits = {"timeout": 1, "on_timeout": "abort"}
    result = checker.launch(2, "./linked", "skip_close", **waits)
    assert_stopped(result, "rank 1: not arrived; its last call was")
    succeed("h5pfc.openmpi", "-c", HERE / "groups.f90")
    succeed("h5pfc.openmpi", "groups.o", *programs["linked"], "-o", "groups")
    assert_stopped(checker.launch(2, "./groups", "shape"), *FORTRAN_SHAPES)
    assert NOTICE in checker.run(2, "./static", "none").stderr
    assert NOTICE in checker.launch(1, "./linked", "list").stderr


def test_the_archive_has_no_name_that_a_program_could_have(checker):
    archive = next(checker.build.glob("*/libh5slab_check.a"))
    names = succeed("nm", "--extern-only", "--defined-only", "--just-symbols", archive).split()
    assert {name for name in names if not name.startswith("__")} == {"h5slab_check_core"}


def test_a_run_without_calls_says_so_once(checker):
    Path("static.c").write_text("int main(void) { return 0; }\n")
    succeed(os.environ["CC"], "-static", "static.c", "-o", "static")
    for command in [["./static"], ["sh", "-c", "ls; ls"]]:
        result = checker.run(3, *command)
        assert result.returncode == 0 and result.stderr.count(NOTICE) == 1


@pytest.mark.parametrize("case", ["dims", "skip_close"])
def test_the_job_ends_only_once_its_report_is_read(checker, case):
    os.mkfifo("errors")
    command = [*with_errors_in("errors"), checker.program("mistakes"), case]
    with open("errors", "r+b", buffering=0) as errors, ThreadPoolExecutor() as pool:
        job = pool.submit(checker.run, 2, *command, timeout=1, on_timeout="abort")
        assert select.select([errors], [], [], 60)[0]
        assert not wait([job], timeout=1).done
        assert b"h5slab-check: " in errors.read(1 << 16)
        assert job.result().returncode not in (0, 124)


def test_a_script_may_start_the_program(checker, monkeypatch):
    os.mkdir("temporary")
    monkeypatch.setenv("TMPDIR", os.path.abspath("temporary"))
    script = ["sh", "-c", 'ls; "$0" "$1"', checker.program("mistakes")]
    assert_silent(checker.run(2, *script, "none"))
    assert_stopped(checker.run(2, *script, "name"), "/grie")
    assert not list(Path("temporary").glob("h5slab-check*"))


def test_the_launcher_ends_as_the_program_does(checker):
    def status(*command):
        return subprocess.run([checker.launcher, *command], capture_output=True).returncode

    assert status("sh", "-c", "exit 7") == 7
    assert status("sh", "-c", "kill -TERM $$") == -signal.SIGTERM
    assert status("sh", "-c", "trap 'exit 9' USR1; sleep 0.5; kill -USR1 $PPID; sleep 1") == 9
    assert (status("./missing"), status(), status("--wrong"), status("--help")) == (127, 2, 2, 0)


@pytest.mark.parametrize(
    "name, value",
    [
        *[("timeout", "soon"), ("timeout", "0"), ("on_timeout", "x"), ("on_mismatch", "1")],
        *[("ignore", "H5Awrite,H5Pset"), ("ignore", "H5Awrite.type"), ("folder", "missing")],
    ],
)
def test_a_bad_setting_is_refused(checker, name, value):
    result = checker.run(1, "true", **{name: value})
    assert result.returncode == 2
    assert f'H5SLAB_CHECK_{name.upper()} is "{value}", but must be' in result.stderr
