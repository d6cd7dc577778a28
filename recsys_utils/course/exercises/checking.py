"""Running a student's answer, and recognising the usual mistakes by what they return."""

import re
import textwrap
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

import numpy as np
import pandas as pd
from IPython.display import Markdown, display
from scipy.sparse import issparse

from recsys_utils.course.display import paragraph, say, source_of

Answer = TypeVar("Answer")
Case = tuple[Any, ...]

_LOOKS = {
    "unsolved": ("Not solved yet.", "#BBBBBB"),
    "wrong": ("Not yet.", "#EE7733"),
    "correct": ("Correct.", "#009988"),
}


@dataclass(frozen=True, repr=False)
class Feedback:
    """The reply to an answer. It is true when the answer is correct."""

    status: Literal["unsolved", "wrong", "correct"]
    message: str

    def __bool__(self) -> bool:
        return self.status == "correct"

    def __repr__(self) -> str:
        return f"{_LOOKS[self.status][0]} {self.message}"

    def _repr_html_(self) -> str:
        return paragraph(repr(self), _LOOKS[self.status][1])


def _unsolved(name: str) -> Feedback:
    advice = f'Replace the dots and run the cell again. Stuck? Run lesson.solution("{name}").'
    return Feedback("unsolved", advice)


@dataclass
class Exercise:
    """The student writes a function or class, which must do what the solution does on each case."""

    name: str
    cases: Callable[[], Sequence[Case]]  # fresh arguments each time, the smallest case first
    moral: str  # what a correct answer shows
    run: Callable[..., Any] = lambda answer, *case: answer(*case)  # what is compared
    right: Any = None
    mistakes: list[tuple[Any, str]] = field(default_factory=list)

    def solution(self, answer: Answer) -> Answer:
        """Mark the right answer."""
        self.right = answer
        return answer

    def mistake(self, hint: str) -> Callable[[Answer], Answer]:
        """Mark a usual wrong answer. Any answer that returns the same gets this hint."""

        def register(answer: Answer) -> Answer:
            self.mistakes.append((answer, hint))
            return answer

        return register

    def check(self, answer: Any) -> Feedback:
        given, expected = self._outcomes(answer), self._outcomes(self.right)
        if all(outcome is None or outcome is ... for outcome in given):
            return _unsolved(self.name)
        if _same(given, expected):
            return Feedback("correct", f"All {len(given)} cases pass. {self.moral}")
        for wrong, hint in self.mistakes:
            if _same(given, self._outcomes(wrong)):
                return Feedback("wrong", hint)
        first = next(n for n in range(len(given)) if not _same(given[n], expected[n]))
        arguments = ", ".join(_brief(argument) for argument in self.cases()[first])
        return Feedback(
            "wrong",
            f"Case {first + 1} of {len(given)} differs.\nGiven: {arguments}\n"
            f"Expected: {_brief(expected[first])}\nYours: {_brief(given[first])}",
        )

    def show_solution(self) -> None:
        source = re.sub(r"\A@.*\.solution\n", "", source_of(self.right))
        display(Markdown(f"```python\n{source}\n```"))
        say(self.moral)

    def _outcomes(self, answer: Any) -> list[Any]:
        outcomes = []
        for case in self.cases():
            try:
                with np.errstate(all="ignore"):
                    outcomes.append(self.run(answer, *case))
            except Exception as error:  # the student's, to be shown and not to stop Run All
                outcomes.append(error)
        return outcomes


@dataclass
class Question:
    """The student decides between lettered options. Each wrong one has a hint of its own."""

    name: str
    right: str
    moral: str
    hints: dict[str, str]

    def check(self, answer: Any) -> Feedback:
        if answer is None or answer is ...:
            return _unsolved(self.name)
        choice = str(answer).strip(" ().").lower()
        if choice == self.right:
            return Feedback("correct", self.moral)
        options = ", ".join(f'"{option}"' for option in sorted([self.right, *self.hints]))
        return Feedback("wrong", self.hints.get(choice, f"Answer with one of {options}."))

    def show_solution(self) -> None:
        say(f'The answer is "{self.right}".', self.moral)


def _same(given: Any, expected: Any) -> bool:
    """Equal up to rounding, whether held in a list, a tuple, an array or a sparse matrix."""
    if isinstance(given, Exception) or isinstance(expected, Exception):
        return type(given) is type(expected)
    if isinstance(given, pd.Series) and isinstance(expected, dict):
        given = given.to_dict()
    given, expected = _plain(given), _plain(expected)
    if isinstance(given, list) and isinstance(expected, list):
        return len(given) == len(expected) and all(map(_same, given, expected))
    if isinstance(given, int | float) and isinstance(expected, int | float):
        return bool(np.isclose(given, expected, rtol=1e-5, atol=1e-7, equal_nan=True))
    return type(given) is type(expected) and given == expected


def _plain(value: Any) -> Any:
    if issparse(value):
        value = value.toarray()
    if hasattr(value, "__array__"):
        return np.asarray(value).tolist()
    return list(value) if isinstance(value, tuple) else value


def _brief(value: Any) -> str:
    if isinstance(value, Exception):
        return traceback.format_exception_only(value)[-1].strip()
    text = re.sub(r"\d+\.\d{5,}", lambda long: f"{float(long[0]):.4f}", repr(_plain(value)))
    return textwrap.shorten(text, 220, placeholder=" ...")
