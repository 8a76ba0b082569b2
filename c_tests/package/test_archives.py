"""The installed archives expose their interface, and nothing that could replace a program's own."""

import re

import pytest
from conftest import CC, LIBDIR, exports, pkg_config, run

ARITHMETIC = r"""
#include <complex.h>
#include <errno.h>
#include <h5slab.h>
#include <math.h>
#include <stdio.h>

int main(void) {
#ifdef WITH_H5SLAB
    int index;
    if (h5slab_cvar_get_index("threads", &index) != H5SLAB_SUCCESS) return 1;
#endif
    for (volatile int i = 0; i < 200; i++) {
        double x = i / 7.0;
        double complex z = (x + 0.3 * I) / (1.1 + x * x * I);
        errno = 0;
        double rest = fmod(1, x), root = sqrt(x - 1);
        printf("%a %a %a %a %a %d\n", creal(z), cimag(z), cbrt(x), rest, root, errno);
    }
}
"""


def defined(archive):
    lines = run("nm", "--extern-only", "--defined-only", archive).splitlines()
    return {words[2] for words in map(str.split, lines) if len(words) == 3}


def test_each_archive_has_the_names_of_its_shared_library(prefix):
    archives = list((prefix / LIBDIR).glob("*.a"))
    assert len(archives) == 8
    for archive in archives:
        names = defined(archive)
        assert names and names <= exports(archive.with_suffix(".so")), archive.name
        # MPI's modules have common blocks, which every object that uses them defines.
        strangers = {name for name in names if not re.match(r"H5|(__)?h5slab|o?mpi_", name)}
        assert not strangers, archive.name


@pytest.mark.parametrize("package", ["h5slab", "h5slab-hosted"])
def test_the_program_keeps_its_own_arithmetic(prefix, tmp_path, package):
    (tmp_path / "main.c").write_text(ARITHMETIC)
    flags = pkg_config(prefix, package, shared=False)
    headers = [flag for flag in flags if flag.startswith("-I")]
    run(CC, tmp_path / "main.c", *headers, "-lm", "-o", tmp_path / "alone")
    run(CC, tmp_path / "main.c", "-DWITH_H5SLAB", *flags, "-o", tmp_path / "linked")
    assert run(tmp_path / "linked") == run(tmp_path / "alone")


@pytest.mark.parametrize("library", ["libh5slab.so", "libh5slab_hosted.so"])
def test_no_thread_is_one_of_rusts(prefix, library):
    """Such a thread ends under a global lock, which hangs about one child of a fork in 40,000."""
    names = run("nm", "--demangle", prefix / LIBDIR / library)
    assert "h5slab_engine::worker" in names
    assert "thread_start" not in names
