"""Generates business letters like those of Junker, Sintek and Rinck, with near misses for their rules."""

import random

from rapier_dsl import Document, Record, Span

THANKS = ["", " kindly", " very much", " so much", " again", " once again"]
THANKED_FOR = ["your inquiry", "the letter of 10 February", "writing to us", "calling", "asking about chairs"]
NOT_THANKS = [
    "Thank you.",
    "We thank our carriers for their patience.",
    "A parcel is waiting for you.",
    "We must thank you and all of your staff for the help.",
    "You may thank the weather for the delay.",
    "Our driver will call you for the keys.",
]
PAYMENTS = [
    "Payment is due within {} days.",
    "Please pay within {} days of receipt.",
    "Settle within {} days, please.",
]
NOT_PAYMENTS = ["We deliver within {} weeks.", "The shop was closed for {} days.", "Reply within {} hours."]
DISCOUNTS = ["{} days {}%", "{} days less {}%", "{} days at {}%", "{} days with a {}%"]
NOT_DISCOUNTS = ["Tax is {}%.", "Prices rise by {}% in May.", "Terms: {} days net.", "It weighs {} kg."]
PLAIN = [
    "The goods left our works on Monday.",
    "Our catalogue is enclosed.",
    "We look forward to hearing from you.",
    "The warehouse moves to Bremen in spring.",
    "Samples follow by separate post.",
    "Please quote our reference.",
    "The chairs come in oak or beech.",
]


def letters(count, seed, noise=0.0):
    """With `noise`, that share of the labels is wrong: a category flipped, or a value moved or left out."""
    text_random, noise_random = random.Random(seed), random.Random(seed + 1)
    return [_letter(number, text_random, lambda: noise_random.random() < noise) for number in range(count)]


def _letter(number, rng, is_wrong):
    is_offer = rng.random() < 0.4
    parts = [("plain", text) for text in rng.sample(PLAIN, 2)]
    parts += [("plain", rng.choice(NOT_THANKS))] * (rng.random() < 0.7)
    parts += [("plain", f"Thank you{rng.choice(THANKS)} for {rng.choice(THANKED_FOR)}.")] * is_offer
    parts += [("near miss", rng.choice(options)) for options in (NOT_PAYMENTS, NOT_DISCOUNTS)]
    parts += [("payment", rng.choice(PAYMENTS))] * (rng.random() < 0.5)
    parts += [("discounts", "")] * (rng.random() < 0.5)
    rng.shuffle(parts)
    letter = Document("Dear Sirs,\n", id=number, spans=[], records=[], categories=[])
    letter.categories += ["offer"] * (is_offer != is_wrong())
    for kind, text in parts:
        if kind == "discounts":
            _add_discounts(letter, rng, is_wrong)
        elif kind == "plain":
            letter.text += text
        else:
            (span,) = _write(letter, text, payment=rng.randint(2, 90))
            if (kind == "payment") != (is_wrong() and (kind == "payment" or not letter.spans)):
                letter.spans.append(span)
        letter.text += " "
    letter.text += "\nYours faithfully"
    return letter


def _add_discounts(letter, rng, is_wrong):
    letter.text += rng.choice(["Cash discount: ", "We allow ", "Terms: "])
    for number, days in enumerate(sorted(rng.sample(range(7, 45), rng.randint(1, 3)))):
        letter.text += ", " * bool(number)
        spans = _write(
            letter, rng.choice(DISCOUNTS), days=days, percent=rng.choice([1, 1.5, 2, 2.5, 3, 4, 5])
        )
        if not is_wrong():
            letter.records.append(Record("cash_discount", {span.label: [span.text] for span in spans}, spans))
    letter.text += "."


def _write(letter, template, **values):
    *befores, rest = template.split("{}")
    spans = []
    for before, (label, value) in zip(befores, values.items(), strict=True):
        start = len(letter.text) + len(before)
        letter.text += f"{before}{value}"
        spans.append(Span(label, start, len(letter.text), str(value)))
    letter.text += rest
    return spans
