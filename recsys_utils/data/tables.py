"""The one reader of tables: clicks, logs, test users, follows and titles. Ids stay text."""

import io
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from recsys_utils.data.columns import ID_ROLES, Kind, is_time, why_not_an_id
from recsys_utils.data.layout import SPACES, Layout, find_layout, split
from recsys_utils.data.text import COMMENT, BadFile, counted, quoted, read_text
from recsys_utils.system.arrays import Indices, Mask

# Fields read as bytes need no Python object each, which makes reading three times as fast.
SHORT, FILLED_OR_NOT = "S8", "S1"
OPEN_QUOTE = 'a quote (") opens and does not close on this line.'


@dataclass(frozen=True)
class Table:
    """Columns of text by role. Each distinct text is held once, so checks on them are quick."""

    path: Path
    columns: dict[str, pd.Categorical]
    lines: Indices  # each row's line in the file
    notices: list[str]

    def first(self, role: str, marked: Mask) -> tuple[int, str]:
        """The line and the field of the first row whose text, among the distinct, is marked."""
        row = int(np.argmax(np.asarray(marked)[self.columns[role].codes]))
        return int(self.lines[row]), self.columns[role][row]

    def refuse(self, role: str, marked: Mask, cause: str) -> None:
        """Stop at the first row with a marked text, if there is one."""
        if np.any(marked):
            line, field = self.first(role, marked)
            raise BadFile(self.path, f"the {role} {quoted(field)} {cause}.", line)


def read_table(
    path: Path, kind: Kind, encoding: str, known: Collection[str] = (), times: bool = False
) -> Table:
    """Read a table however it was saved. Times are many and costly, so only on request."""
    text = read_text(path, encoding)
    layout = find_layout(path, text, kind, known)
    wanted = {role: at for role, at in layout.positions.items() if times or role != "time"}
    notices = _layout_notices(layout, kind)
    body = _body(text, layout, notices)
    del text

    cells = _parse(path, body, layout, wanted.values())
    columns = {role: _distinct(cells.pop(at)) for role, at in wanted.items()}
    filled = {at: cell != b"" for at, cell in cells.items()}
    filled |= {at: np.asarray(columns[role] != "") for role, at in wanted.items()}
    rows = np.logical_or.reduce(list(filled.values()))
    rows &= ~_repeated_headers(columns, layout, notices)
    _check_widths(path, body, layout, filled, rows)

    table = Table(
        path,
        {role: _select(column, rows) for role, column in columns.items()},
        np.flatnonzero(rows).astype(np.int32),
        [f"{path.name}: {notice}" for notice in notices],
    )
    for role in ID_ROLES:
        if role in columns and "title" not in kind.roles:  # titles may cover any catalogue
            _check_ids(table, role)
    return table


def _layout_notices(layout: Layout, kind: Kind) -> list[str]:
    notices = []
    if layout.titles:
        first, more = layout.titles[0], len(layout.titles) - 1
        notices.append(
            f"skipped line {first.line} ({quoted(first.text)})"
            f"{f' and {more} more' if more else ''} as a heading."
        )
    if layout.header:
        names = dict(enumerate(layout.header.fields))
        for role, position in layout.positions.items():
            if kind.role_of(name := names.pop(position)) is None:
                notices.append(f"read the column {quoted(name)} as the {role}.")
        if unused := [quoted(name) for name in names.values() if name]:
            notices.append(f"ignored {counted(len(unused), 'column')}: {', '.join(unused[:8])}.")
    elif layout.positions.get("time") == 2:
        notices.append("read the third column as times, not as values.")
    elif "time" in layout.positions and not is_time(layout.sample[-1].fields[-1]):
        notices.append("read the columns as user, item, value and time. A header can change that.")
    return notices


def _body(text: str, layout: Layout, notices: list[str]) -> bytes:
    """The rows alone. Other lines are left blank, and one is added, so that row n is line n."""
    above = layout.sample[0].line - 1
    *top, text = text.split("\n", above)
    comments = sum(bool(COMMENT.match(line)) for line in top)
    if "#" in text:
        text, more = COMMENT.subn("", text)
        comments += more
    if comments:
        notices.append(f"skipped {counted(comments, 'comment line')}.")
    if layout.separator == SPACES:
        text = text.replace("\xa0", " ").replace("\u3000", " ")
    return b"\n" * (above + 1) + text.replace(layout.separator, _delimiter(layout)).encode()


def _delimiter(layout: Layout) -> str:
    """pandas's fast parser takes a separator of one byte."""
    return layout.separator if len(layout.separator.encode()) == 1 else "\x1f"


