"""A notebook's link to the kit: its data and seed, its exercises, and what it records."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import Image, display
from matplotlib.figure import Figure

from recsys_utils.course import exercises, figures
from recsys_utils.course.charts import Chart
from recsys_utils.course.display import say
from recsys_utils.course.records import Record, Run, record_path, save_record
from recsys_utils.course.settings import load_settings
from recsys_utils.course.sizes import for_experiments, in_words, sizes_of
from recsys_utils.data import Clicks, Split, hold_out, load_folder
from recsys_utils.system.errors import UserError
from recsys_utils.system.files import write_whole
from recsys_utils.system.threads import blas


class Lesson:
    """`data`, `out` and `seed` are the notebook's parameters; None means course.toml's value."""

    def __init__(
        self, number: str, data: str | None = None, out: str | None = None, seed: int | None = None
    ) -> None:
        settings = load_settings()
        if seed is not None and (type(seed) is not int or seed < 0):
            raise UserError(f"seed must be a whole number, 0 or more, not {seed!r}.")
        self.number = number
        self.seed = settings.seed if seed is None else seed
        self.out = Path(str(out or os.environ.get("RECSYS_OUT") or settings.root))
        path = settings.data_folder if data is None else Path(str(data))
        self.folder = load_folder(path, settings.encoding)
        configured = [settings.data, settings.seed]
        self._record = Record(
            Run(self.folder.fingerprint, self.seed, str(path.resolve()), configured)
        )
        pd.set_option("display.float_format", "{:z.3f}".format)
        pd.set_option("display.html.use_mathjax", False)
        pd.set_option("display.max_colwidth", None)

    @cached_property
    def clicks(self) -> Clicks:
        """The clicks to experiment on: all of them or, on large or thin data, a sample."""
        # At this size more BLAS threads gain nothing, and they stall when lessons run side by side.
        blas().limit(limits=1)
        clicks = for_experiments(self.folder.clicks, self.seed)
        if clicks is not self.folder.clicks:
            sizes = sizes_of(clicks)
            say(
                f"This lesson experiments on a sample: {in_words(sizes)} (the most clicked items,",
                "and random users with several clicks). result.txt is made from all the data.",
            )
            self.record(sample=sizes)
        return clicks

    @cached_property
    def split(self) -> Split:
        """The 80/20 split of `clicks` that every lesson compares its models on."""
        return hold_out(self.clicks, share=0.2, seed=self.seed)

    def titles(self, items: Any) -> list[str]:
        """The titles of these item ids, or "item 42" where the folder has none."""
        known = {} if self.folder.items is None else self.folder.items.title
        return [known.get(item) or f"item {item}" for item in items]

    def figure(self, name: str, *panels: Chart | Figure) -> None:
        """Show charts side by side, or one finished drawing, and save it as images/NAME.svg."""
        charts = [panel for panel in panels if isinstance(panel, Chart)]
        figure = panels[0] if isinstance(panels[0], Figure) else figures.draw(charts)
        if charts:
            self._record.figures[name] = charts
        write_whole(self.out / "images" / f"{name}.svg", figures.render(figure, "svg"))
        width = round(90 * figure.get_figwidth())
        display(Image(figures.render(figure, "png"), width=width, alt=name.replace("_", " ")))

    def record(self, **values: Any) -> None:
        """Keep numbers and tables for the report."""
        self._record.values.update(values)

    def finish(self) -> None:
        """Save the record. A lesson that stops halfway leaves its earlier record as it was."""
        save_record(record_path(self.out, self.number), self._record)

    def check(self, exercise: str, answer: Any) -> exercises.Feedback:
        """Try an answer to one of this lesson's exercises. It never raises for a wrong one."""
        return exercises.find(self.number, exercise).check(answer)

    def solution(self, exercise: str) -> None:
        """Show an exercise's solution."""
        exercises.find(self.number, exercise).show_solution()
