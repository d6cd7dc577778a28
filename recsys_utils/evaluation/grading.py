"""Grading result files against a data folder's key."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from recsys_utils.data import Clicks, DataFolder
from recsys_utils.data.folder import read_columns
from recsys_utils.evaluation.metrics import METRICS, measure
from recsys_utils.evaluation.ranking import recommend
from recsys_utils.evaluation.results import Problem
from recsys_utils.evaluation.uncertainty import intervals
from recsys_utils.models import Popularity

FLOOR = "(popularity)"


@dataclass(frozen=True)
class Grades:
    table: pd.DataFrame
    problems: dict[str, list[Problem]]
    notices: list[str]


def grade(files: Iterable[str | Path], folder: DataFolder, k: int = 10) -> Grades:
    names = [str(file) for file in files]
    problems: dict[str, list[Problem]] = {name: [] for name in names}
    if not folder.has_key:
        return Grades(pd.DataFrame({"file": names, "problems": 0}), problems, [])
    rows, clicks = read_columns(folder.path / "answers.txt"), folder.clicks
    key = Clicks.from_ids(rows[0], rows[1])
    popular = recommend(Popularity().fit(clicks), clicks, clicks.users.get_indexer(key.users), k)
    lists = {FLOOR: clicks.items.to_numpy()[popular]}
    for name in names:
        given = dict(line.split(": ") for line in Path(name).read_text().splitlines())
        lists[name] = np.array([given[user].split(",") for user in key.users])
    table = []
    for name, ids in lists.items():
        found = intervals(measure(key.items.get_indexer(ids.ravel()).reshape(-1, k), key.matrix, k))
        ends = {f"{m}_{end}": found[end][m] for m in METRICS for end in ("low", "high")}
        table.append({"file": name, **found["mean"], **ends, "problems": 0})
    ranked = pd.DataFrame(table).sort_values("ndcg", ascending=False, ignore_index=True)
    return Grades(ranked, problems, [])
