"""How a table is laid out, judged from its first lines: separator, title, header and columns."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from recsys_utils.data.columns import ID_ROLES, Kind, is_number, is_time, shape
from recsys_utils.data.text import COMMENT, BadFile, EmptyFile, WrongWidth, counted, quoted

SPACES = " "
SEPARATORS = ("\t", "::", ";", ",", "，", "|")  # the first that most lines hold is the one
SAMPLE_LINES = 200
MOST_TITLE_LINES = 10


class Row(NamedTuple):
    line: int
    text: str
    fields: list[str]


@dataclass(frozen=True)
class Layout:
    separator: str
    titles: list[Row]
    header: Row | None
    sample: list[Row]  # the first rows of data
    width: int
    positions: dict[str, int]  # of the column that plays each role


def find_layout(path: Path, text: str, kind: Kind, known: Collection[str] = ()) -> Layout:
    """`known` ids of the first column help to tell a heading, or a separator, from an id."""
    lines = _first_lines(text)
    separator = _separator([line for _, line in lines if not COMMENT.match(line)], known)
    rows = [Row(number, line, split(line, separator)) for number, line in lines]
    rows = [row for row in rows if row.fields]
    data = [row for row in rows if not COMMENT.match(row.text)]
    if not data:
        raise EmptyFile(path, f"the file is empty. Each line should hold `{kind.example}`.")

    header = _named_header(rows, data[-1], kind, separator, known)
    if header:
        titles = [row for row in data if row.line < header.line]
        data = [row for row in data if row.line > header.line]
        if not data:
            raise EmptyFile(path, "the file is empty below its header.", header.line)
        width, positions = len(header.fields), _by_name(path, header, data, kind)
    else:
        titles = []
        while len(titles) < MOST_TITLE_LINES and _is_heading(data[0], data[1:], kind, known):
            titles.append(data.pop(0))
        width = _usual_width(data)
        positions = _by_order(path, data, kind)
        if titles and len(titles[-1].fields) == width:
            _check_order(path, titles[-1], kind, positions)
    return Layout(separator, titles, header, data, width, positions)


def split(line: str, separator: str) -> list[str]:
    """One line's fields, without quotes, padding or the empty cells that end a row."""
    line = " ".join(line.split()) if separator == SPACES else line
    delimiter = separator if separator == SPACES else "\x1f"
    line = line[: csv.field_size_limit()].replace(separator, delimiter)
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    fields = [cell.replace(delimiter, separator).strip() for cell in cells]
    while fields and not fields[-1]:
        fields.pop()
    return fields


def _first_lines(text: str) -> list[tuple[int, str]]:
    numbered = enumerate(io.StringIO(text[:1_000_000]), 1)
    filled = ((number, line.rstrip("\n")) for number, line in numbered if line.strip())
    return list(islice(filled, SAMPLE_LINES))


