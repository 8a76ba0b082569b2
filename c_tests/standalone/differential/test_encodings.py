"""Each library reads what the other wrote."""

import pytest
from composite_model import random_pair
from judge import Step, compare, transcript
from library import HDF5, OURS, encoded
from number_model import any_number
from space_queries import contents
from test_spaces import random_space, select_elements, select_hyperslab
from type_queries import describe

each_writer = pytest.mark.parametrize("writer", [OURS, HDF5], ids=["ours", "hdf5"])


def write_space(lib, rng):
    space, history = random_space(lib, rng), []
    for _ in range(rng.randrange(4)):
        select = rng.choice([select_hyperslab] * 4 + [select_elements])
        history += [step.call for step in select(lib, rng, space, None)]
    if lib is OURS or all(step.result == step.right for step in contents(lib, space)):
        first = rng.random() < 0.5
        data = encoded(lib.H5Sencode1, space.id) if first else encoded(lib.H5Sencode2, space.id, 0)
        yield Step(f"{space.dims} {history}", (data, space))


def write_type(lib, rng):
    type_ = any_number(rng) if rng.random() < 0.3 else random_pair(rng, rng.randint(0, 3))[0]
    id_ = type_.build(lib)
    yield Step(f"{type_}", (encoded(lib.H5Tencode, id_), type_))


def written(writer, script, rng):
    steps, early_end = transcript(writer, script, rng.random())
    assert writer is HDF5 or not early_end, early_end
    return [(step.call, *step.result) for step in steps]


@each_writer
def test_spaces(writer):
    def read(lib, rng):
        for call, data, space in written(writer, write_space, rng):
            space.id = lib.H5Sdecode(data)
            yield Step(f"decode {call}", space.id >= 0)
            yield Step("extent", lib.H5Sget_simple_extent_ndims(space.id), len(space.dims))
            # Left without a model, so that HDF5 too must find the right cells.
            yield from (Step(s.call, s.result == s.right) for s in contents(lib, space))
            yield from contents(lib, space)

    compare(read, seeds=100, steps_per_seed=5)


@each_writer
def test_types(writer):
    def read(lib, rng):
        for call, data, type_ in written(writer, write_type, rng):
            id_ = lib.H5Tdecode2(data, len(data))
            yield Step(f"decode {call}", id_ >= 0, True)
            for question, answer in describe(lib, id_):
                yield Step(question, answer, harmless=True)
            yield Step("equals the original", lib.H5Tequal(id_, type_.build(lib)))
            yield Step("cut short", lib.H5Tdecode2(data, rng.randrange(len(data))) >= 0, False)

    compare(read, seeds=100, steps_per_seed=20)
