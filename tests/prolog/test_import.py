import pytest

import rapier_dsl
from rapier_dsl.prolog import from_prolog

# The rules of Junker, Sintek and Rinck (1999), section 2.
PAPER = """\
invoice(Doc) :- invoice@Doc:P.

invoice(Doc) :- payment@Doc:P1, next(P1,P2), within@Doc:P2.

offer(Doc) :- thank@Doc:P1, you@Doc:P2, for@Doc:P3, next(P1,P2), next(P2,1,3,P3).

inquiry(Doc, Interest) :- interested@Doc:P1, in@Doc:P2, next(P1,P2), next(P2,P3),
    fragment(Doc,P3,P3,Interest).

payment(Doc, Days) :- within@Doc:P1, days@Doc:P3, next(P1,P2), next(P2,P3), fragment(Doc,P2,P2,Days).

cash_discount(Doc, Percent) :-
    cash@Doc:P1, discount@Doc:P2, of@Doc:P3, '%'@Doc:P6, next(P1,P2), next(P2,P3), next(P3,P4),
    next(P5,P6), next(P4,1,4,P5), fragment(Doc,P4,P5, Percent).

cash_discount(Doc, Days, Percent) :-
    days@Doc:P2, '%'@Doc:P5, next(P1,P2), next(P2,P3), next(P4,P5), next(P3,1,4,P4),
    fragment(Doc,P1,P1,Days), fragment(Doc,P3,P4,Percent).
"""


def run(clauses, text):
    return rapier_dsl.compile(str(from_prolog(clauses)))(text)


@pytest.mark.parametrize(
    ("text", "categories", "slots"),
    [
        ("Our invoice", ["invoice"], {}),
        ("Payment within 20 days", ["invoice"], {"payment": ["20"]}),
        ("Thank you very much for it", ["offer"], {}),
        ("Thank you so very much for it", [], {}),
        ("We are interested in pumps", [], {"inquiry": ["pumps"]}),
        ("a cash discount of about 3 %", [], {"cash_discount": ["about 3"]}),
        # The clause asks for two to five words, whatever the paper's prose says.
        ("a cash discount of 3 %", [], {}),
    ],
)
def test_the_papers_rules(text, categories, slots):
    result = run(PAPER, text)
    assert (result.categories, result.slots) == (categories, slots)


def test_a_head_with_several_values_is_a_record():
    (record,) = run(PAPER, "10 days less 2 %").records
    assert (record.type, record.slots) == ("cash_discount", {"days": ["10"], "percent": ["less 2"]})


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("Word1@Doc:Pos1, Word2@Doc:Pos2', next(Pos2,Pos2')", ["a", "a b", "b"]),
        ("Word1@Doc:Pos1', Word2@Doc:Pos2', next(Pos1',Pos1), next(Pos2,Pos2')", ["b"]),
        # As the paper prints it, `Pos` leaves the start free.
        ("Word1@Doc:Pos1', Word2@Doc:Pos2', next(Pos1',Pos), next(Pos2,Pos2')", ["a", "a b", "b"]),
    ],
)
def test_the_papers_initial_rules(body, found):
    clause = f"x+(Doc,Pos1,Pos2,Text) :- {body}, fragment(Doc,Pos1,Pos2,Text)."
    assert run(clause, "a b c").slots == {"x": found}


@pytest.mark.parametrize(
    ("clause", "rule"),
    [
        ("a(D) :- wordpos(D, 'It''s', _), is@D:_.", 'classify a: "It\'s", "is"'),
        ("a(D) :- x@D:P, next(P, Q).", 'classify a: "x"'),
        ("a(D) :- x@D:P, next(P, Q), next(Q, 0, 2, R), y@D:R.", 'classify a: "x"@p, "y"@r, next(p, 1, 3, r)'),
        ("a(D) :- x@D:P, Q is P + 2, y@D:Q.", 'classify a: "x"@p, "y"@q, next(p, 2, q)'),
        ("a(D, W) :- W@D:P, number(W), in_title(P).", "extract: <a: [is: number, in: title]>"),
        ("a(D, W) :- W@D:_, tag(W, 'NN'), uppercase(W).", "extract: <a: [tag: NN, is: upper]>"),
        ("a(D) :- W@D:_, similar(W, invoice, 2).", 'classify a: [like: "invoice"~2]'),
        ("a(D) :- W@D:P, W@D:Q, next(P, Q).", "classify a: _@p, _@q, next(p, q), same_word(p, q)"),
        (r"a(D) :- x@D:P, \+ (no@D:Q, next(Q, 1, 3, P)).", 'classify a: "x"@p, not "no" _{0,2} "x"@p'),
        ("b(D) :- x@D:_. a(D) :- not(b(D)).", "classify a: not category(b)"),
        ("unit(kg). unit(lb). a(D, W) :- W@D:_, unit(W).", "extract: <a: [class: unit]>"),
        ("a(D, DueDate, B) :- DueDate@D:_, B@D:_.", "record a in document: <due_date: _>, <b: _>"),
    ],
)
def test_a_clause_becomes_a_rule(clause, rule):
    assert str(from_prolog(clause).statements[-1]) == rule


