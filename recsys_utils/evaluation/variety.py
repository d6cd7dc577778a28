"""What accuracy leaves out: how much of the catalogue the lists use, and how obvious they are."""

import numpy as np

from recsys_utils.data import Clicks
from recsys_utils.evaluation.ranking import NO_ITEM
from recsys_utils.system.arrays import Indices


def coverage(lists: Indices, clicks: Clicks) -> float:
    """The share of the catalogue that is in at least one list."""
    return len(np.unique(lists[lists != NO_ITEM])) / clicks.n_items


def popularity_bias(lists: Indices, clicks: Clicks) -> float:
    """The share of all users who have clicked the average listed item."""
    return float(clicks.item_degrees[lists[lists != NO_ITEM]].mean() / clicks.n_users)
