"""Progress bars where somebody is watching, and silence elsewhere."""

import sys
import threading
from collections.abc import Iterable
from typing import TypeVar

Step = TypeVar("Step")


def in_live_notebook() -> bool:
    """Whether a person is running this cell. Only then does Jupyter offer to take typed input."""
    from IPython import get_ipython

    request = getattr(get_ipython(), "parent_header", {})
    return bool(request.get("content", {}).get("allow_stdin"))


def progress(steps: Iterable[Step], label: str, total: int | None = None) -> Iterable[Step]:
    """Show a bar for work that lasts over a second, in a terminal or in JupyterLab."""
    if threading.current_thread() is not threading.main_thread():
        return steps
    if "ipykernel" not in sys.modules:
        from tqdm import tqdm

        return tqdm(steps, label, total, leave=False, delay=1, disable=None)
    if in_live_notebook():
        from tqdm.notebook import tqdm as widget

        return widget(steps, desc=label, total=total, leave=False, delay=1)
    return steps
