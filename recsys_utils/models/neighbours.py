"""Models that let other users vote: those with similar clicks, or one's friends."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from recsys_utils.data import Clicks
from recsys_utils.models.base import Cost, Recommender, float_type
from recsys_utils.models.degrees import scaled
from recsys_utils.system.arrays import Floats, Indices


@dataclass
class Neighbours(Recommender):
    """Other users vote for their clicks, with a weight of cosine similarity ** `sharpness`."""

    name = "neighbours"
    search = {"sharpness": (1, 2, 3, 4, 6), "rarity": (0, 0.15, 0.3, 0.5)}
    sharpness: float = 3
    rarity: float = 0.15  # how much more it means to share an item that few have clicked

    def fit(self, clicks: Clicks) -> Self:
        self.X = clicks.matrix.astype(float_type(clicks))
        weights = np.maximum(clicks.item_degrees, 1) ** -float(self.rarity)
        lengths = np.sqrt(self.X @ weights**2)
        self.unit = scaled(self.X, 1 / np.maximum(lengths, 1e-9), weights).astype(self.X.dtype)
        self.unit_t = self.unit.T.tocsr()
        return self

    def scores(self, users: Indices) -> Floats:
        similarity = self.unit[users] @ self.unit_t
        similarity.data[similarity.indices == np.repeat(users, similarity.getnnz(axis=1))] = 0
        similarity.data **= self.sharpness
        return (similarity @ self.X).toarray()

    def cost(self, clicks: Clicks) -> Cost:
        meetings = np.square(clicks.item_degrees, dtype=float).sum() / clicks.n_users
        votes = min(meetings / clicks.n_users, 1) * len(clicks)
        return Cost(5e-8 * len(clicks), 48 * len(clicks), per_user=5e-9 * (meetings + votes))


@dataclass
class Friends(Recommender):
    """An item scores the number of people whom the user follows that clicked it."""

    name = "friends"

    def fit(self, clicks: Clicks) -> Self:
        self.clicks = clicks
        return self

    def scores(self, users: Indices) -> Floats:
        if self.clicks.follows is None:
            return np.zeros((len(users), self.clicks.n_items))
        return (self.clicks.follows[users] @ self.clicks.matrix).toarray()

    def cost(self, clicks: Clicks) -> Cost:
        return Cost(seconds=0, bytes=0)
