"""Exercises of lesson 03: gradients, momentum and learning curves."""

import numpy as np

from recsys_utils.course.exercises.checking import Exercise, Question
from recsys_utils.system.arrays import Floats, Indices

bias = Exercise(
    "bias",
    cases=lambda: [
        (np.array([0, 1]), np.array([0.5, -1.0]), 2),
        (np.array([2, 0, 2]), np.array([1.0, -2.0, 3.0]), 3),
        (np.array([1, 1, 1, 0]), np.array([0.5, 0.25, -2.0, 1.0]), 4),
    ],
    moral="A bias is a factor whose partner on the user's side is fixed at 1.",
)


@bias.solution
def bias_gradient(items: Indices, errors: Floats, n_items: int) -> Floats:
    return np.bincount(items, weights=2 * errors, minlength=n_items)


@bias.mistake("Nearly. What is the derivative of a square?")
def _drops_the_two(items: Indices, errors: Floats, n_items: int) -> Floats:
    return bias_gradient(items, errors / 2, n_items)


@bias.mistake("`gradient[items] += ...` adds only once for a repeated item. Try np.add.at.")
def _loses_repeats(items: Indices, errors: Floats, n_items: int) -> Floats:
    gradient = np.zeros(n_items)
    gradient[items] += 2 * errors
    return gradient


@bias.mistake("Check the sign: an error is the prediction minus the target.")
def _points_downhill(items: Indices, errors: Floats, n_items: int) -> Floats:
    return bias_gradient(items, -errors, n_items)


@bias.mistake("An item that is in no pair still needs its entry, a 0.")
def _too_short(items: Indices, errors: Floats, n_items: int) -> Floats:
    return np.bincount(items, weights=2 * errors)


top_speed = Exercise(
    "top_speed",
    cases=lambda: [(1.0, 0.0, 1.0), (1.0, 0.5, 1.0), (50.0, 0.7, 0.01), (0.1, 0.9, -2.0)],
    moral="So a momentum of 0.7 more than triples the step wherever the batches agree.",
)


@top_speed.solution
def final_velocity(rate: float, momentum: float, gradient: float) -> float:
    return rate * gradient / (1 - momentum)


@top_speed.mistake("That is the velocity after two steps. At the end, a step leaves it unchanged.")
def _two_steps(rate: float, momentum: float, gradient: float) -> float:
    return rate * gradient * (1 + momentum)


@top_speed.mistake("That is the first step alone. Later steps keep a part of the earlier ones.")
def _one_step(rate: float, momentum: float, gradient: float) -> float:
    return rate * gradient


curves = Question(
    "curves",
    right="b",
    moral="A widening gap is overfitting: the factors are learning these very rows. To go back "
    "to the best epoch is called early stopping, and lesson 07 does it.",
    hints={
        "a": "The training error would fall further. What has the validation error been doing?",
        "c": "More factors memorise more easily. Compare the gaps for 6 and for 10 factors above.",
        "d": "That is like training for longer. Did going further help after epoch 20?",
    },
)
