"""Exercises of lesson 08: a model of one's own, another way to blend, and choosing fairly."""

from typing import Any, Self

import numpy as np

from recsys_utils.course.exercises.checking import Case, Exercise, Question
from recsys_utils.data import Clicks, five_users, long_tailed
from recsys_utils.system.arrays import Floats, Indices


def _click_sets() -> list[Case]:
    toy = five_users()
    one_item_unclicked = toy.select(toy.pairs()[1] != 1)
    return [
        (toy, np.array([1])),
        (long_tailed(40, 12, 14), np.array([7, 0, 3])),
        (one_item_unclicked, np.array([0, 4])),
    ]


def _fit_and_score(answer: Any, clicks: Clicks, users: Indices) -> Floats:
    model = answer()
    model.fit(clicks)
    return model.scores(users)


own_model = Exercise(
    "own_model",
    cases=_click_sets,
    run=_fit_and_score,
    moral="Those two methods are all that evaluate, tune, Blend and recsys recommend ask for.",
)


@own_model.solution
class RandomWalk:
    def fit(self, clicks: Clicks) -> Self:
        X = clicks.matrix.toarray()
        self.to_item = X / np.maximum(clicks.user_degrees, 1)[:, None]
        self.to_user = X.T / np.maximum(clicks.item_degrees, 1)[:, None]
        return self

    def scores(self, users: Indices) -> Floats:
        return self.to_item[users] @ self.to_user @ self.to_item


@own_model.mistake("That counts paths. A walker shares their chance among a node's edges.")
class _CountsPaths(RandomWalk):
    def fit(self, clicks: Clicks) -> Self:
        self.to_item, self.to_user = clicks.matrix.toarray(), clicks.matrix.T.toarray()
        return self


@own_model.mistake("An item can have no training click, and 0 / 0 is NaN. Try np.maximum(d, 1).")
class _DividesByZero(RandomWalk):
    def fit(self, clicks: Clicks) -> Self:
        super().fit(clicks)
        self.to_user = clicks.matrix.T.toarray() / clicks.item_degrees[:, None]
        return self


@own_model.mistake("The step back from an item divides by the item's degree, not by the user's.")
class _SameStepBack(RandomWalk):
    def fit(self, clicks: Clicks) -> Self:
        self.to_user = super().fit(clicks).to_item.T
        return self


@own_model.mistake("The scores are right, but return only the rows of `users`, in that order.")
class _ScoresEveryone(RandomWalk):
    def scores(self, users: Indices) -> Floats:
        return self.to_item @ self.to_user @ self.to_item


fusion = Exercise(
    "fusion",
    cases=lambda: [
        (np.array([3.0, 2.0, 1.0]), np.array([30.0, 10.0, 20.0])),
        (np.array([0.1, 0.9, 0.5, 0.3]), np.array([-4.0, -1.0, -9.0, 700.0])),
    ],
    moral="Ranks ignore scale and outliers alike. They also forget how sure a model was.",
)


@fusion.solution
def fuse(a: Floats, b: Floats) -> Floats:
    def ranks(scores: Floats) -> Indices:
        return 1 + np.argsort(np.argsort(-scores))

    return 1 / ranks(a) + 1 / ranks(b)


@fusion.mistake("One argsort tells which item stands at each rank. You need each item's rank.")
def _order_for_rank(a: Floats, b: Floats) -> Floats:
    return 1 / (1 + np.argsort(-a)) + 1 / (1 + np.argsort(-b))


@fusion.mistake("Rank 1 belongs to the highest score, and argsort starts with the lowest.")
def _ascending(a: Floats, b: Floats) -> Floats:
    return fuse(-a, -b)


@fusion.mistake("Ranks start at 1, or the best item divides by zero.")
def _from_zero(a: Floats, b: Floats) -> Floats:
    return 1 / np.argsort(np.argsort(-a)) + 1 / np.argsort(np.argsort(-b))


budget = Question(
    "budget",
    right="c",
    moral="The lead mixes three things: the model, the extra tuning, and the luck of the best of "
    "200. Equal budgets remove the second, and fresh clicks the third.",
    hints={
        "a": "An interval allows for the luck of the users, not for picking the best of 200.",
        "b": "That makes the effort equal. But on which clicks were both winners picked?",
        "d": "That removes the winner's luck. Was the baseline given the same chance?",
    },
)
