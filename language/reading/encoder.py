"""A small pretrained sentence encoder, run on one thread by ONNX Runtime. Neither of its two files holds code."""

import json
import os
from collections.abc import Sequence
from functools import cache
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...runtime.cache import stored
from ...runtime.errors import ForetalkError
from ...runtime.memo import Memo

Vectors = NDArray[np.float32]

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
FILES = ("tokenizer.json", "onnx/model.onnx")
VARIABLE = "FORETALK_ENCODER"

_MOST_TOKENS = 512


class Encoder:
    def __init__(self, tokenizer: Path, model: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        loaded: Any = Tokenizer.from_file(str(tokenizer))
        self._tokenizer = loaded.compile() if hasattr(loaded, "compile") else loaded  # A step since tokenizers 1.0.
        self.dictionary = frozenset(json.loads(tokenizer.read_bytes())["model"]["vocab"])
        """The words that it knows whole, which are unlikely to be typos."""
        self.vector = Memo[str, Vectors](lambda text: self.encode([text])[0], 1 << 14)
        """One text's vector. It is computed alone, since the rest of a batch could change its last bits."""

    def learn(self, texts: Sequence[str]) -> Vectors:
        """The vectors of texts that every run needs, from disk if this model has encoded them before."""
        return stored([self.vector["yes"].tobytes(), json.dumps(texts).encode()], lambda: self.encode(texts))

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Unit vectors: [texts, width]. Texts with as many tokens run together, so that none is padded."""
        batches: dict[int, dict[int, list[int]]] = {}
        for position, text in enumerate(texts):
            encoding = self._tokenizer.encode(text)
            ids = list(compress(encoding.ids, encoding.attention_mask))[:_MOST_TOKENS]
            batches.setdefault(len(ids), {})[position] = ids
        vectors: dict[int, Vectors] = {}
        for batch in batches.values():
            ids = np.array(list(batch.values()), np.int64)  # [texts, tokens]
            given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            states = self._session.run(None, {name: given[name] for name in self._inputs})[0]
            means = np.asarray(states).mean(axis=1)  # [texts, width]
            vectors.update(zip(batch, means / np.linalg.norm(means, axis=1, keepdims=True), strict=True))
        return np.array([vectors[position] for position in range(len(texts))])


def chosen_folder() -> str | None:
    return os.environ.get(VARIABLE) or None


@cache
def load_encoder(folder: str | None) -> Encoder:
    """The encoder in `folder`, or else the default one, which is downloaded once."""
    tokenizer, model = (Path(folder).expanduser() / name if folder else _download(name) for name in FILES)
    for path in (tokenizer, model):
        if not path.is_file():
            raise ForetalkError(f"{VARIABLE}: {path} is missing; the folder must hold {' and '.join(FILES)}")
    try:
        encoder = Encoder(tokenizer, model)
        encoder.vector["yes"]
    except Exception as error:  # Both libraries raise plain Exception for a broken file.
        raise ForetalkError(f"cannot load the sentence encoder in {tokenizer.parent}: {error}") from None
    return encoder


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(MODEL, name, revision=REVISION))
    except Exception as error:  # What a failed request raises depends on the hub client's HTTP library.
        raise ForetalkError(
            f"text that no template gives needs the sentence encoder {MODEL} (90 MB), which could not be downloaded "
            f"from huggingface.co ({type(error).__name__}); to work offline, set {VARIABLE} to a folder that holds "
            f"its {' and '.join(FILES)}"
        ) from None
