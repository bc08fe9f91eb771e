"""Generate a corpus from Python, and read it with pandas."""

import tempfile
from pathlib import Path

import pandas as pd

from foretalk.corpus import generate

with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "restaurant.jsonl")
    generate("restaurant", path, n=1613, seed=0)
    dialogues = pd.read_json(path, lines=True)

print(dialogues.assign(length=dialogues["turns"].map(len)).groupby("outcome")["length"].agg(["count", "mean"]))

turns = pd.json_normalize(dialogues.to_dict("records"), record_path="turns", meta="id")
print(turns.groupby(["role", "act.name"]).size().nlargest(5))
