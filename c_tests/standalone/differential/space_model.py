"""A selection as the list of its coordinates."""

import operator
from dataclasses import dataclass, replace
from itertools import product
from math import prod

NONE, POINTS, HYPERSLABS, ALL = range(4)
SET, OR, AND, XOR, NOTB, NOTA, APPEND, PREPEND = range(8)
OPERATIONS = {
    SET: lambda _, b: b,
    OR: operator.or_,
    AND: operator.and_,
    XOR: operator.xor,
    NOTB: operator.sub,
    NOTA: lambda a, b: b - a,
}


def box(low, high):
    return product(*(range(a, b + 1) for a, b in zip(low, high, strict=True)))


def hyperslab(start, stride, count, block):
    ones = [1] * len(start)
    axes = zip(start, stride or ones, count, block or ones, strict=True)
    return set(
        product(*([a + i * s + j for i in range(n) for j in range(b)] for a, s, n, b in axes))
    )


def moved(cells, by):
    return [tuple(map(operator.add, cell, by)) for cell in cells]


def bounds(cells):
    axes = list(zip(*cells, strict=True))
    return [tuple(map(min, axes)), tuple(map(max, axes))]


def is_regular(cells):
    """Whether one hyperslab selects just these cells."""
    axes = [sorted(set(axis)) for axis in zip(*cells, strict=True)]
    for axis in axes:
        block = next((i for i, x in enumerate(axis) if x != axis[0] + i), len(axis))
        stride = axis[block % len(axis)] - axis[0]
        if [(x,) for x in axis] != sorted(
            hyperslab(axis[:1], [stride], [len(axis) // block], [block])
        ):
            return False
    return prod(map(len, axes)) == len(cells)


@dataclass
class Space:
    id: int
    dims: tuple
    cells: list
    offset: tuple

    @classmethod
    def create(cls, lib_id, dims):
        space = cls(lib_id, tuple(dims), [], (0,) * len(dims))
        space.select_all()
        return space

    def select_all(self):
        self.cells = list(product(*map(range, self.dims)))

    def combined(self, operation, cells):
        if not cells and operation in (OR, XOR, NOTB):
            return self.cells  # Points keep their order.
        return sorted(OPERATIONS[operation](set(self.cells), set(cells)))

    def like(self, lib_id, cells):
        return replace(self, id=lib_id, cells=list(cells))

    def positions(self):
        """Row-major positions in the order of selection; None if one is outside the extent."""
        positions = []
        for cell in moved(self.cells, self.offset):
            position = 0
            for x, size in zip(cell, self.dims, strict=True):
                if not 0 <= x < size:
                    return None
                position = position * size + x
            positions.append(position)
        return positions
