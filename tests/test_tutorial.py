"""Follows docs/tutorial.md as a reader would: writes its files, makes its edits and runs its commands."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs" / "tutorial.md"
STEPS = ROOT / "examples" / "tutorial"

# A fenced block, or a link to the folder that the reader's files should now equal.
PART = re.compile(
    r'^```(?P<language>\w+)(?: title="(?P<file>[^"]+)")?\n(?P<body>.*?)^```$'
    r"|\]\(\.\./examples/tutorial/(?P<step>[\w-]+)\)",
    re.MULTILINE | re.DOTALL,
)


def run_commands(block, folder):
    script = shutil.which("foretalk", path=Path(sys.executable).parent)
    assert script, "foretalk is not installed beside this Python"
    before, *commands = re.split(r"^\$ ", block, flags=re.MULTILINE)
    assert not before, f"output with no command:\n{before}"
    for command in commands:
        line, *shown = command.splitlines()
        program, *args = shlex.split(line)
        assert program == "foretalk"
        done = subprocess.run(
            [script, *args], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", timeout=60
        )
        pattern = "".join(r"(?:.*\n)+" if each == "..." else re.escape(each) + "\n" for each in shown)
        assert re.fullmatch(pattern, done.stdout), f"the page shows other output for `{line}` than:\n{done.stdout}"
        assert done.returncode == (1 if shown[-1].startswith("Error:") else 0), line


def apply_diff(block, file):
    lines = block.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    text = file.read_text(encoding="utf-8")
    assert text.count(old) == 1, f"{file.name} should hold this once:\n{old}"
    file.write_text(text.replace(old, new), encoding="utf-8")


def read_domain(folder):
    return {file.name: file.read_text(encoding="utf-8") for file in folder.iterdir() if file.suffix != ".json"}


def test_following_the_page_gives_its_output_and_its_example_folders(tmp_path):
    page = PAGE.read_text(encoding="utf-8")
    parts = list(PART.finditer(page))
    assert 2 * sum(part["body"] is not None for part in parts) == page.count("```"), "a block would go unchecked"
    assert [part["step"] for part in parts if part["step"]] == sorted(step.name for step in STEPS.iterdir())

    folder = tmp_path
    for part in parts:
        if part["step"]:
            assert read_domain(folder) == read_domain(STEPS / part["step"])
        elif part["language"] == "console":
            run_commands(part["body"], tmp_path)
        elif part["language"] == "diff":
            apply_diff(part["body"], tmp_path / part["file"])
        else:
            folder = (tmp_path / part["file"]).parent
            (tmp_path / part["file"]).write_text(part["body"], encoding="utf-8")
