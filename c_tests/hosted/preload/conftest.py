"""Runs a command with and without the launcher."""

import os
import re
import subprocess
from dataclasses import dataclass

import pytest

LAUNCHER = os.environ["H5SLAB_RUN"]


@dataclass
class Outcome:
    stdout: str
    stderr: str

    def taken(self, calls="reads"):
        found = re.search(rf"took (\d+) of \d+ {calls}", self.stderr)
        return int(found[1])

    def left(self, why):
        return sum(map(int, re.findall(rf"left (\d+) to HDF5: .*{why}", self.stderr)))

    def other_lines(self):
        return [line for line in self.stderr.splitlines() if not line.startswith("h5slab-run:")]


def plain(*command, status=0):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=250)
    assert result.returncode == status, result.stdout[-3000:] + result.stderr[-3000:]
    return Outcome(result.stdout, result.stderr)


def launched(*command, status=0):
    return plain(LAUNCHER, "--report", *command, status=status)


def both(*command):
    """The launched run, which must print what the plain one does."""
    expected, outcome = plain(*command), launched("--threads", 2, *command)
    assert outcome.stdout.splitlines() == expected.stdout.splitlines()
    assert outcome.other_lines() == expected.other_lines()
    return outcome


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