def test_a_program_keeps_its_comments_and_drops_the_papers_definitions():
    source = (
        "\ufeff:- op(200, xfx, @).\r\nwordpos([Word | Rest], Word, 1).\r\n"
        "next(P, X, P1) :- number(P), P1 is P + X. /* as in the appendix */\r\n"
        "% Bills.\r\ninvoice(Doc) :- bill@Doc:P ; invoice@Doc:P."
    )
    assert str(from_prolog(source)) == (
        'select all\n\n# Bills.\nclassify invoice: "bill"\nclassify invoice: "invoice"\n'
    )


@pytest.mark.parametrize(
    ("clause", "marked", "message"),
    [
        ("a(D) :- x@D:P y@D:Q.", "y", "cannot stand here"),
        ("a(D) :- x@D:P, next(P, Q.", ".", "ends too early"),
        ("a(D) :- ‘x’@D:P.", "‘", "plain quote"),
        ("a(D) :- 'x@D:P.", "'x@D:P.", "never closed"),
        ("a(D) :- x@D:P, !.", "!", "cannot convert the goal !/0"),
        ("a(D) :- W@D:P, numbr(W).", "numbr(W)", "Did you mean 'number'?"),
        ("a(D) :- W@D:P, tag(W, 'XX').", "tag(W, 'XX')", "unknown tag"),
        ("a(D) :- x@D:P, number(P).", "P", "does not stand for a word"),
        ("a(D) :- P@D:P.", "P", "two different things"),
        ("a(D) :- x@D:1.", "1", "must be a variable"),
        ("a(D) :- fragment(D, P, Q, F), x@F:R.", "F", "only at the document"),
        ("a(D, F) :- x@D:P.", "F", "no goal gives 'F' a value"),
        ("a(D) :- x@D:P, next(P, Q), next(Q, P).", "a(D) :- x@D:P, next(P, Q), next(Q, P)", "can never hold"),
        (r"a(D) :- \+ (x@D:P, y@D:Q).", r"\+ (x@D:P, y@D:Q)", "cannot convert this negation"),
        (r"a(D) :- \+ (W@D:P, W \= x).", r"W \= x", "inside another"),
        ("a(D).", "a(D)", "holds of every document"),
        ("a(D) :- a(D).", "a(D)", "cycle"),
        ("offer+([thank, you]).", "offer+([thank, you])", "training example"),
        ("offer-([.. payment, ..]).", "offer-([.", "training example"),
        (":- consult(more).", ":- consult(more).", "directive"),
    ],
)
def test_a_refusal_has_its_place(clause, marked, message):
    source = f"ok(D) :- x@D:P.\n{clause}"
    with pytest.raises(rapier_dsl.RuleError) as raised:
        from_prolog(source, "a.pl")
    error = raised.value.diagnostics[0]
    assert source[error.place.start : error.place.end] == marked
    assert str(error).startswith("a.pl:2:")
    assert message in str(error)


def test_one_run_finds_every_error():
    with pytest.raises(rapier_dsl.RuleError) as raised:
        from_prolog("a(D) :- foo(D).\nb(D) :- x y.\nc(D) :- x@D:P.\nd(D) :- x@D:P")
    assert [error.place.line for error in raised.value.diagnostics] == [1, 2, 4]


@pytest.mark.parametrize(
    "body",
    [
        "(" * 3000 + "x@D:P" + ")" * 3000,
        "\\+ " * 3000 + "x@D:P",
        "x@D:P, " * 3000 + "true",
        "(a@D:P ; b@D:P), " * 40 + "true",
    ],
    ids=["brackets", "negations", "goals", "branches"],
)
def test_a_huge_clause_meets_a_limit(body):
    with pytest.raises(rapier_dsl.RuleError, match="the limit of"):
        from_prolog(f"a(D) :- {body}.")
