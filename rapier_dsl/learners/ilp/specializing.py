"""The operators that make a clause stricter. Each counts all its choices at once, from the matches."""

from functools import partial

import numpy as np

from rapier_dsl.learners.ilp import offers
from rapier_dsl.learners.ilp.bags import Bag
from rapier_dsl.learners.ilp.clauses import LINE_END, LINE_START, Clause, Step, border, field_edges, gap
from rapier_dsl.learners.ilp.lexicon import BORDERS, WIDTH, Lexicon
from rapier_dsl.learners.ilp.matching import Matches
from rapier_dsl.learners.ilp.offers import Offer, Offers, Site
from rapier_dsl.syntax.nodes import Test
from rapier_dsl.text.arrays import Spans

# How far from a chain its next word is looked for.
REACH = 3
SCOPES = ("line", "sentence")


def add_word(matches: Matches, bag: Bag) -> Offers:
    """A word occurs somewhere in the document, or nowhere."""
    clause, total = matches.clause, matches.counts
    if clause.scope:
        return
    right, wrong = bag.count(matches.documents)

    def require(choice: int) -> Clause:
        return clause._replace(chains=(*clause.chains, (bag.step(choice),)))

    def deny(choice: int) -> Clause:
        return clause._replace(absent=(*clause.absent, bag.step(choice)))

    # A first word is picked for what it covers. Each later one is a guess among thousands.
    # A word far from a filler is likelier still to be chance.
    needed = offers.AMONG_ALL_WORDS * (2 if any(map(field_edges, clause.chains)) else 1)
    yield Offer(right, wrong, require, needed if clause.chains else offers.AMONG_FEW)
    if clause.chains:
        yield Offer(total.right - right, total.wrong - wrong, deny, needed)


def add_left(site: Site) -> Offers:
    """A word or property just before the chain, or a word a little before it."""
    start, tokens = site.table.edges[:, 0], site.lexicon.tokens
    yield from site.tokens(start - 1, site.placing(0, 0, Step()))
    near = Spans(np.maximum(start - REACH, tokens.firsts[tokens.document[start]]), start)
    yield from site.words_within(near, site.placing(0, 0, Step(), gap(0, REACH - 1)))


def add_right(site: Site) -> Offers:
    """A word or property just after the chain, or a word a little after it."""
    end, tokens, edge = site.table.edges[:, -1], site.lexicon.tokens, len(site.steps)
    yield from site.tokens(end, site.placing(edge, edge, Step()))
    near = Spans(end, np.minimum(end + REACH, tokens.firsts[tokens.document[end] + 1] - 1))
    yield from site.words_within(near, site.placing(edge, edge, gap(0, REACH - 1), Step(), tested=1))


def bind_boundary(site: Site) -> Offers:
    """The word or a property of a field's first or last token, or of either end of a gap."""
    marks = field_edges(site.steps)
    for number, step in enumerate(site.steps):
        if step.most > 1:
            filled = site.where(site.table.edges[:, number] < site.table.edges[:, number + 1])
            starts, ends = filled.table.step(number)
            token, rest = step.between(1, 1), step.between(max(step.least - 1, 0), step.most - 1)
            if not step.field or number in marks:
                yield from filled.tokens(starts, site.placing(number, number + 1, token, rest))
            if not step.field or number + 1 in marks:
                yield from filled.tokens(ends - 1, site.placing(number, number + 1, rest, token, tested=1))


def bind_step(site: Site) -> Offers:
    """The word or a property of a token that is there already, or a property of all the tokens of a run."""
    for number, step in enumerate(site.steps):
        placing = site.placing(number, number + 1, step)
        if step.is_token and not step.word:
            yield from site.tokens(site.table.edges[:, number], placing)
        elif not (step.anchor or step.phrase):
            yield site.properties(site.lexicon.shared_bits(site.table.step(number)), placing)


