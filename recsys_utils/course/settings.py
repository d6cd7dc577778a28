"""`course.toml`: the one place for settings, read by JupyterLab and batch runs alike."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import webencodings

from recsys_utils.system.errors import UserError

FILE_NAME = "course.toml"
LANGUAGES = ("en", "zh")
_KINDS = {str: "text in quotes", int: "a whole number", list: "a list of [[authors]] tables"}


@dataclass(frozen=True)
class Author:
    name: str = ""
    student_number: str = ""
    email: str = ""


@dataclass(frozen=True)
class Settings:
    root: Path  # the kit's folder, which holds course.toml
    data: str = "data"
    encoding: str = "utf-8"
    seed: int = 0
    language: str = "en"
    course: str = ""  # the report's running header; empty means the report's own default
    title: str = ""
    authors: tuple[Author, ...] = ()

    @property
    def data_folder(self) -> Path:
        return self.root / Path(self.data).expanduser()


def find_kit(start: Path | None = None) -> Path | None:
    """The nearest folder, from `start` upwards, that holds course.toml."""
    start = (start or Path.cwd()).resolve()
    return next((path for path in [start, *start.parents] if (path / FILE_NAME).is_file()), None)


def load_settings(start: Path | None = None) -> Settings:
    """Read the nearest course.toml. A misspelt name or a wrong kind of value is an error."""
    root = find_kit(start)
    if root is None:
        raise UserError(
            f"There is no {FILE_NAME} in this folder or above it. "
            "Change to the kit's folder, or make one with `recsys init DIR`."
        )
    try:
        text, _ = webencodings.decode((root / FILE_NAME).read_bytes(), "utf-8", errors="strict")
        values = tomllib.loads(text)
    except UnicodeDecodeError as error:
        raise UserError(f"{FILE_NAME} is not UTF-8 text. Save it again as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        advice = (
            "Set each name once, and give each author an [[authors]] line of their own."
            if "overwrite" in str(error)
            else "Text needs straight quotes, and a Windows path single ones."
        )
        raise UserError(f"{FILE_NAME}: {error}. {advice}") from error

    texts = dict.fromkeys(["data", "encoding", "language", "course", "title"], str)
    _check(values, texts | {"seed": int, "authors": list})
    authors = tuple(_author(entry) for entry in values.pop("authors", []))
    settings = Settings(root, authors=authors, **values)
    if settings.language not in LANGUAGES:
        raise UserError(f'{FILE_NAME}: language is "{settings.language}"; use "en" or "zh".')
    if settings.seed < 0:
        raise UserError(f"{FILE_NAME}: seed must be 0 or more.")
    return settings


def _author(entry: Any) -> Author:
    if not isinstance(entry, dict):
        raise UserError(f"{FILE_NAME}: authors must be {_KINDS[list]}.")
    if type(entry.get("student_number")) is int:
        entry["student_number"] = str(entry["student_number"])
    _check(entry, dict.fromkeys(["name", "student_number", "email"], str), " under [[authors]]")
    return Author(**entry)


def _check(values: Mapping[str, Any], kinds: Mapping[str, type], where: str = "") -> None:
    for name, value in values.items():
        if name not in kinds:
            close = get_close_matches(name, kinds, n=1)
            advice = f'Did you mean "{close[0]}"?' if close else f"Use {', '.join(kinds)}."
            raise UserError(f'{FILE_NAME}: there is no setting "{name}"{where}. {advice}')
        if type(value) is not kinds[name]:
            raise UserError(f"{FILE_NAME}: {name} must be {_KINDS[kinds[name]]}, not {value!r}.")
