"""The explorer's controls in JupyterLab, and its still picture for GitHub and headless runs."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import pandas as pd
from IPython.display import display

from recsys_utils.course.display import paragraph, say
from recsys_utils.course.explorer import Explorer
from recsys_utils.system.errors import UserError
from recsys_utils.system.progress import in_live_notebook


def explore(explorer: Explorer, user: str, liked: list[str]) -> None:
    """Show the three views, starting from this user and these titles."""
    if not in_live_notebook():
        say(
            "In JupyterLab this cell is interactive. A newcomer who likes",
            f"{' and '.join(liked)}:",
        )
        display(explorer.for_items(liked))
        say(f"Most similar to {liked[0]}:")
        display(explorer.similar_to(liked[0]))
        return

    titles, users = explorer.titles.tolist(), explorer.clicks.users.tolist()
    wide = widgets.Layout(width="40em")
    chosen = widgets.TagsInput(value=liked, allowed_tags=titles, allow_duplicates=False)
    search = widgets.Combobox(
        options=titles,
        description="Add",
        placeholder="Type a title",
        continuous_update=False,
        layout=wide,
    )

    def add(_: Any) -> None:
        if search.value in explorer.titles:
            chosen.value = list(dict.fromkeys([*chosen.value, search.value]))
            search.value = ""

    search.observe(add, "value")
    views = {
        "A user": _view(
            widgets.Combobox(value=user, options=users, description="User"), explorer.for_user
        ),
        "Your own taste": widgets.VBox([search, _view(chosen, explorer.for_items)]),
        "Similar items": _view(
            widgets.Combobox(value=liked[0], options=titles, description="Title", layout=wide),
            explorer.similar_to,
        ),
    }
    display(widgets.Tab(list(views.values()), titles=list(views)))


def _view(control: Any, table_for: Callable[[Any], pd.DataFrame]) -> widgets.VBox:
    """A control above the table that follows its value."""
    result = widgets.HTML()

    def refresh(_: Any = None) -> None:
        try:
            table = table_for(control.value).to_html(border=0, justify="left")
            result.value = f'<div class="jp-RenderedHTMLCommon">{table}</div>'
        except UserError as error:
            result.value = paragraph(str(error))

    control.observe(refresh, "value")
    refresh()
    return widgets.VBox([control, result])
