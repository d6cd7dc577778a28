"""The R-GCN against values that DGL 2.1.0 computed in float64 (rgcn_reference.json).

The graph has duplicate edges, self-follows and an isolated user. DGL ran two HeteroGraphConv layers
of default GraphConv modules, summed by node type, with a dot-product score.
"""

import json
from pathlib import Path

import numpy as np
import pytest

from recsys_utils.data.graph import REVERSES, Graph, Relation
from recsys_utils.models.convolution import Layer, Network, convolve
from recsys_utils.models.links import Step, gradients_of
from recsys_utils.models.losses import cross_entropy, margin
from recsys_utils.models.optimisers import Adam
from recsys_utils.models.pairs import Pairs

DGL = json.loads(Path(__file__).with_name("rgcn_reference.json").read_text(encoding="utf-8"))
USERS = np.array(DGL["relations"]["click"]["src"])
CANDIDATES = np.column_stack([DGL["relations"]["click"]["dst"], DGL["negatives"]])


@pytest.fixture(params=["derived reverses", "listed reverses"])
def graph(request):
    edges = {
        name: Relation(r["src_type"], r["dst_type"], np.array(r["src"]), np.array(r["dst"]))
        for name, r in DGL["relations"].items()
    }
    if request.param == "listed reverses":
        return Graph(DGL["num_nodes"], edges)
    return Graph(DGL["num_nodes"], {name: edges[name] for name in REVERSES}, REVERSES)


def network_with(graph, values):
    network = Network(graph, {t: np.array(X) for t, X in DGL["features"].items()}, DGL["dims"][1:])
    network.first, network.second = (
        Layer(*({r: np.array(p[part]) for r, p in layer.items()} for part in ("weight", "bias")))
        for layer in (values["layer1"], values["layer2"])
    )
    return network


def loss_and_gradients(network, graph, loss):
    step = Step(graph, graph.adjacency(), graph["click"])
    return gradients_of(network, step, USERS, CANDIDATES, loss)


def assert_close(ours, theirs, tolerance=1e-12):
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance, strict=True)


def test_embeddings_and_scores(graph):
    network, A = network_with(graph, DGL["params"]), graph.adjacency()
    Z = convolve(graph, A, network.inputs, network.first)
    H, E = network.forward(graph, A)
    for t in graph.nodes:
        assert_close(Z[t], DGL["layer1_pre"][t])
        assert_close(H[t], DGL["layer1"][t])
        assert_close(E[t], DGL["layer2"][t])
    scores = Pairs(USERS, CANDIDATES).scores(E["user"], E["item"])
    assert_close(scores[:, 0], DGL["pos_score"])
    assert_close(scores[:, 1:], DGL["neg_score"])


@pytest.mark.parametrize(("name", "loss"), [("margin", margin), ("bce", cross_entropy)])
def test_loss_and_every_gradient(graph, name, loss):
    value, gradients = loss_and_gradients(network_with(graph, DGL["params"]), graph, loss)
    assert_close(value, DGL["loss"][name])
    assert len(gradients) == 2 * 6 * 2  # layers, relations, weight and bias
    expected = network_with(graph, DGL["grad"][name]).parameters
    for ours, theirs in zip(gradients, expected, strict=True):
        assert_close(ours, theirs)


def test_five_adam_steps(graph):
    network, reference = network_with(graph, DGL["params"]), DGL["adam"]
    adam = Adam(network.parameters, reference["lr"])
    for expected in reference["margin_loss"]:
        value, gradients = loss_and_gradients(network, graph, margin)
        assert_close(value, expected)
        adam.step(gradients)
    assert_close(loss_and_gradients(network, graph, margin)[0], reference["margin_loss_after"])
    after = network_with(graph, reference["params_after"]).parameters
    for ours, theirs in zip(network.parameters, after, strict=True):
        assert_close(ours, theirs, 1e-9)
