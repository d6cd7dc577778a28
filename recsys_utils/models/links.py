"""Link prediction: score edges against negatives, and train a network to tell them apart."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, repeat
from typing import NamedTuple

import numpy as np

from recsys_utils.data.graph import Graph, Relation
from recsys_utils.data.graph_splits import pair_numbers, sampler_for, with_negatives
from recsys_utils.models.convolution import Adjacency, Network, Vectors
from recsys_utils.models.losses import Loss, margin
from recsys_utils.models.optimisers import Adam
from recsys_utils.models.pairs import Pairs
from recsys_utils.system.arrays import Floats, Indices
from recsys_utils.system.errors import UserError


class Step(NamedTuple):
    """One step of training: pass messages along one graph, and predict some edges."""

    messages: Graph
    A: Adjacency  # of `messages`
    edges: Relation


def link_loss(
    E: Vectors, edges: Relation, sources: Indices, candidates: Indices, loss: Loss
) -> tuple[float, Vectors]:
    """The loss of the dot-product predictor, and its gradient for the embeddings."""
    dE = {t: np.zeros_like(E[t]) for t in E}
    if not len(sources):
        return 0.0, dE
    P, Q = E[edges.source_type], E[edges.target_type]
    pairs = Pairs(sources, candidates)
    value, slopes = loss(pairs.scores(P, Q))
    dP, dQ = pairs.backward(P, Q, slopes)
    dE[edges.source_type] += dP
    dE[edges.target_type] += dQ  # added, since both ends may be of one type
    return value, dE


def gradients_of(
    network: Network, step: Step, sources: Indices, candidates: Indices, loss: Loss
) -> tuple[float, list[Floats]]:
    """Forwards from the inputs to the loss, and backwards from the loss to every parameter."""
    H, E = network.forward(step.messages, step.A)
    value, dE = link_loss(E, step.edges, sources, candidates, loss)
    return value, network.backward(step.messages, step.A, H, dE)


def train_links(
    network: Network,
    graph: Graph,
    target: str,
    loss: Loss = margin,
    k: int = 5,
    rate: float | Sequence[float] = 0.001,
    parts: int = 1,
    seed: int = 0,
) -> Iterator[float]:
    """Teach `network` to predict the relation `target`. Yields each epoch's loss, without end."""
    rng, sampler = np.random.default_rng(seed), sampler_for(graph, target)
    adam = Adam(network.parameters, rate)
    for epoch in epochs_of(graph, target, parts, network.dtype, rng):
        values = []
        for step in epoch:
            sources, candidates = with_negatives(step.edges, sampler, k, rng)
            value, gradients = gradients_of(network, step, sources, candidates, loss)
            adam.step(gradients)
            values.append(value)
        yield float(np.mean(values))


def epochs_of(
    graph: Graph, target: str, parts: int, dtype: type[np.floating], rng: np.random.Generator
) -> Iterator[Iterable[Step]]:
    """The steps of each epoch. Every edge of `target` is predicted in exactly one of them.

    With one part, the edges to predict also carry messages. With more, the edges are dealt into
    `parts`, and each part is predicted from the others, as held-out edges will be.
    """
    if parts < 1:
        raise UserError(f"parts must be 1 or more, not {parts}.")
    if parts == 1:
        return repeat([Step(graph, graph.adjacency(dtype), graph[target])])
    pairs = pair_numbers(graph[target])

    def deal() -> Iterator[Step]:
        part_of_edge = (rng.permutation(pairs.max(initial=-1) + 1) % parts)[pairs]
        for part in range(parts):
            messages = graph.select(target, part_of_edge != part)
            edges = graph[target].select(part_of_edge == part)
            yield Step(messages, messages.adjacency(dtype), edges)

    return (deal() for _ in count())
