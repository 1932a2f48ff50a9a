"""Brill's tagger over a batch.

His lexicon and rules know the treebank's words, which are not quite our tokens: "don't" is two of them, and
"U.S." or "well-known" is one. So tokens are respelled as those words, tagged, and given their word's tag.
"""

import numpy as np

from rapier_dsl.text import forms, readings
from rapier_dsl.text.arrays import Ints, Mask, ranges
from rapier_dsl.text.context import REACH, context_rules
from rapier_dsl.text.tagset import TAG_IDS
from rapier_dsl.text.tokenizer import fold
from rapier_dsl.text.tokens import Tokens

# What a token can be, as bits.
_PART, _SMALL, _CAPITAL, _CONTRACTED, _QUOTE, _STOP, _PLURAL, _BRACKET = (1 << bit for bit in range(8))
_NUMBER, _MERIDIEM, _COMMA, _CODE = (1 << bit for bit in range(8, 12))
_MARKS = {"-": _PART, "&": _PART, ".": _PART | _STOP, "'": _QUOTE, '"': _QUOTE}
_MARKS |= {"(": _BRACKET, "[": _BRACKET, ",": _COMMA}
_LONGEST_WHOLE = 32
_TAG_BITS, _WORD_BITS = 6, 8
_TAG_MASK, _WORD_MASK = (1 << _TAG_BITS) - 1, (1 << _WORD_BITS) - 1
_RULES_SHIFT = _TAG_BITS + _WORD_BITS
_FOLLOWS_NAMES = np.zeros(1 << _TAG_BITS, np.bool_)
_FOLLOWS_NAMES[[TAG_IDS[tag] for tag in ("NNP", "NNPS", "VBD", "VBZ", "MD", "POS")]] = True


def brill_tags(tokens: Tokens) -> Ints:
    vocabulary = tokens.vocabulary
    kinds = vocabulary.measure(_kind_of, tokens.ids)
    spellings = tokens.vocabulary.respell(readings.host, tokens.ids)
    _undo_capitals(tokens, kinds, spellings)
    _turn_quotes(tokens, kinds, spellings)
    _mark_lookalikes(tokens, kinds, spellings)

    # Lay the words out with room for clitics, and with a margin around each sentence.
    is_word = _join_parts(tokens, kinds, spellings)
    contracted = ((kinds & _CONTRACTED > 0) & is_word).nonzero()[0]
    steps = tokens.sentence_start * REACH + is_word
    steps[contracted + 1] += 1
    places = steps.cumsum()
    words = np.zeros(places[-1] + REACH + 1, np.intp)
    words[places[is_word]] = spellings[is_word]
    if len(contracted):
        words[places[contracted] + 1] = tokens.vocabulary.respell(readings.clitic, tokens.ids[contracted])

    entries = vocabulary.measure(_entry, words)
    rules = entries >> _RULES_SHIFT
    tags = context_rules().apply(entries & _TAG_MASK, (entries >> _TAG_BITS) & _WORD_MASK, rules)
    return tags.take(places) * tokens.real


def _kind_of(text: str) -> int:
    word = fold(text)
    if not (text[0].isalnum() or forms.is_number(text)):
        return _MARKS.get(word, 0)
    kind = _PART | (_PLURAL if word.endswith("s") else 0) | (_CAPITAL if text[0].isupper() else 0)
    if text != text.upper():
        kind |= _SMALL
    elif forms.is_number(text):
        kind |= _NUMBER
    elif len(text) == 2:
        kind |= _CODE
    if word == "am":
        kind |= _MERIDIEM
    return kind | _CONTRACTED if "'" in word and readings.clitic(text) else kind


def _entry(word: str) -> int:
    """A word's first tag, its number in the contextual rules and the rules open to it, as one integer."""
    rules, tag = context_rules(), readings.likeliest_tag(word)
    open_rules = rules.open_to(word, tag, readings.possible_tags(word, tag))
    return TAG_IDS[tag] | rules.word_number(word) << _TAG_BITS | open_rules << _RULES_SHIFT


def _undo_capitals(tokens: Tokens, kinds: Ints, spellings: Ints) -> None:
    """Respell the words whose capitals do not make them names."""
    starts = tokens.sentence_start.nonzero()[0]
    if not len(starts):
        return
    firsts = starts + (kinds[starts] & (_QUOTE | _BRACKET) > 0)
    firsts = firsts[kinds[firsts] & _CAPITAL > 0]
    following = tokens.vocabulary.measure(_entry, spellings[firsts + 1])
    firsts = firsts[~_FOLLOWS_NAMES[following & _TAG_MASK]]
    spellings[firsts] = tokens.vocabulary.respell(readings.opening, spellings[firsts])

    is_shouted = np.bitwise_or.reduceat(kinds, starts) & (_SMALL | _CAPITAL) == _CAPITAL
    if is_shouted.any():
        at = ranges(starts[is_shouted], np.diff(starts, append=tokens.size)[is_shouted])
        at = at[kinds[at] & _CAPITAL > 0]
        spellings[at] = tokens.vocabulary.respell(readings.shouted, spellings[at])


def _turn_quotes(tokens: Tokens, kinds: Ints, spellings: Ints) -> None:
    """Spell quotation marks as opening or closing ones. An apostrophe after an s is left a possessive."""
    at = (kinds & _QUOTE).nonzero()[0]
    if not len(at):
        return
    joined = tokens.joined
    opening, closing = tokens.vocabulary.number_texts(["``", "''"])
    spellings[at[kinds[at - 1] & _PLURAL == 0]] = closing
    spellings[at[joined[at + 1] & (~joined[at] | (kinds[at - 1] & _BRACKET > 0))]] = opening


def _mark_lookalikes(tokens: Tokens, kinds: Ints, spellings: Ints) -> None:
    """The last words of "9 am" and "Portland, OR" are no verb and no conjunction."""
    at = (kinds & (_MERIDIEM | _CODE)).nonzero()[0]
    if not len(at):
        return
    own, before, name = kinds[at], kinds[at - 1], kinds[at - 2]
    noun, proper_noun = tokens.vocabulary.number_texts(["a.m.", "US"])
    spellings[at[(own & _MERIDIEM > 0) & (before & _NUMBER > 0)]] = noun
    follows_name = (before & _COMMA > 0) & (name & (_CAPITAL | _SMALL) == _CAPITAL | _SMALL)
    spellings[at[(own & _CODE > 0) & follows_name]] = proper_noun


def _join_parts(tokens: Tokens, kinds: Ints, spellings: Ints) -> Mask:
    """Give the first token of "U.S." the spelling of the whole. Returns which tokens begin a word."""
    is_word = tokens.real.copy()
    is_part = (kinds & _PART > 0) & ~(tokens.sentence_end & (kinds & _STOP > 0))
    continues = tokens.joined & is_part & ~tokens.sentence_start
    continues[1:] &= is_part[:-1]
    edges = (continues[1:] != continues[:-1]).nonzero()[0].tolist()
    source, lefts, rights = tokens.source, tokens.extents[0].data, tokens.extents[1].data
    found = [
        (first, last - first, spelling)
        for first, last in zip(edges[::2], edges[1::2], strict=True)
        if rights[last] - lefts[first] <= _LONGEST_WHOLE
        and (spelling := readings.whole(source[lefts[first] : rights[last]]))
    ]
    if found:
        firsts, counts, wholes = zip(*found, strict=True)
        spellings[list(firsts)] = tokens.vocabulary.number_texts(wholes)
        is_word[ranges(np.array(firsts) + 1, np.array(counts))] = False
    return is_word
