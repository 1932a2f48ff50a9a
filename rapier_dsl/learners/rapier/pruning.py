"""Drops the constraints that two parents happened to share and that a rule does as well without."""

from collections.abc import Iterator

from rapier_dsl.learners.rapier.beam import Candidate
from rapier_dsl.learners.rapier.elements import ANY, WITHIN_LINE, Draft, Element, Pattern
from rapier_dsl.learners.rapier.search import MOST_MATCHES, Search


def pruned(search: Search, best: Candidate) -> Candidate:
    """Tries each element in turn, from the outer edge of each context inwards."""
    for part in ("after", "before", "filler"):
        for index in reversed(range(len(getattr(best.draft, part)))):
            while better := next(_improvements(search, best, part, index), None):
                best = better
    return best


def _improvements(search: Search, best: Candidate, part: str, index: int) -> Iterator[Candidate]:
    pattern: Pattern = getattr(best.draft, part)
    for element in _loosened(pattern[index], part == "filler") if index < len(pattern) else ():
        draft = Draft(**best.draft._asdict() | {part: (*pattern[:index], element, *pattern[index + 1 :])})
        draft = Draft(_trimmed(draft.before), draft.filler, _trimmed(draft.after))
        if search.coverage.effort(draft.filler) > MOST_MATCHES:
            continue
        judged = search.judged(draft)
        right, wrong = search.labels.count(judged.right), len(judged.wrong)
        value = search.preset.value(right, wrong, draft.size)
        if value < best.value and search.preset.accepts(right, wrong):
            yield best._replace(value=value, right=right, wrong=wrong, draft=draft)


def _loosened(element: Element, in_filler: bool) -> Iterator[Element]:
    """Without a place, or without the tags of words that it names anyway."""
    # A filler that was never seen to run over a line break is best not allowed to.
    fixed = {WITHIN_LINE} if in_filler and not element.words else set()
    for place in sorted(element.places - fixed):
        yield element._replace(places=element.places - {place})
    if element.words and element.tags:
        yield element._replace(tags=ANY)


def _trimmed(context: Pattern) -> Pattern:
    """Without the outer elements that rule nothing out."""
    while context and (context[-1].length or context[-1] == Element()):
        context = context[:-1]
    return context
