"""Top-k lists, metrics, tuning and result files."""

from recsys_utils.evaluation.ranking import recommend
from recsys_utils.evaluation.tuning import stop_early, tune
from recsys_utils.evaluation.uncertainty import compare, intervals
from recsys_utils.evaluation.validation import evaluate

__all__ = ["compare", "evaluate", "intervals", "recommend", "stop_early", "tune"]
