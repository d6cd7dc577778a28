"""Cutting a table's rows into columns quickly, and finding the line at fault when that fails."""

import csv
import io
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from recsys_utils.data.layout import Layout
from recsys_utils.data.rows import SPACES, split
from recsys_utils.data.text import BadFile, counted, quoted
from recsys_utils.system.arrays import Indices, Mask

# Fields read as bytes need no Python object each, which makes reading over twice as fast.
SHORT, FILLED_OR_NOT = "S8", "S1"
LINE_BREAK = "\v"  # stands for one inside a quoted field


def cut(
    path: Path, body: bytes, layout: Layout, wanted: Collection[int]
) -> tuple[dict[int, pd.Categorical], Mask]:
    """The wanted columns, with a row for each line of `body`, and which lines hold anything."""
    cells = _parse(path, body, layout, wanted)
    n_lines = body.count(b"\n") + (not body.endswith(b"\n"))
    if len(cells[0]) != n_lines:
        body = _join_quoted_lines(path, body, layout)
        cells = _parse(path, body, layout, wanted)
    columns = {at: _distinct(cells.pop(at)) for at in wanted}

    filled = {at: cell != b"" for at, cell in cells.items()}
    filled |= {at: np.asarray(column != "") for at, column in columns.items()}
    rows = np.logical_or.reduce(list(filled.values()))
    too_short = [rows & ~filled[at] for at in layout.needed]
    too_long = [has_text for at, has_text in filled.items() if at >= layout.width]
    if (bad := np.logical_or.reduce(too_short + too_long)).any():
        raise _first_bad_line(path, body, layout, start=int(bad.argmax()))
    return columns, rows


def _parse(path: Path, body: bytes, layout: Layout, wanted: Collection[int]) -> dict[int, Indices]:
    """Every column as an array, with some to spare for rows that run over."""
    most = max(row.text.count(layout.separator) + 1 for row in layout.sample)
    n_columns = 1 + (layout.width if layout.separator == SPACES else max(layout.width, most))
    types = {at: SHORT if at in wanted else FILLED_OR_NOT for at in range(n_columns)}
    long = {at for row in layout.sample for at, cell in enumerate(row.fields) if len(cell) > 7}
    while True:
        types |= dict.fromkeys(long.intersection(wanted), "object")
        try:
            frame = pd.read_csv(
                io.BytesIO(body),
                sep=r"\s+" if layout.separator == SPACES else layout.delimiter,
                names=range(n_columns),
                dtype=types,
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
            )
        except pd.errors.ParserError as error:
            raise _first_bad_line(path, _join_quoted_lines(path, body, layout), layout) from error
        cells = {at: frame[at].to_numpy() for at in frame}
        long = {at for at in wanted if types[at] == SHORT and cells[at].view("u1")[7::8].any()}
        if not long:  # else a field filled all eight bytes, and may have been cut
            return cells


def _distinct(cells: Indices) -> pd.Categorical:
    # A hash table that starts small stays in the processor's cache.
    if cells.dtype == object:
        codes, texts = pd.factorize(cells, size_hint=1000)
    else:
        codes, numbers = pd.factorize(cells.view(np.uint64), size_hint=1000)
        texts = [text.decode() for text in numbers.view(SHORT).tolist()]
    merged, stripped = pd.factorize(np.array([text.strip() for text in texts], object))
    categories = pd.Index(stripped, dtype=object)
    return pd.Categorical.from_codes(merged.astype(np.int32)[codes], categories, validate=False)


def _join_quoted_lines(path: Path, body: bytes, layout: Layout) -> bytes:
    """Put a row that spans lines, as a review may, on its first. A stray quote is an error."""
    lines = body.decode().split("\n")
    tidy = (line.replace("\t", " ") if layout.separator == SPACES else line for line in lines)
    reader = csv.reader(tidy, delimiter=layout.delimiter, skipinitialspace=True, strict=True)
    while (start := reader.line_num) < len(lines):
        try:
            next(reader)
        except csv.Error as error:
            if reader.line_num > start + 1 or lines[start].count('"') % 2:
                raise BadFile(path, 'a quote (") opens here and is not closed.', start) from error
        spanned = lines[start : reader.line_num]
        lines[start : reader.line_num] = [LINE_BREAK.join(spanned)] + [""] * (len(spanned) - 1)
    return "\n".join(lines).encode()


def _first_bad_line(path: Path, body: bytes, layout: Layout, start: int = 0) -> BadFile:
    """Go through the lines slowly, to say exactly what is wrong and where."""
    for number, raw in enumerate(io.BytesIO(body)):
        if number < start:
            continue
        line = raw.decode().rstrip("\n").replace(layout.delimiter, layout.separator)
        fields = split(line, layout.separator)
        empty = [at for at in layout.needed if at >= len(fields) or not fields[at]]
        if fields and empty and len(fields) == layout.width:
            return BadFile(path, f"column {min(empty) + 1} is empty in {quoted(line)}.", number)
        if len(fields) > layout.width or (fields and empty):
            length = "long" if len(fields) > layout.width else "short"
            others = "the header has" if layout.header else "the other rows have"
            sizes = f"{counted(len(fields), 'column')}, where {others} {layout.width}"
            return BadFile(path, f"the row {quoted(line)} is too {length}: {sizes}.", number)
    return BadFile(path, "some rows end in stray separators. Remove them.", start or None)
