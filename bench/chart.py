"""Draws the race's saved output as SVG: chart.py RACE_TSV CHART_SVG."""

import argparse
import csv
import math
from html import escape
from pathlib import Path

from race.report import LIBRARIES, ratio

WIDTH, LEFT, RIGHT, TOP, ROW = 820, 240, 790, 84, 17
PAPER, INK, GRID, BAND, BLUE, ORANGE = "#fff", "#222", "#ccc", "#f2f4f6", "#0072b2", "#d55e00"


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y + 4}" text-anchor="{anchor}">{escape(words)}</text>'


def dot(x: float, y: float) -> str:
    return f'<circle cx="{x:.1f}" cy="{y}" r="4.5" fill="{BLUE}"/>'


def diamond(x: float, y: float) -> str:
    return f'<path d="M{x:.1f} {y - 5}l5 5l-5 5l-5 -5z" fill="{ORANGE}"/>'


SERIES = (
    ("against the best of HDF5, MPICH and Open MPI", LIBRARIES, dot),
    ("against a hand-written loop", ("loop",), diamond),
)


def draw(heats: list[dict[str, str]]) -> str:
    marks = [
        (TOP + ROW * row + ROW // 2, math.log2(value), mark)
        for row, heat in enumerate(heats)
        for _, rivals, mark in SERIES
        if (value := ratio(heat, rivals)) is not None
    ]
    powers = [-1, 1, *(power for _, power, _ in marks)]
    low, high = math.floor(min(powers)), math.ceil(max(powers))
    bottom = TOP + ROW * len(heats)
    height = bottom + 30

    def x_of(power: float) -> float:
        return LEFT + (RIGHT - LEFT) * (power - low) / (high - low)

    # The chart brings its own paper, so it reads the same on light and dark pages.
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="{INK}">',
        f'<rect width="{WIDTH}" height="{height}" rx="6" fill="{PAPER}"/>',
        text(12, 18, "Speed of h5slab in each heat, on a log scale. Right of 1, h5slab is faster."),
    ]
    for x, (label, _, mark) in zip((18, 380), SERIES, strict=True):
        parts += [mark(x, 42), text(x + 12, 42, label)]
    for row, heat in enumerate(heats):
        y = TOP + ROW * row
        if row % 2 == 0:
            parts.append(f'<rect y="{y}" width="{WIDTH}" height="{ROW}" fill="{BAND}"/>')
        parts.append(text(12, y + ROW // 2, f"{heat['workload']} {heat['operation']}"))
    for power in range(low, high + 1):
        at, colour = x_of(power), GRID if power else INK
        label = str(2**power) if power >= 0 else f"1/{2**-power}"
        parts.append(
            f'<rect x="{at:.1f}" y="{TOP}" width="1" height="{bottom - TOP}" fill="{colour}"/>'
        )
        parts += [text(at, y, label, "middle") for y in (TOP - 12, bottom + 12)]
    parts += [mark(x_of(power), y) for y, power, mark in marks]
    return "\n".join([*parts, "</svg>", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("race", type=Path, help="what bench/run race saved")
    parser.add_argument("chart", type=Path, help="the SVG file to write")
    arguments = parser.parse_args()
    try:
        heats = list(csv.DictReader(arguments.race.read_text().splitlines(), delimiter="\t"))
        if not heats or "h5slab" not in heats[0]:
            parser.error(f"{arguments.race} holds no heats of the race")
        arguments.chart.write_text(draw(heats))
    except OSError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
