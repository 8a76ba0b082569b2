"""examples/slice.c on two real scans, against NumPy."""

import gzip
import os
import resource
import subprocess
from pathlib import Path

import numpy as np
import pytest

# The variable that names each scan, its header size, type and shape.
SCANS = {
    "head": ("HEAD_SCAN", 352, "uint8", (181, 217, 181)),
    "slice": ("SLICE_SCAN", 0, "uint16be", (256, 256)),
}


@pytest.fixture(scope="module")
def scans(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scans")
    for name, (variable, *_) in SCANS.items():
        (folder / name).write_bytes(gzip.decompress(Path(os.environ[variable]).read_bytes()))
    return folder


def dtype(name):
    order = {"be": ">", "le": "<"}.get(name[-2:])
    return np.dtype(name[:-2]).newbyteorder(order) if order else np.dtype(name)


def index(region):
    def part(text):
        return (
            slice(*(int(n) if n else None for n in text.split(":"))) if ":" in text else int(text)
        )

    return tuple(map(part, region.split(",")))


def run(*arguments, **options):
    command = [os.environ["SLICE"], *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, **options)


@pytest.mark.parametrize(
    ("scan", "region", "output_type"),
    [
        ("head", ":,:,:", "uint8"),
        ("head", "90,:,:", "float32"),
        ("head", ":,108,:", "uint16be"),
        ("head", ":,:,90", "float64be"),
        ("head", "10:170:2,5:200:3,1::4", "int32le"),
        ("head", "40:140,50:150,60:131", "int8"),
        ("head", "90,108,90", "uint64"),
        ("slice", ":,:", "uint16le"),
        ("slice", "64:192,::2", "float32"),
        ("slice", "::3,100:", "int8"),
        ("slice", ":,128", "int64be"),
        ("slice", "128::1000,:200", "float64"),
    ],
)
def test_region_equals_numpy(scans, tmp_path, scan, region, output_type):
    _, header, input_type, shape = SCANS[scan]
    array = np.fromfile(scans / scan, dtype(input_type), offset=header).reshape(shape)
    expected = np.atleast_1d(array[index(region)]).astype(np.float64)
    assert expected.any()
    if dtype(output_type).kind != "f":
        expected = expected.clip(max=np.iinfo(dtype(output_type)).max)

    output = tmp_path / "out"
    shape_text = ",".join(map(str, shape))
    result = run(scans / scan, header, input_type, shape_text, region, output_type, output)
    assert (result.returncode, result.stderr) == (0, "")
    assert output.read_bytes() == expected.astype(dtype(output_type)).tobytes()
    assert list(tmp_path.iterdir()) == [output]


def check_refused(scans, folder, changes, words, **options):
    """The call fails with the words, and an earlier output stays as it was, alone."""
    output = folder / "out"
    output.write_text("earlier")
    arguments = {
        "input": scans / "slice",
        "header": 0,
        "type": "uint16be",
        "shape": "256,256",
        "region": ":,:",
        "output_type": "float32",
        "output": output,
    }
    result = run(*(arguments | changes).values(), cwd=folder, **options)
    assert result.returncode == 1
    for word in words:
        assert word in result.stderr
    assert list(folder.iterdir()) == [output]
    assert output.read_text() == "earlier"


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"shape": "257,256", "region": "0,0"}, ["too short", "131072", "131584"]),
        ({"header": 1}, ["too short", "131073"]),
        ({"input": "absent"}, ["absent", "No such file"]),
        ({"input": "."}, ["not a regular file"]),
        ({"header": "-1"}, ["header size", "-1"]),
        ({"header": 2**64 - 1}, ["overflows"]),
        ({"header": 2**64}, ["overflows"]),
        ({"shape": f"{2**32},{2**31}"}, ["overflows"]),
        ({"shape": "256x256"}, ["shape", "256x256"]),
        ({"shape": "256,0"}, ["shape", "positive"]),
        ({"shape": ",".join(["1"] * 33)}, ["32 dimensions"]),
        ({"type": "uint12"}, ["unknown type", "uint12"]),
        ({"output_type": "float32%n"}, ["unknown type", "float32%n"]),
        ({"region": ":"}, ["2 dimensions"]),
        ({"region": ":,:,:"}, ["2 dimensions"]),
        ({"region": ":,0:257"}, ["dimension 1", "257", "256"]),
        ({"region": "256,:"}, ["dimension 0", "256"]),
        ({"region": "9:3,:"}, ["empty"]),
        ({"region": "::0,:"}, ["step of 0"]),
        ({"region": "-1,:"}, ["dimension 0", "index"]),
        ({"region": ":,1.5"}, ["dimension 1", "index"]),
        ({"output": "absent/out"}, ["cannot write", "absent/out"]),
        ({"output": "."}, ["not a regular file"]),
        ({"input": "out", "shape": "1,1"}, ["is the input"]),
    ],
)
def test_bad_input_is_refused(scans, tmp_path, changes, words):
    check_refused(scans, tmp_path, changes, words)


def test_failed_write_leaves_no_partial_output(scans, tmp_path):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    check_refused(scans, tmp_path, {}, ["too large", "cannot write"], preexec_fn=limit_file_size)


def test_usage():
    result = run()
    assert result.returncode == 2
    assert result.stderr.startswith("usage:")
