"""`recsys init`: copying the lessons, data and report template out of the installed package."""

from pathlib import Path

from recsys_utils.system.errors import UserError
from recsys_utils.system.files import write_whole

PACKAGE = Path(__file__).parents[1]

# pyproject.toml puts the same files into a wheel, under starter/.
CONTENTS = [
    ".gitignore",
    "LICENSE",
    "course.toml",
    "data/README.md",
    "data/answers.txt",
    "data/dislikes.txt",
    "data/items.csv",
    "data/manifest.json",
    "data/test.txt",
    "data/training.txt",
    "docs/files.md",
    "docs/report.md",
    "notebooks/[0-9][0-9]_*.ipynb",
    "report/**/*.typ",
    "report/labels.toml",
    "report/references.yml",
]


def kit_files() -> dict[Path, Path]:
    """Where each file of a new kit comes from: the wheel, or the checkout if that is installed."""
    source = PACKAGE / "starter" if (PACKAGE / "starter").is_dir() else PACKAGE.parent
    paths = [path for pattern in CONTENTS for path in sorted(source.glob(pattern))]
    readme = {Path("README.md"): PACKAGE / "course" / "kit_readme.md"}
    return readme | {path.relative_to(source): path for path in paths}


def copy_kit(folder: Path) -> None:
    """Make a kit in `folder`. If any file there would change, write nothing."""
    contents = {folder / name: source.read_bytes() for name, source in kit_files().items()}
    present = [path for path in contents if path.exists() or path.is_symlink()]
    if clashes := [p for p in present if not p.is_file() or p.read_bytes() != contents[p]]:
        more = f" (and {len(clashes) - 1} more)" if clashes[1:] else ""
        raise UserError(
            f"{clashes[0]}{more} would be overwritten, so nothing was written. Name a new folder."
        )
    for path, content in contents.items():
        if path not in present:
            write_whole(path, content)
