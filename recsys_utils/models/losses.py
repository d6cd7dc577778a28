"""Losses for link prediction.

Each takes `scores`, with a row for each edge: the edge's own score, then those of its negatives.
Each returns the loss and the slopes: the loss's derivative for every one of those scores.
"""

from collections.abc import Callable

import numpy as np

from recsys_utils.system.arrays import Floats

Loss = Callable[[Floats], tuple[float, Floats]]


def margin(scores: Floats) -> tuple[float, Floats]:
    """The mean of max(0, 1 - pos + neg): an edge should beat each of its own negatives by 1."""
    pos, neg = scores[:, :1], scores[:, 1:]  # for N edges, shapes (N, 1) and (N, k)
    shortfall = np.maximum(1 - pos + neg, 0)
    d_neg = (shortfall > 0).astype(neg.dtype) / neg.size
    return float(shortfall.mean()), _with_edge_slopes(d_neg)


def bpr(scores: Floats) -> tuple[float, Floats]:
    """The mean of -log σ(pos - neg): a smooth margin, which is never quite satisfied."""
    pos, neg = scores[:, :1], scores[:, 1:]
    d_neg = sigmoid(neg - pos) / neg.size
    return float(softplus(neg - pos).mean()), _with_edge_slopes(d_neg)


def cross_entropy(scores: Floats) -> tuple[float, Floats]:
    """One mean over all scores: -log σ(pos) for an edge, and -log(1 - σ(neg)) for a negative."""
    labels = np.zeros_like(scores)
    labels[:, 0] = 1
    errors = softplus(scores) - labels * scores  # both logarithms, in a form that cannot overflow
    return float(errors.mean()), (sigmoid(scores) - labels) / scores.size


def sigmoid(x: Floats) -> Floats:
    """σ(x) = 1 / (1 + exp(-x)). This form is several times as fast as SciPy's `expit`."""
    return 0.5 + 0.5 * np.tanh(0.5 * x)


def softplus(x: Floats) -> Floats:
    """log(1 + exp(x)), which is -log σ(-x)."""
    return np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x)))


def _with_edge_slopes(d_neg: Floats) -> Floats:
    """In a loss of neg - pos alone, raising an edge is the same as lowering all its negatives."""
    return np.column_stack([-np.einsum("ej->e", d_neg), d_neg])
