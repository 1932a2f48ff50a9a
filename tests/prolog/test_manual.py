import re
from pathlib import Path

import rapier_dsl
from rapier_dsl.prolog import from_prolog, to_prolog
from tests.prolog import swi

MANUAL = (Path(__file__).parents[2] / "docs" / "prolog.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


def test_the_example_converts_as_shown():
    clauses, *exported = blocks("prolog")
    assert [str(from_prolog(clauses))] == blocks("rapier")
    program = to_prolog(rapier_dsl.compile(*blocks("rapier")))
    assert [clause in program for clause in exported] == [True, True]


@swi.needs_swipl
def test_the_question_gets_its_answer(tmp_path):
    question, answer = re.match(r"\?- (.*)\.\nName = (.*)\.", *blocks("text")).groups()
    program = to_prolog(rapier_dsl.compile(*blocks("rapier")))
    assert swi.run(tmp_path, [program], f"forall({question}, writeln(Name))") == [[answer]]
