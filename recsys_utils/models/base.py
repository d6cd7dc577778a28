"""What a model is: its hyperparameters, `fit(clicks)` and `scores(users)`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np
from scipy.sparse import issparse

from recsys_utils.data import Clicks
from recsys_utils.system.arrays import Floats, Indices
from recsys_utils.system.memory import require_memory
from recsys_utils.system.progress import progress


class Model(Protocol):
    """Any object with these two methods is a model. It need not inherit from anything."""

    def fit(self, clicks: Clicks) -> Any:
        """Learn from `clicks`, forgetting any earlier fit."""

    def scores(self, users: Indices) -> Floats:
        """A row for each of `users` and a column for each item. Higher is better."""


class Cost(NamedTuple):
    """A forecast for one fit, from the data's size alone, so that plans repeat on any machine."""

    seconds: float  # on a two-core laptop
    bytes: float
    per_user: float = 0  # seconds to score one user, where that is more than a thin product


class Recommender(ABC):
    """The base of the kit's own models, which are dataclasses of their hyperparameters."""

    name: ClassVar[str]
    # For each hyperparameter, the values worth trying, in ascending order.
    search: ClassVar[dict[str, tuple[Any, ...]]] = {}

    @abstractmethod
    def fit(self, clicks: Clicks) -> Self: ...

    @abstractmethod
    def scores(self, users: Indices) -> Floats: ...

    @abstractmethod
    def cost(self, clicks: Clicks) -> Cost: ...

    def suited_to(self, clicks: Clicks) -> Self:
        """Settings to start a search from, for models whose best ones follow the data's size."""
        return self

    def nearest(self, setting: str, value: float) -> Any:
        """The value in a setting's search range that is closest to `value`, by ratio."""
        return min(self.search[setting], key=lambda option: abs(np.log(option / value)))

    def check_memory(self, clicks: Clicks) -> None:
        require_memory(
            self.cost(clicks).bytes,
            f"Fitting {self.name} to {clicks.n_users:,} users and {clicks.n_items:,} items",
            "Use the model auto, which picks among those that fit, or als, which needs least.",
        )


class FactorModel(Recommender):
    """A model whose score is the dot product of a user's vector and an item's."""

    user_factors: Floats
    item_factors: Floats

    def scores(self, users: Indices) -> Floats:
        return self.user_factors[users] @ self.item_factors.T


class TrainedInEpochs(FactorModel):
    """A model that can be watched, and stopped, between epochs."""

    epochs: int
    patience: ClassVar[int | None] = None  # tuning stops after this many epochs without a gain

    @abstractmethod
    def train(self, clicks: Clicks) -> Iterator[float]:
        """Start afresh and yield each epoch's loss. `scores` works after every yield."""

    def fit(self, clicks: Clicks) -> Self:
        self.check_memory(clicks)
        for _ in progress(self.train(clicks), f"Fitting {self.name}", self.epochs):
            pass
        return self


def as_floats(scores: Any) -> Floats:
    """Any model's scores, whether lists, a table or a sparse matrix, as a writable array."""
    dense = scores.toarray() if issparse(scores) else np.asarray(scores)
    return np.require(dense, np.result_type(dense, np.float32), ["C", "WRITEABLE", "OWNDATA"])


def is_small(clicks: Clicks) -> bool:
    return len(clicks) < 200_000


def float_type(clicks: Clicks) -> type[np.floating]:
    """64 bits on small data, so that results repeat on any CPU; 32 on large, at twice the speed."""
    return np.float64 if is_small(clicks) else np.float32


def float_bytes(clicks: Clicks) -> int:
    return np.dtype(float_type(clicks)).itemsize
