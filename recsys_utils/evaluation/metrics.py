"""Precision, Recall and NDCG at k, for each user.

`hits[u, r]` says whether user u's item at rank r + 1 is a held-out click, and `relevant[u]` is
how many held-out clicks the user has.
"""

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix

from recsys_utils.system.arrays import Floats, Indices, Mask

METRICS = ["precision", "recall", "ndcg"]


def precision(hits: Mask, k: int) -> Floats:
    """The share of the k places that hold a hit."""
    return hits.sum(axis=1) / k


def recall(hits: Mask, relevant: Indices) -> Floats:
    """The share of the held-out clicks that the list found."""
    return hits.sum(axis=1) / relevant


def ndcg(hits: Mask, relevant: Indices, k: int) -> Floats:
    """Hits discounted by rank, as a share of what a perfect list would earn."""
    discounts = 1 / np.log2(np.arange(1, k + 1) + 1)
    dcg = (hits * discounts[: hits.shape[1]]).sum(axis=1)
    ideal = discounts.cumsum()[np.minimum(relevant, k) - 1]
    return dcg / ideal


def find_hits(lists: Indices, held_out: csr_matrix) -> Mask:
    """Which entries of `lists` are in the same row of `held_out`. Negative entries are misses."""
    hits = np.zeros(lists.shape, bool)
    listed = lists >= 0
    if listed.any():
        hits[listed] = np.asarray(held_out[listed.nonzero()[0], lists[listed]]).ravel() > 0
    return hits


def measure(lists: Indices, held_out: csr_matrix, k: int) -> pd.DataFrame:
    """All three metrics for each list. Every row of `held_out` must hold a click."""
    hits, relevant = find_hits(lists, held_out), held_out.getnnz(axis=1)
    values = [precision(hits, k), recall(hits, relevant), ndcg(hits, relevant, k)]
    return pd.DataFrame(dict(zip(METRICS, values, strict=True)))
