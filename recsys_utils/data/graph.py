"""A graph with several types of node and several named relations between them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, sparray

from recsys_utils.data.clicks import Clicks
from recsys_utils.system.arrays import Indices, Mask
from recsys_utils.system.errors import UserError

REVERSES = {"click": "clicked-by", "dislike": "disliked-by", "follow": "followed-by"}


@dataclass(frozen=True, eq=False)
class Relation:
    """Edge `e` runs from node `sources[e]` to node `targets[e]`. Each type counts from 0."""

    source_type: str
    target_type: str
    sources: Indices
    targets: Indices

    def __len__(self) -> int:
        return len(self.sources)

    def reversed(self) -> Relation:
        return Relation(self.target_type, self.source_type, self.targets, self.sources)

    def select(self, keep: Mask) -> Relation:
        return replace(
            self, sources=self.sources.compress(keep), targets=self.targets.compress(keep)
        )


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """The number of nodes of each type, and the edges of each relation.

    `reverses` names the mirror image of a relation, as in {"click": "clicked-by"}. A reverse is
    derived and never stored, so an edge that is removed cannot survive in it.
    """

    nodes: Mapping[str, int]
    edges: Mapping[str, Relation]
    reverses: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if len(self.relations) < len(self.edges) + len(self.reverses):
            raise UserError("Each relation and each reverse needs a name of its own.")
        for name, edges in self.edges.items():
            if len(edges.sources) != len(edges.targets):
                raise UserError(f"The relation {name!r} needs as many targets as sources.")
            self._check_ends(name, edges.source_type, edges.sources)
            self._check_ends(name, edges.target_type, edges.targets)

    @classmethod
    def from_clicks(cls, clicks: Clicks) -> Graph:
        """Users and items, joined by clicks, and by dislikes and follows where there are any."""
        edges = {"click": Relation("user", "item", *clicks.pairs())}
        if clicks.dislikes is not None:
            edges["dislike"] = Relation("user", "item", *clicks.dislikes.nonzero())
        if clicks.follows is not None:
            edges["follow"] = Relation("user", "user", *clicks.follows.nonzero())
        nodes = {"user": clicks.n_users, "item": clicks.n_items}
        return cls(nodes, edges, {name: REVERSES[name] for name in edges})

    def __repr__(self) -> str:
        nodes = ", ".join(f"{name} {count:,}" for name, count in self.nodes.items())
        edges = ", ".join(f"{name} {len(edges):,}" for name, edges in self.relations.items())
        return f"Graph(nodes: {nodes}; edges: {edges})"

    def __getitem__(self, name: str) -> Relation:
        return _look_up(self.relations, name)

    @cached_property
    def relations(self) -> dict[str, Relation]:
        """Every relation, reverses included."""
        mirrored = self.reverses.items()
        return {**self.edges, **{b: _look_up(self.edges, a).reversed() for a, b in mirrored}}

    def shape(self, name: str) -> tuple[int, int]:
        """How many nodes a relation could start at, and how many it could end at."""
        return self.nodes[self[name].source_type], self.nodes[self[name].target_type]

    def select(self, name: str, keep: Mask) -> Graph:
        """The graph with only the marked edges of one relation, and of its reverse."""
        stored = next((a for a, b in self.reverses.items() if b == name), name)
        return replace(self, edges={**self.edges, stored: self[stored].select(keep)})

    def adjacency(self, dtype: type[np.floating] = np.float64) -> dict[str, sparray]:
        """Each relation's normalised adjacency matrix, with a row for each receiving node."""
        A = {name: normalised(edges, self.shape(name), dtype) for name, edges in self.edges.items()}
        return A | {reverse: A[name].T for name, reverse in self.reverses.items()}

    def _check_ends(self, name: str, node_type: str, ends: Indices) -> None:
        if node_type not in self.nodes:
            raise UserError(f"The relation {name!r} needs nodes of the type {node_type!r}.")
        count = self.nodes[node_type]
        if ends.dtype.kind not in "iu" or (len(ends) and not 0 <= ends.min() <= ends.max() < count):
            raise UserError(
                f"The relation {name!r} must number its {node_type!r} nodes with whole numbers "
                f"from 0 to {count - 1}."
            )


def normalised(edges: Relation, shape: tuple[int, int], dtype: type[np.floating]) -> sparray:
    """`A[v, u]` is the number of edges from u to v, divided by √(out(u) in(v))."""
    u, v = edges.sources, edges.targets
    out_degree, in_degree = np.bincount(u), np.bincount(v)
    weights = 1 / np.sqrt(out_degree[u] * in_degree[v], dtype=dtype)
    return csr_array((weights, (u, v)), shape=shape).T  # repeated edges add up


def _look_up(relations: Mapping[str, Relation], name: str) -> Relation:
    if name not in relations:
        raise UserError(f"The graph has no relation {name!r}. It has: {', '.join(relations)}.")
    return relations[name]
