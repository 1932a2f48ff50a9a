"""What the tagger knows of a word before it looks at the neighbours: its spelling, tag and other tags.

Brill's rules may only give a word a tag that it has been seen with. The lexicon that we have keeps just the
most frequent one, so the others are listed for function words and inferred from inflections for the rest.
"""

import re
from functools import lru_cache

from rapier_dsl.text.lexicon import guess_tag, lexicon
from rapier_dsl.text.tagset import TAG_IDS
from rapier_dsl.text.tokenizer import simplified

_CONTRACTION = re.compile(r"(.+?)(n't|'ll|'re|'ve|'m|'d)", re.IGNORECASE)
_ORDINAL = re.compile(r"\d+(st|nd|rd|th)", re.IGNORECASE)
_ABBREVIATION = re.compile(r"([A-Z][A-Za-z]{0,5}\.)+")
_DECADE = re.compile(r"\d+0s")
_PREFIXED = re.compile(r"(?:e|co|de|ex|re|un|non|pre|sub|anti|semi|multi)-([a-z]+)", re.IGNORECASE)
_NAMES = ("NNP", "NNPS")
_FUNCTION_TAGS = frozenset(["CC", "DT", "EX", "IN", "MD", "PRP", "PRP$", "TO", "WDT", "WP", "WP$", "WRB"])
_VERB_TAGS = frozenset(["VB", "VBD", "VBG", "VBN", "VBP", "VBZ"])
# How a verb ends without its third-person ending, and with it.
_S_ENDINGS = (("", "s"), ("", "es"), ("y", "ies"))
_LONGEST_ACRONYM = 3

_LISTED_TAGS = {
    "IN DT WDT": "that",
    "POS VBZ": "'s",
    "POS ''": "'",
    "IN RB RP": "about around down in off on out over up along through",
    "IN RB": "as before since so though above below",
    "IN VB VBP": "like",
    "DT PDT": "all half such both",
    "DT RB": "no either",
    "EX RB": "there",
    "PRP PRP$": "her",
    "JJR RBR": "more less better earlier later longer further faster higher lower",
    "JJS RBS": "most least best",
    "JJ RB": "early late long hard fast much enough only pretty far daily",
    "JJ NN RB": "right back",
    "MD NN": "will can might",
    "VB VBP": "have do",
    "VB VBP VBD VBN NN": "put set cut hit let read cost hurt shut spread bid split",
    "VB VBP VBN": "come become run",
    "VBD VBN": "had made said told found thought left held kept paid sent spent sold bought brought built "
    "lost met led felt heard meant won taught caught got stood understood",
    "": "be am are is was were been being has does did not n't very also just",
}
_LISTED = {word: tuple(tags.split()) for tags, words in _LISTED_TAGS.items() for word in words.split()}


def host(text: str) -> str:
    """A token's spelling in the lexicon, without a clitic such as n't."""
    plain = simplified(text) or text
    if "'" in plain and (contraction := _CONTRACTION.fullmatch(plain)):
        plain = contraction[1]
        if plain.lower() in ("ca", "wo", "sha", "ai"):
            return plain.lower()
    known, small = lexicon(), plain.lower()
    if plain in known or not plain[0].isupper():
        return plain
    if plain.isupper():
        return small if small in known and len(plain) > _LONGEST_ACRONYM else plain
    # The lexicon lacks many words of headlines. Those that could be names are left to be names.
    return small if known.get(small, "NN") not in ("NN", "NNS", "JJ", "VB", "FW") else plain


def clitic(text: str) -> str:
    contraction = _CONTRACTION.fullmatch(simplified(text))
    return contraction[2].lower() if contraction else ""


def opening(word: str) -> str:
    """The spelling of a word whose capital may only mark the start of a sentence."""
    known, small = lexicon(), word.lower()
    if small not in known or (word.isupper() and len(word) > 1):
        return word
    return word if known.get(word) in _NAMES and known[small] in ("NN", "NNS", "FW") else small


def shouted(word: str) -> str:
    """The spelling of a word in a sentence that is all in capitals."""
    known, small = lexicon(), word.lower()
    if small not in known or known[small] == "FW" or word == "US":
        return word.capitalize() if word not in known and word.capitalize() in known else word
    is_acronym = known.get(word) in _NAMES and len(word) < _LONGEST_ACRONYM
    return word if is_acronym and known[small] not in _FUNCTION_TAGS else small


@lru_cache(maxsize=1 << 14)
def whole(text: str) -> str:
    """The spelling of several joined tokens that the tagger takes for one word, such as U.S., or nothing."""
    known, plain = lexicon(), simplified(text)
    # The name in "Boston-based" is worth more to a rule than the adjective.
    if known.get(plain) == "JJ" and plain.lower() not in known and "-" in plain:
        return ""
    for spelling in (plain, plain.lower(), plain + "."):
        if spelling in known:
            return spelling
    if prefixed := _PREFIXED.fullmatch(plain):
        return prefixed[1]
    return plain if any(form.fullmatch(plain) for form in (_ORDINAL, _DECADE, _ABBREVIATION)) else ""


def likeliest_tag(word: str) -> str:
    if word[0].isdecimal():
        return "JJ" if _ORDINAL.fullmatch(word) else "CD"
    known = lexicon()
    if (tag := known.get(word, "").partition("|")[0]) in TAG_IDS and tag:
        return tag
    if not any(map(str.isalnum, word)):
        return "SYM"
    if not any(map(str.isalpha, word)):
        return "CD"
    if not word.islower() or known.get(word.capitalize()) == "NNP":
        return "NNP"
    return guess_tag(word)


def possible_tags(word: str, tag: str) -> tuple[str, ...]:
    """The tags that a rule may give to a word whose likeliest tag is `tag`."""
    if tag in _NAMES:
        return _NAMES if word[0].isalpha() else ()
    small = word.lower()
    if small in _LISTED:
        return _LISTED[small]
    if tag in _FUNCTION_TAGS or not word[0].isalpha():
        return ()
    tags = _inflected_tags(small, tag)
    return (*tags, "NNP") if word[0].isupper() else tags


def _inflected_tags(word: str, tag: str) -> tuple[str, ...]:
    if tag in ("NNS", "VBZ"):
        return ("NNS", "VBZ") if any(map(_is_verb, _without_s(word))) else ()
    if tag in ("VBD", "VBN", "JJ") and word.endswith("ed"):
        return ("VBD", "VBN")
    if tag in ("VBG", "NN", "JJ") and word.endswith("ing"):
        return ("VBG", "NN")
    if tag not in ("NN", "JJ", "VB", "VBP"):
        return ()
    tags = ("VB", "VBP") if tag in ("VB", "VBP") or _is_verb(word) else ()
    plurals = (word + "s", word + "es", word[:-1] + "ies")
    return (*tags, "NN") if "NNS" in map(lexicon().get, plurals) else tags


def _without_s(word: str) -> list[str]:
    return [word.removesuffix(ending) + stub for stub, ending in _S_ENDINGS if word.endswith(ending)]


def _is_verb(word: str) -> bool:
    stem = word[:-1] if word.endswith("e") else word + word[-1:]
    inflections = (word, word + "ing", word + "ed", stem + "ing", stem + "ed")
    return not _VERB_TAGS.isdisjoint(map(lexicon().get, inflections))
