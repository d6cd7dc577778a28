"""Hiding some clicks, so that a model can be judged on clicks that it never saw."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from recsys_utils.data.clicks import Clicks
from recsys_utils.system.arrays import Indices, Mask


@dataclass(frozen=True)
class Split:
    """Two disjoint sets of clicks over the same users and items."""

    train: Clicks
    held_out: Clicks

    @property
    def users(self) -> Indices:
        """The rows that can be judged: users with at least one held-out click."""
        return np.flatnonzero(self.held_out.user_degrees)

    def with_at_most(self, users: int, seed: int = 0) -> Split:
        """Judge only a random sample of the users. Training stays as it is."""
        sample = np.random.default_rng(seed).permutation(self.users)[:users]
        return Split(self.train, self.held_out.select(np.isin(self.held_out.pairs()[0], sample)))


def hold_out(clicks: Clicks, share: float = 0.2, seed: int = 0) -> Split:
    """Hide a random `share` of the clicks. Every user keeps at least one to learn from."""
    rng = np.random.default_rng(seed)
    hideable = ~_one_click_each(clicks, rng)
    choices = int(hideable.sum())
    count = min(max(round(share * len(clicks)), 1), choices)
    hidden = np.zeros(len(clicks), bool)
    hidden[hideable] = _random_subset(choices, count, rng)
    return Split(train=clicks.select(~hidden), held_out=clicks.select(hidden))


def folds(clicks: Clicks, count: int, share: float = 0.2, seed: int = 0) -> list[Split]:
    """`count` splits that each hide another `share` of the clicks, so none is judged twice."""
    rng = np.random.default_rng(seed)
    hideable = ~_one_click_each(clicks, rng)
    fold_of_click = rng.random(len(clicks)) // share
    masks = [hideable & (fold_of_click == fold) for fold in range(count)]
    return [Split(clicks.select(~hidden), clicks.select(hidden)) for hidden in masks]


def _one_click_each(clicks: Clicks, rng: np.random.Generator) -> Mask:
    active = np.flatnonzero(clicks.user_degrees)
    chosen = np.zeros(len(clicks), bool)
    chosen[clicks.matrix.indptr[active] + rng.integers(clicks.user_degrees[active])] = True
    return chosen


def _random_subset(size: int, count: int, rng: np.random.Generator) -> Mask:
    """Mark exactly `count` of `size` places. Unlike a shuffle, this reads memory in order."""
    if count == 0:
        return np.zeros(size, bool)
    lots = rng.random(size)
    return lots <= np.partition(lots, count - 1)[count - 1]
