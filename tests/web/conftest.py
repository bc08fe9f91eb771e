from contextlib import ExitStack

import pytest
from visiting import Visitor, running

from foretalk import corpus
from foretalk.web import Study, export_ratings, partners, study_app


@pytest.fixture
def serve():
    """Starts an app, after stopping the one before, and returns what makes its visitors."""
    pytest.importorskip("jinja2")
    with ExitStack() as stack:

        def start(app):
            stack.close()
            url = stack.enter_context(running(app))
            return lambda: Visitor(url)

        yield start


@pytest.fixture
def file(tmp_path):
    return tmp_path / "ratings.sqlite"


@pytest.fixture
def study(serve, file, monkeypatch):
    """Starts a study in which nobody waits, with a fixed seed if one is given."""
    monkeypatch.setattr(partners, "SHORTEST_WAIT", 0)
    monkeypatch.setattr(partners, "TIME_TO_CORRECT", 0)

    def start(domain, agents, url=None, seed=None, **settings):
        with monkeypatch.context() as patch:
            if seed is not None:
                patch.setattr("secrets.randbits", lambda _: seed)
            return serve(study_app(Study(domain, agents, file, **settings), url))

    return start


@pytest.fixture
def exported(file):
    """Gives the study's dialogues that have ended, once `verify` has passed them."""

    def read():
        export_ratings(file, output := file.with_name("people.jsonl"), force=True)
        assert corpus.verify(output).problems == []
        return list(corpus.read(output))

    return read
