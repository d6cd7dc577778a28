"""Adding up several models' scores, once they are on one scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from recsys_utils.data import Clicks
from recsys_utils.models.base import Model, as_floats
from recsys_utils.system.arrays import Floats, Indices


def z_scores(scores: Floats) -> Floats:
    """Each row shifted to a mean of 0 and scaled to a standard deviation of 1."""
    z = scores - scores.mean(axis=1, keepdims=True)
    spread = np.sqrt(np.einsum("ui,ui->u", z, z) / z.shape[1])
    z /= np.where(spread > 0, spread, 1)[:, None]
    return z


@dataclass
class Blend:
    """The weighted sum of any models' z-scores. Without `weights` they count equally."""

    name = "blend"
    members: Sequence[Model]
    weights: Sequence[float] | None = None

    def fit(self, clicks: Clicks) -> Self:
        for member in self.members:
            member.fit(clicks)
        return self

    def scores(self, users: Indices) -> Floats:
        return self.combine([z_scores(as_floats(model.scores(users))) for model in self.members])

    def combine(self, each_z: Sequence[Floats]) -> Floats:
        weights = [1.0] * len(each_z) if self.weights is None else self.weights
        total = np.zeros(each_z[0].shape, np.result_type(*each_z))
        for weight, z in zip(weights, each_z, strict=True):
            total += z if weight == 1 else weight * z
        return total
