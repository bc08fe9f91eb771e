import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from foretalk.cli import foretalk as command


@pytest.fixture
def foretalk(tmp_path, monkeypatch):
    """Runs the command in a scratch folder. A traceback fails the test, and so does an unexpected exit status."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, ok=True, input=None):
        result = CliRunner().invoke(command, list(map(str, arguments)), input=input, catch_exceptions=False)
        assert (result.exit_code == 0) == ok, result.output
        return result

    return run


@pytest.fixture
def public_data():
    if not os.environ.get("FORETALK_DATA"):
        pytest.skip("needs the public data sets: set FORETALK_DATA")
    return Path(os.environ["FORETALK_DATA"])
