from pathlib import Path

from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, Error, Keyword, Name, Number, String, Text

from rapier_dsl.syntax.highlight import RuleLexer


def test_pygments_finds_the_plugin():
    assert isinstance(get_lexer_by_name("rapier"), RuleLexer)
    assert isinstance(get_lexer_for_filename("jobs.rule"), RuleLexer)


def test_words_are_coloured_by_their_place():
    source = 'weigh +1 in line: <last: [class: test]>@a /#/ "#" until($) # why'
    kinds = {text: kind for kind, text in RuleLexer().get_tokens(source)}
    assert kinds["weigh"] is kinds["in"] is Keyword
    assert (kinds["+1"], kinds["last"], kinds["class"]) == (Number, Name.Variable, Name.Attribute)
    assert (kinds["test"], kinds["/#/"], kinds['"#"']) == (String.Symbol, String.Regex, String.Double)
    assert (kinds["@a"], kinds["until"], kinds["# why"]) == (Name.Label, Name.Builtin, Comment.Single)


def test_every_construct_is_recognized():
    source = Path(__file__).with_name("sample.rule").read_text("utf-8")
    assert [text for kind, text in RuleLexer().get_tokens(source) if kind in (Error, Text)] == []
