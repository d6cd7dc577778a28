"""Hiding edges from a graph, and pairing edges with negatives."""

from dataclasses import dataclass

import numpy as np

from recsys_utils.data.clicks import binary_matrix
from recsys_utils.data.graph import Graph, Relation
from recsys_utils.data.negatives import NegativeSampler
from recsys_utils.system.arrays import Indices
from recsys_utils.system.errors import UserError


@dataclass(frozen=True)
class EdgeSplit:
    """Two graphs that divide the edges of the relation `target`, and share all the others."""

    train: Graph
    held_out: Graph
    whole: Graph
    target: str


def hold_out_edges(graph: Graph, target: str, share: float = 0.2, seed: int = 0) -> EdgeSplit:
    """Hide a random `share` of the linked pairs, each with its duplicates and its reverse."""
    if not 0 < share < 1:
        raise UserError(f"The share of edges to hold out must lie between 0 and 1, not {share}.")
    pairs = pair_numbers(graph[target])
    count = pairs.max(initial=-1) + 1
    hidden = np.random.default_rng(seed).permutation(count)[pairs] < round(share * count)
    return EdgeSplit(graph.select(target, ~hidden), graph.select(target, hidden), graph, target)


def pair_numbers(edges: Relation) -> Indices:
    """Number the linked pairs from 0. Edges that would give each other away share a number."""
    u, v = edges.sources.astype(np.int64), edges.targets.astype(np.int64)
    if edges.source_type == edges.target_type:  # a friendship is often listed both ways
        u, v = np.minimum(u, v), np.maximum(u, v)
    return np.unique(u * (v.max(initial=0) + 1) + v, return_inverse=True)[1]


def sampler_for(graph: Graph, target: str) -> NegativeSampler:
    """A sampler of the nodes that a source is not linked to by the relation `target`."""
    edges = graph[target]
    return NegativeSampler(binary_matrix(edges.sources, edges.targets, graph.shape(target)))


def with_negatives(
    edges: Relation, sampler: NegativeSampler, k: int, rng: np.random.Generator
) -> tuple[Indices, Indices]:
    """Each edge's source, and its row of candidates: the true target, then `k` negatives."""
    if k < 1:
        raise UserError(f"Each edge needs at least one negative, not {k}.")
    kept, negatives = sampler.sample(edges.sources, k, rng)
    return edges.sources[kept], np.column_stack([edges.targets[kept], negatives])
