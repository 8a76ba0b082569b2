"""H5Tconvert between random types, judged by exact arithmetic."""

import ctypes

from composite_model import Array, random_pair, random_value
from judge import Step, compare
from number_model import NAN, any_number, sample


def convert(lib, source, target, elements, background=None):
    """The converted elements' bytes."""
    count = len(elements)
    buffer = ctypes.create_string_buffer(b"".join(elements), count * max(source.size, target.size))
    background = background and ctypes.create_string_buffer(background)
    assert lib.H5Tconvert(source.build(lib), target.build(lib), count, buffer, background, 0) >= 0
    return [buffer[i * target.size : (i + 1) * target.size] for i in range(count)]


def numbers(lib, rng):
    source, target = any_number(rng), any_number(rng)
    yield Step(f"{source} to {target}", None)
    elements = [sample(rng, source) for _ in range(rng.randint(1, 80))]

    def shown(data):
        return NAN if target.read(data) == NAN else data.hex()

    for before, after in zip(elements, convert(lib, source, target, elements), strict=True):
        right = target.write(source.read(before))
        yield Step(before.hex(), shown(after), shown(right), harmless=True)


def composites(lib, rng):
    source, target = random_pair(rng, rng.randint(0, 3))
    yield Step(f"{source} to {target}", None)
    count = rng.randint(1, 20)
    values, olds = (random_value(rng, Array(type_, count)) for type_ in (source, target))
    background = Array(target, count).write(olds)
    results = convert(lib, source, target, list(map(source.write, values)), background)
    for value, old, after in zip(values, olds, results, strict=True):
        yield Step(
            f"{value}", target.read(after), target.convert(source, value, old), harmless=True
        )


def test_numbers():
    compare(numbers, seeds=500, steps_per_seed=30)


def test_composites():
    compare(composites, seeds=300, steps_per_seed=8)
