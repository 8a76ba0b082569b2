"""Everything that can be asked of a dataspace, and everything that moves data through one."""

import ctypes
from ctypes import CFUNCTYPE, POINTER, c_int, c_int64, c_size_t, c_uint, c_uint64, c_void_p
from math import prod

from judge import NO_MODEL, Step
from library import outputs, sizes
from space_model import HYPERSLABS, POINTS, bounds, box, hyperslab, is_regular, moved


def chunks(values, length):
    return [tuple(values[i : i + length]) for i in range(0, len(values), length)]


def listed(lib, id_, rank):
    """The cells in the library's block list or point list."""
    if lib.H5Sget_select_type(id_) == POINTS:
        count = lib.H5Sget_select_elem_npoints(id_)
        [flat] = outputs(lib.H5Sget_select_elem_pointlist, [id_, 0, count], [count * rank])
        return chunks(flat, rank)
    count = lib.H5Sget_select_hyper_nblocks(id_)
    [flat] = outputs(lib.H5Sget_select_hyper_blocklist, [id_, 0, count], [2 * count * rank])
    return sorted(cell for b in chunks(flat, 2 * rank) for cell in box(b[:rank], b[rank:]))


def contents(lib, space):
    """A wrong answer here shows that HDF5's object is damaged."""
    id_, rank = space.id, len(space.dims)
    yield Step("npoints", lib.H5Sget_select_npoints(id_), len(space.cells))
    if space.cells and lib.H5Sget_select_type(id_) in (POINTS, HYPERSLABS):
        yield Step("list", listed(lib, id_, rank), space.cells)
    if space.cells:
        low, high = bounds(moved(space.cells, space.offset))
        right = [low, high] if min(low) >= 0 else None
        yield Step("bounds", outputs(lib.H5Sget_select_bounds, [id_], [rank] * 2), right)


def queries(lib, rng, space):
    id_, rank = space.id, len(space.dims)
    yield from contents(lib, space)
    kind = lib.H5Sget_select_type(id_)
    yield Step("type", kind)

    def answer(call, result, right=NO_MODEL):
        return Step(call, result, right, harmless=True)

    yield answer("extent", outputs(lib.H5Sget_simple_extent_dims, [id_], [rank] * 2))
    for name in ["ndims", "npoints", "type"]:
        yield answer(f"extent {name}", getattr(lib, f"H5Sget_simple_extent_{name}")(id_))
    yield answer("simple", lib.H5Sis_simple(id_))
    yield answer("valid", lib.H5Sselect_valid(id_), space.positions() is not None)
    yield answer("elem_npoints", lib.H5Sget_select_elem_npoints(id_))
    yield answer("has blocks", lib.H5Sget_select_hyper_nblocks(id_) >= 0)
    regular = lib.H5Sis_regular_hyperslab(id_)
    if kind == HYPERSLABS and space.cells:
        yield answer("regular", regular, is_regular(space.cells))
        slab = outputs(lib.H5Sget_regular_hyperslab, [id_], [rank] * 4)
        right = space.cells if is_regular(space.cells) else None
        yield answer("regular_hyperslab", slab and sorted(hyperslab(*slab)), right)
    else:
        yield answer("regular", regular)
    low = [rng.randrange(size + 1) for size in space.dims]
    high = [max(0, x + rng.randint(-1, 4)) for x in low]
    hit = lib.H5Sselect_intersect_block(id_, sizes(low), sizes(high))
    block = set(box(low, high))
    inside = all(x < size for x, size in zip(low, space.dims, strict=True))
    if inside and not any(space.offset):
        right = bool(block & set(space.cells)) if block else -1
        yield answer(f"intersect_block {low} {high}", hit, right)
    if space.cells and space.positions() is not None:
        yield from movements(lib, rng, space)


def movements(lib, rng, space):
    id_, int_, positions = space.id, lib.H5T_NATIVE_INT, space.positions()
    total, count, piece = prod(space.dims), len(positions), rng.randint(1, 9)
    ramp, staging, gathered = (c_int * total)(*range(total)), (c_int * piece)(), []

    @CFUNCTYPE(c_int, c_void_p, c_size_t, c_void_p)
    def drain(_buffer, used, _data):
        gathered.extend(staging[: used // 4])
        return 0

    status = lib.H5Dgather(id_, ramp, int_, 4 * piece, staging, drain, None)
    yield Step(f"gather by {piece}", (status, gathered), (0, positions))

    values, sent = (c_int * count)(*range(1, count + 1)), 0

    @CFUNCTYPE(c_int, POINTER(c_void_p), POINTER(c_size_t), c_void_p)
    def supply(buffer, used, _data):
        nonlocal sent
        buffer[0], used[0] = ctypes.addressof(values) + 4 * sent, 4 * min(piece, count - sent)
        sent += piece
        return 0

    target, last = (c_int * total)(), dict(zip(positions, values, strict=True))
    status = lib.H5Dscatter(supply, None, int_, id_, target)
    yield Step("scatter", (status, list(target)), (0, [last.get(i, 0) for i in range(total)]))

    target, value = (c_int * total)(), ctypes.c_double(-7.5)
    status = lib.H5Dfill(ctypes.byref(value), lib.H5T_NATIVE_DOUBLE, target, int_, id_)
    yield Step("fill", (status, list(target)), (0, [-7 * (i in last) for i in range(total)]))

    visited = []

    @CFUNCTYPE(c_int, POINTER(c_int), c_int64, c_uint, POINTER(c_uint64), c_void_p)
    def visit(element, _type, rank, point, _data):
        visited.append((element[0], tuple(point[:rank])))
        return 0

    status = lib.H5Diterate(ramp, int_, id_, visit, None)
    right = list(zip(positions, moved(space.cells, space.offset), strict=True))
    yield Step("iterate", (status, visited), (0, right))

    walker, walked = lib.H5Ssel_iter_create(id_, 4, rng.choice([0, 2])), []
    for _ in range(count):
        arguments, lengths = [walker, 3, piece], [1, 1, 3, 3]
        [runs], _, starts, spans = outputs(lib.H5Ssel_iter_get_seq_list, arguments, lengths)
        for start, span in zip(starts[:runs], spans, strict=False):
            walked.extend(range(start // 4, (start + span) // 4))
        if len(walked) >= count:
            break
    ends = lib.H5Ssel_iter_reset(walker, id_), lib.H5Ssel_iter_close(walker)
    yield Step(f"sel_iter by {piece}", (ends, walked), ((0, 0), positions))
