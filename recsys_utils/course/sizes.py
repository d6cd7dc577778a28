"""The lessons' experiments fit dozens of models, so they run on data between two sizes."""

import numpy as np

from recsys_utils.data import Clicks
from recsys_utils.system.errors import UserError

FEWEST = {"clicks": 700, "users": 30, "items": 30}  # enough for `choose` once a fifth is hidden
MOST = {"clicks": 120_000, "users": 6_000, "items": 6_000}
ACTIVE = 3  # clicks that a user needs, to leave some to learn from and some to hide


def sizes_of(clicks: Clicks) -> dict[str, int]:
    return {"clicks": len(clicks), "users": clicks.n_users, "items": clicks.n_items}


def is_too_large(clicks: Clicks) -> bool:
    return any(size > MOST[what] for what, size in sizes_of(clicks).items())


def require_enough(clicks: Clicks) -> None:
    sizes = sizes_of(clicks) | {"users": int(np.count_nonzero(clicks.user_degrees >= ACTIVE))}
    if any(size < FEWEST[what] for what, size in sizes.items()):
        raise UserError(
            f"The lessons need at least {in_words(FEWEST)}, counting users with {ACTIVE} clicks or "
            f"more. This data has {in_words(sizes)}. `recsys recommend` takes data of any size."
        )


def sample_of(clicks: Clicks, seed: int) -> Clicks:
    """Half the largest size: the most clicked items, and random users who clicked a few of them."""
    items = np.sort(np.argsort(-clicks.item_degrees, kind="stable")[: MOST["items"] // 2])
    degrees = clicks.matrix[:, items].getnnz(axis=1)
    users = np.random.default_rng(seed).permutation(clicks.n_users)
    users = users[np.argsort(-np.minimum(degrees[users], 5), kind="stable")][: MOST["users"] // 2]
    users = np.sort(users[degrees[users].cumsum() <= MOST["clicks"] // 2])
    clicked = clicks.matrix[users][:, items].getnnz(axis=0) > 0
    return clicks.restrict(users[degrees[users] > 0], items[clicked])


def in_words(sizes: dict[str, int]) -> str:
    return "{clicks:,} clicks by {users:,} users on {items:,} items".format(**sizes)
