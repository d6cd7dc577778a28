"""Refusing work that cannot fit, before it starts."""

import psutil

from recsys_utils.system.errors import UserError


def require_memory(needed: float, work: str, alternative: str) -> None:
    """Stop with the size and an alternative if `needed` bytes are more than is free."""
    free = psutil.virtual_memory().available
    if needed > free:
        raise UserError(
            f"{work} needs about {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is "
            f"free. {alternative}"
        )
