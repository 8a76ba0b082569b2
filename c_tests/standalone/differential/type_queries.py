"""Everything that can be asked of a datatype, including what its class has no answer to."""

import ctypes

from library import outputs

INTEGER, FLOAT, TIME, STRING, BITFIELD, OPAQUE, COMPOUND, REFERENCE, ENUM, VLEN, ARRAY = range(11)
COMPLEX = 11
GETTERS = "class size order precision offset sign ebias norm inpad cset strpad nmembers array_ndims"


def text(lib, pointer):
    if not pointer:
        return None
    value = ctypes.string_at(pointer)
    assert lib.H5free_memory(pointer) >= 0
    return value


def describe(lib, id_, path="type"):
    """Pairs of a question and its answer, for the type and the types in it."""
    for name in GETTERS.split():
        yield f"{path}.{name}", getattr(lib, f"H5Tget_{name}")(id_)
    yield f"{path}.pad", outputs(lib.H5Tget_pad, [id_], [1, 1])
    yield f"{path}.fields", outputs(lib.H5Tget_fields, [id_], [1] * 5)
    yield f"{path}.dims", outputs(lib.H5Tget_array_dims2, [id_], [4])
    yield f"{path}.tag", text(lib, lib.H5Tget_tag(id_))
    yield f"{path}.is_variable_str", lib.H5Tis_variable_str(id_)
    yield f"{path}.detect_class", [lib.H5Tdetect_class(id_, c) for c in range(COMPLEX + 1)]
    # HDF5 reorders members as a side effect of other calls, so they are taken by name.
    count = max(0, lib.H5Tget_nmembers(id_))
    for name, index in sorted((text(lib, lib.H5Tget_member_name(id_, i)), i) for i in range(count)):
        member = f"{path}.{name.decode()}"
        yield f"{member} index", lib.H5Tget_member_index(id_, name) == index
        if lib.H5Tget_class(id_) == ENUM:
            value = ctypes.create_string_buffer(lib.H5Tget_size(id_))
            yield f"{member} value", (lib.H5Tget_member_value(id_, index, value), value.raw)
            yield f"{member} valueof", (lib.H5Tenum_valueof(id_, name, value), value.raw)
        else:
            yield f"{member} at", lib.H5Tget_member_offset(id_, index)
            yield from describe(lib, lib.H5Tget_member_type(id_, index), member)
    base = lib.H5Tget_super(id_)
    yield f"{path} has a base", base >= 0
    if base >= 0:
        yield from describe(lib, base, f"{path}.base")
