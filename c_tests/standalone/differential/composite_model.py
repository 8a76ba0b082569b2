"""Strings, enums, arrays, sequences and records, converted as plain Python values."""

import ctypes
import struct
from dataclasses import dataclass

from library import sizes
from number_model import Integer, sample, usual_number

NULLTERM, NULLPAD, SPACEPAD = range(3)
COMPOUND = 6
# Memory that written sequences point to; it lasts as long as the script's process.
HEAP = []


@dataclass
class Text:
    size: int
    pad: int

    def build(self, lib):
        id_ = lib.H5Tcopy(lib.H5T_C_S1)
        assert lib.H5Tset_size(id_, self.size) >= 0 and lib.H5Tset_strpad(id_, self.pad) >= 0
        return id_

    def read(self, data):
        return data.rstrip(b" ") if self.pad == SPACEPAD else data.split(b"\0")[0]

    def write(self, value):
        return value.ljust(self.size, b" " if self.pad == SPACEPAD else b"\0")

    def convert(self, _source, value, _old):
        return value[: self.size - (self.pad == NULLTERM)]


@dataclass
class Enum:
    base: Integer
    values: dict

    @property
    def size(self):
        return self.base.size

    def build(self, lib):
        id_ = lib.H5Tenum_create(self.base.build(lib))
        for name, value in self.values.items():
            assert lib.H5Tenum_insert(id_, name, self.base.write(value)) >= 0
        return id_

    def read(self, data):
        return {value: name for name, value in self.values.items()}.get(self.base.read(data))

    def write(self, value):
        return self.base.write(self.values[value])

    def convert(self, _source, value, _old):
        return value


@dataclass
class Array:
    base: object
    length: int

    @property
    def size(self):
        return self.base.size * self.length

    def build(self, lib):
        return lib.H5Tarray_create2(self.base.build(lib), 1, sizes([self.length]))

    def read(self, data):
        step = self.base.size
        return [self.base.read(data[at : at + step]) for at in range(0, self.size, step)]

    def write(self, value):
        return b"".join(map(self.base.write, value))

    def convert(self, source, value, old):
        return [self.base.convert(source.base, *pair) for pair in zip(value, old, strict=True)]


@dataclass
class Sequence:
    base: object
    size = struct.calcsize("NP")

    def build(self, lib):
        return lib.H5Tvlen_create(self.base.build(lib))

    def read(self, data):
        length, pointer = struct.unpack("NP", data)
        items = Array(self.base, length)
        return items.read(ctypes.string_at(pointer, items.size))

    def write(self, value):
        HEAP.append(ctypes.create_string_buffer(b"".join(map(self.base.write, value))))
        return struct.pack("NP", len(value), ctypes.addressof(HEAP[-1]) if value else 0)

    def convert(self, source, value, _old):
        blank = self.base.read(bytes(self.base.size))
        return [self.base.convert(source.base, item, blank) for item in value]


@dataclass
class Record:
    size: int
    members: dict  # name: (offset, type)

    @classmethod
    def lay_out(cls, rng, types):
        members, end = {}, 0
        for name in rng.sample(list(types), len(types)):
            members[name] = (end + rng.choice([0, 0, 1, 4]), types[name])
            end = members[name][0] + types[name].size
        return cls(end + rng.choice([0, 3]), {name: members[name] for name in types})

    def build(self, lib):
        id_ = lib.H5Tcreate(COMPOUND, self.size)
        for name, (at, member) in self.members.items():
            assert lib.H5Tinsert(id_, name, at, member.build(lib)) >= 0
        return id_

    def read(self, data):
        return {name: m.read(data[at : at + m.size]) for name, (at, m) in self.members.items()}

    def write(self, value):
        data = bytearray(self.size)
        for name, (at, member) in self.members.items():
            data[at : at + member.size] = member.write(value[name])
        return bytes(data)

    def convert(self, source, value, old):
        return old | {
            name: member.convert(source.members[name][1], value[name], old[name])
            for name, (_, member) in self.members.items()
            if name in value
        }


def random_pair(rng, depth, in_sequence=False):
    """Two types, of which the first converts to the second."""
    kind = rng.choice([Record, Record, Array, Sequence] if depth else [None] * 4 + [Text, Enum])
    if kind is None:
        return usual_number(rng), usual_number(rng)
    if kind is Text:
        return [Text(rng.randint(1, 9), rng.randrange(3)) for _ in range(2)]
    if kind is Enum:
        bases = [Integer(size, "little", 0, 8 * size, True) for size in rng.sample([1, 2, 4, 4], 2)]
        names = [b"red", b"green", b"blue"]
        return [Enum(b, dict(zip(names, rng.sample(range(-9, 99), 3), strict=True))) for b in bases]
    if kind is not Record:
        bases = random_pair(rng, rng.randrange(depth), in_sequence or kind is Sequence)
        length = rng.randint(1, 3)
        return [Array(base, length) if kind is Array else Sequence(base) for base in bases]
    sides = {}, {}
    for index in range(rng.randint(1, 4)):
        pair = random_pair(rng, rng.randrange(depth), in_sequence)
        # A new sequence has no background, so a member that the source lacks has no right value.
        owners = [(0, 1), (0, 1), (0,), (0,) if in_sequence else (1,)]
        for side in rng.choice(owners) if index else (0, 1):
            sides[side][b"m%d" % index] = pair[side]
    return [Record.lay_out(rng, types) for types in sides]


def random_value(rng, type_):
    match type_:
        case Text():
            return type_.convert(None, bytes(rng.choices(b"abc", k=rng.randrange(10))), None)
        case Enum():
            return rng.choice(list(type_.values))
        case Array():
            return [random_value(rng, type_.base) for _ in range(type_.length)]
        case Sequence():
            return [random_value(rng, type_.base) for _ in range(rng.randrange(4))]
        case Record():
            return {name: random_value(rng, m) for name, (_, m) in type_.members.items()}
    return type_.read(sample(rng, type_))
