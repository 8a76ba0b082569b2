"""Prints docs/reference.md: every extension, with the comment that its header gives it."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

ROOT = Path(__file__).parent.parent
# Of this one, only the names that HDF5 lacks.
STANDALONE_HEADER = "include/h5slab/hdf5.h"
HEADERS = [
    "include/h5slab.h",
    "mpi/h5slab_mpi.h",
    "include/h5slab_hosted.h",
    STANDALONE_HEADER,
    "include/h5slab_bindings.h",
]

INTRODUCTION = """# Reference

The calls that h5slab adds to HDF5's, from `h5slab.h` unless a section says otherwise. A call
that fails returns a negative value and puts the cause on HDF5's error stack.
`scripts/refresh-headers` makes this page from the headers' comments.
"""

HEADING = re.compile(r"^/\* ---- (.*) ---- \*/$", re.MULTILINE)
COMMENT = r"/\*(?:(?!\*/).)*\*/"
DECLARATION = r"#define [^\n\\]*[^\n\\ ]|typedef struct \w+ \{.*?\n\} \w+;|\w[^;{}#/]*\);"
ITEM = re.compile(rf"^(?:({COMMENT})\n)?({DECLARATION})", re.MULTILINE | re.DOTALL)


@dataclass
class Entry:
    name: str
    words: str
    code: str


@dataclass
class Section:
    title: str
    header: str
    entries: list[Entry]


def words_of(comment: str) -> str:
    text = re.sub(r"^ *\* ?", "", comment.strip("/*"), flags=re.MULTILINE)
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in text.split("\n\n"))


def entries_of(text: str, prefix: str = "") -> Iterator[Entry]:
    for comment, code in ITEM.findall(text):
        found = re.search(r"#define (\w+)|struct (\w+) \{|\(\*(\w+)\)|(\w+)\(", code)
        assert found, code
        name = found[found.lastindex or 0]
        is_wanted = name.startswith("H5SLAB_") or not code.startswith("#")
        if is_wanted and name.startswith(prefix):
            if not comment:
                raise SystemExit(f"{name} has no comment")
            yield Entry(name, words_of(comment), code)


def sections_of(path: str) -> Iterator[Section]:
    text, header = (ROOT / path).read_text(), Path(path).name
    if path == STANDALONE_HEADER:
        yield Section("Only in libh5slab", header, list(entries_of(text, "h5slab_")))
    parts = HEADING.split(text)
    for title, body in zip(parts[1::2], parts[2::2], strict=True):
        yield Section(title, header, list(entries_of(body)))


def print_entry(entry: Entry) -> None:
    code = re.sub(COMMENT, lambda found: member_comment(found[0]), entry.code, flags=re.DOTALL)
    code = re.sub(r"(?<!typedef )struct ", "", code)
    print(f"\n### {entry.name}\n\n```h\n{code}\n```")
    for paragraph in entry.words.split("\n\n"):
        print("\n" + textwrap.fill(paragraph, 100, break_on_hyphens=False))


def member_comment(comment: str) -> str:
    return "/* " + "\n     * ".join(textwrap.wrap(words_of(comment), 90)) + " */"


def is_constant(entry: Entry) -> bool:
    return bool(re.fullmatch(r"#define \w+ \S+", entry.code))


def print_constants(constants: Iterable[Entry]) -> None:
    print("\n| Constant | Value | Meaning |\n|---|---|---|")
    for entry in constants:
        print(f"| `{entry.name}` | {entry.code.split()[2].strip('()')} | {entry.words} |")


def main() -> None:
    sections = [section for header in HEADERS for section in sections_of(header)]
    print(INTRODUCTION)
    for section in sections:
        anchor = re.sub(r"[^\w -]", "", section.title.lower()).replace(" ", "-")
        print(f"- [{section.title}](#{anchor})")
    for section in sections:
        print(f"\n## {section.title}")
        if section.header != "h5slab.h":
            print(f"\nThese are in `{section.header}`.")
        for are_constants, group in groupby(section.entries, is_constant):
            if are_constants:
                print_constants(group)
            else:
                for entry in group:
                    print_entry(entry)


main()
