"""Where a model runs."""

from collections.abc import Generator
from contextlib import contextmanager

import torch

from ...runtime.errors import ForetalkError


def pick_device(name: str | None = None) -> torch.device:
    """By default CUDA where it is present, and else the CPU."""
    if name is None:
        return torch.device("cuda", torch.cuda.current_device()) if torch.cuda.is_available() else torch.device("cpu")
    known = ["cpu", *(f"cuda:{number}" for number in range(torch.cuda.device_count()))]
    if (full := "cuda:0" if name == "cuda" else name) not in known:
        raise ForetalkError(f"there is no device '{name}' here; expected one of: {', '.join(known)}")
    return torch.device(full)


@contextmanager
def cpu_threads(count: int) -> Generator[None]:
    """These models' matrices are small: more threads gain little, and lose much on a busy machine."""
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(before)
