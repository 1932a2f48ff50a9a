import pytest

from rapier_dsl.learners.examples import Examples
from rapier_dsl.learners.notes import in_context, remark
from rapier_dsl.learners.template import template_for
from rapier_dsl.syntax.nodes import Module
from rapier_dsl.text.documents import Document, Record, Span


def texts(examples, spans):
    return [examples.tokens.text(start, end) for start, end in zip(*spans, strict=True)]


def test_a_value_is_found_wherever_it_stands_whatever_its_case_and_spacing():
    examples = Examples(
        [Document("NO.2,JALAN\nRAYA and no. 2, Jalan Raya", slots={"at": ["No.2, Jalan Raya"]})]
    )
    fillers = examples.slots["at"]
    assert texts(examples, fillers.spans) == ["NO.2,JALAN\nRAYA", "no. 2, Jalan Raya"]
    assert (fillers.filler.tolist(), fillers.marked.tolist()) == ([0, 0], [False, False])


def test_only_marked_occurrences_are_learned_from_but_the_others_are_right_too():
    examples = Examples([Document("Oslo or Oslo.", spans=[Span("city", 0, 5)])])
    assert texts(examples, examples.slots["city"].spans) == ["Oslo"]
    assert texts(examples, examples.slots["city"].accepted) == ["Oslo", "Oslo", "Oslo."]


@pytest.mark.parametrize(
    ("labels", "reason"),
    [
        ({"slots": {"city": ["Bern"]}}, "is not in the text"),
        ({"slots": {"city": ["Osl"]}}, "starts or ends inside a token"),
        ({"spans": [Span("city", 3, 6)]}, "starts or ends inside a token"),
        ({"spans": [Span("city", 3, 7, "Bern")]}, "is not what the text has"),
        ({"spans": [Span("city", 3, 70)]}, "no stretch of the text"),
        ({"spans": [Span("city", 2, 3)]}, "only white space"),
        ({"spans": [Span("city", 0, 2)], "slots": {"city": []}}, 'not in "slots"'),
    ],
)
def test_a_label_that_cannot_be_used_is_reported_with_its_place(labels, reason):
    examples = Examples([Document("in Oslo", origin="train.jsonl:7", **labels)])
    [unused] = map(str, examples.unused)
    assert unused.startswith("train.jsonl:7: city") and reason in unused
    assert not any(fillers.spans.size for fillers in examples.slots.values())


def test_a_document_without_labels_is_no_negative():
    examples = Examples([Document("a"), Document("b", slots={}), Document("c", categories=["x"])])
    assert examples.labelled["slot"].tolist() == [True, False]
    assert examples.categories["x"].tolist() == [1]


def test_a_record_is_used_only_if_all_its_fields_are_found():
    records = [Record("deal", {"buyer": ["Acme"], "target": [name]}) for name in ("Bolt", "Cog")]
    examples = Examples([Document("Acme buys Bolt, says Acme", records=records)])
    [record] = examples.records["deal"]
    assert texts(examples, record.fields["buyer"][0]) == ["Acme", "Acme"]
    assert [unused.value for unused in examples.unused] == ["Cog"]


@pytest.mark.parametrize(("documents", "keep"), [(5, "one"), (2, None)])
def test_one_is_inferred_only_from_enough_documents(documents, keep):
    examples = Examples(
        [Document("a b c", slots={"single": [["a", "b"]], "several": ["b", "c"]})] * documents
    )
    keeps = {slot.name: slot.keep for slot in template_for(examples, Module()).slots}
    assert keeps == {"several": None, "single": keep}


def test_an_example_stays_on_one_short_line():
    assert remark(2, 0, "a\nextract: \x1b[0m") == '2 right, 0 wrong, e.g. "a extract: \\x1b[0m"'
    assert len(remark(2, 0, "word " * 100)) < 80


def test_context_stops_at_the_edges_of_the_document():
    tokens = Examples([Document("a b", slots={}), Document("c d", slots={})]).tokens
    assert in_context(tokens, 4, 5, before=2, after=2).strip() == "[c] d"
