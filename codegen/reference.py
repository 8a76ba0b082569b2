"""Prints docs/reference.md: every extension, with the comment that its header gives it."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
HEADERS = ["include/h5slab.h", "include/h5slab_hosted.h", "mpi/h5slab_mpi.h"]
# Of this one, only the names that HDF5 lacks.
STANDALONE_HEADER = "include/h5slab/hdf5.h"

INTRODUCTION = """# Reference

The calls that h5slab adds to HDF5's, from `h5slab.h` unless an entry says otherwise. A call
that fails returns a negative value and puts the cause on HDF5's error stack.
`scripts/refresh-headers` makes this page from the headers' comments.
"""

# A name goes in the last section that matches it.
SECTIONS = {
    "Moving data": "",
    "Plans": "plan|memory_t|paired_run",
    "Requests": "request|plan_start",
    "Reductions": "reduc|_OP_",
    "Selections": "select_|box|_offset|decode_space",
    "Basic elements": "basic_|loop",
    "Connectors": "chunk|_SIDE_|resolve|conversion|CONVERTS|KEEPS|POINTERS|report_error",
    "Exchanges": "exchange|part_t|box_t|_ALLOW_|transport|TRANSPORT|letter|room",
    "MPI": "_mpi_|_MPI_",
    "Controls and counters": "[cp]var|VAR_|_ERR_|SUCCESS",
}

COMMENT = r"/\*(?:(?!\*/).)*\*/"
DECLARATION = r"#define [^\n]+|typedef struct \w+ \{.*?\n\} \w+;|\w[^;{}#/]*\);"
ITEM = re.compile(rf"^(?:({COMMENT})\n)?({DECLARATION})", re.MULTILINE | re.DOTALL)


@dataclass
class Entry:
    name: str
    words: str
    code: str
    header: str


def words_of(comment: str) -> str:
    text = re.sub(r"^ *\* ?", "", comment.strip("/*"), flags=re.MULTILINE)
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in text.split("\n\n"))


def entries_of(header: str) -> Iterator[Entry]:
    for comment, code in ITEM.findall((ROOT / header).read_text()):
        found = re.search(r"#define (\w+)|struct (\w+) \{|\(\*(\w+)\)|(\w+)\(", code)
        assert found, code
        name = found[found.lastindex or 0]
        is_macro = code.startswith("#")
        if is_macro and not re.fullmatch(r"#define H5SLAB_\w+ \(?-?\d+\)?", code):
            continue
        if header == STANDALONE_HEADER and not name.startswith("h5slab_"):
            continue
        if not comment:
            raise SystemExit(f"{header}: {name} has no comment")
        yield Entry(name, words_of(comment), code, header.rsplit("/", 1)[1])


def print_entry(entry: Entry) -> None:
    code = re.sub(COMMENT, lambda found: member_comment(found[0]), entry.code, flags=re.DOTALL)
    code = re.sub(r"(?<!typedef )struct ", "", code)
    print(f"\n### {entry.name}\n\n```h\n{code}\n```")
    note = {"hdf5.h": " Only `libh5slab` has it.", "h5slab.h": ""}
    for paragraph in (entry.words + note.get(entry.header, f" In `{entry.header}`.")).split("\n\n"):
        print("\n" + textwrap.fill(paragraph, 100, break_on_hyphens=False))


def member_comment(comment: str) -> str:
    return "/* " + "\n     * ".join(textwrap.wrap(words_of(comment), 90)) + " */"


def section_of(entry: Entry) -> str:
    return [title for title, pattern in SECTIONS.items() if re.search(pattern, entry.name)][-1]


def main() -> None:
    entries = [entry for header in [*HEADERS, STANDALONE_HEADER] for entry in entries_of(header)]
    print(INTRODUCTION)
    for title in SECTIONS:
        print(f"- [{title}](#{title.lower().replace(' ', '-')})")
    for title in SECTIONS:
        print(f"\n## {title}")
        members = [entry for entry in entries if section_of(entry) == title]
        constants = [entry for entry in members if entry.code.startswith("#")]
        others = [entry for entry in members if entry not in constants]
        for entry in sorted(
            others, key=lambda entry: (entry.code.startswith("typedef"), entry.name)
        ):
            print_entry(entry)
        if constants:
            print("\n### Constants\n\n| Name | Value | Meaning |\n|---|---|---|")
        for entry in constants:
            print(f"| `{entry.name}` | {entry.code.split()[2].strip('()')} | {entry.words} |")


main()
