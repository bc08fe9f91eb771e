from importlib.util import find_spec

import pytest

if not all(map(find_spec, ("torch", "safetensors", "filelock"))):
    collect_ignore_glob = ["test_*.py"]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """An empty cache, so that no test reads or fills the real one."""
    monkeypatch.setenv("FORETALK_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def restaurant_corpus(tmp_path_factory):
    """60 dialogues of seed 3. Shared, so read it only."""
    from foretalk.corpus import generate

    path = tmp_path_factory.mktemp("corpus") / "restaurant.jsonl"
    generate("restaurant", path, 60, seed=3)
    return path
