"""A progress bar that shows only on long runs."""

import threading
from collections.abc import Callable, Generator
from contextlib import contextmanager


@contextmanager
def progress_bar(shown: bool, total: int | None, unit: str = " dialogues") -> Generator[Callable[[int], object]]:
    """Gives the function that advances it. Its clock runs on even while a slow batch advances nothing."""
    if not shown:
        yield lambda _: None
        return
    from tqdm import tqdm

    done = threading.Event()
    with tqdm(total=total, unit=unit, unit_scale=True, delay=1, leave=False, miniters=0) as bar:

        def tick() -> None:
            while not done.wait(1):
                bar.update(0)

        threading.Thread(target=tick, daemon=True).start()
        try:
            yield bar.update
        finally:
            done.set()
