"""The graph type and its edge splits."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recsys_utils.data import five_users
from recsys_utils.data.graph import REVERSES, Graph, Relation
from recsys_utils.data.graph_examples import random_graph
from recsys_utils.data.graph_splits import hold_out_edges, sampler_for, with_negatives
from recsys_utils.models.links import epochs_of
from recsys_utils.system.errors import UserError

EDGE_LISTS = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 3)), max_size=25)
TARGETS = st.sampled_from(["click", "clicked-by", "follow", "followed-by"])
quick = settings(derandomize=True, max_examples=60, deadline=None)


def relation(target_type, pairs):
    return Relation("user", target_type, *np.array(pairs, int).reshape(-1, 2).T)


def graph_of(clicks, follows=()):
    edges = {"click": relation("item", clicks), "follow": relation("user", follows)}
    return Graph({"user": 5, "item": 4}, edges, {name: REVERSES[name] for name in edges})


def pairs_of(edges):
    return list(zip(edges.sources.tolist(), edges.targets.tolist(), strict=True))


def links_in(graph):
    """Which nodes any relation joins, whatever the direction."""
    return {
        frozenset([(edges.source_type, u), (edges.target_type, v)])
        for edges in graph.relations.values()
        for u, v in pairs_of(edges)
    }


def test_adjacency_by_hand():
    A = graph_of([(0, 0), (0, 0), (0, 1), (1, 1)]).adjacency()
    expected = np.zeros((4, 5))
    expected[0, 0], expected[1, 0], expected[1, 1] = 2 / 6**0.5, 1 / 6**0.5, 1 / 2**0.5
    np.testing.assert_allclose(A["click"].toarray(), expected)
    np.testing.assert_allclose(A["clicked-by"].toarray(), expected.T)
    assert A["follow"].nnz == 0


def test_the_tutorial_graph_has_the_tutorial_sizes():
    graph = random_graph()
    assert graph.nodes == {"user": 1000, "item": 500}
    assert [len(graph[name]) for name in ("follow", "click", "dislike")] == [3000, 5000, 500]
    assert pairs_of(graph["clicked-by"]) == [(v, u) for u, v in pairs_of(graph["click"])]


def test_clicks_without_side_information_have_one_relation_and_its_reverse():
    assert list(Graph.from_clicks(five_users()).relations) == ["click", "clicked-by"]


@quick
@given(EDGE_LISTS, EDGE_LISTS, TARGETS, st.integers(0, 9))
def test_a_held_out_edge_leaves_no_duplicate_or_reverse_behind(clicks, follows, target, seed):
    graph = graph_of(clicks, follows)
    split = hold_out_edges(graph, target, 0.4, seed)
    train, hidden = split.train[target], split.held_out[target]
    assert Counter(pairs_of(train) + pairs_of(hidden)) == Counter(pairs_of(graph[target]))
    hidden_links = links_in(Graph(graph.nodes, {target: hidden}))
    assert links_in(split.train) == links_in(graph) - hidden_links
    assert len(hidden_links) == round(0.4 * len(links_in(Graph(graph.nodes, {"r": graph[target]}))))


@quick
@given(EDGE_LISTS, EDGE_LISTS, TARGETS)
def test_each_edge_is_predicted_once_an_epoch_and_never_from_itself(clicks, follows, target):
    graph, predicted = graph_of(clicks, follows), []
    for step in next(epochs_of(graph, target, 3, np.float64, np.random.default_rng(0))):
        assert not links_in(step.messages) & links_in(Graph(graph.nodes, {target: step.edges}))
        predicted += pairs_of(step.edges)
    assert Counter(predicted) == Counter(pairs_of(graph[target]))


@quick
@given(EDGE_LISTS, EDGE_LISTS, TARGETS)
def test_negatives_are_not_edges(clicks, follows, target):
    graph, rng = graph_of(clicks, follows), np.random.default_rng(0)
    sources, candidates = with_negatives(graph[target], sampler_for(graph, target), 3, rng)
    edges = set(pairs_of(graph[target]))
    assert candidates.shape == (len(sources), 4)
    for u, row in zip(sources, candidates, strict=True):
        assert [(u, v) in edges for v in row] == [True, False, False, False]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: graph_of([(0, 4)]), "from 0 to 3"),
        (lambda: graph_of([(-1, 0)]), "from 0 to 4"),
        (lambda: graph_of([])["like"], "no relation 'like'"),
        (lambda: Graph({"user": 1}, {"r": relation("tag", [])}), "type 'tag'"),
        (lambda: Graph({"user": 1}, {"r": relation("user", [])}, {"r": "r"}), "name of its own"),
        (lambda: hold_out_edges(graph_of([]), "click", share=20), "between 0 and 1"),
    ],
)
def test_a_bad_graph_is_named(build, message):
    with pytest.raises(UserError, match=message):
        build()
