"""Writes a conjunction of span tests as a rule's conditions, in as few patterns as say exactly the same."""

from itertools import zip_longest

from attrs import Factory, define, evolve

from rapier_dsl.learners.weighted.cues import HEADING, Cue, item
from rapier_dsl.learners.weighted.places import AFTER, BEFORE, EVERY, FIRST, LAST, Place
from rapier_dsl.learners.weighted.span_tests import SpanTests
from rapier_dsl.learners.weighted.tables import Conjunction
from rapier_dsl.learners.weighted.traits import ANY, MORE, REST, Frame
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.nodes import Anchor, Capture, Condition, Look, Not, Pattern, Repeat, Test

LINE_START = Test("at", ("line_start",))
LINE_END = Test("at", ("line_end",))


@define
class _Draft:
    """`spots` holds the tests that one token must pass together, and `denied` what must not match."""

    spots: dict[Place, list[Test]] = Factory(dict)
    frames: list[Frame] = Factory(list)
    denied: list[Frame] = Factory(list)


def conditions(
    tests: SpanTests, conjunction: Conjunction, slot: str, allow_bare: bool = True
) -> tuple[Condition, ...]:
    """A `reject` should not `allow_bare`: with a bare `<slot>` it also removes what lies inside."""
    draft = _Draft()
    for term in sorted(conjunction, key=lambda term: term.negated):
        if trait := tests.trait(term.tests[0]):
            (draft.denied if term.negated else draft.frames).append(trait.frame)
        else:
            place, numbers = tests.meaning(term.tests)
            _add(draft, place, _tests([tests.cues.cues[number] for number in numbers]), term.negated)
    frames = _spot_frames(draft) + draft.frames
    sides = ([part for part in side if part] for side in zip(*frames, strict=True))
    main, *others = [Frame(*parts) for parts in zip_longest(*sides)] or [Frame()]
    for denied in draft.denied:
        main = _guarded(main, denied)
    if not allow_bare:
        main = main._replace(inside=main.inside or MORE)
    refused = [Not(_pattern(frame, slot)) for frame in draft.denied if frame.inside]
    wanted = [_pattern(frame, slot) for frame in (main, *others) if frame != Frame()]
    return (*wanted, *refused)


def _guarded(frame: Frame, denied: Frame) -> Frame:
    """The frame, with a denied context as a look-around next to the filler."""
    if denied.before:
        guard = Look("after", denied.before, negated=True)
        return frame._replace(before=nodes.sequence(*filter(None, (frame.before, guard))))
    if denied.after:
        guard = Look("before", denied.after, negated=True)
        return frame._replace(after=nodes.sequence(*filter(None, (guard, frame.after))))
    return frame


def _tests(cues: list[Cue]) -> list[Test]:
    """What one token must pass to have any of these cues, which share a key."""
    key, values = cues[0].key, tuple(value for cue in cues for value in cue.values)
    return [LINE_START, Test("word", values)] if key == HEADING else [Test(key, values)]


def _add(draft: _Draft, place: Place, tests: list[Test], negated: bool) -> None:
    # Outside the filler, "not this token" also holds where there is no token at all.
    surely_there = place in (FIRST, LAST) or (place.is_one_token and place in draft.spots)
    if negated and surely_there and len(tests) == 1:
        draft.spots.setdefault(place, []).append(evolve(tests[0], negated=True))
    elif negated and place.side in ("some", "every"):
        opposite = [evolve(tests[0], negated=True)]
        _add(draft, place._replace(side="every" if place.side == "some" else "some"), opposite, negated=False)
    elif negated:
        draft.denied.append(_frame(place, tests))
    elif place.side == "every":
        draft.spots.setdefault(EVERY, []).extend(tests)
    elif place.is_one_token:
        draft.spots.setdefault(place, []).extend(tests)
    else:
        draft.frames.append(_frame(place, tests))


