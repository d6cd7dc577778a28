"""Made-up graphs at the sizes of DGL's link-prediction tutorial: one random, one with a pattern."""

import numpy as np

from recsys_utils.data.graph import REVERSES, Graph, Relation
from recsys_utils.system.arrays import Floats, Indices

NODES = {"user": 1000, "item": 500}
EDGES = {"follow": ("user", 3000), "click": ("item", 5000), "dislike": ("item", 500)}


def random_graph(seed: int = 0) -> Graph:
    """The tutorial's graph: both ends of every edge are drawn at random."""
    return planted_graph(loyalty=0, seed=seed)


def planted_graph(communities: int = 10, loyalty: float = 0.98, seed: int = 0) -> Graph:
    """The same sizes, but a `loyalty` share of the edges obey a rule, and only the rest are random.

    Users follow and click within their own community, and dislike the items of the next one.
    """
    rng = np.random.default_rng(seed)
    edges = {}
    for name, (target_type, count) in EDGES.items():
        sources = rng.integers(NODES["user"], size=count)
        anywhere = rng.integers(NODES[target_type], size=count)
        wanted = community_of(sources + (name == "dislike"), communities)
        by_rule = wanted + communities * rng.integers(NODES[target_type] // communities, size=count)
        targets = np.where(rng.random(count) < loyalty, by_rule, anywhere)
        edges[name] = Relation("user", target_type, sources, targets)
    return Graph(NODES, edges, REVERSES)


def community_of(nodes: Indices, communities: int = 10) -> Indices:
    """The community that `planted_graph` puts each node in. No model is told."""
    return nodes % communities


def random_features(graph: Graph, width: int, seed: int = 0) -> dict[str, Floats]:
    """`width` standard normal numbers for each node. They say nothing but which node it is."""
    rng = np.random.default_rng(seed)
    return {name: rng.normal(size=(count, width)) for name, count in graph.nodes.items()}
