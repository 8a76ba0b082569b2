"""h5py's own tests give the same results under the launcher."""

import sys
from pathlib import Path
from xml.etree import ElementTree

import h5py
from conftest import launched, plain

SUITE = Path(h5py.__file__).with_name("tests")


def results(run):
    Path("pytest.ini").touch()
    # That one needs a network.
    options = "-c", "pytest.ini", "--ignore", SUITE / "test_ros3.py", "-p", "no:cacheprovider"
    command = sys.executable, "-B", "-m", "pytest", "-q", *options, "--junit-xml=all.xml", SUITE
    outcome = run("sh", "-c", '"$@" || [ $? = 1 ]', "sh", *command)
    cases = ElementTree.parse("all.xml").iter("testcase")
    return outcome, {(c.get("classname"), c.get("name")): [end.tag for end in c] for c in cases}


def test_the_results_are_the_same():
    (_, expected), (outcome, found) = results(plain), results(launched)
    assert found == expected
    assert list(found.values()).count([]) > 700
    # Its files are small and writable, so the reads reach h5slab and nearly all are left.
    assert outcome.left("") > 1000
