"""Random sequences of H5S calls, judged by the set model."""

import space_model as model
from judge import Step, compare
from library import sizes
from space_model import ALL, APPEND, HYPERSLABS, NONE, POINTS, PREPEND, SET, Space
from space_queries import queries

EMPTY_OR_WHOLE = "Combining with all or none"


def random_space(lib, rng):
    rank = rng.randint(1, 3)
    dims = [rng.randint(2, [24, 9, 5][rank - 1]) for _ in range(rank)]
    return Space.create(lib.H5Screate_simple(rank, sizes(dims), None), dims)


def random_hyperslab(rng, dims):
    """Mostly inside the extent; now and then outside it, empty or invalid."""
    axes = []
    for size in dims:
        start = rng.randrange(size)
        block = rng.randint(1, min(3, size - start))
        stride = block + rng.randrange(4)
        axis = [start, stride, rng.randint(1, (size - start - block) // stride + 1), block]
        if rng.random() < 0.06:
            axis[rng.randrange(4)] = rng.choice([0, 1, 4])
        axes.append(axis)
    start, stride, count, block = map(list, zip(*axes, strict=True))
    return start, stride if rng.random() < 0.95 else None, count, rng.choice([block, block, None])


def select_hyperslab(lib, rng, space, _other):
    op = rng.choice([SET, model.OR, model.OR, *range(-1, 8)])
    slab = random_hyperslab(rng, space.dims)
    done = lib.H5Sselect_hyperslab(space.id, op, *map(sizes, slab)) >= 0
    yield Step(f"select_hyperslab {op} {slab}", done)
    if done:
        space.cells = space.combined(op, model.hyperslab(*slab))


def combine_hyperslab(lib, rng, space, _other):
    op, slab = rng.randrange(7), random_hyperslab(rng, space.dims)
    result = lib.H5Scombine_hyperslab(space.id, op, *map(sizes, slab))
    _, stride, _, _ = slab
    differs = op == SET if result >= 0 else 0 in (stride or [])
    known = "Arguments of H5Scombine_hyperslab" if differs else None
    yield Step(f"combine_hyperslab {op} {slab}", result >= 0, known=known)
    if result >= 0:
        space.id, space.cells = result, space.combined(op, model.hyperslab(*slab))


def combine_select(lib, rng, space, other):
    op, name = rng.randrange(7), rng.choice(["H5Scombine_select", "H5Smodify_select"])
    trivial = {lib.H5Sget_select_type(s.id) for s in (space, other)} & {NONE, ALL}
    result = getattr(lib, name)(space.id, op, other.id)
    known = EMPTY_OR_WHOLE if trivial and result >= 0 else None
    yield Step(f"{name} {op}", result >= 0, known=known)
    if result >= 0:
        space.id, space.cells = result or space.id, space.combined(op, other.cells)


def select_elements(lib, rng, space, _other):
    op = rng.choice([SET, SET, APPEND, PREPEND, model.OR])
    points = [tuple(map(rng.randrange, space.dims)) for _ in range(rng.randint(1, 6))]
    kept = space.cells if lib.H5Sget_select_type(space.id) == POINTS and op != SET else []
    done = lib.H5Sselect_elements(space.id, op, len(points), sizes(sum(points, ()))) >= 0
    yield Step(f"select_elements {op} {points}", done)
    if done:
        space.cells = points + kept if op == PREPEND else kept + points


def select_all(lib, _rng, space, _other):
    yield Step("select_all", lib.H5Sselect_all(space.id))
    space.select_all()


def select_none(lib, _rng, space, _other):
    yield Step("select_none", lib.H5Sselect_none(space.id))
    space.cells = []


def copy(lib, rng, space, other):
    yield Step("extent_equal", lib.H5Sextent_equal(space.id, other.id), True)
    if rng.random() < 0.5:
        yield Step("select_copy", lib.H5Sselect_copy(space.id, other.id))
    else:
        yield Step("close, copy", lib.H5Sclose(space.id))
        yield Step("use after close", lib.H5Sselect_all(space.id))
        space.id = lib.H5Scopy(other.id)
    space.cells = other.cells


def adjust(lib, rng, space, _other):
    by = [rng.randint(-1, 1) for _ in space.dims]
    done = lib.H5Sselect_adjust(space.id, sizes(by)) >= 0
    yield Step(f"adjust {by}", done)
    if done and lib.H5Sget_select_type(space.id) != ALL:
        space.cells = model.moved(space.cells, [-x for x in by])


def shift(lib, rng, space, _other):
    if lib.H5Sget_select_type(space.id) in (POINTS, HYPERSLABS):
        shifted = space.like(lib.H5Scopy(space.id), space.cells)
        shifted.offset = tuple(rng.randint(-1, 1) for _ in space.dims)
        status = lib.H5Soffset_simple(shifted.id, sizes(shifted.offset))
        yield Step(f"offset a copy {shifted.offset}", status)
        yield from queries(lib, rng, shifted)


def shape_same(lib, _rng, space, other):
    if space.cells and other.cells:
        a, b = (model.moved(s.cells, [-x for x in s.cells[0]]) for s in (space, other))
        yield Step(
            "shape_same", lib.H5Sselect_shape_same(space.id, other.id), a == b, harmless=True
        )


def project(lib, rng, space, other):
    count = len(space.cells)
    if space.positions() is None or other.positions() is None or not count:
        return
    target = Space.create(lib.H5Screate_simple(2, sizes([count, 3]), None), [count, 3])
    slab = [0, 1], None, [count + (rng.random() < 0.1), 1], None
    lib.H5Sselect_hyperslab(target.id, SET, *map(sizes, slab))
    result = lib.H5Sselect_project_intersection(space.id, target.id, other.id)
    yield Step(f"project onto {slab}", result >= 0, slab[2][0] == count)
    if result >= 0:
        cells = [(k, 1) for k, cell in enumerate(space.cells) if cell in other.cells]
        for step in queries(lib, rng, target.like(result, cells)):
            if step.call in ("npoints", "list", "bounds", "fill"):
                yield step


def resize(lib, rng, space, _other):
    resized = lib.H5Scopy(space.id)
    dims = [rng.randrange(12) for _ in space.dims]
    limits = rng.choice([None, [rng.choice([-1, size, size + 1, 3]) for size in dims]])
    status = lib.H5Sset_extent_simple(resized, len(dims), sizes(dims), sizes(limits))
    yield Step(f"set_extent of a copy {dims} {limits}", status)
    yield Step(
        "resized", (lib.H5Sget_select_npoints(resized), lib.H5Sextent_equal(resized, space.id))
    )
    yield Step("extent_copy", lib.H5Sextent_copy(resized, space.id))
    yield Step("restored", lib.H5Sextent_equal(resized, space.id), True)
    yield Step(
        "extent_none", (lib.H5Sset_extent_none(resized), lib.H5Sget_simple_extent_type(resized))
    )


CALLS = [select_hyperslab] * 10 + [combine_hyperslab, combine_select, select_elements] * 2
CALLS += [select_all, select_none, copy, adjust, shift, shape_same, project, resize]


def script(lib, rng):
    first = random_space(lib, rng)
    spaces = [first, first.like(lib.H5Scopy(first.id), first.cells)]
    for _ in range(10):
        index = rng.randrange(2)
        yield Step(f"on space {index} of {first.dims}:", None)
        yield from rng.choice(CALLS)(lib, rng, spaces[index], spaces[1 - index])
        yield from queries(lib, rng, spaces[index])


def test_sequences():
    compare(script, seeds=250, steps_per_seed=150)
