"""EASE: predict each item's column from all the other columns, in closed form (Steck 2019)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy  # its linalg loads on first use, which keeps `recsys score` quick
from scipy.sparse import csr_matrix

from recsys_utils.data import Clicks
from recsys_utils.models.base import Cost, Recommender, float_bytes, float_type
from recsys_utils.models.degrees import relative_degrees, scaled
from recsys_utils.system.arrays import Floats, Indices
from recsys_utils.system.threads import blocks, in_parallel


def item_weights(Z: csr_matrix) -> Floats:
    """The B with a zero diagonal that minimises |Z - Z B|² + |B|²."""
    B = inverse_of_gram(Z)
    B /= -B.diagonal()
    np.fill_diagonal(B, 0)
    return B


def inverse_of_gram(Z: csr_matrix) -> Floats:
    """(ZᵀZ + I)⁻¹, built a band of rows at a time and inverted in place."""
    n = Z.shape[1]
    gram, Zt = np.empty((n, n), Z.dtype), Z.T.tocsr()
    in_parallel(lambda rows: (Zt[rows] @ Z).toarray(out=gram[rows]), blocks(n, 512))
    gram[np.diag_indices(n)] += 1
    # LAPACK overwrites column-major arrays only, and the matrix equals its transpose.
    inverse = scipy.linalg.inv(gram.T, overwrite_a=True, check_finite=False, assume_a="pos")
    return inverse if inverse.flags.c_contiguous else inverse.T


@dataclass
class EASE(Recommender):
    """With `scaling=0` and `damping=0` this is the model of the paper.

    An item's L2 weight grows with its degree to the power `scaling`, and a user's row counts for
    less by its degree to the power `damping`. Both fold into one rescaled matrix, Z.
    """

    name = "ease"
    search = {
        "l2": (3, 6, 12, 25, 50, 80, 120, 180, 270, 400, 600, 1000, 2000, 4000),
        "scaling": (0, 0.25, 0.5, 0.75, 1),
        "damping": (0, 0.25, 0.5, 0.75, 1),
    }
    l2: float = 120
    scaling: float = 0.5
    damping: float = 0.25

    def fit(self, clicks: Clicks) -> Self:
        self.B = self.K = np.empty(0)  # lets go of an earlier fit's gigabytes
        self.check_memory(clicks)
        self.row_scale = relative_degrees(clicks.user_degrees, -self.damping / 2)
        self.column_scale = (self.l2 * relative_degrees(clicks.item_degrees, self.scaling)) ** -0.5
        self.Z = scaled(clicks.matrix, self.row_scale, self.column_scale).astype(float_type(clicks))
        self.by_items = clicks.n_items <= clicks.n_users
        if self.by_items:
            self.B = item_weights(self.Z)
        else:
            self._solve_by_users()
        return self

    def _solve_by_users(self) -> None:
        """With K = (ZZᵀ + I)⁻¹, Woodbury's identity gives (ZᵀZ + I)⁻¹ = I - ZᵀKZ.

        So Z B = Z - K Z / diag(I - ZᵀKZ), and no items x items matrix is ever built.
        """
        Zt = self.Z.T.tocsr()
        self.K = inverse_of_gram(Zt)

        def leverage(items: slice) -> Floats:
            return np.asarray(Zt[items].multiply(Zt[items] @ self.K).sum(axis=1)).ravel()

        self.diagonal = 1 - np.concatenate(in_parallel(leverage, blocks(Zt.shape[0], 512)))

    def scores(self, users: Indices) -> Floats:
        Z = self.Z[users]
        ZB = Z @ self.B if self.by_items else Z.toarray() - self.K[users] @ self.Z / self.diagonal
        ZB /= self.column_scale.astype(ZB.dtype)
        ZB /= self.row_scale[users, None].astype(ZB.dtype)
        return ZB

    def cost(self, clicks: Clicks) -> Cost:
        side, width = min(clicks.matrix.shape), float_bytes(clicks)
        seconds = width * (2.5e-12 * side**3 + 1e-10 * side * len(clicks))
        by_items = clicks.n_items <= clicks.n_users
        per_user = 1e-10 * width * len(clicks) * (side / clicks.n_users if by_items else 1)
        return Cost(seconds, 1.1 * width * side**2 + 40 * len(clicks), per_user)
