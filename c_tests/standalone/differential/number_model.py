"""Integer and float formats, with exact arithmetic.

A value is a Fraction, or a Python float for what no Fraction is: infinity and minus zero; or NAN.
"""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

NAN = "nan"
TWO = Fraction(2)


@dataclass(frozen=True)
class Number:
    size: int
    order: str
    offset: int
    precision: int

    def load(self, data):
        return int.from_bytes(data, self.order) >> self.offset & (1 << self.precision) - 1

    def store(self, bits):
        return (bits << self.offset).to_bytes(self.size, self.order)

    def place(self, lib, id_):
        """Gives a wide enough type this format's position, size and byte order."""
        assert lib.H5Tset_precision(id_, self.precision) >= 0
        assert lib.H5Tset_offset(id_, self.offset) >= 0
        assert lib.H5Tset_size(id_, self.size) >= 0
        assert lib.H5Tset_order(id_, self.order == "big") >= 0
        return id_

    def convert(self, _source, value, _old):
        return self.read(self.write(value))


@dataclass(frozen=True)
class Integer(Number):
    signed: bool

    def build(self, lib):
        return self.place(lib, lib.H5Tcopy(lib.H5T_STD_I8LE if self.signed else lib.H5T_STD_U8LE))

    def read(self, data):
        bits = self.load(data)
        return Fraction(bits - (self.signed * (bits >> self.precision - 1) << self.precision))

    def write(self, value):
        top = 1 << self.precision - self.signed
        whole = 0 if value == NAN else int(max(-top * self.signed, min(top - 1, value)))
        return self.store(whole & (1 << self.precision) - 1)


@dataclass(frozen=True)
class Float(Number):
    exponent: int
    mantissa: int
    # "ieee"; "nan" has one NaN and no infinity; "finite" has neither.
    specials: str = "ieee"
    predefined: str | None = None

    @property
    def bias(self):
        return (1 << self.exponent - 1) - 1

    @property
    def largest(self):
        """The bits of the largest finite value."""
        reserved = {"ieee": 1 << self.mantissa, "nan": 1, "finite": 0}[self.specials]
        return (1 << self.precision - 1) - 1 - reserved

    def build(self, lib):
        if self.predefined:
            id_ = lib.H5Tcopy(getattr(lib, self.predefined))
            assert lib.H5Tset_order(id_, self.order == "big") >= 0
            return id_
        id_, at = lib.H5Tcopy(lib.H5T_IEEE_F64LE), self.offset
        assert lib.H5Tset_precision(id_, 256) >= 0
        fields = at + self.precision - 1, at + self.mantissa, self.exponent, at, self.mantissa
        assert lib.H5Tset_fields(id_, *fields) >= 0
        assert lib.H5Tset_ebias(id_, self.bias) >= 0
        assert lib.H5Tset_offset(id_, at) >= 0
        return self.place(lib, id_)

    def read(self, data):
        negative, bits = divmod(self.load(data), 1 << self.precision - 1)
        sign = -1 if negative else 1
        if bits > self.largest:
            return sign * math.inf if self.specials == "ieee" and bits == self.largest + 1 else NAN
        if bits == 0:
            return -0.0 if negative else Fraction(0)
        exponent, fraction = divmod(bits, 1 << self.mantissa)
        significand = fraction + (bool(exponent) << self.mantissa)
        return sign * significand * TWO ** (max(exponent, 1) - self.bias - self.mantissa)

    def write(self, value):
        if value == NAN:
            return self.store(0 if self.specials == "finite" else (1 << self.precision - 1) - 1)
        negative = value < 0 or (isinstance(value, float) and value == 0)
        value, ceiling = abs(value), self.largest + (self.specials == "ieee")
        if isinstance(value, float) or value == 0:
            bits = ceiling if value else 0
        else:
            # The denominator is a power of two, so this is the floor of the logarithm.
            power = value.numerator.bit_length() - value.denominator.bit_length()
            power = max(power, 1 - self.bias)
            significand = round(value / TWO ** (power - self.mantissa))
            bits = min(ceiling, (power + self.bias - 1 << self.mantissa) + significand)
        return self.store(negative << self.precision - 1 | bits)


def standard(name, exponent, mantissa, specials="ieee"):
    precision = 1 + exponent + mantissa
    return Float((precision + 7) // 8, "little", 0, precision, exponent, mantissa, specials, name)


USUAL_FLOATS = [standard("H5T_IEEE_F32LE", 8, 23), standard("H5T_IEEE_F64LE", 11, 52)]
SMALL_FLOATS = [
    standard("H5T_IEEE_F16LE", 5, 10),
    standard("H5T_FLOAT_BFLOAT16LE", 8, 7),
    standard("H5T_FLOAT_F8E5M2", 5, 2),
    standard("H5T_FLOAT_F8E4M3", 4, 3, "nan"),
    standard("H5T_FLOAT_F6E2M3", 2, 3, "finite"),
    standard("H5T_FLOAT_F6E3M2", 3, 2, "finite"),
    standard("H5T_FLOAT_F4E2M1", 2, 1, "finite"),
]


def usual_number(rng):
    order, size = rng.choice(["little", "little", "big"]), rng.choice([1, 2, 4, 8])
    if rng.random() < 0.4:
        return replace(rng.choice(USUAL_FLOATS), order=order)
    return Integer(size, order, 0, 8 * size, rng.random() < 0.5)


def any_number(rng):
    order, offset, kind = rng.choice(["little", "big"]), rng.choice([0, 0, 3, 8]), rng.random()
    if kind < 0.5:
        return usual_number(rng)
    if kind < 0.7:
        return rng.choice(SMALL_FLOATS)
    if kind < 0.85:
        precision = rng.randint(2, 128)
        return Integer((offset + precision + 7) // 8, order, offset, precision, rng.random() < 0.5)
    exponent, mantissa = rng.choice([(15, 112), (rng.randint(5, 12), rng.randint(4, 70))])
    precision = 1 + exponent + mantissa
    return Float((offset + precision + 7) // 8, order, offset, precision, exponent, mantissa)


def sample(rng, number):
    """The bytes of a value: any bits, or one near a power of two, where limits and ties lie."""
    kind = rng.random()
    if kind < 0.25:
        return number.store(rng.getrandbits(number.precision))
    if kind < 0.35:
        return number.write(rng.choice([NAN, math.inf, -math.inf, -0.0, Fraction(0)]))
    if kind < 0.6:
        return number.write(Fraction(rng.randint(-1200, 1200), 4))
    power = rng.choice([7, 8, 15, 16, 31, 32, 63, 64, 128, rng.randint(-150, 70)])
    nudge = rng.randint(-3, 3) * TWO ** -rng.choice([3, 4, 8, 11, 24, 25, 53, power])
    return number.write(rng.choice([1, -1]) * TWO**power * (1 + nudge))
