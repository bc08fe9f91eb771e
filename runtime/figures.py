"""Saving a plot in the format that its file name asks for."""

from pathlib import Path
from typing import TYPE_CHECKING

from .errors import ForetalkError
from .files import check_free, new_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FORMATS = ("png", "svg", "pdf")


def check_picture(path: Path, force: bool) -> str:
    """The format that the path's ending names. Call it before long work, to refuse a bad path early."""
    kind = path.suffix[1:].lower()
    if kind not in _FORMATS:
        raise ForetalkError(f"{path}: a picture's name must end in .{', .'.join(_FORMATS)}")
    check_free([path], force)
    return kind


def save_figure(figure: "Figure", path: str | Path, force: bool) -> None:
    kind = check_picture(Path(path), force)
    with new_file(path, force) as file:
        figure.savefig(file, format=kind, dpi=110, bbox_inches="tight")
