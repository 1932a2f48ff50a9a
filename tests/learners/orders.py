"""Generates notes whose records take many shapes: several a note, fields in either order, some left out."""

import random

from rapier_dsl import Document, Record, Span

NAMES = [
    "Ada Park",
    "Omar Reyes",
    "Lena Fischer",
    "Tom Abbott",
    "Mia Novak",
    "Ravi Nair",
    "Eva Lund",
    "Joe Marsh",
]
GOODS = ["bolts", "hinges", "oak planks", "lamps", "copper pipes", "valves", "desks", "steel rods", "tiles"]
CITIES = ["Oslo", "Porto", "Leeds", "Graz", "Turin", "Ghent"]
ORDERS = [
    "{buyer} ordered {count} {goods} at ${price} for {city}.",
    "{buyer} has ordered {count} {goods} at ${price}.",
    "{count} {goods} at ${price} were ordered by {buyer}.",
]
OTHERS = [
    "{buyer} returned {count} {goods} last week.",
    "{buyer} is away in {city}.",
    "We still hold {count} {goods} at ${price}.",
    "The depot in {city} opens at {count}.",
]
LISTS = ["{buyer} ordered {goods} and {more}.", "{buyer} ordered {goods}."]


def orders(count, seed, offsets=True, forms=ORDERS):
    rng = random.Random(seed)
    return [_note(number, rng, offsets, forms) for number in range(count)]


def _note(number, rng, offsets, forms):
    note = Document("", id=number, records=[])
    sentences = rng.choices(forms, k=rng.randint(0, 3)) + rng.sample(OTHERS, 2)
    rng.shuffle(sentences)
    for sentence, buyer in zip(sentences, rng.sample(NAMES, len(sentences)), strict=True):
        goods, more = rng.sample(GOODS, 2)
        values = {"buyer": buyer, "goods": goods, "more": more, "city": rng.choice(CITIES)}
        values |= {"count": str(rng.randint(2, 400)), "price": f"{rng.randint(100, 9999) / 100:.2f}"}
        spans = []
        for place, piece in enumerate(sentence.replace("}", "{").split("{")):
            text = values[piece] if place % 2 else piece
            if place % 2:
                spans.append(
                    Span(piece.replace("more", "goods"), len(note.text), len(note.text + text), text)
                )
            note.text += text
        note.text += " "
        if sentence in forms:
            slots = {
                span.label: [other.text for other in spans if other.label == span.label] for span in spans
            }
            note.records.append(Record("order", slots, spans if offsets else []))
    return note
