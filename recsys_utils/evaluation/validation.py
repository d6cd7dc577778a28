"""Judging a model on held-out clicks."""

import pandas as pd

from recsys_utils.data import Split
from recsys_utils.evaluation.metrics import measure
from recsys_utils.evaluation.ranking import recommend
from recsys_utils.models.base import Model


def evaluate(model: Model, split: Split, k: int = 10) -> pd.DataFrame:
    """Precision, recall and NDCG of each judged user, for a model fitted to `split.train`."""
    users = split.users
    lists = recommend(model, split.train, users, k)
    return measure(lists, split.held_out.matrix[users], k).set_axis(split.train.users[users])
