"""The examples give NumPy's results, and the same bits on any number of ranks."""

import os
import subprocess

import numpy as np


def run(program, ranks, folder):
    path = folder / f"{ranks}.raw"
    launch = os.environ["LAUNCH"].split("|")
    printed = subprocess.check_output([*launch, "-n", str(ranks), os.environ[program], path])
    return printed, path.read_bytes()


def test_stencil(tmp_path):
    expected = np.outer(np.arange(61.0), np.arange(47.0)) % 101
    for _ in range(50):
        for axis in (0, 1):
            expected = (np.roll(expected, 1, axis) + 2 * expected + np.roll(expected, -1, axis)) / 4

    alone = run("STENCIL", 1, tmp_path)
    np.testing.assert_allclose(np.frombuffer(alone[1]), expected.ravel(), rtol=1e-12)
    for ranks in (2, 3, 4):
        assert run("STENCIL", ranks, tmp_path) == alone


def test_particles_in_cells(tmp_path):
    number = np.arange(1, 5001)
    i, x = np.divmod(number**2 % (16 * 37) / 16, 1)
    j, y = np.divmod((7 * number + number // 3) % (16 * 24) / 16, 1)
    nodes = {
        (a, b): ((j.astype(int) + b) % 24, (i.astype(int) + a) % 37) for a, b in np.ndindex(2, 2)
    }
    density = np.zeros((24, 37))
    for (a, b), node in nodes.items():
        np.add.at(density, node, (1 - x, x)[a] * (1 - y, y)[b])
    across = sum((2 * a - 1) * (1 - y, y)[b] * density[node] for (a, b), node in nodes.items())
    up = sum((2 * b - 1) * (1 - x, x)[a] * density[node] for (a, b), node in nodes.items())

    alone = run("PIC", 1, tmp_path)
    assert alone[1] == density.tobytes()
    assert float(alone[0].split()[-1]) == np.sum(across**2 + up**2) / 128
    for ranks in (2, 3, 4):
        assert run("PIC", ranks, tmp_path) == alone
