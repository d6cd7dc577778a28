"""A data folder: training.txt, test.txt and their optional companions."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
from scipy.sparse import csr_matrix

from recsys_utils.data.clicks import Clicks, binary_matrix


@dataclass(frozen=True, eq=False)
class DataFolder:
    path: Path
    clicks: Clicks
    test_users: list[str]
    items: pd.DataFrame | None
    has_key: bool
    notices: list[str]
    fingerprint: str


def read_columns(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep=r"\s+", header=None, dtype=str, na_filter=False)


def load_folder(path: str | Path, encoding: str = "utf-8") -> DataFolder:
    path = Path(path)
    rows = read_columns(path / "training.txt")
    clicks = Clicks.from_ids(rows[0], rows[1])

    def side(name: str, targets: pd.Index) -> csr_matrix | None:
        if not (path / name).exists():
            return None
        rows = read_columns(path / name)
        left, right = clicks.users.get_indexer(rows[0]), targets.get_indexer(rows[1])
        known = (left >= 0) & (right >= 0)
        return binary_matrix(left[known], right[known], (clicks.n_users, len(targets)))

    dislikes, follows = side("dislikes.txt", clicks.items), side("follows.txt", clicks.users)
    items = None
    if (path / "items.csv").exists():
        items = pd.read_csv(path / "items.csv", dtype=str, na_filter=False).set_index("item")
    return DataFolder(
        path,
        replace(clicks, dislikes=dislikes, follows=follows),
        list(read_columns(path / "test.txt")[0]),
        items,
        (path / "answers.txt").exists(),
        [],
        hashlib.sha256(clicks.matrix.indices).hexdigest()[:12],
    )
