"""Redrawing the lessons' charts for the page, in the report's language."""

import re
import tomllib
import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import matplotlib
import pylopdf_fonts_zh_cn as chinese_fonts
from matplotlib.font_manager import fontManager

from recsys_utils.course import figures
from recsys_utils.course.charts import Chart
from recsys_utils.system.errors import UserError

NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
# In inches, by number of panels. The template shrinks all alike, so labels keep one size.
WIDTHS, HEIGHT = {1: 5.6, 2: 7.2}, 2.6


class Labels:
    """Puts the lessons' English labels into one language, from the kit's report/labels.toml."""

    def __init__(self, path: Path, language: str) -> None:
        try:
            tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except ValueError as error:
            raise UserError(f"report/{path.name}: {error}.") from error
        self.language = language
        self.words: dict[str, str] = tables.get("names", {}) | tables.get(language, {})
        self.untranslated: set[str] = set()

    def __call__(self, label: str) -> str:
        """The translation, or else the label itself, which is then noted."""
        translation = self.find(label)
        if translation is None:
            self.untranslated.add(label)
        return translation or label

    def find(self, label: str) -> str | None:
        """Look up the whole label, then with {} for each number, then each side of a comma."""
        if label in self.words:
            return self.words[label]
        if pattern := self.words.get(NUMBER.sub("{}", label)):
            return pattern.format(*NUMBER.findall(label))
        if ", " in label:
            parts = [self.find(part) for part in label.split(", ", 1)]
            bracketed = "{}（{}）" if self.language == "zh" else "{} ({})"
            return None if None in parts else bracketed.format(*parts)
        return label if self.language == "en" or not re.search("[a-z]{2}", label) else None


def redraw(name: str, charts: Sequence[Chart], labels: Labels) -> str:
    """The charts side by side, as SVG. Its text is outlines, so Typst cannot check the glyphs."""
    fonts = {"font.family": ["DejaVu Sans", _chinese_font()]}
    with matplotlib.rc_context(fonts), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("error", "Glyph .* missing")
        try:
            figure = figures.draw(charts, labels, WIDTHS[min(len(charts), 2)])
            if charts[0].kind in ("lines", "points"):  # the others grow with their rows
                figure.set_figheight(HEIGHT)
            return figures.render(figure, "svg").decode()
        except UserWarning as warning:
            if glyph := re.match(r"Glyph (\d+)", str(warning)):
                raise missing_glyph(chr(int(glyph[1])), f'the figure "{name}"') from warning
            raise


def missing_glyph(text: str, place: str) -> UserError:
    codes = " ".join(f"U+{ord(character):04X}" for character in text)
    return UserError(f'The report\'s fonts have no "{text}" ({codes}). Replace it in {place}.')


@cache
def _chinese_font() -> str:
    fontManager.addfont(chinese_fonts.sans_path())
    return "Noto Sans SC"
