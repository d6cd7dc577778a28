"""A low-pass filter on the click graph, with no training loop (after Shen et al. 2021)."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_matrix

from recsys_utils.data import Clicks
from recsys_utils.models.base import Cost, FactorModel, float_bytes, float_type
from recsys_utils.models.degrees import relative_degrees, scaled
from recsys_utils.system.arrays import Floats
from recsys_utils.system.threads import blocks, in_parallel

ROUNDS = 4
SPARE = 8  # extra directions, so that the last ones wanted converge too


def leading_directions(A: csr_matrix, rank: int, seed: int) -> tuple[Floats, Floats]:
    """About the `rank` largest eigenvalues of AᵀA, and their eigenvectors as columns.

    This is a randomised SVD. At a rank of 1,000 it is several times as fast as scikit-learn's,
    as it keeps all cores busy and needs no QR or LU step.
    """
    At = A.T.tocsr()
    Y = np.random.default_rng(seed).standard_normal((A.shape[0], rank + SPARE), dtype=A.dtype)
    for _ in range(ROUNDS):
        Y = _principal_axes(_times(A, _times(At, Y)))[1]
    values, vectors = _principal_axes(_times(At, Y))
    return values[-rank:], np.ascontiguousarray(vectors[:, -rank:])


def _principal_axes(Y: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues of YᵀY, and orthonormal columns that span Y. Empty directions are dropped."""
    values, vectors = np.linalg.eigh((Y.T @ Y).astype(float))
    real = values > values[-1] * 10 * np.finfo(Y.dtype).eps
    return values[real], Y @ (vectors[:, real] / np.sqrt(values[real])).astype(Y.dtype)


def _times(A: csr_matrix, Y: Floats) -> Floats:
    """`A @ Y` in bands of columns, which stay in the cache and share out over the cores."""
    product = np.empty((A.shape[0], Y.shape[1]), Y.dtype)
    in_parallel(lambda band: np.copyto(product[:, band], A @ Y[:, band]), blocks(Y.shape[1], 64))
    return product


@dataclass
class Spectral(FactorModel):
    """Keeps the `rank` smoothest patterns in a user's clicks, weighted by eigenvalue ** `power`."""

    name = "spectral"
    search = {
        "rank": (2, 4, 8, 16, 32, 64, 128, 256, 512, 1024),
        "power": (0, 0.25, 0.5, 1, 2),
    }
    rank: int = 32
    power: float = 0.25
    seed: int = 0

    def suited_to(self, clicks: Clicks) -> Self:
        return replace(self, rank=self.nearest("rank", min(clicks.matrix.shape) / 32))

    def fit(self, clicks: Clicks) -> Self:
        self.check_memory(clicks)
        dtype = float_type(clicks)
        root_u = relative_degrees(clicks.user_degrees, 0.5)
        root_i = relative_degrees(clicks.item_degrees, 0.5)
        N = scaled(clicks.matrix, 1 / root_u, 1 / root_i).astype(dtype)
        eigenvalues, V = leading_directions(N, min(self.rank, *N.shape), self.seed)
        self.user_factors = _times(N, V)
        self.user_factors *= ((eigenvalues / eigenvalues.max()) ** self.power).astype(dtype)
        V *= root_i[:, None].astype(dtype)
        self.item_factors = V
        return self

    def cost(self, clicks: Clicks) -> Cost:
        rank, rows = min(self.rank, *clicks.matrix.shape), clicks.n_users + clicks.n_items
        one_round = rank * (5e-10 * len(clicks) + 2e-11 * rows * rank + 1e-8 * rows)
        size = 40 * len(clicks) + 2.5 * float_bytes(clicks) * rows * rank
        return Cost((ROUNDS + 1) * one_round, size, per_user=1.5e-11 * rank * clicks.n_items)


@dataclass
class Trends(Spectral):
    """The same filter, held to the broadest patterns.

    It is weak alone, but it tells a learned blend how much of a score is mere general trend.
    """

    name = "trends"
    search = {}
    power: float = 1

    def suited_to(self, clicks: Clicks) -> Self:
        return replace(self, rank=max(Spectral().suited_to(clicks).rank // 4, 2))
