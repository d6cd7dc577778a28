"""Time one R-GCN training epoch beside PyTorch Geometric, on one thread, in 32-bit floats.

    pip install torch torch_geometric        # optional: without them, only the kit is timed
    python benchmarks/rgcn_epoch.py [DATA_FOLDER]

An epoch draws 5 negatives for each click, runs both layers forwards and backwards under the margin
loss, and takes an Adam step. Both sides start from the same weights, and must agree on the
embeddings before they are timed. PyTorch Geometric's negatives are not checked against the clicks,
which spares it some work.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from recsys_utils.data import load_folder
from recsys_utils.data.graph import Graph
from recsys_utils.data.graph_examples import random_features, random_graph
from recsys_utils.models.convolution import Layer, Network
from recsys_utils.models.links import train_links
from recsys_utils.system.errors import UserError

K = 5
ROUNDS, EPOCHS_A_ROUND = 9, 5
MOST_DENSE_CELLS = 1e8
OURS = "This kit"


def new_network(graph: Graph, widths: tuple[int, int, int], learn_inputs: bool) -> Network:
    inputs = {t: X.astype(np.float32) for t, X in random_features(graph, widths[0]).items()}
    return Network(graph, inputs, widths[1:], learn_inputs)


def pyg_epoch(graph: Graph, network: Network, sparse: bool, dense_scores: bool) -> Callable:
    """The same model in PyTorch Geometric, with its normalisation worked out in advance."""
    import torch
    from torch_geometric.nn import HeteroConv, SimpleConv

    class Convolution(torch.nn.Module):
        """GCNConv takes no bipartite graph, so this puts the weights round a SimpleConv."""

        def __init__(self, layer: Layer, r: str) -> None:
            super().__init__()
            self.W, self.b = (torch.nn.Parameter(torch.tensor(part[r])) for part in layer)
            self.add_up = SimpleConv("sum")

        def forward(self, x: Any, edge_index: Any, edge_weight: Any = None) -> Any:
            senders, receivers = x if isinstance(x, tuple) else (x, x)
            if self.W.shape[0] < self.W.shape[1]:  # send whichever vectors are narrower
                return self.add_up((senders, receivers), edge_index, edge_weight) @ self.W + self.b
            return self.add_up((senders @ self.W, receivers), edge_index, edge_weight) + self.b

    keys = {r: (e.source_type, r, e.target_type) for r, e in graph.relations.items()}
    edges, weights = {}, {}
    for r, matrix in graph.adjacency(np.float32).items():
        A = matrix.tocsr()
        if sparse:
            parts = (torch.tensor(part) for part in (A.indptr, A.indices, A.data))
            edges[keys[r]] = torch.sparse_csr_tensor(*parts, A.shape, check_invariants=True)
        else:
            edges[keys[r]] = torch.tensor(np.array(A.tocoo().coords[::-1])).long()
            weights[keys[r]] = torch.tensor(A.data)
    weighted = {} if sparse else {"edge_weight_dict": weights}
    first, second = (
        HeteroConv({key: Convolution(layer, r) for r, key in keys.items()})
        for layer in (network.first, network.second)
    )
    X = {t: torch.tensor(x, requires_grad=network.learn_inputs) for t, x in network.inputs.items()}
    learned = [x for x in X.values() if x.requires_grad]
    adam = torch.optim.Adam([*learned, *first.parameters(), *second.parameters()], fused=True)
    users, items = (
        torch.tensor(x).long() for x in (graph["click"].sources, graph["click"].targets)
    )
    n_items = graph.nodes["item"]

    def embed() -> Any:
        H = {t: Z.relu() for t, Z in first(X, edges, **weighted).items()}
        return second(H, edges, **weighted)

    def epoch() -> float:
        candidates = torch.column_stack([items, torch.randint(n_items, (len(users), K))])
        E = embed()
        if dense_scores:
            cells = (users[:, None] * n_items + candidates).ravel()
            scores = (E["user"] @ E["item"].T).ravel().index_select(0, cells).view(-1, K + 1)
        else:
            Q = E["item"].index_select(0, candidates.ravel()).view(len(users), K + 1, -1)
            scores = (E["user"].index_select(0, users)[:, None] * Q).sum(-1)
        loss = (1 - scores[:, :1] + scores[:, 1:]).relu().mean()
        adam.zero_grad()
        loss.backward()
        adam.step()
        return loss.item()

    for t, ours in network.embed(graph).items():
        np.testing.assert_allclose(embed()[t].detach(), ours, atol=1e-4)
    return epoch


def contenders(graph: Graph, network: Network) -> dict[str, Callable]:
    epochs: dict[str, Callable] = {OURS: train_links(network, graph, "click", k=K).__next__}
    if not find_spec("torch_geometric"):
        return epochs
    import torch

    torch.set_num_threads(1)
    warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")
    for sparse, dense_scores in product([False, True], repeat=2):
        if not dense_scores or np.prod(graph.shape("click")) <= MOST_DENSE_CELLS:
            messages = "sparse matrix" if sparse else "edge list"
            scores = "dense product" if dense_scores else "gathered pairs"
            name = f"PyTorch Geometric: {messages}, {scores}"
            epochs[name] = pyg_epoch(graph, network, sparse, dense_scores)
    return epochs


def milliseconds(epochs: dict[str, Callable]) -> dict[str, float]:
    """Each one's median time. They take turns, so that a busy moment hits them all alike."""
    times: dict[str, list[float]] = {name: [] for name in epochs}
    with threadpool_limits(1):
        for _, (name, epoch) in product(range(ROUNDS), epochs.items()):
            epoch()  # warms the caches
            start = time.process_time()
            for _ in range(EPOCHS_A_ROUND):
                epoch()
            times[name].append(1000 * (time.process_time() - start) / EPOCHS_A_ROUND)
    return {name: float(np.median(values)) for name, values in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", nargs="?", type=Path, default=Path(__file__).parents[1] / "data")
    try:
        clicks = load_folder(parser.parse_args().data).clicks
    except UserError as error:
        parser.error(str(error))
    real = Graph.from_clicks(replace(clicks, dislikes=None, follows=None))
    cases = {
        "Tutorial, 10 → 20 → 5": (random_graph(), (10, 20, 5), False),
        f"{len(clicks):,} clicks, 64 wide": (real, (64, 64, 64), True),
    }
    print("| graph | implementation | ms an epoch | times the kit's |\n|---|---|--:|--:|")
    for label, (graph, widths, learn_inputs) in cases.items():
        times = milliseconds(contenders(graph, new_network(graph, widths, learn_inputs)))
        for name in sorted(times, key=times.__getitem__):
            print(f"| {label} | {name} | {times[name]:.1f} | {times[name] / times[OURS]:.2f} |")
    if not find_spec("torch_geometric"):
        print("\nTo time PyTorch Geometric too: pip install torch torch_geometric")


if __name__ == "__main__":
    main()
