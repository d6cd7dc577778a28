"""Result files: a line for each test user, such as `81: 118,50,222`, best item first."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from recsys_utils.data.columns import USERS, shape, why_not_an_id
from recsys_utils.data.text import COMMENT, BadFile, quoted, read_text
from recsys_utils.system.errors import UserError
from recsys_utils.system.files import write_whole

# What people put between ids, including a Chinese keyboard's marks and a printed Python list's.
MARKS = ":;|\t \xa0\u3000，：；、[](){}【】（）\"'“”"


class Entry(NamedTuple):
    line: int
    user: str
    items: list[str]


def write_result(path: str | Path, lists: Mapping[str, Sequence[str]]) -> None:
    """Write each user's items, in the order given, as UTF-8."""
    for role, ids in (("user", lists), ("item", set().union(*lists.values()))):
        for text in ids:
            if not isinstance(text, str):
                raise UserError(
                    f"The {role} {text!r} is not text. Write ids, not matrix positions."
                )
            if cause := why_not_an_id(text, role):
                raise UserError(f"The {role} {quoted(text)} {cause}.")
    lines = (f"{user}: {','.join(items)}".rstrip() + "\n" for user, items in lists.items())
    write_whole(Path(path), "".join(lines))


class ResultReader:
    """Reads lists however they were punctuated. A mark that occurs in the data's ids is kept."""

    def __init__(self, users: Iterable[str], items: Iterable[str]) -> None:
        self.users = set(users)
        self.user_shapes = set(map(shape, self.users))
        in_users, in_items = set("".join(self.users)), set("".join(items))
        self.marks = [mark for mark in MARKS if mark not in in_users | in_items]
        # Such a mark may still end the user, as the colon does in `81: isbn:123,isbn:456`.
        ends = re.escape("".join(mark for mark in MARKS if mark in in_items - in_users))
        self.user_end = re.compile(f"^([{ends},]*[^{ends},\n]+)[{ends}]", re.M) if ends else None

    def read(self, path: Path, encoding: str = "utf-8") -> list[Entry]:
        """Every list in the file, without comments, and without any title or header above."""
        text = read_text(path, encoding, "--result-encoding")
        if "#" in text:
            text = COMMENT.sub("", text)
        for mark in self.marks:
            text = text.replace(mark, ",")
        if self.user_end:
            text = self.user_end.sub(r"\1,", text)
        padded = any(space in text for space in " \t\xa0\u3000")

        entries: list[Entry] = []
        layout = None
        for number, line in enumerate(text.split("\n"), 1):
            cells = line.split(",")
            ids = list(filter(None, map(str.strip, cells) if padded else cells))
            if not ids:
                continue
            if not entries and self._is_heading(ids[0]):
                layout = _header_layout(line, ids)
                continue
            if layout == "row numbers first" and len(ids) > 1:
                del ids[0]
            entries.append(Entry(number, ids.pop(-1 if layout == "user last" else 0), ids))
        if not entries:
            raise BadFile(path, "the file holds no lists. Each line should be `user: item,item`.")
        return entries

    def _is_heading(self, first: str) -> bool:
        if first in self.users:
            return False
        return shape(first) not in self.user_shapes | {"number"} or bool(USERS.role_of(first))


def _header_layout(line: str, names: list[str]) -> str | None:
    """The two ways in which a table of lists may have its user elsewhere than first."""
    if len(names) > 1 and USERS.role_of(names[0]):
        return "row numbers first" if line.startswith(",") and line[1:2] != "," else None
    return "user last" if len(names) == 2 and USERS.role_of(names[1]) else None
