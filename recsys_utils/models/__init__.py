"""Models: each fits clicks and scores items, and knows nothing of files, masking or metrics."""

from recsys_utils.models.base import Model
from recsys_utils.models.floors import Popularity, Random
from recsys_utils.models.implicit_models import ALS, BPR

__all__ = ["ALS", "BPR", "Model", "Popularity", "Random"]