def _parse(path: Path, body: bytes, layout: Layout, wanted: Collection[int]) -> dict[int, Indices]:
    """Every column as an array, with some to spare for rows that run over."""
    spare = max(row.text.count(layout.separator) + 1 for row in layout.sample)
    n_columns = 1 + (layout.width if layout.separator == SPACES else max(layout.width, spare))
    types = {at: SHORT if at in wanted else FILLED_OR_NOT for at in range(n_columns)}
    long = {at for row in layout.sample for at, cell in enumerate(row.fields) if len(cell) > 7}
    while True:
        types |= dict.fromkeys(long.intersection(wanted), "object")
        try:
            frame = pd.read_csv(
                io.BytesIO(body),
                sep=r"\s+" if layout.separator == SPACES else _delimiter(layout),
                names=range(n_columns),
                dtype=types,
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
            )
        except pd.errors.ParserError as error:
            raise _first_bad_line(path, body, layout) from error
        if len(frame) != body.count(b"\n") + (not body.endswith(b"\n")):
            raise _first_bad_line(path, body, layout)  # a quote has swallowed lines
        cells = {at: frame[at].to_numpy() for at in frame}
        long = {at for at in wanted if types[at] == SHORT and cells[at].view("u1")[7::8].any()}
        if not long:  # else a field filled all eight bytes, and may have been cut
            return cells


def _distinct(cells: Indices) -> pd.Categorical:
    if cells.dtype == object:
        codes, texts = pd.factorize(cells)
    else:
        codes, numbers = pd.factorize(cells.view(np.uint64))
        texts = [text.decode() for text in numbers.view(SHORT).tolist()]
    merged, stripped = pd.factorize(np.array([text.strip() for text in texts], object))
    categories = pd.Index(stripped, dtype=object)
    return pd.Categorical.from_codes(merged.astype(np.int32)[codes], categories, validate=False)


def _select(column: pd.Categorical, rows: Mask) -> pd.Categorical:
    """`column[rows].remove_unused_categories()`, without the sort that this would take."""
    codes = column.codes[rows]
    used = np.zeros(len(column.categories), bool)
    used[codes] = True
    renumbered = (np.cumsum(used) - 1).astype(codes.dtype)
    return pd.Categorical.from_codes(renumbered[codes], column.categories[used], validate=False)


def _repeated_headers(
    columns: dict[str, pd.Categorical], layout: Layout, notices: list[str]
) -> Mask:
    """Files joined end to end bring their headers with them."""
    if layout.header is None:
        return np.zeros(1, bool)
    names = layout.header.fields
    repeats = np.logical_and.reduce(
        [column == names[layout.positions[role]] for role, column in columns.items()]
    )
    if repeats.any():
        notices.append(f"skipped {counted(repeats.sum(), 'repeat')} of the header.")
    return repeats


def _check_widths(
    path: Path, body: bytes, layout: Layout, filled: dict[int, Mask], rows: Mask
) -> None:
    needed = _needed(layout)
    bad = np.zeros(len(rows), bool)
    for position, has_text in filled.items():
        if position in needed:
            bad |= ~has_text
        elif position >= layout.width:
            bad |= has_text
    if (bad := bad & rows).any():
        raise _first_bad_line(path, body, layout, start=int(bad.argmax()))


def _needed(layout: Layout) -> Collection[int]:
    """The columns that no row may leave empty. Without names, a gap could shift the others."""
    if "title" in layout.positions:
        return [layout.positions["item"]]
    if layout.header is None or layout.separator == SPACES:
        return range(layout.width)
    return [position for role, position in layout.positions.items() if role != "time"]


def _first_bad_line(path: Path, body: bytes, layout: Layout, start: int = 0) -> BadFile:
    """Go through the lines slowly, to say exactly what is wrong and where."""
    for number, raw in enumerate(io.BytesIO(body)):
        if number < start:
            continue
        line = raw.decode().rstrip("\n").replace(_delimiter(layout), layout.separator)
        fields = split(line, layout.separator)
        if '"' in line and split(line + layout.separator + "end", layout.separator)[-1] != "end":
            return BadFile(path, OPEN_QUOTE, number)
        empty = [at for at in _needed(layout) if at >= len(fields) or not fields[at]]
        if fields and empty and len(fields) == layout.width:
            return BadFile(path, f"column {empty[0] + 1} is empty in {quoted(line)}.", number)
        if len(fields) > layout.width or (fields and empty):
            others = "the header has" if layout.header else "the other rows have"
            length = "long" if len(fields) > layout.width else "short"
            size = counted(len(fields), "column")
            cause = (
                f"the row {quoted(line)} is too {length}: {size}, where {others} {layout.width}."
            )
            return BadFile(path, cause, number)
    return BadFile(path, "some rows end in stray separators. Remove them.", start or None)


def _check_ids(table: Table, role: str) -> None:
    ids = table.columns[role].categories
    for text in ids:
        if not text.isalnum() and (cause := why_not_an_id(text, role)):
            table.refuse(role, ids == text, cause)
    floats = np.array([text.endswith(".0") and text[:-2].isdigit() for text in ids])
    if floats.all() or ids.isin([text[:-2] for text in ids[floats]]).any():
        line, text = table.first(role, floats)
        table.notices.append(
            f"{table.path.name}: ids are text, so the {role} {quoted(text)} (line {line}) is not "
            f"{quoted(text[:-2])}. Were the ids saved as decimals?"
        )
