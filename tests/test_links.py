"""Link prediction: gradients, AUC, and what can and cannot be learned."""

from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recsys_utils.data.graph import REVERSES, Graph, Relation
from recsys_utils.data.graph_examples import planted_graph, random_features, random_graph
from recsys_utils.data.graph_splits import hold_out_edges, sampler_for, with_negatives
from recsys_utils.evaluation.links import auc, link_auc, roc
from recsys_utils.models.convolution import Network
from recsys_utils.models.links import Step, gradients_of, train_links
from recsys_utils.models.losses import bpr, cross_entropy, margin
from recsys_utils.models.pairs import Pairs

LOSSES = [margin, cross_entropy, bpr]


def small_graph():
    """User 5 and item 3 are isolated, nobody dislikes anything, and no relation touches a tag."""
    edges = {
        "click": Relation(
            "user", "item", np.array([0, 0, 1, 2, 3, 3]), np.array([0, 1, 1, 2, 0, 0])
        ),
        "follow": Relation("user", "user", np.array([0, 1, 4, 4]), np.array([1, 2, 4, 0])),
        "dislike": Relation("user", "item", np.empty(0, int), np.empty(0, int)),
    }
    return Graph({"user": 6, "item": 4, "tag": 2}, edges, REVERSES)


def trained(split, epochs, **settings):
    network = Network(split.train, random_features(split.train, 10))
    list(islice(train_links(network, split.train, split.target, **settings), epochs))
    return network


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("target", ["click", "clicked-by", "follow"])
def test_gradients_match_finite_differences(loss, target):
    graph, rng = small_graph(), np.random.default_rng(0)
    network = Network(graph, random_features(graph, 2), (3, 2), learn_inputs=True)
    for parameter in network.parameters:
        parameter += rng.normal(0, 0.3, parameter.shape)  # zero biases sit on the ReLU's corner
    step = Step(graph, graph.adjacency(), graph[target])
    examples = with_negatives(step.edges, sampler_for(graph, target), 2, rng)
    _, gradients = gradients_of(network, step, *examples, loss)
    for parameter, gradient in zip(network.parameters, gradients, strict=True):
        nudge = rng.normal(0, 1e-6, parameter.shape)
        parameter += nudge
        above, _ = gradients_of(network, step, *examples, loss)
        parameter -= 2 * nudge
        below, _ = gradients_of(network, step, *examples, loss)
        parameter += nudge
        assert (above - below) / 2 == pytest.approx((gradient * nudge).sum(), abs=1e-13)


def test_losses_by_hand():
    scores = np.array([[np.log(3), 0, np.log(9)]])
    assert margin(scores)[0] == pytest.approx((0 + 1 + np.log(3)) / 2)
    assert bpr(scores)[0] == pytest.approx(-(np.log(3 / 4) + np.log(1 / 4)) / 2)
    assert cross_entropy(scores)[0] == pytest.approx(-np.log([3 / 4, 1 / 2, 1 / 10]).mean())


@pytest.mark.parametrize("loss", LOSSES)
def test_losses_survive_huge_scores_and_keep_32_bits(loss):
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        value, slopes = loss(np.array([[-1e4, 1e4], [1e4, -1e4]], np.float32))
    assert 5e3 <= value <= 1.1e4
    assert slopes.dtype == np.float32
    assert np.sign(slopes).tolist() == [[-1, 1], [0, 0]]


@pytest.mark.parametrize("n_items", [3, 5000], ids=["dense product", "pair by pair"])
def test_pair_scores_and_gradients_match_loops(n_items):
    rng = np.random.default_rng(0)
    P, Q = rng.normal(size=(7, 64)), rng.normal(size=(n_items, 64))
    users, items = rng.integers(7, size=700), rng.integers(n_items, size=(700, 3))
    slopes, scores, dP, dQ = rng.normal(size=(700, 3)), np.zeros((700, 3)), 0 * P, 0 * Q
    for (e, j), i in np.ndenumerate(items):
        scores[e, j] = P[users[e]] @ Q[i]
        dP[users[e]] += slopes[e, j] * Q[i]
        dQ[i] += slopes[e, j] * P[users[e]]
    pairs = Pairs(users, items)
    pairs.backward(P, Q, slopes + 1)  # an earlier step on the same pairs must leave no trace
    ours = pairs.scores(P, Q), *pairs.backward(P, Q, slopes)
    for result, expected in zip(ours, (scores, dP, dQ), strict=True):
        np.testing.assert_allclose(result, expected, atol=1e-10)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(*[st.lists(st.integers(-3, 3), min_size=1, max_size=12)] * 2)
def test_auc_is_the_share_of_pairs_in_order(positives, negatives):
    wins = [(p > q) + (p == q) / 2 for p in positives for q in negatives]
    assert auc(np.array(positives), np.array(negatives)) == pytest.approx(np.mean(wins))


def test_auc_is_the_area_under_the_roc_curve():
    rng = np.random.default_rng(0)
    positives, negatives = rng.normal(1, size=2000), rng.normal(size=(2000, 3))
    curve = roc(positives, negatives)
    assert np.trapezoid(curve, curve.index) == pytest.approx(auc(positives, negatives), abs=0.002)


def test_random_edges_are_memorised_but_not_predicted_unless_they_leak():
    graph = random_graph()
    split = hold_out_edges(graph, "click")
    network = trained(split, 80, rate=0.02)
    honest = link_auc(network.embed(split.train), split)
    assert honest["training"] > 0.67
    assert honest["held_out"] == pytest.approx(0.5, abs=0.03)
    assert link_auc(network.embed(graph), split)["held_out"] > 0.56


@pytest.mark.parametrize("target", ["click", "follow"])
def test_planted_edges_are_predicted(target):
    split = hold_out_edges(planted_graph(), target)
    network = trained(split, 45, rate=0.04, parts=3)
    assert link_auc(network.embed(split.train), split)["held_out"] >= 0.85


def test_an_isolated_node_gets_the_sum_of_the_biases():
    graph = small_graph()
    network = Network(graph, random_features(graph, 2), (3, 2))
    list(islice(train_links(network, graph, "click", cross_entropy, rate=0.1), 5))
    E, b = network.embed(graph), network.second.b
    assert b["click"].any()
    np.testing.assert_allclose(E["item"][3], b["click"] + b["dislike"])
    assert not E["tag"].any()


@pytest.mark.parametrize("parts", [1, 3])
def test_an_empty_target_has_nothing_to_teach(parts):
    graph = small_graph()
    network = Network(graph, random_features(graph, 2))
    before = network.embed(graph)["user"]
    assert list(islice(train_links(network, graph, "dislike", parts=parts), 2)) == [0, 0]
    np.testing.assert_array_equal(network.embed(graph)["user"], before)
