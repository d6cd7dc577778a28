"""The lessons' experiments fit dozens of models, so they run on data between two sizes."""

import numpy as np

from recsys_utils.data import Clicks
from recsys_utils.system.errors import UserError

FEWEST = {"clicks": 700, "users": 30, "items": 30}  # enough for `choose` once a fifth is hidden
MOST = {"clicks": 120_000, "users": 6_000, "items": 6_000}


def sizes_of(clicks: Clicks) -> dict[str, int]:
    return {"clicks": len(clicks), "users": clicks.n_users, "items": clicks.n_items}


def for_experiments(clicks: Clicks, seed: int) -> Clicks:
    """The clicks themselves, or a sample of data that is too large or has too little to hide."""
    too_large = any(size > MOST[what] for what, size in sizes_of(clicks).items())
    too_thin = len(clicks) < 2 * clicks.n_users  # no split hides a user's last click
    chosen = sample_of(clicks, seed) if too_large or too_thin else clicks
    sizes = sizes_of(chosen)
    if any(size < FEWEST[what] for what, size in sizes.items()):
        usable = "" if chosen is clicks else ", without the users who have only one click"
        raise UserError(
            f"The lessons need at least {in_words(FEWEST)}, and this data has "
            f"{in_words(sizes)}{usable}. `recsys recommend` takes data of any size."
        )
    return chosen


def sample_of(clicks: Clicks, seed: int) -> Clicks:
    """Half the largest size: the most clicked items, and random users who clicked a few of them."""
    items = np.sort(np.argsort(-clicks.item_degrees, kind="stable")[: MOST["items"] // 2])
    degrees = clicks.matrix[:, items].getnnz(axis=1)
    users = np.random.default_rng(seed).permutation(clicks.n_users)
    users = users[np.argsort(-np.minimum(degrees[users], 5), kind="stable")][: MOST["users"] // 2]
    users = np.sort(users[degrees[users].cumsum() <= MOST["clicks"] // 2])
    users = users[degrees[users] > 1]
    clicked = clicks.matrix[users][:, items].getnnz(axis=0) > 0
    return clicks.restrict(users, items[clicked])


def in_words(sizes: dict[str, int]) -> str:
    return "{clicks:,} clicks by {users:,} users on {items:,} items".format(**sizes)
