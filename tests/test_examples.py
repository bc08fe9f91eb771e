import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize(("script", "shown"), [("generate_corpus.py", "request-table"), ("evaluate.py", "Careless *")])
def test_a_script_runs(tmp_path, script, shown):
    done = subprocess.run([sys.executable, ROOT / "examples" / script], capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert shown in done.stdout


@pytest.mark.parametrize("script", ["custom_agent.py", "custom_user.py"])
def test_the_command_in_an_agents_docstring_runs(foretalk, script):
    (command,) = re.findall(r"(?m)^foretalk (.*)", (ROOT / "examples" / script).read_text())
    result = json.loads(
        foretalk(*(word.replace("examples/", f"{ROOT}/examples/") for word in command.split()), "--json").stdout
    )
    assert result["outcomes"]["agreed"] + result["outcomes"]["disagreed"] == 1000
    assert 0.4 < result["valid"] == result["claimed"] < result["feasible"]
