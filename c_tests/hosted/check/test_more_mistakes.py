"""The mistakes that hide behind another call or that lose data, and unusual correct programs."""

from pathlib import Path

import pytest
from conftest import (
    assert_silent,
    assert_stopped,
    assert_warned,
    assert_words,
    for_ranks,
    leftovers,
    line_of,
    rules_in,
    succeed,
    with_errors_in,
)


def at(text):
    return line_of("more_mistakes.c", text)


MISTAKES = {
    "cmd_exists": ["rank 0: H5Lexists on /g/d3", at('"H5Lexists"'), "H5Pset_all_coll_metadata_ops"],
    "cmd_object_info": ["rank 0: H5Oget_info_by_name3 on /g/d3", "{others}: H5Dopen2"],
    "cmd_own_dataset": ["differ in H5Dopen2", "rank 0: /g/d0", "rank 1: /g/d1"],
    "cmd_lite_read": ["rank 0: H5Oopen on /g ", "within H5LTget_attribute_int"],
    "cmd_independent_read": ["{last}: H5Dread on /g/d3", at("ODD) get(data, 0, 48")],
    "comm_self_same_file": ["unrelated handles", "{all}: H5Fopen on out.h5", "MPI_COMM_SELF"],
    "forgot_fapl": ["{all}: H5Fcreate on out.h5, without the MPI-IO", at("faulty ? serial")],
    "uneven_loop": ["{rest}: H5Dwrite on /x", "{last}: H5Fclose"],
    "overlapping_write": ["H5Dwrite on /x", "256 elements from 0 to 255", "called on {all}"],
    "null_space_on_empty": ["H5Dcreate2 on /x", "{rest}: dims 256", "{last}: null"],
    "dataset_per_rank": ["differ in H5Dwrite", "rank 0: /r0", "rank 1: /r1"],
    "multi_drops_empty": ["H5Dwrite_multi", "{rest}: 2", "{last}: 1"],
    "lite_timestamp": ['"created"', '{last}: "12:00:01"'],
    "vlen_attribute": ['"host"', '{last}: "node0002"'],
    "scale_by_one": ["rank 0: H5Rcreate on /axis", "within H5DSattach_scale"],
    "table_append_own": ["H5Dset_extent on /log", "{last}: 2", "within H5TBappend_records"],
    "exists_race": ["{rest}: H5Fcreate", "{last}: H5Fopen"],
    "timed_flush": ["{rest}: H5Fflush", "{last}: H5Dwrite"],
}
HANGS = {
    "create_then_barrier": ["rank 0: waiting in H5Gcreate2", "{others}: not arrived; its last"],
    "take_turns": [
        "rank 0: waiting in H5Dwrite",
        "{others}: not arrived; its last call was H5Dcreate2 on /x in out.h5, which succeeded",
    ],
    "io_ranks_on_world": ["rank 0: waiting in H5Pset_fapl_mpio", "{others}: not arrived"],
    "bad_selection_on_one": [
        *["{rest}: not arrived; inside H5Dwrite on /x", "{last}: waiting in H5Fclose"],
        "after H5Dwrite on /x, which failed\n    in bad_selection_on_one",
        at("status ignored"),
    ],
    "stale_handle": ["not returned", "{last}: inside H5Fclose", "after H5Ldelete on /old while"],
    "lazy_allocation": [
        "{rest}: waiting in H5Dcreate2 on /y",
        "{last}: not arrived; inside H5Dopen2 on /x in out.h5\n    in lazy_allocation",
    ],
}
REFUSED = ["close_after_finalize", "independent_filtered", "vlen_string_data"]
LAX = {
    "lax_buffer_for_my_size": ["H5Dwrite on /x", "H5Pset_buffer"],
    "lax_cache_for_my_size": ["H5Fopen", "H5Pset_cache"],
    "lax_two_files_either_order": ["rank 1: H5Gcreate2 on /g in out.h5.second0"],
}
CORRECT = [
    *["ok_subcommunicators", "ok_rank0_reads_alone", "ok_multi_filtered_empty", "ok_high_level"],
    *["ok_filtered_append", "ok_cmd_everyone_asks", "ok_mixed_memory_types", "ok_async_calls"],
    *["ok_core_file_on_one", "ok_other_spelling"],
]
FAULTY = [*MISTAKES, *HANGS, *REFUSED, "lite_dataset_values"]
on_2_and_3 = pytest.mark.parametrize("ranks", [2, 3])


@pytest.fixture
def run(checker):
    return lambda ranks, case, **settings: checker.run(
        ranks, checker.program("more_mistakes"), case, **settings
    )


def test_every_case_is_tried(checker):
    cases = succeed(checker.program("more_mistakes"), "list").split()
    assert set(cases) == {*FAULTY, *LAX, *CORRECT}


@on_2_and_3
@pytest.mark.parametrize("case", [*MISTAKES, *HANGS])
def test_a_mistake_is_named(run, case, ranks):
    result = run(ranks, case, **({"timeout": 1, "on_timeout": "abort"} if case in HANGS else {}))
    assert_stopped(result, *for_ranks((MISTAKES | HANGS)[case], ranks))
    assert not leftovers()


@on_2_and_3
def test_independent_writes_get_a_warning(run, ranks):
    result = run(ranks, "lite_dataset_values")
    assert result.returncode == 3 and result.stderr.count("h5slab-check: warning:") == 1
    words = ["H5Dwrite on /x", "called on {all}", at("H5LTmake_dataset_int")]
    assert_words(result.stderr, for_ranks(words, ranks))


@on_2_and_3
@pytest.mark.parametrize("case", REFUSED)
def test_an_error_of_hdf5_stays_its_own(checker, case, ranks):
    # The program calls MPI_Abort, and mpiexec drops the output that it has not yet read.
    result = checker.run(ranks, *with_errors_in("errors"), checker.program("more_mistakes"), case)
    assert result.returncode not in (0, 124)
    errors = Path("errors").read_text() + result.stderr
    assert "HDF5-DIAG" in errors and "h5slab-check" not in errors


@on_2_and_3
@pytest.mark.parametrize("case", LAX)
def test_a_harmless_difference_warns(run, case, ranks):
    assert_warned(run(ranks, case), *LAX[case])


@on_2_and_3
@pytest.mark.parametrize("case", [*CORRECT, *FAULTY])
def test_a_correct_or_repaired_program_passes(run, case, ranks, monkeypatch):
    monkeypatch.setenv("FIXED", "1")
    assert_silent(run(ranks, case))
    assert not leftovers()


@pytest.mark.parametrize("case", ["forgot_fapl", "overlapping_write", "lite_dataset_values"])
def test_the_data_is_lost_once_the_rule_is_silenced(run, case):
    result = run(2, case, ignore=rules_in(run(2, case).stderr))
    assert result.returncode == 3 and "h5slab-check" not in result.stderr
