"""A wheel is built without HDF5 or a network, and its launcher works where pip puts it."""

import os
import sys
from pathlib import Path

from conftest import plain


def test_the_wheel_gives_a_launcher():
    shared_build = f"cmake.define.H5SLAB_CARGO_TARGET_DIR={os.environ['CARGO_TARGET_DIR']}"
    pip = sys.executable, "-m", "pip", "--disable-pip-version-check"
    source = os.environ["H5SLAB_SOURCE"]
    plain(*pip, "wheel", "--no-index", "--no-build-isolation", "-C", shared_build, source)
    (wheel,) = Path().glob("h5slab-*-py3-none-linux_*.whl")
    plain(sys.executable, "-m", "venv", "--without-pip", "new env")
    pip = *pip, "--python", "new env/bin/python"
    plain(*pip, "install", "--no-index", wheel)

    library = Path("new env/lib/libh5slab_preload.so")
    assert "libhdf5" not in plain("readelf", "--dynamic", library).stdout
    exported = plain("nm", "--dynamic", "--defined-only", "--just-symbols", library).stdout
    assert exported.split() == ["H5Dread", "H5Dwrite"]
    program = Path(os.environ["PROGRAMS"], "program-libhdf5")
    assert plain("new env/bin/h5slab-run", "--report", program).taken() == 2
    plain(*pip, "uninstall", "--yes", "h5slab")
    assert not library.exists()
