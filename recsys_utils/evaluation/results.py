"""Result files: a line for each test user, such as `81: 118,50,222`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from recsys_utils.system.files import write_whole


class Problem(NamedTuple):
    line: int | None
    kind: str
    message: str


def write_result(path: str | Path, lists: Mapping[str, Sequence[str]]) -> None:
    write_whole(Path(path), "".join(f"{u}: {','.join(items)}\n" for u, items in lists.items()))
