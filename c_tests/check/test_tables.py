"""Every row of the tables of calls and of properties."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import HERE, assert_stopped

PAGE = (HERE.parents[1] / "docs/check-rules.md").read_text()
CALLS_PART, PROPERTIES_PART = PAGE.split("## Properties")
CONDITIONS = {
    call: condition
    for calls, condition in re.findall(r"^\| (`.*?) \| (.*?) \|", CALLS_PART, re.MULTILINE)
    for call in re.findall(r"\w+", calls)
    if call not in ["H5close", "H5Fclose", "H5Fclose_async"]  # They end what `calls` goes on with.
}
OPENS = [call for call, condition in CONDITIONS.items() if "metadata reads" in condition]
FREE = [call for call, condition in CONDITIONS.items() if re.search("^never|closes", condition)]
# Each setter, and the one that a report names for it.
SETTERS = {
    setter: group.split(",")[0]
    for group in re.findall("`(.*?)`", PROPERTIES_PART)
    for setter in group.split(", ")
}


def each_alone(run, names):
    """A run spends most of its time asleep."""
    with ThreadPoolExecutor(3) as pool:
        return zip(names, pool.map(run, names), strict=True)


def test_the_page_is_current(checker):
    assert checker.rules() == PAGE, "h5slab-check --rules prints docs/check-rules.md"


def test_calls_of_all_ranks_pass(checker):
    result = checker.run(2, checker.program("calls"), "all", "f.h5", *CONDITIONS, "+reads", *OPENS)
    assert result.returncode == 0 and "h5slab-check" not in result.stderr, result.stderr
    refused = {call for call, condition in CONDITIONS.items() if "refuses" in condition}
    assert set(re.findall(r"(\w+) failed on", result.stdout)) == refused


@pytest.mark.parametrize("who", ["first", "last"])
def test_free_calls_of_one_rank_pass(checker, who):
    result = checker.run(2, checker.program("calls"), who, "f.h5", *FREE, *OPENS)
    assert result.returncode == 0 and "h5slab-check" not in result.stderr, result.stderr


def test_a_collective_call_of_one_rank_is_named(checker):
    program = checker.program("calls")

    def run(call):
        return checker.run(2, program, "last", call, *["+reads"] * (call in OPENS), call)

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
        assert_stopped(result, SETTERS[setter], "rank 1: ")
