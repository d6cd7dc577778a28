"""Progress bars where somebody is watching, and silence elsewhere."""

import os
import sys
import threading
from collections.abc import Iterable
from typing import TypeVar

Step = TypeVar("Step")


def progress(steps: Iterable[Step], label: str, total: int | None = None) -> Iterable[Step]:
    """Show a bar for work that lasts over a second, in a terminal or in JupyterLab."""
    if threading.current_thread() is not threading.main_thread():
        return steps
    if "ipykernel" not in sys.modules:
        from tqdm import tqdm

        return tqdm(steps, label, total, leave=False, delay=1, disable=None)
    # Only a Jupyter server sets this, so the outputs of papermill and nbval hold no bars.
    if "JPY_SESSION_NAME" in os.environ:
        from tqdm.notebook import tqdm as widget

        return widget(steps, desc=label, total=total, leave=False, delay=1)
    return steps
