"""Two popular ways to evaluate wrongly. Lesson 04 runs them to show what goes wrong."""

import numpy as np

from recsys_utils.data import NegativeSampler, Split
from recsys_utils.models.base import Model


def flawed_precision(model: Model, split: Split, k: int = 10) -> float:
    """Of each user's (at most k) best-scored held-out clicks, the share predicted at 4 or more."""
    shares = []
    for user, scores in zip(split.users, model.scores(split.users), strict=True):
        predictions = np.sort(scores[split.held_out.matrix[user].indices])[::-1][:k]
        shares.append(np.mean(predictions >= 4))
    return float(np.mean(shares))


def sampled_ndcg(
    model: Model, split: Split, rivals: int = 100, k: int = 10, seed: int = 0
) -> float:
    """NDCG@k when each held-out click competes with a few random blanks, not the catalogue."""
    users, items = split.held_out.pairs()
    sampler = NegativeSampler(split.train.matrix + split.held_out.matrix)
    kept, blanks = sampler.sample(users, rivals, np.random.default_rng(seed))
    users, items = users[kept, None], items[kept, None]
    scores = model.scores(np.arange(split.train.n_users))
    ranks = 1 + (scores[users, blanks] >= scores[users, items]).sum(axis=1)
    gains = (ranks <= k) / np.log2(ranks + 1)
    totals, counts = np.bincount(users.ravel(), gains), np.bincount(users.ravel())
    return float(np.mean(totals[counts > 0] / counts[counts > 0]))
