"""Made-up clicks: five users to check by eye, and long-tailed logs of any size."""

import numpy as np
import pandas as pd

from recsys_utils.data.clicks import Clicks, binary_matrix


def five_users() -> Clicks:
    """u1 and u2 like science fiction, u4 and u5 like romance, and u3 likes some of each."""
    films = ["Alien", "Dune", "Matrix", "Titanic", "Amelie", "Casablanca"]
    table = np.array(
        [
            [1, 1, 1, 0, 0, 0],
            [1, 0, 1, 0, 0, 0],
            [0, 0, 1, 1, 0, 0],
            [0, 0, 0, 1, 1, 1],
            [0, 0, 0, 1, 1, 0],
        ]
    )
    rows, columns = table.nonzero()
    users = pd.Index(["u1", "u2", "u3", "u4", "u5"])
    return Clicks(binary_matrix(rows, columns, (5, 6)), users, pd.Index(films))


def long_tailed(n_clicks: int, n_users: int, n_items: int, seed: int = 0) -> Clicks:
    """Exactly `n_clicks` clicks, with a few busy users, a few hit items and groups of taste."""
    if n_clicks > n_users * n_items / 4:
        raise ValueError("A long-tailed log fills at most a quarter of its matrix.")
    rng = np.random.default_rng(seed)
    tastes = max(round(n_items**0.5 / 4), 2)
    activity = rng.lognormal(sigma=0.9, size=n_users)
    appeal = 1 / (np.arange(n_items) + 10) ** 0.9
    matrix = binary_matrix(np.empty(0, int), np.empty(0, int), (n_users, n_items))
    while (missing := n_clicks - matrix.nnz) > 0:
        users = np.repeat(np.arange(n_users), rng.multinomial(missing, activity / activity.sum()))
        items = rng.choice(n_items, missing, p=appeal / appeal.sum())
        # Most clicks move to the nearest item of the user's own taste.
        to_taste = np.minimum(items - items % tastes + users % tastes, n_items - 1)
        items = np.where(rng.random(missing) < 0.7, to_taste, items)
        matrix = matrix.maximum(binary_matrix(users, items, matrix.shape))
    user_ids, item_ids = (pd.RangeIndex(1, size + 1).astype(str) for size in matrix.shape)
    return Clicks(matrix, user_ids, item_ids)