def bind_field(site: Site) -> Offers:
    """A field of which nothing is said yet is a named kind of phrase, or a whole run of one property."""
    marks, lexicon = field_edges(site.steps), site.lexicon
    for number, end in zip(marks[::2], marks[1::2], strict=True):
        step, runs = site.steps[number], site.table.step(number)
        if end == number + 1 and not (step.tests or step.phrase):
            yield site.flags(
                lexicon.phrase_bits(runs), len(lexicon.phrases), partial(_as_phrase, site, number)
            )
            bits = lexicon.shared_bits(runs) & ~lexicon.bits_at[runs.starts - 1] & ~lexicon.bits_at[runs.ends]
            yield site.properties(bits & lexicon.plain_bits, partial(_as_whole_run, site, number))


def add_inside(site: Site) -> Offers:
    """A word somewhere in a run, or nowhere in it."""
    for number, step in enumerate(site.steps):
        if step.most > REACH:
            rest = step.between(0, step.most - 1)
            having = site.placing(number, number + 1, rest, step.between(1, 1), rest, tested=1)
            yield from site.words_within(
                site.table.step(number), having, site.placing(number, number + 1, step)
            )


def add_anchor(site: Site) -> Offers:
    """The chain or a field starts or ends a line, or a field does not border on a kind of token."""
    marks = field_edges(site.steps)
    choices = [(edge, LINE_START) for edge in (0, *marks[::2])]
    choices += [(edge, LINE_END) for edge in (*marks[1::2], len(site.steps))]
    choices += [(edge, border("after", test)) for edge in marks[::2] for test in BORDERS]
    choices += [(edge, border("before", test)) for edge in marks[1::2] for test in BORDERS]
    masks = [
        site.lexicon.starts_at(step.pattern)[site.table.edges[:, edge]] for edge, step in choices[:WIDTH]
    ]

    def build(choice: int) -> Clause:
        edge, anchor = choices[choice]
        return site.clause.spliced(site.chain, edge, edge, anchor)

    yield site.masks(masks, build)


def add_scope(site: Site) -> Offers:
    """A chain with fields stays within a line, or a sentence."""
    clause, edges = site.clause, site.table.edges
    if clause == Clause((site.steps,)) and field_edges(site.steps):
        masks = [site.lexicon.within(scope, Spans(edges[:, 0], edges[:, -1])) for scope in SCOPES]
        yield site.masks(masks, lambda choice: clause._replace(scope=SCOPES[choice]))


def narrow(site: Site) -> Offers:
    """A run is at most so long, or a field's at least so long."""
    for number, step in enumerate(site.steps):
        shorter = [step.between(step.least, most) for most in range(step.most - 1, step.least - 1, -1)]
        longer = [step.between(least, step.most) for least in range(step.least + 1, step.most + 1)]
        choices = [*(longer[:2] if step.field else []), *shorter][:WIDTH]
        if choices:
            starts, ends = site.table.step(number)
            lengths = ends - starts
            masks = [(choice.least <= lengths) & (lengths <= choice.most) for choice in choices]
            yield site.masks(masks, partial(_as_chosen, site, number, choices))


# Earlier operators win ties: what stands around a filler tends to outlast what stands in it.
CHAIN_OPERATORS = (
    bind_field,
    add_anchor,
    add_scope,
    add_left,
    add_right,
    bind_step,
    bind_boundary,
    narrow,
    add_inside,
)


def specializations(matches: Matches, lexicon: Lexicon, bag: Bag) -> Offers:
    for chain, table in enumerate(matches.tables):
        for operator in CHAIN_OPERATORS:
            yield from operator(Site(matches.clause, chain, table, lexicon))
    yield from add_word(matches, bag)


def _as_phrase(site: Site, number: int, choice: int) -> Clause:
    step = Step(field=site.steps[number].field, phrase=site.lexicon.phrases[choice])
    return site.clause.replaced(site.chain, number, step)


def _as_whole_run(site: Site, number: int, test: Test) -> Clause:
    run = border("after", test), site.steps[number].testing(test), border("before", test)
    return site.clause.replaced(site.chain, number, *run)


def _as_chosen(site: Site, number: int, choices: list[Step], choice: int) -> Clause:
    return site.clause.replaced(site.chain, number, choices[choice])
