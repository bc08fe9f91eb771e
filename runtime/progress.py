"""A progress bar that shows only on long runs."""

from collections.abc import Callable, Generator
from contextlib import contextmanager


@contextmanager
def progress_bar(shown: bool, total: int | None, unit: str = " dialogues") -> Generator[Callable[[int], object]]:
    """Gives the function that reports further work done."""
    if not shown:
        yield lambda _: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=unit, unit_scale=True, delay=1, leave=False) as bar:
        yield bar.update
