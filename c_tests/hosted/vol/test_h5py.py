"""The example connector under h5py. Each scenario runs in a process with our connector and in
one with the native connector, and both must give the same arrays."""

import ctypes
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest

GRID = np.arange(70 * 90).reshape(70, 90)


def grid(file):
    return file.create_dataset("grid", data=GRID, dtype=">i4", chunks=(32, 40))


def slices(file):
    data = grid(file)
    data[3:60:4, 5::7] = -1
    data[10] = np.arange(90) * 0.5
    return [data[...], data[1::3, 35:85:2], data[69, 89], data[5:5]]


def index_lists(file):
    data = grid(file)
    data[[1, 2, 40, 69], 30:50] = -GRID[:4, :20]
    return [data[...], data[20:50, [0, 39, 40, 88]]]


def masks(file):
    data = grid(file)
    mask = np.random.default_rng(5).random(GRID.shape) < 0.4
    data[mask] = -np.arange(mask.sum())
    return [data[...], data[~mask]]


def astype(file):
    data = grid(file)
    return [data.astype(dtype)[::2, 1:] for dtype in ("f4", ">f8", "u1", "i8")]


def compound_fields(file):
    dtype = np.dtype([("a", "i2"), ("b", ">f8"), ("c", "S5"), ("d", "f4", (3,))])
    data = file.create_dataset("table", (500,), dtype, chunks=(300,))
    data[:400] = np.array([(i, i / 2, b"%d" % i, (i, 1, 2)) for i in range(400)], dtype)
    data[100:450, "b"] = -np.arange(350.0)
    return [data[...], data["b"], data.fields(["d", "a"])[::3]]


def variable_strings(file):
    data = file.create_dataset("words", (900,), h5py.string_dtype(), chunks=(700,), fillvalue="?")
    data[:800] = ["é" * (i % 7) for i in range(800)]
    data[[3, 750]] = ["three", "seven hundred and fifty"]
    return [data[...], data.asstr()[1::5]]


def sequences(file):
    data = file.create_dataset("ragged", (5,), h5py.vlen_dtype("i4"), chunks=(2,))
    for at, length in [(0, 3), (3, 2000), (0, 5)]:
        data[at] = np.arange(length)
    return list(data[...])


def enumerations(file):
    data = file.create_dataset("colours", (6,), h5py.enum_dtype({"red": 0, "blue": 1}, "i1"))
    data[1:4] = np.array([1, 0, 1], "i4")
    flags = file.create_dataset("flags", data=GRID % 3 == 0)
    return [data[...], flags[::9]]


def resizing(file):
    data = file.create_dataset("log", data=GRID, chunks=(8, 8), maxshape=(None, 99), fillvalue=9)
    data.resize((13, 21))
    data.resize((100, 99))
    data[90:] = 1
    return [data[...]]


def reopening(file):
    file["scalar"] = 2.5
    grid(file)
    return [file["scalar"][()], file["/grid"][4:9]]


def groups(file):
    file.create_group("run")["a/b/x"] = [1, 2, 3]
    found = ["run" in file, "x" in file, "x" in file["run/a/b"], file.id.links.exists(b"/run/a/b")]
    return [file["run/a"]["b/x"][...], np.array(found)]


SCENARIOS = [
    slices,
    index_lists,
    masks,
    astype,
    compound_fields,
    variable_strings,
    sequences,
    enumerations,
    resizing,
    reopening,
    groups,
]


def connector_of(file):
    name = ctypes.create_string_buffer(64)
    get_name = ctypes.CDLL(h5py.defs.__file__).H5VLget_connector_name
    get_name(ctypes.c_int64(file.id.id), name, ctypes.c_size_t(len(name)))
    return name.value.decode()


def play_scenarios():
    results = {}
    for scenario in SCENARIOS:
        with h5py.File(f"{scenario.__name__}.h5", "w") as file:
            results[scenario.__name__] = connector_of(file), scenario(file)
    pickle.dump(results, sys.stdout.buffer)


def results_with(connector, folder):
    environment = os.environ | {"HDF5_VOL_CONNECTOR": connector}
    command = [sys.executable, "-B", __file__]
    output = subprocess.check_output(command, env=environment, cwd=folder, timeout=100)
    assert any(folder.iterdir()) == (connector == "native")
    return pickle.loads(output)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    names = ("h5slab_memory", "native")
    return [results_with(name, tmp_path_factory.mktemp(name)) for name in names]


@pytest.mark.parametrize("name", [scenario.__name__ for scenario in SCENARIOS])
def test_agrees_with_the_native_connector(results, name):
    (ours, arrays), (native, expected) = (result[name] for result in results)
    assert (ours, native) == ("h5slab_memory", "native")
    for array, wanted in zip(arrays, expected, strict=True):
        np.testing.assert_array_equal(array, wanted, strict=True)


# The connector has no references.
LEFT_OUT = [
    "test_slicing.py::TestObjectIndex::test_reference",
    "test_slicing.py::TestObjectIndex::test_reference_field",
    "test_slicing.py::TestObjectIndex::test_regref",
    "test_slicing.py::TestObjectIndex::test_scalar",
    "test_selections.py::TestSelection::test_selection",
]


def test_the_suite_of_h5py(tmp_path):
    names = ["test_dataset_getitem.py", "test_slicing.py", "test_selections.py"]
    options = [f"--deselect={test}" for test in LEFT_OUT] + ["-p", "no:cacheprovider"]
    done = subprocess.run(
        [sys.executable, "-B", "-m", "pytest", "-q", "--rootdir=.", *options, *names],
        env=os.environ | {"HDF5_VOL_CONNECTOR": "h5slab_memory", "TMPDIR": str(tmp_path)},
        cwd=Path(h5py.__file__).parent / "tests",
        capture_output=True,
        text=True,
        timeout=200,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(rf"\b\d{{3}} passed, {len(LEFT_OUT)} deselected in", done.stdout), done.stdout


def test_the_library_stays_when_the_connector_is_unloaded():
    (plugin,) = Path(os.environ["HDF5_PLUGIN_PATH"]).glob("*.so")
    assert ctypes.CDLL(None).dlclose(ctypes.c_void_p(ctypes.CDLL(plugin)._handle)) == 0
    mapped = Path("/proc/self/maps").read_text()
    assert plugin.name not in mapped and "libh5slab_hosted" in mapped


if __name__ == "__main__":
    play_scenarios()
