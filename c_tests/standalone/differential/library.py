"""The two libraries, each called with the signatures in HDF5's own headers."""

import ctypes
import os
import re
from pathlib import Path

PREFIX = Path(os.environ["HDF5_PREFIX"])
SCALARS = {
    "hid_t": ctypes.c_int64,
    "hssize_t": ctypes.c_int64,
    "hsize_t": ctypes.c_uint64,
    "size_t": ctypes.c_size_t,
    "bool": ctypes.c_bool,
}
UNLIMITED = 2**64 - 1


def c_type(declaration):
    name = declaration.split()[0]
    if re.search(r"[*\[]|_func_t|_operator_t|_auto2_t", declaration):
        return ctypes.c_void_p
    return SCALARS.get(name, ctypes.c_int)


def signatures():
    text = "".join((PREFIX / f"include/H5{part}public.h").read_text() for part in ["", *"DEST"])
    text = re.sub(r"/\*.*?\*/", "", text, flags=re.S)
    for result, name, arguments in re.findall(
        r"H5_DLL (\w+\s*\**)\s*(H5\w+)\((.*?)\);", text, re.S
    ):
        yield name, (result, [] if arguments == "void" else arguments.split(","))


SIGNATURES = dict(signatures())


class Library:
    def __init__(self, path):
        self.dll = ctypes.CDLL(path, ctypes.RTLD_LOCAL)
        assert self.H5open() >= 0
        assert self.H5Eset_auto2(0, None, None) >= 0

    def __getattr__(self, name):
        """A function, or the id of a predefined type."""
        if name not in SIGNATURES:
            return ctypes.c_int64.in_dll(self.dll, f"{name}_g").value
        result, arguments = SIGNATURES[name]
        function = self.dll[name]
        function.restype, function.argtypes = c_type(result), [c_type(a) for a in arguments]
        setattr(self, name, function)
        return function


def sizes(values):
    """An array of hsize_t, or NULL for None."""
    return None if values is None else (ctypes.c_uint64 * len(values))(*values)


def outputs(function, arguments, lengths):
    """What `function` writes to arrays of these lengths after `arguments`; None if it fails."""
    arrays = [sizes([0] * length) for length in lengths]
    return None if function(*arguments, *arrays) < 0 else [tuple(array) for array in arrays]


def encoded(function, id_, *rest):
    """The bytes that an H5Sencode or an H5Tencode gives, or None."""
    size = sizes([0])
    if function(id_, None, size, *rest) < 0:
        return None
    buffer = ctypes.create_string_buffer(size[0])
    return None if function(id_, buffer, size, *rest) < 0 else buffer.raw


OURS = Library(os.environ["H5SLAB_LIBRARY"])
HDF5 = Library(os.environ["HDF5_LIBRARY"])
