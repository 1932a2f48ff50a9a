"""Where sentences start: after a full stop that ends no abbreviation, and at lines that continue nothing."""

import numpy as np

from rapier_dsl.text.arrays import Ints, Mask, Positions
from rapier_dsl.text.forms import is_capitalized, is_number
from rapier_dsl.text.tokenizer import fold
from rapier_dsl.text.tokens import Tokens

# What a token can be, as bits.
STOP, PERIOD, CLOSER, OPENER, BULLET, COLON, PAUSE, WIDE_STOP = (1 << bit for bit in range(8))
SMALL, CAPITAL, NUMBER, INITIAL, TITLE, SHORT, COUNTER, STARTER, LINK = (1 << bit for bit in range(8, 17))
LETTERED, VERSUS = 1 << 17, 1 << 18

_WORDS_BY_KIND = {
    STOP: ". ! ? ... !! ?! !? ?? 。 ؟ ۔ । ॥ ።",
    PERIOD: ".",
    CLOSER: "\" ' ) ] } 」 』",
    OPENER: "\" ' ` ( [ ¿ ¡",
    BULLET: "- * + • ◦ ▪ ■ ● ○ · ‣ ⁃ ➢ ► ✓ ✔ #",
    COLON: ":",
    PAUSE: ", ; :",
    # Abbreviations that lead up to something, and so never end a sentence.
    TITLE: "mr mrs ms mx dr drs prof profs messrs mme mlle rev hon gen col lt sgt capt cmdr adm maj gov sen "
    "rep pres supt mt vs cf viz",
    # Abbreviations that may end one.
    SHORT: "inc corp co cos ltd bros plc llc jr sr esq st ave blvd rd ste apt bldg rm dept univ assn assoc "
    "asst intl natl govt mfg etc al approx est ft lb lbs oz hr hrs yr yrs ph sc tel ext "
    "jan feb apr jun jul aug sep sept oct nov dec mon tue tues thu thur thurs fri "
    "ala ariz calif colo conn fla ga kan ky md mich minn mont neb nev okla pa tenn tex va vt wis wyo",
    # Abbreviations only before a number.
    COUNTER: "no nos nr fig figs vol vols pp ch sec art para eq ref mar sat sun wed min max ca rs",
    # Things that are named by a letter, which is then no initial.
    LETTERED: "plan option type class grade group series phase part section appendix annex exhibit "
    "schedule table figure room building block gate vitamin",
    VERSUS: "v",
    # Words whose capital shows that a sentence starts.
    STARTER: "the a an this that these those there it he she we they you i his her its our their my your but "
    "and however so yet if when while although as in on at for after before since what who why how where "
    "please then also all some no do is are was were",
    # Words with which no heading or list item ends.
    LINK: ", & the an of and or but to in on at by for with from as that which than is are was were be has "
    "have had will its their",
}
_KINDS: dict[str, int] = {}
for _kind, _words in _WORDS_BY_KIND.items():
    for _word in _words.split():
        _KINDS[_word] = _KINDS.get(_word, 0) | _kind

# A line is taken for wrapped prose from this many characters on. Headings and list items are mostly shorter.
_WRAPPED_WIDTH = 45
_MOST_CLOSERS = 3
_LONGEST_LABEL = 3
# How far the rules look to either side of a token.
_MARGIN = 8


def _kind_of(text: str) -> int:
    kind = _KINDS.get(fold(text), 0)
    if text in ("。", "！", "？"):
        return kind | WIDE_STOP
    if is_capitalized(text):
        return kind | CAPITAL | (INITIAL if len(text) == 1 else 0)
    kind &= ~STARTER
    if text[0].islower():
        return kind | SMALL | (INITIAL if len(text) == 1 else 0)
    return kind | NUMBER if is_number(text) else kind


def sentence_starts(tokens: Tokens) -> Mask:
    kinds = np.zeros(tokens.size + _MARGIN, np.intp)
    kinds[: tokens.size] = tokens.vocabulary.measure(_kind_of, tokens.ids)
    starts = tokens.paragraph_start.copy()
    starts[_after_stops(tokens, kinds)] = True
    starts[_fresh_lines(tokens, kinds)] = True
    return starts & tokens.real


