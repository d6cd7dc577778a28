"""Two ways to spoil a model, which show that AUC and a Top-10 list measure different things."""

from dataclasses import dataclass

import numpy as np

from recsys_utils.data import Clicks
from recsys_utils.evaluation.ranking import checked_scores, top_k
from recsys_utils.models.base import Model
from recsys_utils.system.arrays import Floats, Indices


@dataclass
class Spoiled:
    """`model` has been fitted to `clicks`."""

    model: Model
    clicks: Clicks

    def fit(self, clicks: Clicks) -> None:
        self.model.fit(clicks)
        self.clicks = clicks

    def model_scores(self, users: Indices) -> Floats:
        return checked_scores(self.model, users, self.clicks.n_items)

    def lift(self, scores: Floats, by: Floats, users: Indices) -> Floats:
        """Put each user's ten best unseen items, according to `by`, above all of their `scores`."""
        lists = top_k(by, self.clicks.matrix[users], 10)
        rows, places = np.nonzero(lists >= 0)
        scores[rows, lists[rows, places]] = scores.max(axis=1)[rows] + 10 - places
        return scores


class WorstFirst(Spoiled):
    """The model's ten worst items come first. All the others stay in the model's order."""

    def scores(self, users: Indices) -> Floats:
        scores = self.model_scores(users)
        return self.lift(scores, -scores, users)


class TopTenOnly(Spoiled):
    """The model's ten best items come first. All the others tie."""

    def scores(self, users: Indices) -> Floats:
        scores = self.model_scores(users)
        return self.lift(np.zeros_like(scores), scores, users)
