"""The commands that show how well the last pattern, or all the rules, do."""

from collections.abc import Callable
from itertools import chain, islice

from attrs import evolve

from rapier_dsl.errors import InputError
from rapier_dsl.tools import scorecards, testing
from rapier_dsl.tools.assessment import Assessment, narrowed
from rapier_dsl.tools.display import show
from rapier_dsl.tools.explain.documents import Explanations
from rapier_dsl.tools.explain.questions import Question, question_in, rule_at
from rapier_dsl.tools.lint import warnings
from rapier_dsl.tools.repl.session import Session
from rapier_dsl.tools.rule_counts import rule_counts


def more(session: Session, _: str) -> None:
    session.page(session.pages, "There is no more.")


def only(verdict: str) -> Callable[[Session, str], None]:
    def command(session: Session, _: str) -> None:
        if not (session.matches and session.matches.judged):
            raise InputError(
                "First type a pattern that captures a labelled slot. For all the rules, see :errors."
            )
        session.page(session.matches.pages(verdict), f"Nothing is {verdict}.")

    return command


def run(session: Session, _: str) -> None:
    session.page(testing.answer_lines(session.texts.assessment(session.rules).results))


def _assessment(session: Session, name: str) -> Assessment:
    whole = session.texts.assessment(session.rules)
    if not session.texts.is_labelled:
        raise InputError("The texts have no labels to compare with. To see the answers, use :run.")
    return evolve(whole, scores=narrowed(whole.scores, [name] if name else []))


def evaluate(session: Session, name: str) -> None:
    scores = _assessment(session, name).scores
    if name:
        show([*scorecards.rule_table(rule_counts(session.rules, session.texts.documents, [name])), ""])
    show(scorecards.score_table(scores))


def errors(session: Session, name: str) -> None:
    session.page(scorecards.error_list(_assessment(session, name)))


def diff(session: Session, _: str) -> None:
    session.texts.batch()
    if not session.draft.previous:
        raise InputError("Nothing has been changed yet.")
    session.show_effect(session.draft.previous, None)


def explain(session: Session, argument: str) -> None:
    document, rest = session.texts.opening_name(argument)
    is_rule = rest.startswith("line ") and rest[5:].isdecimal()
    question = (
        Question(rule=rule_at(rest[5:], session.rules)) if is_rule else question_in(rest, session.rules)
    )
    current = session.texts.choose()
    # A value is sought in the current text first, and then in the others.
    others = (
        each for each in session.texts.documents if each is not current and question.value and not document
    )
    explanations = Explanations(session.rules, question)
    for lines in islice(explanations.of(chain([current], others)), 1):
        session.page(lines[:-1])
        return
    raise InputError(explanations.why_none())


def test(session: Session, _: str) -> None:
    show(testing.report(session.rules, testing.run_tests(session.rules), session.draft.name))


def check(session: Session, _: str) -> None:
    show("\n\n".join(map(str, warnings(session.rules, session.texts.documents or None))) or "No warnings.")
