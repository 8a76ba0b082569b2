"""No modules at the top of a crate import each other in a circle."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest
from conftest import SOURCE


@pytest.mark.parametrize(
    ("crate", "first", "later"),
    [("engine/src", "control", "kernel"), ("src", "registry", "standalone")],
)
def test_modules_stand_in_layers(crate, first, later):
    imports = defaultdict(set)
    for file in (SOURCE / crate).rglob("*.rs"):
        module = file.relative_to(SOURCE / crate).parts[0].removesuffix(".rs")
        code = re.sub(r"//.*", "", file.read_text())
        for names in re.findall(r"\bcrate::(\w+|\{[^}]*\})", code):
            imports[module] |= set(re.findall(r"\w+", names)) - {module}
    assert first in imports[later]
    TopologicalSorter(imports).prepare()