def _spot_frames(draft: _Draft) -> list[Frame]:
    """The spots as frames, with neighbouring tokens run together and the filler's length worked in."""
    spots = dict(draft.spots)
    frames = _filler_frames(spots, draft.frames)
    for near in (BEFORE, AFTER):
        beyond = next((place for place in spots if place.side == near.side and place.nearest == 2), None)
        if beyond and near in spots:
            inner, outer = _token(spots.pop(near)), _token(spots.pop(beyond))
            is_before = near == BEFORE
            frames.append(
                Frame(before=nodes.sequence(outer, inner))
                if is_before
                else Frame(after=nodes.sequence(inner, outer))
            )
    return frames + [_frame(place, tests) for place, tests in spots.items()]


def _filler_frames(spots: dict[Place, list[Test]], others: list[Frame]) -> list[Frame]:
    """Takes the filler's own spots, and the frame that gives its length, out of those given."""
    first, last, every = spots.pop(FIRST, []), spots.pop(LAST, []), spots.pop(EVERY, [])
    least, most = _take_length(others)
    opens, closes = _take(first, LINE_START), _take(last, LINE_END)
    insides: list[Pattern] = []
    if most == 1:
        insides = [_token(list(dict.fromkeys(first + last + every)))]
    elif first and last and least == 1:
        insides = [_run(first, every, [], least, most), nodes.sequence(REST, _token(last))]
    elif first or last or every or (least, most) != (1, None):
        insides = [_run(first, every, last, least, most)]
    frames = [Frame(inside=inside) for inside in insides]
    frames += [_at_edge(spots, BEFORE, Anchor("^"))] if opens else []
    frames += [_at_edge(spots, AFTER, Anchor("$"))] if closes else []
    return frames


def _at_edge(spots: dict[Place, list[Test]], near: Place, anchor: Anchor) -> Frame:
    neighbour = [_token(spots.pop(near))] if near in spots else []
    if near == BEFORE:
        return Frame(before=nodes.sequence(*neighbour, anchor))
    return Frame(after=nodes.sequence(anchor, *neighbour))


def _run(first: list[Test], every: list[Test], last: list[Test], least: int, most: int | None) -> Pattern:
    head, tail = ([_token(list(dict.fromkeys(edge + every)))] if edge else [] for edge in (first, last))
    edges = len(head) + len(tail)
    middle = _repeat(_token(every), max(least - edges, 0), None if most is None else most - edges)
    return nodes.sequence(*head, *middle, *tail)


def _take_length(frames: list[Frame]) -> tuple[int, int | None]:
    for frame in frames:
        inside = Repeat(ANY, 1, 1) if frame.inside == ANY else frame.inside
        if isinstance(inside, Repeat) and inside.body == ANY:
            frames.remove(frame)
            return inside.least, inside.most
    return 1, None


def _take(tests: list[Test], wanted: Test) -> bool:
    if found := wanted in tests:
        tests.remove(wanted)
    return found


def _frame(place: Place, tests: list[Test]) -> Frame:
    token = _token(tests)
    gap = _repeat(ANY, place.nearest - 1, place.farthest - 1)
    if place.side == "before":
        return Frame(before=nodes.sequence(token, *gap))
    if place.side == "after":
        return Frame(after=nodes.sequence(*gap, token))
    return Frame(inside=nodes.sequence(REST, token, REST))


def _repeat(body: Pattern, least: int, most: int | None) -> list[Pattern]:
    return [] if most == 0 else [body] if least == most == 1 else [Repeat(body, least, most)]


def _token(tests: list[Test]) -> Pattern:
    """One token that passes the tests: words as literals, and the edges of lines as anchors."""
    token = item([test for test in tests if test not in (LINE_START, LINE_END)])
    opening = [Anchor("^")] if LINE_START in tests else []
    closing = [Anchor("$")] if LINE_END in tests else []
    return nodes.sequence(*opening, token, *closing)


def _pattern(frame: Frame, slot: str) -> Pattern:
    return nodes.sequence(*filter(None, (frame.before, Capture(slot, frame.inside), frame.after)))
