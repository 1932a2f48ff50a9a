import json

import pytest
from click.testing import CliRunner

from rapier_dsl.cli import main

NAMES = ["Ada", "Bo", "Cyrus", "Dana", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jo", "Kai", "Lena"]
TOPICS = ["graphs", "soil", "tides", "opera"]


@pytest.fixture
def talks():
    return [
        {
            "id": number,
            "text": f"Host: {NAMES[number - 1]}\nWho: {name}\n"
            f"A talk on {TOPICS[number % 4]} in room {100 + number} today",
            "slots": {"speaker": [name], "room": [str(100 + number)]},
        }
        for number, name in enumerate(NAMES)
    ]


@pytest.fixture
def folder(tmp_path, monkeypatch, talks):
    """The working folder, with the talks in train.jsonl."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.jsonl").write_text("".join(json.dumps(talk) + "\n" for talk in talks))
    return tmp_path


@pytest.fixture
def rapier(folder):
    def run(line, code=0):
        done = CliRunner().invoke(main, line.split(), catch_exceptions=False)
        assert done.exit_code == code, done.output
        return done

    return run
