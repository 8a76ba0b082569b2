"""Draws ratios as SVG: for each row and series, their geometric mean and their range."""

import math
from html import escape
from statistics import geometric_mean

# The ratios by series, and then by row.
Ratios = dict[str, dict[str, list[float]]]

WIDTH, LEFT, RIGHT, TOP, LANE, GAP = 820, 210, 790, 78, 7, 9
PAPER, INK, GRID, BAND = "#fff", "#222", "#ccc", "#f2f4f6"
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y + 4:.1f}" text-anchor="{anchor}">{escape(words)}</text>'


def rect(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def dot(x: float, y: float, colour: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3.8" fill="{colour}"/>'


def draw(title: str, ratios: Ratios) -> str:
    rows = list(dict.fromkeys(row for series in ratios.values() for row in series))
    values = [1, *(value for rows in ratios.values() for each in rows.values() for value in each)]
    low, high = math.floor(math.log2(min(values))), math.ceil(math.log2(max(values)))
    row_height = GAP + LANE * len(ratios)
    bottom = TOP + row_height * len(rows)
    height = bottom + 10

    def x_of(ratio: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log2(ratio) - low) / (high - low)

    # The chart brings its own paper, so it reads the same on light and dark pages.
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="{INK}">',
        rect(0, 0, WIDTH, height, PAPER),
        text(12, 18, f"{title}, on a log scale. Right of 1, h5slab is faster."),
    ]
    for index, row in enumerate(rows):
        top = TOP + row_height * index
        if index % 2 == 0:
            parts.append(rect(0, top, WIDTH, row_height, BAND))
        parts.append(text(12, top + row_height / 2, row))
    for power in range(low, high + 1):
        label = str(2**power) if power >= 0 else f"1/{2**-power}"
        parts.append(rect(x_of(2**power), TOP, 1, bottom - TOP, GRID if power else INK))
        parts.append(text(x_of(2**power), TOP - 12, label, "middle"))
    for lane, (name, series) in enumerate(ratios.items()):
        colour, legend = COLOURS[lane], 18 + lane * (WIDTH - 30) / len(ratios)
        parts += [dot(legend, 40, colour), text(legend + 10, 40, name)]
        for row, each in series.items():
            y = TOP + row_height * rows.index(row) + GAP / 2 + LANE * (lane + 0.5)
            parts.append(rect(x_of(min(each)), y - 1, x_of(max(each)) - x_of(min(each)), 2, colour))
            parts.append(dot(x_of(geometric_mean(each)), y, colour))
    return "\n".join([*parts, "</svg>", ""])
