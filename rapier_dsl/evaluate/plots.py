"""Draws a learning curve like the paper's: precision, recall and F1 against the number of documents."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
lazy from matplotlib.figure import Figure

from rapier_dsl.errors import InputError
from rapier_dsl.evaluate.folds import Point
from rapier_dsl.files import printable, replacing

# Each of the figures, in their order: its name, its mark on a terminal and its style in an image.
SERIES = (("Precision", "P", "o-"), ("Recall", "R", "s--"), ("F1", "F", "^:"))
IMAGE_FORMATS = ("png", "svg", "pdf")
PERCENT_A_ROW = 5
MARGIN = len("100 |")
X_LABEL = "Training documents"


def text_plot(curve: Sequence[Point], width: int = 72) -> str:
    """The curve in plain characters. Where marks meet, F1's is the one shown."""
    columns = max(width - MARGIN - 4, 20)
    places = [round(point.documents / curve[-1].documents * (columns - 1)) for point in curve]
    grid = [[" "] * columns for _ in range(100 // PERCENT_A_ROW + 1)]
    heights = np.array([point.scores.micro() for point in curve]).T / PERCENT_A_ROW
    for series in heights:
        for column in range(places[0], places[-1], 2):
            grid[round(float(np.interp(column, places, series)))][column] = "."
    for (_, mark, _), series in zip(SERIES, heights, strict=True):
        for column, height in zip(places, series.tolist(), strict=True):
            grid[round(height)][column] = mark
    rows = [
        f"{row * PERCENT_A_ROW if row % 4 == 0 else '':>3} |{''.join(cells)}".rstrip()
        for row, cells in enumerate(grid)
    ]
    legend = "   ".join(f"{mark} {name}" for name, mark, _ in SERIES)
    axis = ["-" * columns, _ticks(curve, places), f"{X_LABEL}   ({legend})"]
    return "\n".join([*reversed(rows), *(" " * MARGIN + line for line in axis)])


def _ticks(curve: Sequence[Point], places: list[int]) -> str:
    line = ""
    for point, column in zip(curve, places, strict=True):
        if not line or column > len(line):
            line = line.ljust(column) + str(point.documents)
    return line


def image_format(path: Path) -> str:
    """The format that a file's name asks for. Worth calling before the long work of making a curve."""
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in IMAGE_FORMATS:
        endings = ", ".join(f".{each}" for each in IMAGE_FORMATS)
        raise InputError(f"{printable(str(path))}: a plot's name must end in one of {endings}.")
    return suffix


def save_plot(curve: Sequence[Point], path: Path) -> None:
    figure = Figure(figsize=(6.4, 4.2), dpi=150, layout="constrained")
    axes = figure.subplots()
    figures = zip(*(point.scores.micro() for point in curve), strict=True)
    for (name, _, style), series in zip(SERIES, figures, strict=True):
        axes.plot([point.documents for point in curve], series, style, label=name, clip_on=False)
    axes.set(xlabel=X_LABEL, ylabel="Percent", xlim=(0, None), ylim=(0, 100))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    image = io.BytesIO()
    figure.savefig(image, format=image_format(path))
    with replacing(path) as stream:
        stream.buffer.write(image.getvalue())
