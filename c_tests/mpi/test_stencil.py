"""examples/stencil.c gives NumPy's result, and the same bits on any number of ranks."""

import os
import subprocess

import numpy as np


def stencil(ranks, folder):
    path = folder / f"{ranks}.raw"
    launch = os.environ["LAUNCH"].split("|")
    subprocess.run([*launch, "-n", str(ranks), os.environ["STENCIL"], path], check=True)
    return np.fromfile(path).reshape(61, 47)


def test_any_number_of_ranks_agrees_with_one(tmp_path):
    expected = np.outer(np.arange(61.0), np.arange(47.0)) % 101
    for _ in range(50):
        for axis in (0, 1):
            expected = (np.roll(expected, 1, axis) + 2 * expected + np.roll(expected, -1, axis)) / 4

    alone = stencil(1, tmp_path)
    np.testing.assert_allclose(alone, expected, rtol=1e-12)
    for ranks in (2, 3, 4):
        assert stencil(ranks, tmp_path).tobytes() == alone.tobytes()