def _separator(lines: list[str], known: Collection[str]) -> str:
    in_ids = "\n".join(known)
    unquoted = [re.sub(r'"[^"]*"', "x", line).strip() for line in lines]
    for separator in SEPARATORS:
        holds = [separator in line for line in unquoted]
        if 2 * sum(holds) + sum(holds[-1:]) > len(holds) and separator not in in_ids:
            return SPACES if _spaces_fit_better(lines[len(lines) // 2 :], separator) else separator
    return "\t" if re.search(r"[^\S\n]", in_ids) else SPACES


def _spaces_fit_better(lines: list[str], separator: str) -> bool:
    """As in `7 12 4,5`, whose comma is decimal, or where tabs and spaces are mixed."""
    return all(
        len(split(line, separator)) < 3
        and len(words := line.split()) in (3, 4)
        and is_number(words[2])
        and not any(word.startswith(separator) or word.endswith(separator) for word in words)
        for line in lines
    )


def _usual_width(rows: list[Row]) -> int:
    widths = Counter(len(row.fields) for row in rows)
    return max(widths, key=lambda width: (widths[width], width))


def _named_header(
    rows: list[Row], last: Row, kind: Kind, separator: str, known: Collection[str]
) -> Row | None:
    """The last line above the data that names every required column. It may be a comment."""
    header = None
    for row in rows[: MOST_TITLE_LINES + 1]:
        names = split(row.text.lstrip("# "), separator)
        if separator == SPACES and len(names) > len(last.fields):
            names = [name for name in names if name.lower() != "id"]  # as in "user id  item id"
        roles = [kind.role_of(name) for name in names]
        prose = separator == SPACES and None in roles and len(names) != len(last.fields)
        if row.fields[0] in known:
            break
        if set(kind.required) <= set(roles) and not prose and not any(map(is_number, names)):
            header = row._replace(fields=names)
        elif list(map(shape, row.fields)) == list(map(shape, last.fields)):
            break
    return header


def _is_heading(row: Row, below: list[Row], kind: Kind, known: Collection[str]) -> bool:
    """Whether a line that names no columns we know is too unlike the rest to be data."""
    below = below[min(len(below) // 2, MOST_TITLE_LINES) :]  # more headings may follow
    if not below or row.fields[0] in known or is_number(row.fields[0]):
        return False
    width = _usual_width(below)
    columns = list(zip(*(r.fields for r in below if len(r.fields) == width), strict=True))
    shapes = [set(map(shape, column)) for column in columns]
    shapes[0].update(map(shape, islice(known, 10_000)))
    if len(row.fields) != width:
        return shape(row.fields[0]) not in shapes[0]

    n_ids = sum(role in ID_ROLES for role in kind.required)
    odd_ids = all(
        shape(field) in {"word", "phrase"} - usual
        for field, usual in zip(row.fields[:n_ids], shapes, strict=False)
    )
    if width <= n_ids or "value" not in kind.roles:
        return odd_ids
    if is_number(row.fields[2]):  # "Clicks of 2024" is a title, but `NA null 1` is a click
        return odd_ids and row.fields[2] not in columns[2] and len(row.fields[2]) > 3
    return odd_ids or (shapes[2] == {"number"} and row.fields[0] not in columns[0])


def _by_name(path: Path, header: Row, data: list[Row], kind: Kind) -> dict[str, int]:
    positions: dict[str, int] = {}
    roles = [kind.role_of(name) for name in header.fields]
    for position, (name, role) in enumerate(zip(header.fields, roles, strict=True)):
        if role and roles.count(role) > 1 and name.lower() == "id":
            continue  # a row number, beside the real id
        if role in positions and role != "time":
            both = f"{quoted(header.fields[positions[role]])} and {quoted(name)}"
            raise BadFile(path, f"both {both} could be the {role}. Remove one.", header.line)
        if role:
            positions.setdefault(role, position)
    # As without a header, numbers in the third column are the value, whatever they are called.
    third = _column(data, 2)
    unclaimed = "value" in kind.roles and "value" not in positions and roles[2:3] == [None]
    if unclaimed and third and all(is_number(field) for field in third):
        positions.setdefault("time" if all(map(is_time, third)) else "value", 2)
    return positions


def _by_order(path: Path, data: list[Row], kind: Kind) -> dict[str, int]:
    width, roles = _usual_width(data), list(kind.roles)
    if "title" in roles and width > len(roles):  # MovieLens's u.item: the third is a date
        roles = list(kind.required)
    elif not len(kind.required) <= width <= len(roles):
        raise WrongWidth(
            path,
            f"{counted(width, 'column')}, where `{kind.example}` belongs."
            + (" Name the columns in a header line." if width > len(roles) > 1 else ""),
            next(row.line for row in data if len(row.fields) == width),
        )
    if "time" in roles and width > 2 and all(map(is_time, _column(data, 2))):
        roles[2:] = ["time", "value"]
    return {role: position for position, role in enumerate(roles[:width])}


def _check_order(path: Path, header: Row, kind: Kind, positions: dict[str, int]) -> None:
    """A header that is only partly understood must agree with the usual order."""
    for position, name in enumerate(header.fields):
        role = kind.role_of(name)
        if role and positions.get(role, position) != position:
            raise BadFile(
                path,
                f"the header has {quoted(name)} in column {position + 1}, and the other columns "
                f"are unclear. Name them {', '.join(kind.roles)}.",
                header.line,
            )


def _column(rows: list[Row], position: int) -> list[str]:
    return [row.fields[position] for row in rows if len(row.fields) > position]
