"""Data that is lost with no failed call."""

import re

import pytest
from conftest import HERE, assert_silent, assert_stopped, assert_warned, leftovers, line_of

HANDLES = {
    "turns_with_a_leak": ["H5Fopen on loss.h5, without the MPI-IO driver", "  ranks "],
    "second_handle": ["ranks 0-3: H5Fopen on loss.h5, together", "rank 3: H5Fopen on link.h5"],
    "opened_twice": ["ranks 0-3: H5Fopen on loss.h5", line_of("losses.c", "two = reopen(mpio")],
    "halves": ["ranks 0-1: H5Fopen on loss.h5", "ranks 2-3: H5Fopen on loss.h5"],
    "after_mpi": ["H5Fopen on loss.h5, without the MPI-IO driver", "  ranks "],
}
MISTAKES = {
    "collective_one_element": ["99999 elements from 0", "ranks 0-2: values", "rank 3: values"],
    "collective_pair": ["10 elements from 2 to 38", "called on ranks 2-3"],
    "second_of_multi": ["H5Dwrite_multi on /second", "1 element from 5 to 5"],
    "compact_own_parts": ["compact", "H5Dwrite on /data", "rank 3: 1 element from 3 to 3"],
    "compact_alone": ["compact", "H5Dwrite on /data", "ranks 0-2: none", "called on rank 3"],
}
WARNINGS = {
    "whole_one_element": ["100000 elements", "ranks 0-2: values", "rank 3: values"],
    "part_last_element": ["99999 elements", "ranks 0-2: values", "rank 3: values"],
    "one_among_many": ["1 element from 123 to 123", "called on ranks 0, 3"],
    "never_closed": ["2 elements from 3 to 4", line_of("losses.c", "void never_closed")],
}
CORRECT = re.findall(r"void (ok_\w+)", (HERE / "losses.c").read_text())


@pytest.fixture
def run(checker):
    return lambda scene, ranks=4, **settings: checker.run(
        ranks, checker.program("losses"), scene, **settings
    )


@pytest.fixture(params=["locks", "no locks"])
def any_file_system(request, monkeypatch):
    if request.param == "no locks":
        monkeypatch.setenv("NO_LOCKS", "1")


@pytest.mark.parametrize("scene", HANDLES)
def test_unrelated_handles_are_named(run, scene, any_file_system):
    assert_stopped(run(scene), "unrelated handles", *HANDLES[scene])
    assert not leftovers()


@pytest.mark.parametrize("scene", CORRECT)
def test_a_program_that_loses_nothing_passes(run, scene):
    assert_silent(run(scene))
    assert not leftovers()


def test_a_killed_job_accuses_nobody(run, any_file_system):
    assert run("killed").returncode != 0 and leftovers()
    assert_silent(run("ok_turns"))
    assert not leftovers()


@pytest.mark.parametrize("scene", MISTAKES)
def test_a_lost_write_is_named(run, scene):
    assert_stopped(run(scene), *MISTAKES[scene])


@pytest.mark.parametrize("scene", WARNINGS)
def test_independent_writes_get_one_warning(run, scene):
    assert_warned(run(scene), "H5Dwrite on /data", *WARNINGS[scene])


def test_a_forgotten_offset_is_found_among_many_ranks(run):
    assert_stopped(run("collective_neighbours", ranks=20), "same elements", "10 elements")


@pytest.mark.parametrize("scene", ["second_handle", "collective_pair", "compact_own_parts"])
def test_it_can_warn_and_go_on(run, scene):
    result = run(scene, on_mismatch="warn")
    assert result.returncode == 0 and result.stderr.count("h5slab-check:") == 1, result.stderr
