"""Random sequences that build, change and query datatypes; HDF5 is the reference."""

from judge import Step, compare
from library import UNLIMITED, sizes
from type_queries import COMPOUND, ENUM, FLOAT, INTEGER, OPAQUE, STRING, TIME, describe

PREDEFINED = """STD_I8LE STD_U16BE STD_I32LE STD_I64BE NATIVE_INT NATIVE_ULONG STD_B8LE STD_B32BE
    IEEE_F16LE IEEE_F32BE IEEE_F64LE NATIVE_LDOUBLE FLOAT_BFLOAT16BE FLOAT_F8E4M3 FLOAT_F4E2M1
    COMPLEX_IEEE_F32LE C_S1 FORTRAN_S1 NATIVE_OPAQUE UNIX_D32BE"""
NAMES = [b"a", b"b", b"c", b"d", b"long name"]


def creation(lib, rng, pool):
    """A call that makes a type, and its result."""
    index = rng.randrange(len(pool)) if pool else None
    match rng.randrange(9 if pool else 4):
        case 0 | 1:
            name = rng.choice(PREDEFINED.split())
            return f"copy {name}", lib.H5Tcopy(getattr(lib, f"H5T_{name}"))
        case 2 | 3:
            class_ = rng.choice([COMPOUND] * 4 + [ENUM, OPAQUE, STRING, rng.randint(-1, 12)])
            size = rng.choice([0, 1, 4, 8, 40, 40, 200])
            return f"create {class_} {size}", lib.H5Tcreate(class_, size)
        case 4 | 5:
            dims = [rng.choice([0, 1, 2, 2, 3, 3]) for _ in range(rng.choice([0, 1, 1, 2]))]
            result = lib.H5Tarray_create2(pool[index], len(dims), sizes(dims))
            return f"array of #{index} {dims}", result
        case 6:
            direction = rng.randint(0, 3)
            return f"native #{index} {direction}", lib.H5Tget_native_type(pool[index], direction)
    name = rng.choice(["H5Tcopy", "H5Tvlen_create", "H5Tenum_create", "H5Tcomplex_create"])
    return f"{name} #{index}", getattr(lib, name)(pool[index])


def change(lib, rng, pool, id_):
    """The name and arguments of a call that changes a type; mostly one that suits its class."""
    class_ = lib.H5Tget_class(id_) if rng.random() < 0.7 else rng.choice([None] * 9 + [COMPOUND])
    if class_ == COMPOUND:
        return "H5Tinsert", [rng.choice(NAMES), rng.choice([0, 1, 8, 16, 24, 32]), rng.choice(pool)]
    if class_ == ENUM:
        return "H5Tenum_insert", [rng.choice(NAMES), bytes([rng.randrange(6)]) + bytes(255)]
    small = rng.randint(-1, 3)
    size = rng.choice([0, 1, 2, 3, 8, 16, 64, UNLIMITED if class_ == STRING else 4])
    calls = {
        "H5Tset_size": [size],
        "H5Tset_precision": [rng.choice([0, 1, 7, 16, 32, 64, 100])],
        "H5Tset_offset": [rng.choice([0, 1, 8, 20])],
        "H5Tset_order": [rng.choice([-1, 0, 1, 1, 3, 4])],
        "H5Tset_pad": [rng.randrange(3), rng.randrange(4)],
        "H5Tset_fields": rng.choice([[15, 10, 5, 0, 10], [7, 3, 4, 0, 3], [31, 20, 8, 0, 23]]),
        "H5Tset_ebias": [rng.randrange(200)],
        "H5Tset_tag": [rng.choice(NAMES)],
        "H5Tpack": [],
        "H5Tlock": [],
    } | {f"H5Tset_{name}": [small] for name in ["sign", "norm", "inpad", "cset", "strpad"]}
    name = rng.choice([*calls, "H5Tset_size", "H5Tset_precision"])
    return name, calls[name]


def listed_difference(lib, id_, name):
    """Whether this change is a case in the "Datatypes" table of docs/compatibility.md."""
    classes = [answer for question, answer in describe(lib, id_) if question.endswith(".class")]
    bits = name.removeprefix("H5Tset_") in ("order", "pad", "sign", "precision", "offset")
    return (
        (bits and (STRING in classes or ENUM in classes[1:]))
        or (name == "H5Tset_offset" and (OPAQUE in classes[1:] or COMPOUND in classes[1:]))
        or (name == "H5Tpack" and lib.H5Tget_nmembers(id_) == 0)
        or (name == "H5Tset_size" and ENUM in classes)
    )


def script(lib, rng):
    pool, unequal = [], None
    for _ in range(14):
        if not pool or rng.random() < 0.4:
            call, id_ = creation(lib, rng, pool)
            atomic = call.startswith(tuple(f"create {c} " for c in (INTEGER, FLOAT, TIME)))
            known = "Datatypes" if atomic and id_ < 0 else None
            if call.startswith("native") and id_ >= 0:
                # An HDF5 without H5T_NATIVE_FLOAT16 gives a float for a half.
                answers = [answer for _, answer in describe(lib, id_)]
                has_half = (FLOAT, 2) in zip(answers, answers[1:], strict=False)
                yield Step(f"{call} has a half", has_half, known="Datatypes")
            yield Step(f"#{len(pool)} = {call}", id_ >= 0, known=known)
            if id_ < 0:
                continue
            pool.append(id_)
        else:
            id_ = rng.choice(pool)
            name, arguments = change(lib, rng, pool, id_)
            known = "Datatypes" if listed_difference(lib, id_, name) else None
            done = getattr(lib, name)(id_, *arguments) >= 0
            # HDF5 compares what is said of a string's characters.
            unequal = unequal or (known if done and lib.H5Tdetect_class(id_, STRING) > 0 else None)
            shown = [f"#{pool.index(a)}" if a in pool else f"{a}"[:24] for a in [id_, *arguments]]
            yield Step(
                f"{name} {' '.join(shown)}", (done, known and list(describe(lib, id_))), known=known
            )
        for question, answer in describe(lib, id_):
            yield Step(question, answer, harmless=True)
        equal = [lib.H5Tequal(id_, other) for other in pool]
        yield Step("equal", equal, known=unequal, harmless=True)


def test_sequences():
    compare(script, seeds=250, steps_per_seed=200)
