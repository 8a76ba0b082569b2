"""The recorded interface is the present one, and the check notices each kind of change."""

import shutil
import sys

import pytest
from conftest import SOURCE, refusal, run

CHECK, LIST = "scripts/interface.py", "tests/abi/interface.txt"
HDF5, OURS, MPI = "include/h5slab/hdf5.h", "include/h5slab.h", "mpi/h5slab_mpi.h"
FORTRAN = "fortran/ext/h5slab_ext.F90"

# The name that the report must give: a file, some text in it, and what replaces that.
BREAKS = {
    "H5Dplan_close": (OURS, "herr_t H5Dplan_close(hid_t plan);", ""),
    "H5Dplan_run": (OURS, "H5Dplan_run(hid_t plan, const void", "H5Dplan_run(hid_t plan, void"),
    "H5Tget_size": (HDF5, "size_t H5Tget_size(", "int H5Tget_size("),
    "h5slab_register_conversions": ("include/h5slab_hosted.h", "sions(void)", "sions(int)"),
    "h5slab_report_error": ("include/h5slab_bindings.h", "error(const char", "error(char"),
    "h5slab_mpi_reduce": (MPI, "int root", "unsigned long"),
    "H5T_NATIVE_INT_g": (HDF5, "extern hid_t H5T_NATIVE_INT_g;", ""),
    "H5S_select_iterate_t": (OURS, "offset_coords, hsize_t length", "offset_coords, int length"),
    "hsize_t": (HDF5, "uint64_t hsize_t;", "uint32_t hsize_t;"),
    "H5SLAB_OP_SUM": (OURS, "#define H5SLAB_OP_SUM 1", "#define H5SLAB_OP_SUM 21"),
    "h5slab_memory_t": (OURS, "} h5slab_memory_t;", "int more; } h5slab_memory_t;"),
    "h5slab_plan_options_t": (OURS, "    hid_t dxpl;", "int first; hid_t dxpl;"),
    "h5slab_plan_describe_f": (FORTRAN, "public :: h5slab_plan_describe_f", ""),
    "h5dtransfer_f": (FORTRAN, "h5dtransfer_f(src_space, src,", "h5dtransfer_f(src, src_space,"),
    "h5eprint_f": ("fortran/hdf5/errors.f90", "print_default_stack, print_stack", "print_stack"),
}
ADDITIONS = {
    "h5slab_new": (OURS, "herr_t H5Dplan_close(", "int h5slab_new(void); herr_t H5Dplan_close("),
    "int more": (OURS, "} h5slab_plan_options_t;", "int more; } h5slab_plan_options_t;"),
}


def changed_copy(folder, file, old, new):
    for part in ["fortran", "include", "mpi", "scripts", "tests/abi"]:
        shutil.copytree(SOURCE / part, folder / part)
    text = (folder / file).read_text()
    assert old in text
    (folder / file).write_text(text.replace(old, new))
    return [sys.executable, folder / CHECK]


def test_the_list_is_current():
    assert run(sys.executable, SOURCE / CHECK) == ""


@pytest.mark.parametrize("name", BREAKS)
def test_a_break_fails(tmp_path, name):
    lost = refusal(*changed_copy(tmp_path, *BREAKS[name])).split(" new in ")[0]
    assert lost.startswith("removed or changed") and name in lost


def test_a_break_cannot_be_recorded(tmp_path):
    assert "restore it" in refusal(*changed_copy(tmp_path, *BREAKS["H5Dplan_run"]), "--record")
    assert (tmp_path / LIST).read_text() == (SOURCE / LIST).read_text()


@pytest.mark.parametrize("name", ADDITIONS)
def test_an_addition_fails_until_it_is_recorded(tmp_path, name):
    check = changed_copy(tmp_path, *ADDITIONS[name])
    assert "--record" in refusal(*check)
    run(*check, "--record")
    assert run(*check) == ""
    assert name in (tmp_path / LIST).read_text()


def test_a_c_parameter_may_be_renamed(tmp_path):
    assert run(*changed_copy(tmp_path, OURS, "(hid_t plan", "(hid_t plan_id")) == ""
