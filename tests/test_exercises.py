"""Every solution passes, every usual mistake gets its own hint, and notebooks use them all."""

import re
from pathlib import Path

import nbformat
import pandas as pd
import pytest

from recsys_utils.course import exercises
from recsys_utils.course.exercises import Exercise, Question

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("[0-9][0-9]_*.ipynb"))
ALL = [thing for path in NOTEBOOKS for thing in exercises.of_lesson(path.name[:2]).values()]


def each(kind):
    things = [thing for thing in ALL if isinstance(thing, kind)]
    return pytest.mark.parametrize("exercise", things, ids=[thing.name for thing in things])


@each(Exercise | Question)
def test_the_solution_passes(exercise):
    assert exercise.check(exercise.right)


@each(Exercise)
def test_the_solution_runs_on_every_case(exercise):
    assert all(exercise.run(exercise.right, *case) is not None for case in exercise.cases())


@each(Exercise)
def test_each_usual_mistake_fails_with_its_own_hint(exercise):
    assert len(exercise.mistakes) >= 2
    for wrong, hint in exercise.mistakes:
        feedback = exercise.check(wrong)
        assert (feedback.status, feedback.message) == ("wrong", hint)


@each(Question)
def test_each_wrong_option_has_a_hint(exercise):
    assert exercise.check(f" {exercise.right.upper()}.")
    for option, hint in exercise.hints.items():
        feedback = exercise.check(option)
        assert (feedback.status, feedback.message) == ("wrong", hint)


@each(Exercise)
def test_an_answer_that_crashes_is_reported_not_raised(exercise):
    feedback = exercise.check(lambda *arguments: 1 / 0)
    assert feedback.status == "wrong"
    assert "ZeroDivisionError" in feedback.message


@pytest.mark.parametrize(
    ("lesson", "name", "case", "expected"),
    [
        ("01", "numbering", (["b", "a", "b"],), [0, 1, 0]),
        ("02", "coverage", (2, 2), 0.75),
        ("03", "top_speed", (1, 0.5, 3), 6),
        ("09", "line", ("81", [2, 0, -1], ["50", "118", "222"]), "81: 222,50"),
    ],
)
def test_solutions_against_cases_worked_by_hand(lesson, name, case, expected):
    assert exercises.find(lesson, name).right(*case) == expected


def test_right_answers_in_the_style_of_numpy_or_pandas_pass():
    line, last_click = exercises.find("09", "line"), exercises.find("01", "last_click")
    assert line.check(lambda user, row, ids: f"{user}: " + ",".join(ids[row[row != -1]]))
    assert last_click.check(lambda log: pd.Series(last_click.right(log)))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name[:2])
def test_a_lesson_sets_its_two_or_three_exercises_unsolved(path):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    checks = [(cell, re.findall(r'lesson\.check\(\s*"(\w+)"', cell.source)) for cell in cells]
    names = [name for _, found in checks for name in found]
    assert sorted(names) == sorted(exercises.of_lesson(path.name[:2]))
    assert len(names) in (2, 3)
    assert all("Not solved yet" in str(cell.outputs) for cell, found in checks if found)
