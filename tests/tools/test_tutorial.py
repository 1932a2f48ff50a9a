"""Runs the tutorial as it is written. The lines that it shows must be printed; `...` stands for anything."""

import os
import re
import shlex
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r'^```(?:console|rule title="(.+?)")\n(.*?)^```', re.MULTILINE | re.DOTALL)


def steps():
    """Each command with its standard input and the lines that it must print."""
    for name, body in BLOCK.findall((ROOT / "docs" / "tutorial.md").read_text("utf-8")):
        if name:
            yield f"cat > {name}", body, []
            continue
        for step in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
            command, *lines = [step] if "<<'END'" in step else step.splitlines()
            typed = [line.removeprefix("rapier> ") for line in lines if line.startswith("rapier> ")]
            yield command, "\n".join(typed), [line for line in lines if not line.startswith("rapier> ")]


def test_the_tutorial(folder, rapier):
    (folder / "examples").symlink_to(ROOT / "examples")
    for command, typed, shown in steps():
        if command.startswith("cd "):
            os.chdir(command.removeprefix("cd "))
        elif command.startswith("rapier "):
            done = rapier(*shlex.split(command)[1:], input=typed)
            assert done.exit_code == 0, f"{command}\n{done.output}"
            assert not absent(shown, done.stdout), f"{command}\n{done.output}"
        else:
            subprocess.run(command, shell=True, input=typed, encoding="utf-8", check=True)
    assert Path("report.html").stat().st_size


def absent(shown, output):
    """The first of the lines that the output lacks, in their order and whatever their padding."""
    printed = (" ".join(line.split()) for line in output.splitlines())
    for line in shown:
        pattern = ".*".join(map(re.escape, " ".join(line.split()).split("...")))
        if pattern != ".*" and not any(re.fullmatch(pattern, each) for each in printed):
            return line
    return None
