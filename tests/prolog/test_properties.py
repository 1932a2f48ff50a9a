"""Both directions against SWI-Prolog, on generated rules, clauses and texts."""

import re

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import rapier_dsl
from rapier_dsl.prolog import from_prolog, to_facts, to_prolog
from tests import strategies
from tests.engine import programs
from tests.prolog import swi
from tests.prolog.test_import import PAPER

randoms = st.randoms(use_true_random=True)
# An example is a whole batch, since starting SWI-Prolog takes longer than a case does.
in_batches = settings(max_examples=settings().max_examples // 50, phases=[Phase.generate])
ALL_ANSWERS = "forall(answer(Doc, Answer), writeln(Doc-Answer))"


def exportable(random, count):
    while count:
        rules = rapier_dsl.compile(programs.program(random))
        try:
            program = to_prolog(rules)
        except rapier_dsl.RuleError as error:
            assert all(each.message.startswith("cannot export") and each.place for each in error.diagnostics)
        else:
            count -= 1
            yield rules, program, [programs.document(random) for _ in range(4)]


@swi.needs_swipl
@in_batches
@given(randoms)
def test_exported_programs_give_the_engines_answers(tmp_path, random):
    cases = list(exportable(random, 40))
    sources = [program + "".join(to_facts(rules, documents)) for rules, program, documents in cases]
    outputs = swi.run(tmp_path, sources, ALL_ANSWERS)
    assert any(outputs)
    for (rules, _, documents), lines in zip(cases, outputs, strict=True):
        assert sorted(lines) == sorted(swi.numbered_answers(rules, documents)), (rules.source, documents)


@in_batches
@given(randoms)
def test_exported_programs_import_again(random):
    for rules, program, documents in exportable(random, 15):
        again = rapier_dsl.compile(from_prolog(program))
        assert swi.numbered_answers(again, documents) == swi.numbered_answers(rules, documents), rules.source


# The paper's predicates, but for texts of up to 8 words a `next` may also come before its positions.
DEFINITIONS = """
:- style_check(-singleton).
Word@Doc:Position :- nth1(Position, Doc, Word).
fragment(Doc, First, Last, First-Last) :- nth1(First, Doc, _), nth1(Last, Doc, _), First =< Last.
next(P, Min, Max, Q) :-
    ( var(P), var(Q) -> between(-12, 20, P) ; true ),
    between(Min, Max, D), ( var(P) -> P is Q - D ; Q is P + D ).
"""


def clause(random):
    def word():
        return random.choice(["a", "b", "1", random.choice(["V", "W"])])

    def link(one, other):
        least = random.randint(-2, 2)
        return f"next({one}, {least}, {least + random.choice([0, 0, 1, 2])}, {other})"

    goals = [f"{word()}@Doc:{position}" for position in "PQ"[: random.randint(1, 2)]]
    goals += ["fragment(Doc, R, S, F)", "_@Doc:Q"]
    goals += [link(*random.sample("PQRSTU", 2)) for _ in range(random.randint(0, 3))]
    last = [
        *(
            "true",
            "P < R",
            "P \\= Q",
            "(a@Doc:R ; b@Doc:S)",
            "\\+ b@Doc:_",
            "\\+ a@Doc:R",
            f"\\+ {link('P', 'S')}",
        ),
        *("\\+ (a@Doc:X, next(X, 1, 2, R))", "next(S, 1, 1, Y), \\+ b@Doc:Y", "Z@Doc:S, \\+ number(Z)"),
        *("Z@Doc:R, member(Z, [a, 1])", "Y@Doc:P, Z@Doc:R, Y \\= Z", "\\+ (a@Doc:R ; 1@Doc:S)"),
    ]
    return f"x(Doc, F) :- {', '.join([*goals, random.choice(last)])}."


@swi.needs_swipl
@in_batches
@given(randoms)
def test_imported_clauses_mean_what_they_say(tmp_path, random):
    clauses = [clause(random) for _ in range(60)]
    texts = [random.choices("ab1", k=random.randint(0, 8)) for _ in range(5)]
    listed = ",".join(f"[{','.join(text)}]" for text in texts)
    write = "(A = B -> writeln(I-slot(x, A)) ; writeln(I-slot(x, A-B)))"
    goal = f"forall((nth1(I, [{listed}], Doc), x(Doc, A-B)), {write})"
    sources = [re.sub(r"(\w+)@Doc:(\w+)", r"at(\1, Doc, \2)", DEFINITIONS + each) for each in clauses]
    outputs = swi.run(tmp_path, sources, goal)
    assert any(outputs)
    for source, lines in zip(clauses, outputs, strict=True):
        try:
            found = swi.numbered_answers(rapier_dsl.compile(from_prolog(source)), map(" ".join, texts))
        except rapier_dsl.RuleError as error:
            assert "can never hold" in str(error)
            found = set()
        assert found == set(lines), (source, texts)


EXPORTED = """
class(firm, word, 2). class_member(firm, acme, [ltd]). pattern(range, [token([length([1, 2-3])]), '-']).
proposes(1, -4.5, Doc, slots([x=X])) :- matches(Doc, [capture(x, repeat(1, many, class(firm)))], [x=X]).
proposes(2, certain, Doc, category(c)) :- scope(Doc, line, Part), wordpos(Part, a, A), \\+ next(A, 2, A).
proposes(3, 1, Doc, slots([x=X])) :- matches(Doc, [until(line(end)), capture(x, regex('a+', [i]))], [x=X]).
offer(Doc, W) :- W@Doc:P, (number(W) ; tag(W, 'NN')), \\+ (no@Doc:Q, next(Q, P)), similar(W, net, 1).
"""
PIECES = [
    *"()[],.;:@'\"%\\|_-+=!\n ",
    ":-",
    "\\+ ",
    "/*",
    "P1",
    "Doc",
    "next",
    "-1",
    "9" * 30,
    "'\\x'",
    "[]",
    "''",
]
_clauses = st.lists(st.sampled_from([*PAPER.split("\n\n"), *EXPORTED.splitlines()]), max_size=3).map(
    "\n".join
)


@settings(max_examples=max(500, settings().max_examples))
@given(strategies.damaged(_clauses, PIECES))
def test_damaged_clauses_convert_or_give_placed_errors(source):
    try:
        module = from_prolog(source)
    except rapier_dsl.RuleError as error:
        assert all(re.match(r"<prolog>:\d+:\d+: error: ", str(each)) for each in error.diagnostics)
    else:
        assert rapier_dsl.compile(module).program.select == "all"
