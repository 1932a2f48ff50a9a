"""The one table of token tests: each key, what it accepts as values, and the check that it builds."""

from collections.abc import Callable, Sequence

from attrs import frozen

from rapier_dsl.errors import did_you_mean
from rapier_dsl.text import forms
from rapier_dsl.text.check import BadValue, Check
from rapier_dsl.text.expressions import Expression
from rapier_dsl.text.forms import shape
from rapier_dsl.text.predicates import (
    AnyOf,
    Between,
    Column,
    FormIn,
    InZone,
    Is,
    LengthIn,
    Like,
    Matches,
    Near,
    TagIn,
    TextIn,
    Unknown,
    WordIn,
)
from rapier_dsl.text.tagset import TAG_IDS, TAGS
from rapier_dsl.text.tokenizer import fold, pieces
lazy from rapier_dsl.text.senses import synset_check

__all__ = ["KEYS", "BadValue", "Between", "Check", "Key", "Near", "Value", "WordIn", "shape"]

Value = str | Expression | Near | Between
Values = Sequence[Value]


@frozen
class Key:
    """`build` gives a check that holds if any of the values does, or raises BadValue."""

    build: Callable[[Values], Check]
    summary: str
    choices: tuple[str, ...] = ()


def _any_of(checks: Sequence[Check]) -> Check:
    unique = tuple(dict.fromkeys(checks))
    return unique[0] if len(unique) == 1 else AnyOf(unique)


def _plain(key: str, value: Value) -> str:
    match value:
        case str():
            return value
        case Expression():
            raise BadValue(f"'{key}' takes no regular expression", "Write [regex: /.../].")
        case Near():
            raise BadValue(f"'{key}' takes no edit distance", 'Write [like: "word"~2].')
        case Between():
            raise BadValue(f"'{key}' takes no range", f"Write [length: {value.low}..{value.high}].")


def _one_token(key: str, value: Value) -> str:
    text = _plain(key, value)
    found = pieces(text)
    if not found:
        raise BadValue(f"this '{key}' value holds no token", "White space is never a token; give a word.")
    if len(found) > 1:
        raise BadValue(
            f"{text!r} is {len(found)} tokens ({', '.join(map(repr, found))}), but '{key}' tests one",
            "Write it as a quoted literal, outside the brackets.",
        )
    return found[0]


def _chosen(key: str, choices: dict[str, Check]) -> Callable[[Values], Check]:
    def choose(value: Value) -> Check:
        name = _plain(key, value)
        if name not in choices:
            remedy = f"{did_you_mean(name, choices)} '{key}' takes {', '.join(choices)}."
            raise BadValue(f"unknown value {name!r} for '{key}'", remedy.strip())
        return choices[name]

    return lambda values: _any_of([choose(value) for value in values])


def _word(values: Values) -> Check:
    return WordIn(fold(_one_token("word", value)) for value in values)


def _text(values: Values) -> Check:
    return TextIn(frozenset(_one_token("text", value) for value in values))


def _stem(values: Values) -> Check:
    return FormIn(forms.stem, WordIn(forms.stem(_one_token("stem", value)) for value in values))


def _tag(value: Value) -> str:
    name = _plain("tag", value)
    if tag := TAGS[TAG_IDS.get(name, 0)]:
        return tag
    if name and name.upper() in TAGS:
        raise BadValue(f"unknown tag {name!r}", f"Tags are written in capitals: {name.upper()}.")
    remedy = f"{did_you_mean(name, TAGS[1:])} The Penn Treebank tags are {' '.join(TAGS[1:])}"
    raise BadValue(f"unknown tag {name!r}", remedy.strip())


def _class(values: Values) -> Check:
    return _any_of([synset_check(_plain("class", value)) for value in values])


def _like(value: Value) -> Check:
    word, distance = (value.word, value.distance) if isinstance(value, Near) else (value, 1)
    return Like(Near(fold(_one_token("like", word)), distance))


def _shape(value: Value) -> str:
    given = _plain("shape", value)
    possible = shape(given.replace("d", "0"))
    if possible != given or not given:
        raise BadValue(
            f"no token has the shape {given!r}",
            f"Write one X for a run of capitals, x for small letters, d for digits: {possible or 'Xx'!r}.",
        )
    if len(pieces(given.replace("d", "0"))) > 1 and not set(given) <= set("d.,"):
        raise BadValue(
            f"the shape {given!r} is that of several tokens",
            "Give each token an item of its own, or write a regular expression.",
        )
    return given


def _length(value: Value) -> Between:
    if not isinstance(value, Between):
        number = _plain("length", value)
        if not (number.isdecimal() and len(number) < 10):
            raise BadValue(f"{number!r} is not a length", "Write a whole number or a range: 3 or 3..5.")
        value = Between(int(number), int(number))
    if value.high < max(value.low, 1):
        raise BadValue(
            "no token has such a length", "A token has at least 1 character; put the smaller first."
        )
    return value


def _regex(value: Value) -> Check:
    if not isinstance(value, Expression):
        raise BadValue("'regex' takes a regular expression", "Write it between slashes: [regex: /[a-z]+/].")
    return Matches(value)


_IS: dict[str, Check] = {
    "number": Is(forms.is_number),
    "letters": Is(forms.is_letters),
    "capitalized": Is(forms.is_capitalized),
    "upper": Is(str.isupper),
    "lower": Is(str.islower),
    "punct": Is(forms.is_punct),
    "joined": Column("joined"),
    "unknown": Unknown(),
}
_PLACES = "line_start line_end sentence_start sentence_end paragraph_start text_start text_end"
_AT: dict[str, Check] = {name: Column(name) for name in _PLACES.split()}

KEYS: dict[str, Key] = {
    "word": Key(_word, "the token, ignoring case and typography"),
    "text": Key(_text, "the token exactly, case included"),
    "tag": Key(lambda values: TagIn(frozenset(map(_tag, values))), "its Penn Treebank tag", TAGS[1:]),
    "class": Key(_class, "a declared class, or a WordNet synset such as person.n.01"),
    "is": Key(_chosen("is", _IS), "its kind", tuple(_IS)),
    "at": Key(_chosen("at", _AT), "its place in the line, sentence, paragraph or text", tuple(_AT)),
    "in": Key(
        lambda values: _any_of([InZone(_plain("in", value).casefold()) for value in values]),
        "a zone that it lies in",
    ),
    "stem": Key(_stem, "a word with the same stem"),
    "like": Key(
        lambda values: _any_of([_like(value) for value in values]),
        'a word within an edit distance, as in "invoice"~2',
    ),
    "shape": Key(
        lambda values: FormIn(shape, WordIn(map(_shape, values))),
        "its capitals (X), small letters (x) and digits (d), with runs collapsed",
        ("Xx", "X", "x", "d", "XxXx", "d.d"),
    ),
    "length": Key(lambda values: LengthIn(tuple(map(_length, values))), "its characters: 3 or 3..5"),
    "regex": Key(
        lambda values: _any_of([_regex(value) for value in values]),
        "a regular expression over the whole token",
    ),
}
