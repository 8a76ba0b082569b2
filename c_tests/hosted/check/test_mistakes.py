"""The ordinary mistakes, the conditions, and what is said about them."""

import re
from pathlib import Path

import pytest
from conftest import (
    HERE,
    assert_silent,
    assert_stopped,
    assert_warned,
    assert_words,
    for_ranks,
    line_of,
    rules_in,
    succeed,
)

MISTAKES = {
    "rank0_create": ["H5Dcreate2", "rank 0: /grid", "{others}: /tail"],
    "rank0_group": ["H5Gcreate2", "rank 0: /only_rank0", "{others}: /a"],
    "rank0_attr": ["H5Acreate2", "/grid", 'rank 0: "step"', '{others}: "host"'],
    "rank0_attr_write": ['rank 0: H5Awrite on attribute "step" of /grid', "{others}: H5Acreate2"],
    "rank0_flush": ["rank 0: H5Fflush on out.h5", "{others}: H5Dcreate2 on /log"],
    "dims": ["H5Dcreate2 on /grid", "{rest}: dims {n} x 1024", "{last}: dims {n} x 2048"],
    "name": ["H5Dcreate2", "{rest}: /grid", "{last}: /grie"],
    "dtype": ["on /grid", "datatype:", "{rest}: integer H5T_STD_I32", "{last}: float H5T_IEEE_F64"],
    "attr_value": ['H5Awrite on attribute "step" of /grid', "{rest}: 7", "{last}: 8"],
    "attr_strlen": ['"host" of /grid', "{rest}: string of 5 bytes", "{last}: string of 31 bytes"],
    "chunk": ["H5Dcreate2 on /log", "H5Pset_chunk:", "{rest}: 1 x 1024", "{last}: 1 x 512"],
    "fill_value": ["H5Dcreate2 on /log", "H5Pset_fill_value:", "{rest}: -1", "{last}: -2"],
    "filter": ["H5Dcreate2 on /log", "{rest}: no filter", "{last}: shuffle"],
    "skip_write": ["{rest}: H5Dwrite on /grid", "{last}: H5Acreate2"],
    "xfer_mode": ["{rest}: H5Dwrite on /grid", "/grid with the transfer mode H5FD_MPIO_INDEP"],
    "extent": ["H5Dset_extent on /log", "{rest}: {twice} x 1024", "{last}: {thrice} x 1024"],
    "skip_extent": ["rank 0: H5Dset_extent on /log", "{others}: H5Fclose"],
    "order": ["H5Dcreate2", "{rest}: /grid", "{last}: /tail"],
    "order_groups": ["H5Gcreate2", "{rest}: /a", "{last}: /b"],
    "alignment": ["H5Fcreate on out.h5", "H5Pset_alignment:", "{rest}: 1, 1", "{last}: 1, 65536"],
    "libver": ["H5Fcreate on out.h5", "H5Pset_libver_bounds:", "{rest}: H5F_LIBVER_EARLIEST"],
    "skip_close": ["{rest}: waiting in H5Fclose on out.h5", "{last}: not arrived"],
    "coll_md_rank0_open": ["rank 0: H5Dopen2 on /grid", "{others}: H5Fclose"],
}
CORRECT = [
    *["none", "ok_empty_selection", "ok_independent_write"],
    *["ok_rank0_open", "ok_equal_type", "ok_plist_order"],
]
SCENES = {
    "three_ways": ["rank 0: waiting in H5Dcreate2 on /data", "ranks 1-2: waiting in H5Gcreate2"],
    "wrong_half": ["high.h5", "rank 2: /even", "rank 3: /odd"],
    "wrong_file": ["ranks 0-2: scene.h5", "rank 3: other.h5"],
    "wrong_dataset": ["H5Dwrite_multi", "ranks 0-2: /one", "rank 3: /two"],
    "wrong_prefix": ["H5Dwrite on /data", "opened with, H5Pset_efile_prefix", 'rank 3: "odd"'],
    "wrong_name": ["H5Fcreate", 'ranks 0-2: "even.h5"', 'rank 3: "odd.h5"'],
    "no_driver": ["rank 3: MPI_Finalize", "after H5Fcreate without the MPI-IO driver"],
    "object_left_open": ["H5Fclose", "still open", "ranks 0-2: none", "rank 3: some: /data"],
    "last_object_alone": ["ranks 0-2: H5Dclose on /data", "rank 3: MPI_Finalize"],
    "extra_reference": ["ranks 0-2: H5Fclose", "after H5Fclose that left another reference"],
    "library_closed_alone": ["ranks 0-2: MPI_Finalize", "rank 3: H5close"],
    "in_a_callback": ["ranks 0-2: /outer/even", "rank 3: /outer/odd"],
    "asked_in_a_callback": ["rank 3: H5Oget_info_by_name3 on /outer/inner", "ranks 0-2: MPI_Final"],
    "asked_with_a_list": ["rank 3: H5Lexists on /data", "H5Pset_all_coll_metadata_ops"],
    "indexed_write_alone": ["rank 3: H5Dwrite on /data", "independent-transfer"],
    "files_in_turn_with_a_write": ["H5Dwrite", "ranks 0-2: scene.h5", "rank 3: other.h5"],
    "files_in_turn_after_a_flush": ["H5Gcreate2", "ranks 0-2: scene.h5", "rank 3: other.h5"],
    "files_in_turn_unlike": ["H5Gcreate2 on /one", "ranks 0-2: scene.h5", "rank 3: other.h5"],
    "cache_of_a_writer": ["H5Fopen", "H5Pset_mdc_config"],
}
WARNINGS = {
    "wrong_cache": ["H5Dwrite on /data", "opened with, H5Pset_chunk_cache", "7 slots, 2000 bytes"],
    "own_buffers": ["H5Dwrite on /data", "dxpl, H5Pset_buffer", "rank 3: 1003 bytes"],
    "cache_of_a_reader": ["H5Fopen", "H5Pset_mdc_config"],
    "files_in_turn": ["different orders", "rank 3: H5Gcreate2 on /one in other.h5"],
}
WAITS = {"skip_close", "three_ways"}