def _after_stops(tokens: Tokens, kinds: Ints) -> Positions:
    joined = tokens.joined
    stops = (kinds & STOP).nonzero()[0]
    following = stops + 1
    for _ in range(_MOST_CLOSERS):
        closes = (kinds[following] & CLOSER > 0) & joined[following]
        if not closes.any():
            break
        following += closes
    own, before, after = kinds[stops], kinds[stops - 1], kinds[following]
    opening = np.where(after & OPENER, kinds[following + 1], after)
    is_apart = ~joined[following] | (own & WIDE_STOP > 0)

    is_attached = (own & PERIOD > 0) & joined[stops]
    is_short = (before & (SHORT | INITIAL) > 0) & ~(
        _is_plain_letter(kinds, stops - 1) & (opening & CAPITAL > 0)
    )
    is_starter = (opening & STARTER > 0) & ~((opening & INITIAL > 0) & (kinds[following + 1] & PERIOD > 0))
    is_abbreviation = (
        (before & TITLE > 0)
        | (is_short & ~is_starter)
        | ((before & COUNTER > 0) & (opening & NUMBER > 0))
        | _is_list_number(tokens, kinds, stops - 1)
    )
    # People do write sentences without capitals, but a small letter after an ellipsis or a quotation goes on.
    goes_on = (opening & SMALL > 0) & ((following > stops + 1) | (before & STOP > 0))
    found: Positions = following[
        is_apart & ~(is_attached & is_abbreviation) & ~goes_on & (after & (STOP | PAUSE) == 0)
    ]
    return found


def _is_plain_letter(kinds: Ints, at: Ints) -> Mask:
    """A letter that is no initial or abbreviation: that of "plan B" or "solve for x", but not of "p.m"."""
    own, before = kinds[at], kinds[at - 1]
    is_small = (own & (SMALL | VERSUS) == SMALL) & (before & PERIOD == 0)
    found: Mask = (own & INITIAL > 0) & (is_small | (before & LETTERED > 0))
    return found


def _is_list_number(tokens: Tokens, kinds: Ints, at: Ints) -> Mask:
    """A short number or a letter that opens a line, unless the line before it is still waiting for it."""
    is_short = tokens.vocabulary.lengths[tokens.ids[at]] <= 2
    is_awaited = (kinds[at - 1] & LINK > 0) & ~tokens.paragraph_start[at]
    found: Mask = tokens.line_start[at] & (kinds[at] & (NUMBER | INITIAL) > 0) & is_short & ~is_awaited
    return found


def _fresh_lines(tokens: Tokens, kinds: Ints) -> Positions:
    """The lines that follow a heading or an item, or that are items or labelled fields themselves."""
    lines = tokens.line_start.nonzero()[0]
    if len(lines) < 2:
        return lines
    lefts, rights = tokens.extents
    previous, lines = lines[:-1], lines[1:]
    first, last = kinds[lines], kinds[lines - 1]
    follows_short = rights[lines - 1] - lefts[previous] < _WRAPPED_WIDTH
    is_bulleted = (first & BULLET > 0) & ~tokens.joined[lines + 1]
    is_numbered = (
        _is_list_number(tokens, kinds, lines)
        & (kinds[lines + 1] & (PERIOD | CLOSER) > 0)
        & ~tokens.joined.take(lines + 2, mode="clip")
        & (first & CAPITAL == 0)
    )
    is_field = _is_field(tokens, kinds, np.append(previous[0], lines))
    is_open = (last & LINK > 0) | ((last & PERIOD > 0) & (kinds[lines - 2] & TITLE > 0))
    is_new = (follows_short | is_field[:-1] | (last & COLON > 0)) & (first & (SMALL | PAUSE | STOP) == 0)
    found: Positions = lines[is_bulleted | is_numbered | ((is_new | is_field[1:]) & ~is_open)]
    return found


def _is_field(tokens: Tokens, kinds: Ints, lines: Positions) -> Mask:
    """Whether each line opens with a capital and has a colon among its first tokens, as in "Start time:"."""
    colons = np.append((kinds & COLON).nonzero()[0], tokens.size + _MARGIN - 1)
    colon = colons[colons.searchsorted(lines)]
    is_near = (colon - lines <= _LONGEST_LABEL) & (colon < np.append(lines[1:], tokens.size))
    found: Mask = is_near & (kinds[lines] & CAPITAL > 0) & (kinds[colon - 1] & NUMBER == 0)
    return found
