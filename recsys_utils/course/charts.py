"""Charts as data. A lesson says what to show; the notebook and the report each draw it."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

Scale = Literal["", "x", "y", "xy"]
Span = tuple[float, float] | None


@dataclass(frozen=True, eq=False)
class Chart:
    """One panel of a figure."""

    kind: str
    table: pd.DataFrame
    x: str = ""
    y: str = ""
    title: str = ""
    log: Scale = ""  # the axes with a logarithmic scale
    span: Span = None  # the y axis's ends


def lines(
    table: pd.DataFrame, x: str, y: str, title: str = "", log: Scale = "", span: Span = None
) -> Chart:
    """A line for each column, against the index. Missing values are passed over."""
    return Chart("lines", table, x, y, title, log, span)


def bars(table: pd.DataFrame, x: str, title: str = "") -> Chart:
    """A group of horizontal bars for each row, with a bar for each column."""
    return Chart("bars", table, x, title=title)


def ranges(
    table: pd.DataFrame,
    x: str,
    title: str = "",
    columns: tuple[str, str, str] = ("mean", "low", "high"),
) -> Chart:
    """A dot with its interval for each row. `columns` names the dot and the interval's ends."""
    return Chart("ranges", table[list(columns)], x, title=title)


def gaps(table: pd.DataFrame, x: str, title: str = "") -> Chart:
    """The paired gaps of a table from `compare`, beside a line at zero. Ties are hollow."""
    return Chart("gaps", table[["gap", "gap_low", "gap_high"]], x, title=title)