def patience(name):
    return {"timeout": 1, "on_timeout": "abort"} if name in WAITS else {}


def test_every_case_is_tried(checker):
    assert set(succeed(checker.program("mistakes"), "list").split()) == {*MISTAKES, *CORRECT}


@pytest.mark.parametrize("ranks", [2, 3])
@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_named(checker, mistake, ranks):
    result = checker.run(ranks, checker.program("mistakes"), mistake, **patience(mistake))
    words = for_ranks(MISTAKES[mistake], ranks, n=ranks, twice=2 * ranks, thrice=3 * ranks)
    assert_stopped(result, *words, line_of("mistakes.c", "    write_file(path);"))


@pytest.mark.parametrize("ranks", [2, 3])
@pytest.mark.parametrize("case", CORRECT)
def test_a_correct_program_writes_the_same_file(checker, case, ranks):
    program = checker.program("mistakes")
    assert_silent(checker.launch(ranks, program, case, "plain.h5"))
    assert_silent(checker.run(ranks, program, case, "checked.h5"))
    assert succeed(program, "verify", "checked.h5") == "right\n"
    # The bytes may differ in the times that objects keep.
    dumps = [
        succeed(checker.hdf5 / "bin/h5dump", "--properties", "--superblock", name).split("\n", 1)[1]
        for name in ["plain.h5", "checked.h5"]
    ]
    assert dumps[0] == dumps[1]
    assert Path("plain.h5").stat().st_size == Path("checked.h5").stat().st_size


@pytest.mark.parametrize("scene", re.findall(r"void (ok_\w+)", (HERE / "scenes.c").read_text()))
def test_a_call_that_need_not_be_collective_is_free(checker, scene):
    settings = {"timeout": 1} if scene in ["ok_finishes_early", "ok_works_after_mpi"] else {}
    assert_silent(checker.run(4, checker.program("scenes"), scene, **settings))


@pytest.mark.parametrize("scene", SCENES)
def test_a_condition_that_holds_is_checked(checker, scene):
    result = checker.run(4, checker.program("scenes"), scene, **patience(scene))
    assert_stopped(result, *SCENES[scene])


@pytest.mark.parametrize("scene", WARNINGS)
def test_a_harmless_difference_warns_once_and_can_be_silenced(checker, scene):
    result = checker.run(4, checker.program("scenes"), scene, scene)
    assert_warned(result, *WARNINGS[scene])
    assert_silent(checker.run(4, checker.program("scenes"), scene, ignore=rules_in(result.stderr)))


@pytest.mark.parametrize(
    "mistake, rule",
    [
        ("attr_value", "H5Awrite.value"),
        ("fill_value", "H5Pset_fill_value"),
        ("rank0_attr_write", "H5Awrite"),
    ],
)
def test_a_rule_is_silenced_by_its_name_and_no_other(checker, mistake, rule):
    program = checker.program("mistakes")
    assert rule in rules_in(checker.run(2, program, mistake).stderr).split(",")
    assert_silent(checker.run(2, program, mistake, ignore=f"timeout,{rule}"))
    assert_stopped(checker.run(2, program, "chunk", ignore=rule), "H5Pset_chunk")


@pytest.mark.parametrize("mistake", ["attr_value", "rank0_attr_write"])
def test_it_can_warn_and_go_on(checker, mistake):
    result = checker.run(2, checker.program("mistakes"), mistake, on_mismatch="warn")
    assert result.returncode == 0 and result.stderr.count("h5slab-check:") == 1
    assert ("out of step" in result.stderr) == (mistake == "rank0_attr_write")


def test_equal_values_raise_no_alarm(checker):
    assert_silent(checker.run(3, checker.program("values"), "same", "values.h5"))


def test_different_values_are_shown(checker):
    result = checker.run(3, checker.program("values"), "different", "v.h5", on_mismatch="warn")
    assert result.returncode == 0, result.stderr
    parts = result.stderr.split("expect ")[1:]
    assert len(parts) == (HERE / "values.c").read_text().count('    expect("')
    for part in parts:
        words, report = part.split("\n", 1)
        assert report.count("h5slab-check:") == 1
        assert_words(report, words.split(" | "))


def test_a_report_on_many_ranks_stays_short(checker):
    result = checker.run(20, checker.program("scenes"), "own_names")
    assert_stopped(result, "rank 15: /p\n", "ranks 16-19 differ in yet other ways")
