"""Dot-product scores for listed (user, item) pairs, and the gradient back through them.

`users` has one entry for each example. `items` has a row for each example, with a column for
each item that the user is paired with: say the click first, and its negatives after it.
"""

import numpy as np
from scipy.sparse import coo_array

from recsys_utils.system.arrays import Floats, Indices
from recsys_utils.system.threads import blocks

CACHE_FLOATS = 1 << 15
# One dense product beats visiting the pairs when it has at most this many cells for each pair.
# The bound also keeps memory in proportion to the pairs.
CELLS_PER_PAIR = 8


def pair_scores(P: Floats, Q: Floats, users: Indices, items: Indices) -> Floats:
    """`scores[e, j] = P[users[e]] · Q[items[e, j]]`."""
    if len(P) * len(Q) <= CELLS_PER_PAIR * items.size:
        return (P @ Q.T).take(items + np.int64(len(Q)) * users[:, None])
    scores = np.empty(items.shape, P.dtype)
    # A few examples at a time, so that the gathered vectors stay in the CPU's cache.
    for block in blocks(len(users), CACHE_FLOATS // (items.shape[1] * P.shape[1])):
        p, q = P.take(users[block], axis=0), Q.take(items[block], axis=0)
        np.einsum("ef,ejf->ej", p, q, out=scores[block])
    return scores


def pair_gradients(
    P: Floats, Q: Floats, users: Indices, items: Indices, slopes: Floats
) -> tuple[Floats, Floats]:
    """The loss's gradient for P and for Q, from `slopes`: its derivative for each pair's score."""
    cells = (np.broadcast_to(users[:, None], items.shape).ravel(), items.ravel())
    G = coo_array((slopes.ravel(), cells), shape=(len(P), len(Q)))
    if len(P) * len(Q) <= CELLS_PER_PAIR * items.size:
        G = G.toarray()
    return G @ Q, G.T @ P
