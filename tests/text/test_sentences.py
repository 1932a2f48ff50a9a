"""Sentences. In each case a bar stands before every sentence but the first."""

import pytest

from rapier_dsl.text.documents import Document
from rapier_dsl.text.tokens import Tokens

CASES = [
    "The pump failed. |Replaced parts are listed below.",
    "Really?! |Yes. |it is fine. |ok",
    "Dr. J. R. Smith met Mrs. Jones at 5 p.m. on Jan. 3. |They left.",
    "Acme Inc. said so. |It bought Beta Corp. |The deal closed.",
    "He works for the U.S. Army, e.g. in Washington.",
    "It was plan B. |It worked.",
    "Take plan B. |Bob agreed. |Solve for x. |Roe v. Wade is on p. 5, says Ann B. Lee.",
    "See No. 5 and Fig. 2. |He said no. |Then he left.",
    "It costs 3.50 at shop.example.com today.",
    'She said "Stop." |He did. |"Why?" she asked.',
    "(It is late.) |We go... and go. |Fine.",
    "It works . |Good .",
    "今日は晴れ。|明日は雨。",
    "A heading\n\n|and a paragraph",
    "The company said that it has agreed to buy the assets of\n"
    "Acme for cash, and will then sell them to General\nMotors.",
    "a short line\nthat goes on",
    "David Banks\n|Associate Professor\n|Carnegie Mellon",
    "Topic: A rather long title that runs on for most of the line\n|Place: Room 5\n|Start time: 3:30",
    "We need\n|- Python\n|- a head for numbers\n|* tact",
    "Steps:\n|1. Open the box.\n|2. Close it",
    "The number of people who came to the meeting went up to\n25. |That is a record.",
    "Talk to Dr.\nSmith",
]


@pytest.mark.parametrize("case", CASES)
def test_sentence_starts(case):
    text = case.replace("|", "")
    tokens = Tokens([Document(text)])
    starts = tokens.starts[tokens.sentence_start].tolist()
    assert "|".join(text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)) == case


def test_a_sentence_ends_before_the_next_starts():
    tokens = Tokens([Document("One. Two"), Document("Three")])
    assert [tokens.text(at, at + 1) for at in tokens.sentence_end.nonzero()[0]] == [".", "Two", "Three"]
