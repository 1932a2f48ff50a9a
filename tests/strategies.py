"""Hypothesis strategies for whole syntax trees, with awkward names, strings and comments."""

from decimal import Decimal

from attrs import evolve
from hypothesis import strategies as st

from rapier_dsl.files import printable
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.keywords import FUNCTIONS, MODIFIERS, RESERVED, RULE_KINDS
from rapier_dsl.syntax.leaves import leaves

AWKWARD = [
    *("", "_", " ", "unit price", "covid-19", "2nd", "größe", "名前", "नाम", "cafe\u0301", "PRP$", "-LRB-"),
    *("state.n.01", "o'clock.r.01", "'s", "''", "'a'", "3..5", "7", "-1", ",", "#", "a/b", '"', "\\", "“a”"),
    *("a\nextract: _", "\r", "\u2028", "\x00", "\x1b[31m", "\ud800", "\ufeff", "\xa0", "long words " * 6),
]
KEYWORDS = sorted({*RESERVED, *FUNCTIONS, *MODIFIERS, "all", "exclusive"})

texts = st.sampled_from(["a", "b", "slot"]) | st.sampled_from(AWKWARD + KEYWORDS) | st.text(max_size=8)
identifiers = st.sampled_from(["a", "firm", "_x", "größe", "नाम", *sorted({*KEYWORDS} - RESERVED)])
counts = st.integers(0, 12)
comment_texts = texts.map(lambda text: printable(text).rstrip())
weights = st.integers(-99_999, 99_999).map(lambda thousandths: Decimal(thousandths) / 1000)


def tuples(elements, least=1, most=4):
    return st.lists(elements, min_size=least, max_size=most).map(tuple)


def optional(strategy):
    return st.none() | strategy


_regex_parts = st.sampled_from(["a", r"\d+", "/", "\\\\", "[/]", "[]/]", "[^a-z]", "#", '"', " ", "é", r"\["])
regexes = st.builds(nodes.Regex, tuples(_regex_parts).map("".join), st.booleans())
values = st.one_of(
    texts,
    regexes,
    st.builds(nodes.Fuzzy, texts, counts),
    st.builds(lambda low, more: nodes.Range(low, low + more), counts, counts),
)
token_tests = st.builds(
    nodes.Test, st.sampled_from(["word", "class", "in", "text"]), tuples(values), st.booleans()
)
_atoms = st.one_of(
    st.builds(nodes.Literal, texts),
    st.just(nodes.Wildcard()),
    regexes,
    st.builds(nodes.Item, tuples(token_tests, most=3)),
    st.builds(nodes.Ref, identifiers),
    st.builds(nodes.Anchor, st.sampled_from("^$")),
    st.builds(nodes.Capture, texts),
)


def _repeat(body, least, more):
    return nodes.Repeat(body, least, None if more is None else least + more)


def _compounds(inner):
    return st.one_of(
        st.builds(nodes.Sequence, tuples(inner, 2)),
        st.builds(nodes.Choice, tuples(inner, 2)),
        st.builds(_repeat, inner, st.integers(0, 2), optional(st.integers(0, 2))),
        st.builds(nodes.Capture, texts, inner),
        st.builds(nodes.Labelled, inner, texts),
        st.builds(nodes.Until, inner),
        st.builds(nodes.Look, st.sampled_from(["after", "before"]), inner, st.booleans()),
    )


patterns = st.recursive(_atoms, _compounds, max_leaves=8)
_positive = st.one_of(
    patterns,
    st.builds(lambda a, n, more, b: nodes.Next(a, n, n + more, b), texts, st.integers(-3, 3), counts, texts),
    st.builds(nodes.Fragment, texts, texts, texts),
    st.builds(nodes.Agree, st.sampled_from(["same_word", "same_stem"]), texts, texts),
    st.builds(nodes.Agree, st.just("similar"), texts, texts, counts),
    st.builds(nodes.Category, texts),
)
conditions = patterns | _positive | st.builds(nodes.Not, _positive | st.builds(nodes.Not, _positive))


def _commented(node, *arguments):
    notes = {"comments": tuples(comment_texts, 0, 2), "remark": optional(comment_texts)}
    return st.builds(node, *arguments) | st.builds(node, *arguments, **notes, blank_before=st.booleans())


@st.composite
def _with_asides(draw, statements):
    statement = draw(statements)
    gaps = sorted(draw(st.sets(st.integers(0, len(leaves(statement)) - 1), max_size=2)))
    asides = tuple(nodes.Aside(draw(comment_texts), gap, draw(st.booleans())) for gap in gaps)
    return evolve(statement, asides=asides)


_keeps = st.sampled_from([None, "one", "last"])
_slots = _commented(nodes.Slot, texts, _keeps) | _commented(nodes.Slot, texts, _keeps, texts, optional(texts))
_members = _commented(nodes.Member, texts, optional(texts)) | _commented(nodes.MemberFile, texts)
_imports = st.builds(nodes.Import, identifiers) | st.builds(nodes.Import, texts, st.just(True))
_expected_slots = st.builds(nodes.ExpectSlot, texts, texts)
_expectations = st.one_of(
    _expected_slots,
    st.builds(nodes.ExpectRecord, texts, tuples(_expected_slots)),
    st.builds(nodes.ExpectCategory, texts),
)
rules = _commented(
    nodes.Rule,
    st.sampled_from(RULE_KINDS),
    tuples(conditions),
    optional(texts),
    optional(weights),
    optional(texts),
)
statements = st.one_of(
    _with_asides(rules),
    _with_asides(_commented(nodes.PatternDef, texts, patterns)),
    _with_asides(_commented(nodes.Use, tuples(_imports))),
    _commented(nodes.ZoneDef, texts, patterns),
    _commented(nodes.Template, texts, tuples(_slots, 0)),
    _commented(nodes.ClassDef, texts, tuples(_members, most=6), st.booleans()),
    _commented(nodes.Select, st.sampled_from(["exclusive", "all"])),
    _commented(nodes.TestCase, texts, tuples(_expectations, 0)),
    st.builds(nodes.Comment, comments=tuples(comment_texts)),
)
modules = st.builds(nodes.Module, tuples(statements, 0))


@st.composite
def damaged(draw, sources, pieces):
    """A source with a few stretches cut out, and pieces put in their places."""
    source = draw(sources)
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(source)))
        piece = draw(st.sampled_from(pieces) | st.text(max_size=2))
        source = source[:start] + piece + source[start + draw(st.integers(0, 6)) :]
    return source
