#!/usr/bin/env python3
"""Compares the public interface with tests/abi/interface.txt, from which nothing may go or change.

It reads the headers and the Fortran sources. Other tests tie each library's exports to its header.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
RECORD = ROOT / "tests/abi/interface.txt"
PREAMBLE = "# The public interface. `scripts/interface.py --record` adds to it. Never edit it.\n"
HEADERS = [
    "include/h5slab/hdf5.h",
    "include/h5slab.h",
    "include/h5slab_hosted.h",
    "mpi/h5slab_mpi.h",
]
FORTRAN_FOLDERS = ["fortran/hdf5", "fortran/ext", "fortran/mpi"]
# The compiler's macros, private ones, guards, and those that say which HDF5 the header stands for.
UNLISTED_MACROS = re.compile(r"^_|_H?$|^H5_(VERS_|VERSION$|PACKAGE_)")
# A struct that starts with its own size may grow at the end, so each member is listed alone.
GROWING_STRUCT = re.compile(r"typedef (struct \w+) \{ (size_t size;.*); \} (\w+);")


def squeezed(text: str) -> str:
    return " ".join(text.split())


def c_declaration(text: str) -> str:
    """Without the names of parameters, which callers cannot depend on."""
    return re.sub(
        r"\((?!\*)[^()]*\)",
        lambda parameters: re.sub(r"(?<=\w) \w+(?=[,)\[])|(?<=\*)\w+", unnamed, parameters[0]),
        squeezed(text),
    )


def unnamed(word: re.Match[str]) -> str:
    return word[0] if word[0].strip() in ("char", "const", "double", "int", "long", "short") else ""


def c_entries(header: Path) -> Iterator[str]:
    """What it includes in quotes is a part of it."""
    source = re.sub(
        r'#include "(.*)"', lambda part: (header.parent / part[1]).read_text(), header.read_text()
    )
    source = re.sub(r"^#include.*", "", source, flags=re.MULTILINE)
    command = ["cc", "-E", "-P", "-dD", "-undef", "-nostdinc", "-xc", "-"]
    text = subprocess.check_output(command, input=source, text=True)

    for name, arguments, value in re.findall(r"^#define (\w+)(\(.*?\))?(.*)", text, re.MULTILINE):
        if not UNLISTED_MACROS.search(name):
            is_code = arguments or ";" in value or "{" in value
            yield f"#define {name}{arguments}" if is_code else squeezed(f"#define {name} {value}")

    code = re.sub(r"^#.*", "", text, flags=re.MULTILINE)
    for statement in re.findall(r"(?:[^;{]|\{[^}]*\})+;", code):
        declaration = c_declaration(statement)
        if growing := GROWING_STRUCT.fullmatch(declaration):
            yield f"typedef {growing[1]} {growing[3]};"
            for index, member in enumerate(growing[2].split("; ")):
                yield f"{growing[1]}, member {index}: {member};"
        else:
            yield declaration


def fortran_list(text: str) -> list[str]:
    """Splits at the commas that are outside parentheses and brackets."""
    item = r"(?:\[[^]]*\]|[^,(]|\((?:[^()]|\([^()]*\))*\))+"
    return [found.strip() for found in re.findall(item, text)]


def fortran_variables(body: str) -> dict[str, str]:
    """Each name that `body` declares, and its first declaration."""
    variables: dict[str, str] = {}
    for kind, entities in re.findall(r"^(.*?) :: (.*)", body, re.MULTILINE):
        for entity in fortran_list(entities):
            variables.setdefault(re.split(r"\W", entity)[0], f"{kind} :: {entity}")
    return variables


def fortran_procedure(text: str, name: str) -> str:
    """All of it but its name. The names of arguments count, as callers may use them as keywords."""
    pattern = rf"^(?!end)(.*\b(?:subroutine|function)) {name} ?\((.*?)\)(.*)((?s:.*))"
    found = re.search(pattern, text, re.MULTILINE)
    if not found:
        sys.exit(f"interface.py: cannot find the public Fortran procedure {name}")
    variables = fortran_variables(found[4])
    arguments = "; ".join(variables[argument] for argument in fortran_list(found[2]))
    binding = re.search(r" bind ?\(.*\)", found[3])
    return f"{found[1]} ({arguments}){binding[0] if binding else ''}"


def fortran_entries(source: Path) -> Iterator[str]:
    text = re.sub(r"&\s*\n", " ", re.sub(r"!.*", "", source.read_text().lower()))
    text = "\n".join(map(squeezed, text.splitlines()))
    # What a module hands on from another is listed there.
    handed_on = fortran_list(",".join(re.findall(r"^use \w+, only: (.*)", text, re.MULTILINE)))
    for kind, entities in re.findall(r"^(.*\bpublic\b.*?) :: (.*)", text, re.MULTILINE):
        for name in fortran_list(entities):
            block = rf"{re.escape(name)}\n((?s:.*?))^end"
            derived = re.search(rf"^type\b.* :: {block} type", text, re.MULTILINE)
            generic = re.search(rf"^interface {block} interface", text, re.MULTILINE)
            if " = " in name:
                shown = name if "parameter" in kind else name.split()[0]
                yield f"{shown}: {kind.replace(', public', '')}"
            elif derived:
                yield f"{name}: type ({'; '.join(fortran_variables(derived[1]).values())})"
            elif generic:
                specifics = r"^(?:module procedure (.*)|(?:subroutine|function) (\w+))"
                for listed, single in re.findall(specifics, generic[1], re.MULTILINE):
                    for specific in fortran_list(listed or single):
                        yield f"{name}: {fortran_procedure(text, specific)}"
            elif name.startswith("h5") and name not in handed_on:
                yield f"{name}: {fortran_procedure(text, name)}"


def present() -> set[tuple[str, str]]:
    """Each entry, after the header or folder that has it."""
    entries = {(header, entry) for header in HEADERS for entry in c_entries(ROOT / header)}
    for folder in FORTRAN_FOLDERS:
        for source in (ROOT / folder).glob("*.[fF]90"):
            entries |= {(folder, entry) for entry in fortran_entries(source)}
    return entries


def recorded() -> set[tuple[str, str]]:
    sections = re.findall(r"^\[(.*)\]\n((?:.+\n)*)", RECORD.read_text(), re.MULTILINE)
    return {(place, entry) for place, lines in sections for entry in lines.splitlines()}


def record(entries: set[tuple[str, str]]) -> None:
    text = PREAMBLE
    for section in HEADERS + FORTRAN_FOLDERS:
        lines = sorted(f"{entry}\n" for place, entry in entries if place == section)
        text += f"\n[{section}]\n{''.join(lines)}"
    RECORD.write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", action="store_true", help="add what is new to the list")
    may_record = parser.parse_args().record

    now, before = present(), recorded()
    for label, entries in [("removed or changed", before - now), ("new", now - before)]:
        for place, entry in sorted(entries):
            print(f"{label} in {place}: {entry}")
    if before - now:
        sys.exit("Programs depend on what was removed or changed: restore it, and add a new name.")
    if may_record:
        record(now)
    elif now - before:
        sys.exit("Record the additions with scripts/interface.py --record, and commit the list.")


if __name__ == "__main__":
    main()
