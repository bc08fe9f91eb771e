"""The published sentence encoder, rounded to a few bits a weight so that it fits in the package."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..network import LAYERS, MOST_PIECES, Arrays

MODEL = "sentence-transformers/paraphrase-MiniLM-L3-v2"
REVISION = "4ca70771034acceecb2e72475f72050fcdde4ddc"
_COMMON = 20_000
"""Of the words that rank after so many pieces, only the spelling is kept."""


def rounded(name: str, matrix: NDArray[Any], levels: float) -> Arrays:
    """Each row in whole steps, of which `levels` make its root mean square."""
    scale = np.maximum(np.sqrt((matrix**2).mean(axis=1)) / levels, np.abs(matrix).max(axis=1) / 127) + 1e-9
    return {name: np.rint(matrix / scale[:, None]).astype(np.int8), f"{name}.scale": scale.astype(np.float32)}


def as_bytes(lines: list[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def published_encoder() -> Arrays:
    from huggingface_hub import hf_hub_download
    from safetensors.numpy import load_file

    weights = load_file(hf_hub_download(MODEL, "model.safetensors", revision=REVISION))
    pieces = Path(hf_hub_download(MODEL, "vocab.txt", revision=REVISION)).read_text(encoding="utf-8").splitlines()
    english = [at for at, piece in enumerate(pieces) if piece.isascii() and not piece.startswith("[unused")]
    kept = [at for at in english if at < _COMMON or pieces[at].startswith("##")]
    places = weights["embeddings.position_embeddings.weight"][:MOST_PIECES]
    arrays: Arrays = {
        "pieces": as_bytes([pieces[at] for at in kept]),
        "rare_words": as_bytes([pieces[at] for at in english if at >= _COMMON and pieces[at].isalpha()]),
        **rounded("words", weights["embeddings.word_embeddings.weight"][kept], 3.5),
        **rounded("places", places + weights["embeddings.token_type_embeddings.weight"][0], 30),
    }

    def copy(name: str, *sources: str) -> None:
        matrix, bias = (np.concatenate([weights[f"{each}.{part}"] for each in sources]) for part in ("weight", "bias"))
        arrays.update(rounded(name, matrix, 10) if matrix.ndim == 2 else {name: matrix}, **{f"{name}.bias": bias})

    copy("norm", "embeddings.LayerNorm")
    for layer in range(LAYERS):
        source = f"encoder.layer.{layer}"
        copy(f"{layer}.attention", *(f"{source}.attention.self.{each}" for each in ("query", "key", "value")))
        copy(f"{layer}.mix", f"{source}.attention.output.dense")
        copy(f"{layer}.mixed", f"{source}.attention.output.LayerNorm")
        copy(f"{layer}.widen", f"{source}.intermediate.dense")
        copy(f"{layer}.narrow", f"{source}.output.dense")
        copy(f"{layer}.narrowed", f"{source}.output.LayerNorm")
    return arrays
