"""Who clicked what: a sparse matrix and the ids of its rows and columns."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix

from recsys_utils.system.arrays import Indices, Mask


def in_id_order(ids: Iterable[str]) -> pd.Index:
    """The distinct ids, shorter first, so that "2" precedes "10" whatever the file's order."""
    return pd.Index(sorted(sorted(set(ids)), key=len), dtype=str)


def binary_matrix(rows: Indices, columns: Indices, shape: tuple[int, int]) -> csr_matrix:
    """A matrix with a 1 at each (row, column), however often the pair is repeated."""
    matrix = csr_matrix((np.ones(len(rows), bool), (rows, columns)), shape=shape)
    return matrix.astype(np.float32)


@dataclass(frozen=True, eq=False, repr=False)
class Clicks:
    """`matrix[u, i]` is 1 where the user `users[u]` clicked the item `items[i]`.

    Dislikes (users x items) and follows (users x users) are side information for graph models.
    """

    matrix: csr_matrix
    users: pd.Index
    items: pd.Index
    dislikes: csr_matrix | None = None
    follows: csr_matrix | None = None

    @classmethod
    def from_ids(cls, users: Iterable[str], items: Iterable[str]) -> Clicks:
        """Build the matrix from two parallel columns of raw ids."""
        rows, user_ids = _number(users)
        columns, item_ids = _number(items)
        return cls(binary_matrix(rows, columns, (len(user_ids), len(item_ids))), user_ids, item_ids)

    def __len__(self) -> int:
        return self.matrix.nnz

    def __repr__(self) -> str:
        return f"Clicks({len(self):,} clicks, {self.n_users:,} users, {self.n_items:,} items)"

    @property
    def n_users(self) -> int:
        return self.matrix.shape[0]

    @property
    def n_items(self) -> int:
        return self.matrix.shape[1]

    @property
    def density(self) -> float:
        """The share of the matrix's cells that hold a click."""
        return len(self) / (self.n_users * self.n_items)

    @property
    def user_degrees(self) -> Indices:
        """Each user's number of clicks."""
        return np.diff(self.matrix.indptr)

    @property
    def item_degrees(self) -> Indices:
        """Each item's number of clicks."""
        return np.bincount(self.matrix.indices, minlength=self.n_items)

    def pairs(self) -> tuple[Indices, Indices]:
        """The row and the column of every click, in row order."""
        rows = np.arange(self.n_users, dtype=self.matrix.indices.dtype)
        return np.repeat(rows, self.user_degrees), self.matrix.indices

    def select(self, keep: Mask) -> Clicks:
        """Only the clicks marked in `keep`, which follows `pairs()`. All ids stay."""
        X = self.matrix
        matrix = csr_matrix((keep.astype(X.dtype), X.indices.copy(), X.indptr.copy()), X.shape)
        matrix.eliminate_zeros()
        return replace(self, matrix=matrix)

    def restrict(self, rows: Indices, columns: Indices) -> Clicks:
        """A smaller data set of only these users and items, given in ascending order."""
        return Clicks(
            self.matrix[rows][:, columns],
            self.users[rows],
            self.items[columns],
            None if self.dislikes is None else self.dislikes[rows][:, columns],
            None if self.follows is None else self.follows[rows][:, rows],
        )

    def to_frame(self) -> pd.DataFrame:
        """The whole matrix as a labelled table. For small examples only."""
        return pd.DataFrame(self.matrix.toarray().astype(int), self.users, self.items)


def _number(ids: Iterable[str]) -> tuple[Indices, pd.Index]:
    """Each id's position among the distinct ids, and those ids."""
    if isinstance(ids, pd.Categorical):  # as read from a file, and numbered already
        codes, distinct = ids.codes, ids.categories
    else:
        codes, distinct = pd.factorize(pd.Series(ids))
    used = np.zeros(len(distinct), bool)
    used[codes] = True
    ordered = in_id_order(distinct[used].tolist())
    return ordered.get_indexer(distinct).astype(np.int32)[codes], ordered
