"""Runs the four benchmarks of docs/performance.md, redraws their charts and prints their means."""

import csv
import os
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from chart import Ratios, draw
from race.report import LIBRARIES, group, ratio

ROOT = Path(__file__).parent.parent
WORK = Path(sys.argv[1])
RUNS = ("1", "2", "3")

# A series, a row and a ratio.
Results = Iterator[tuple[str, str, float]]


def run(*arguments: str, **variables: str) -> str:
    command = [str(ROOT / "bench/run"), *arguments]
    return subprocess.check_output(command, env=os.environ | variables, text=True)


def survey() -> Results:
    for seed in RUNS:
        for kind, value in re.findall(r"^(\w+) +([\d.]+) ", run("survey", seed), re.MULTILINE):
            yield "against a loop written for the job", kind, float(value)


def race() -> Results:
    rivals = {"against the best library": LIBRARIES, "against a hand-written loop": ("loop",)}
    for _ in RUNS:
        run("race")
        heats = list(csv.DictReader((WORK / "race.tsv").read_text().splitlines(), delimiter="\t"))
        for heat in heats:
            for series, names in rivals.items():
                if value := ratio(heat, names):
                    yield series, group(heat, heats), value


def reads() -> Results:
    line = re.compile(r"^(\w+) +(.*?)(?: +[\d.]+){2} +([\d.]+)$", re.MULTILINE)
    for seed in RUNS:
        for storage, query, value in line.findall(run("reads", seed)):
            yield storage, query, float(value)


def exchanges() -> Results:
    line = re.compile(r"^(\w+)_\d+(?: +[\d.]+){2} +([\d.]+)$", re.MULTILINE)
    for _ in RUNS:
        for way, is_shared in (("shared memory", "1"), ("messages", "0")):
            printed = run("exchanges", H5SLAB_MPI_SHARED_MEMORY=is_shared)
            for mpi, part in zip(("MPICH", "Open MPI"), printed.split("Open MPI"), strict=True):
                for name, value in line.findall(part):
                    yield f"{mpi}, {way}", name, float(value)


def print_summary(name: str, values: list[float]) -> None:
    low, mean, high = min(values), geometric_mean(values), max(values)
    fifth = sorted(values)[len(values) // 20]
    print(
        f"{name:40} mean {mean:6.2f}  from {low:.2f} to {high:.2f}, a twentieth below {fifth:.2f}"
    )


def main() -> None:
    for benchmark, title in (
        (survey, "A plan's speed on random jobs"),
        (race, "The speed of h5slab in the race"),
        (reads, "The speed of h5slab_read over that of H5Dread"),
        (exchanges, "The speed of an exchange over that of MPI's derived types"),
    ):
        ratios: Ratios = defaultdict(lambda: defaultdict(list))
        for series, row, value in benchmark():
            ratios[series][row].append(value)
        (ROOT / f"docs/charts/{benchmark.__name__}.svg").write_text(draw(title, ratios))
        for series, rows in ratios.items():
            print_summary(series, [value for values in rows.values() for value in values])
            for row, values in rows.items():
                print_summary(f"  {row}", values)


if __name__ == "__main__":
    main()
