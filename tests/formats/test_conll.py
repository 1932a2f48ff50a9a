import pytest

WORDS = ["Ann", "Lee", "met", "Bo", "Rome", "#", "1"]
SCHEMES = {
    "IOB1": "I-PER I-PER O I-PER I-LOC I-NUM B-NUM",
    "IOB2": "B-PER I-PER O B-PER B-LOC B-NUM B-NUM",
    "BILUO": "B-PER L-PER O U-PER U-LOC U-NUM U-NUM",
    "BIOES": "B-PER E-PER O S-PER S-LOC S-NUM S-NUM",
}


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("line", ["{word} {tag}\n", "{tag}\t{word}\r\n", "{n}\t{word}\tNN\tB-NP\t{tag}\n"])
@pytest.mark.parametrize("name", ["a.conll", "train.txt", "a.tsv"])
def test_schemes_and_layouts(scheme, line, name, write, read):
    pairs = enumerate(zip(WORDS, SCHEMES[scheme].split(), strict=True), 1)
    found = read(
        write(name, "# a comment here\n" + "".join(line.format(n=n, word=w, tag=t) for n, (w, t) in pairs))
    )
    assert found.texts == ["Ann Lee met Bo Rome # 1"]
    assert found.spans == [[("PER", "Ann Lee"), ("PER", "Bo"), ("LOC", "Rome"), ("NUM", "#"), ("NUM", "1")]]


def test_docstart_groups_sentences_and_no_span_crosses_them(write, read):
    found = read(write("a.txt", "-DOCSTART- O\n\nAnn I-PER\n\nBo I-PER\nsat O\n\n-DOCSTART- O\n\nEnd O\n"))
    assert (found.ids, found.texts) == (["a.txt#1", "a.txt#2"], ["Ann\nBo sat", "End"])
    assert found.spans == [[("PER", "Ann"), ("PER", "Bo")], []]


def test_a_bad_line_costs_its_sentence_alone(write, read):
    found = read(write("a.bio", "token tag\n" + "Ann B-PER\nsat O\n\n" * 3 + "Bo X-PER\n\nEnd O\n"))
    assert found.texts == ["Ann sat"] * 3 + ["End"]
    assert found.errors == [
        'a.bio:11: expected 2 columns, with a tag such as B-name or O, but found "Bo X-PER"'
    ]


def test_prose_is_not_taken_for_conll(write, read):
    text = "Plan B\nType O\nVitamin E\n"
    assert read(write("a.txt", text)).texts == [text]
