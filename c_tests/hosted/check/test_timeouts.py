"""What a timeout says, and how it finds the ranks."""

import os
from concurrent.futures import ThreadPoolExecutor

from conftest import assert_silent, assert_stopped, assert_words, leftovers, line_of

SOON = {"timeout": 1, "on_timeout": "abort"}
FAILURE = [
    "waiting in H5Gcreate2 on /group",
    "rank 2: not arrived; its last call was H5Dopen2 on /missing in scene.h5, which failed",
    line_of("scenes.c", '"missing"'),
]


def in_own_folders(checker, *command):
    """Each rank works in a folder of its own."""
    script = 'mkdir "own$PMI_RANK" && cd "own$PMI_RANK" && ln -s ../scene.h5 && exec "$@"'
    return ["sh", "-c", script, "sh", checker.launcher, *command]


def test_a_slow_rank_gets_one_warning(checker):
    result = checker.run(3, checker.program("scenes"), "slow", timeout=0.75)
    assert result.returncode == 0 and result.stderr.count("H5Gcreate2") == 1
    assert_words(result.stderr, ["ranks 0-1: waiting in H5Gcreate2 on /late", "rank 2: not arr"])
    assert not leftovers()


def test_it_can_be_silenced(checker):
    assert_silent(checker.run(3, checker.program("scenes"), "slow", ignore="timeout", **SOON))


def test_the_very_first_call_has_a_timeout(checker):
    result = checker.run(3, checker.program("scenes"), "first_call_alone", **SOON)
    assert_stopped(result, "ranks 0-1: waiting in H5Pset_fapl_mpio", "rank 2: not arrived")


def test_a_hang_in_closing_the_files_that_were_left_open(checker):
    result = checker.run(2, checker.program("scenes"), "hang_in_finalize", **SOON)
    assert_stopped(result, "rank 1: inside MPI_Finalize", "after H5Ldelete on /old")


def test_ranks_that_share_no_parent_and_no_current_folder(checker):
    nodes = ["-hosts", "localhost,127.0.0.1", "-ppn", "2"]
    command = in_own_folders(checker, checker.program("scenes"), "failure_then_barrier")
    assert_stopped(checker.launch(3, *nodes, *command, **SOON), *FAILURE)
    assert not leftovers()


def test_jobs_in_one_folder_do_not_answer_each_other(checker):
    program = checker.program("scenes")
    os.mkdir("slow")
    slow = ["-wdir", "slow", checker.launcher, program, "slow"]
    with ThreadPoolExecutor() as pool:
        other = pool.submit(checker.launch, 3, *slow, on_timeout="abort", timeout=5, folder="..")
        assert_stopped(checker.run(3, program, "failure_then_barrier", **SOON), *FAILURE)
    assert_silent(other.result())


def test_without_a_folder_each_waiting_rank_speaks_for_itself(checker):
    os.mkdir("gone")
    script = [
        "sh",
        "-c",
        '(until [ -e scene.h5 ]; do sleep 0.05; done; rmdir gone) 2>&- & exec "$@"',
    ]
    command = [*script, "sh", checker.program("scenes"), "failure_then_barrier"]
    result = checker.run(2, *command, folder="gone", **SOON)
    assert_stopped(result, "rank 0: waiting in H5Gcreate2", "rank 1: not arrived; not asked, as")
