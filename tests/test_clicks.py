"""The click matrix, its splits and the negative sampler."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.sparse import csr_matrix
from scipy.stats import chisquare

from recsys_utils.data import Clicks, NegativeSampler, five_users, folds, hold_out, long_tailed
from recsys_utils.data.negatives import PairLookup

quick = settings(max_examples=60, derandomize=True, deadline=None)
pairs = st.lists(st.tuples(*[st.integers(0, 12).map(str)] * 2), min_size=1, max_size=80)
tables = arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=9))


def pair_set(clicks):
    rows, columns = clicks.pairs()
    return set(zip(clicks.users[rows], clicks.items[columns], strict=True))


def test_ids_stay_text_and_repeats_count_once():
    clicks = Clicks.from_ids(["10", "7", "007", "10"], ["b", "a", "a", "b"])
    assert clicks.users.tolist() == ["7", "10", "007"]
    assert clicks.matrix.toarray().tolist() == [[1, 0], [0, 1], [1, 0]]


def test_a_pair_repeated_256_times_is_one_click():
    assert Clicks.from_ids(["u"] * 256, ["i"] * 256).matrix.toarray().tolist() == [[1]]


@quick
@given(pairs, st.floats(0.05, 0.9), st.integers(0, 99))
def test_a_split_divides_the_clicks_and_leaves_each_user_one(log, share, seed):
    clicks = Clicks.from_ids(*zip(*log, strict=True))
    split = hold_out(clicks, share, seed)
    assert pair_set(split.train) | pair_set(split.held_out) == set(log)
    assert not pair_set(split.train) & pair_set(split.held_out)
    assert split.train.user_degrees.min() >= 1


@quick
@given(pairs, st.integers(0, 99))
def test_a_split_does_not_depend_on_the_order_of_lines(log, seed):
    one, other = (Clicks.from_ids(*zip(*lines, strict=True)) for lines in (log, log[::-1]))
    assert pair_set(hold_out(one, seed=seed).train) == pair_set(hold_out(other, seed=seed).train)


def test_the_held_out_share_is_exact():
    assert len(hold_out(long_tailed(1000, 50, 90), 0.2).held_out) == 200


def test_folds_hide_different_clicks():
    clicks = long_tailed(2000, 80, 120)
    splits = folds(clicks, 4, share=0.1)
    assert sum(split.held_out.matrix for split in splits).max() == 1
    for split in splits:
        assert 140 < len(split.held_out) < 250
        assert (split.train.matrix + split.held_out.matrix != clicks.matrix).nnz == 0


def test_judging_a_sample_keeps_those_users_whole():
    split = hold_out(long_tailed(2000, 80, 120))
    fewer = split.with_at_most(10)
    assert len(fewer.users) == 10
    assert (fewer.held_out.matrix[fewer.users] != split.held_out.matrix[fewer.users]).nnz == 0


@quick
@given(tables, st.booleans(), st.integers(0, 99))
def test_the_sampler_never_returns_a_click_and_always_ends(table, weighted, seed):
    weights = table.sum(axis=0) if weighted else None
    users = np.arange(len(table)).repeat(2)
    sampler = NegativeSampler(csr_matrix(table), weights)
    kept, items = sampler.sample(users, 5, np.random.default_rng(seed))
    drawable = ~table & (weights > 0) if weighted else ~table
    assert kept.tolist() == drawable.any(axis=1)[users].tolist()
    assert drawable[users[kept, None], items].all()


@pytest.mark.parametrize("weights", [None, np.arange(1.0, 41)])
@pytest.mark.parametrize("clicked", [3, 37])
def test_negatives_follow_their_weights(weights, clicked):
    sampler = NegativeSampler(csr_matrix(np.arange(40)[None] < clicked), weights)
    _, items = sampler.sample(np.zeros(1, int), 20_000, np.random.default_rng(0))
    expected = (np.ones(40) if weights is None else weights)[clicked:]
    counts = np.bincount(items.ravel())[clicked:]
    assert chisquare(counts, 20_000 * expected / expected.sum()).pvalue > 0.001


def test_cells_are_uniform_over_the_blanks():
    X = five_users().matrix
    counts = np.zeros(X.shape)
    np.add.at(counts, NegativeSampler(X).sample_cells(18_000, np.random.default_rng(0)), 1)
    assert counts[X.nonzero()].sum() == 0
    assert chisquare(counts[X.toarray() == 0]).pvalue > 0.001


def test_lookup_is_exact_when_flags_are_shared():
    X = long_tailed(300, 400, 500).matrix
    lookup = PairLookup(X)
    assert not lookup.flags_are_exact
    rows, columns = np.indices(X.shape).reshape(2, -1)
    assert np.array_equal(lookup(rows, columns), X.toarray().ravel() > 0)
