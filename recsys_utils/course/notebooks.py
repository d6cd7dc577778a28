"""The lessons' notebooks: finding them, and checking that a batch run can set their parameters."""

import ast
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from recsys_utils.system.errors import UserError

PARAMETERS = ("data", "out", "seed")


def find_notebooks(root: Path) -> dict[str, Path]:
    """The kit's notebooks/NN_*.ipynb, by number."""
    found: dict[str, Path] = {}
    for path in sorted((root / "notebooks").glob("[0-9][0-9]_*.ipynb")):
        number = path.name[:2]
        if number in found:
            raise UserError(
                f"{found[number].name} and {path.name} are both lesson {number}. "
                "Give the copy a name that does not start with a number."
            )
        found[number] = path
    if not found:
        raise UserError(f"There are no lessons (NN_name.ipynb) in {root / 'notebooks'}.")
    return found


def read_notebook(path: Path) -> NotebookNode:
    """Read a lesson. papermill would only warn of a missing parameter, and then ignore ours."""
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise UserError(f"{path.name} is damaged: it cannot be read as a notebook.") from error
    tagged = [cell for cell in notebook.cells if has_tag(cell, "parameters")]
    if len(tagged) != 1:
        raise UserError(f'{path.name} needs one cell tagged "parameters", and has {len(tagged)}.')
    try:
        nodes = list(ast.walk(ast.parse(tagged[0].source)))
    except SyntaxError as error:
        raise UserError(f"{path.name}, the parameters cell: {error.msg}.") from error
    assigned = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    if missing := [name for name in PARAMETERS if name not in assigned]:
        raise UserError(f"{path.name}: the parameters cell must set {', '.join(missing)}.")
    return notebook


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def own_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """An executed notebook's cells, less those that papermill added."""
    added = ["injected-parameters", "papermill-error-cell-tag"]
    return [cell for cell in notebook.cells if not any(has_tag(cell, tag) for tag in added)]
