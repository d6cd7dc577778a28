"""Exercises that check themselves. Those of lesson NN are in `lessonNN.py`, with the solutions."""

from importlib import import_module

from recsys_utils.course.exercises.checking import Exercise, Feedback, Question
from recsys_utils.system.errors import UserError

__all__ = ["Exercise", "Feedback", "Question", "find", "of_lesson"]


def of_lesson(number: str) -> dict[str, Exercise | Question]:
    """A lesson's exercises, by name."""
    defined = vars(import_module(f"{__name__}.lesson{number}")).values()
    return {thing.name: thing for thing in defined if isinstance(thing, Exercise | Question)}


def find(number: str, name: str) -> Exercise | Question:
    known = of_lesson(number)
    if name not in known:
        raise UserError(f'Lesson {number} has no exercise "{name}". It has: {", ".join(known)}.')
    return known[name]
