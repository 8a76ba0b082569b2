"""Every row of the tables of calls and of properties."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import HERE, assert_stopped, assert_warned

PAGE = (HERE.parents[2] / "docs/check-rules.md").read_text()
_, CALLS_PART, PROPERTIES_PART, HARMLESS_PART, _ = PAGE.split("\n## ")
CONDITIONS = {
    call: condition
    for calls, condition in re.findall(r"^\| (`.*?) \| (.*?) \|", CALLS_PART, re.MULTILINE)
    for call in re.findall(r"\w+", calls)
    if call not in ["H5close", "H5Fclose", "H5Fclose_async"]  # They end what `calls` goes on with.
}
READS = [call for call, condition in CONDITIONS.items() if "metadata reads" in condition]
FREE = [call for call, condition in CONDITIONS.items() if re.search("^never|closes", condition)]
# HDF5 makes these reads collective whatever the lists say, but they often send nothing.
UNASKED = {
    *["H5Lget_info1", "H5Lget_info2", "H5Lget_name_by_idx", "H5Gget_comment", "H5Gget_linkval"],
    *["H5Gget_objinfo", "H5Gget_objname_by_idx"],
}
# Each setter, and the one that a report names for it.
SETTERS = {
    setter: group.split(",")[0]
    for group in re.findall("`(.*?)`", PROPERTIES_PART)
    for setter in group.split(", ")
}
HARMLESS = re.findall(r"`(\w+)` \| always", HARMLESS_PART)


def each_alone(run, names):
    """A run spends most of its time asleep."""
    with ThreadPoolExecutor(3) as pool:
        return zip(names, pool.map(run, names), strict=True)


def test_the_page_is_current(checker):
    assert checker.rules() == PAGE, "h5slab-check --rules prints docs/check-rules.md"


def test_calls_of_all_ranks_pass(checker):
    result = checker.run(2, checker.program("calls"), "all", "f.h5", *CONDITIONS, "+reads", *READS)
    assert result.returncode == 0 and "h5slab-check" not in result.stderr, result.stderr
    refused = {call for call, condition in CONDITIONS.items() if "refuses" in condition}
    assert set(re.findall(r"(\w+) failed on", result.stdout)) == refused


def test_the_table_says_which_reads_communicate(checker):
    def broadcasting(*calls):
        result = checker.launch(2, checker.program("calls"), "all", "f.h5", *calls)
        assert result.returncode == 0, result.stderr
        return set(re.findall(r"(\w+) has broadcast", result.stdout))

    local = [call for call, condition in CONDITIONS.items() if re.search("memory|own", condition)]
    # With MPI-IO, the program cannot write the variable-length data that this one would read.
    assert broadcasting("+reads", *READS, *local) == {*READS} - {"H5Dvlen_get_buf_size"}
    assert broadcasting(*READS, *local) == UNASKED


@pytest.mark.parametrize("who", ["first", "last"])
def test_free_calls_of_one_rank_pass(checker, who):
    reads = [call for call in READS if call not in UNASKED]
    result = checker.run(2, checker.program("calls"), who, "f.h5", *FREE, *reads)
    assert result.returncode == 0 and "h5slab-check" not in result.stderr, result.stderr


def test_a_collective_call_of_one_rank_is_named(checker):
    program = checker.program("calls")

    def run(call):
        return checker.run(2, program, "last", call, *["+reads"] * (call in READS), call)

    for call, result in each_alone(run, [call for call in CONDITIONS if call not in FREE]):
        assert_stopped(result, "rank 1: /new" if call == "H5Dcreate2" else f"rank 1: {call}")


def test_properties_of_all_ranks_pass(checker):
    result = checker.run(2, checker.program("properties"), "all", "f.h5", *SETTERS)
    assert (result.returncode, result.stderr) == (0, "")


def test_a_property_of_one_rank_is_named(checker):
    program = checker.program("properties")

    def run(setter):
        return checker.run(2, program, "last", setter, setter)

    for setter, result in each_alone(run, list(SETTERS)):
        judge = assert_warned if setter in HARMLESS else assert_stopped
        judge(result, SETTERS[setter], "rank 1: ")
