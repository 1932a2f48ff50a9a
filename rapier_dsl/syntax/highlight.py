"""A Pygments lexer for rule files, under the name `rapier`."""

# The stubs of Pygments leave `bygroups` untyped.
# mypy: allow-untyped-calls

from typing import ClassVar

from pygments.lexer import RegexLexer, bygroups, default, include
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text, Whitespace

from rapier_dsl.syntax import scanner
from rapier_dsl.syntax.keywords import FUNCTIONS, RULE_KINDS

_NAME = rf"{scanner.NAME}|{scanner.STRING}"


class RuleLexer(RegexLexer):
    """Takes unfinished input too, as the REPL has it: nothing is marked as an error."""

    name = "Rapier"
    aliases: ClassVar = ["rapier", "rule"]
    filenames: ClassVar = ["*.rule"]
    mimetypes: ClassVar = ["text/x-rapier"]

    tokens: ClassVar = {
        "common": [
            (r"\s+", Whitespace),
            (scanner.COMMENT, Comment.Single),
            (rf"{scanner.STRING}|\"[^\n]*", String.Double),
            (scanner.REGEX, String.Regex),
        ],
        "root": [
            include("common"),
            (rf"({'|'.join(RULE_KINDS)})\b", Keyword, "head"),
            (
                r"(class|pattern|zone)(\s+)" + f"({_NAME})",
                bygroups(Keyword.Declaration, Whitespace, Name.Class),
            ),
            (rf"(template)(\s+)({_NAME})", bygroups(Keyword.Declaration, Whitespace, Name.Class), "template"),
            (r"(select)(\s+)(exclusive|all)\b", bygroups(Keyword, Whitespace, Keyword.Constant)),
            (r"(class|pattern|zone|template|exact)\b(?!\s*:)", Keyword.Declaration),
            (r"use\b(?!\s*:)", Keyword.Namespace),
            (r"(select|test|file(?=\s*\"))\b(?!\s*:)", Keyword),
            (r"not\b", Operator.Word),
            (r"(->)(\s*)(nothing)\b(?!\s*[:(])", bygroups(Operator, Whitespace, Keyword.Constant)),
            (rf"({'|'.join(FUNCTIONS)})(?=\s*\()", Name.Builtin),
            (rf"(<)(\s*)({_NAME})", bygroups(Punctuation, Whitespace, Name.Variable)),
            (rf"@(?:{_NAME})", Name.Label),
            (r"\[", Punctuation, "item"),
            (scanner.NUMBER, Number),
            (r"_(?!\w)|[$^]", Keyword.Constant),
            (r"->|[|?*+=]", Operator),
            (r"[\](){}<>,:]", Punctuation),
            (scanner.NAME, Name),
            (r".", Text),
        ],
        "head": [
            include("common"),
            (r"in\b", Keyword),
            (scanner.NUMBER, Number),
            (scanner.NAME, Name.Class),
            default("#pop"),
        ],
        "template": [
            include("common"),
            (r"(one|last)\b(?!\s*(?:[,}]|as\b))", Keyword),
            (rf"(as)(\s+)({_NAME})", bygroups(Keyword, Whitespace, Keyword.Type)),
            (scanner.NAME, Name.Variable),
            (r"[{(),]", Punctuation),
            default("#pop"),
        ],
        "item": [
            include("common"),
            (r"not(?=\s+\w+\s*:)", Operator.Word),
            (r"\w+(?=\s*:)", Name.Attribute),
            (r"[0-9]+(?:\.\.[0-9]+)?(?![^\s\]|,])", Number),
            (scanner.BARE, String.Symbol),
            (r"[|~]", Operator),
            (r"[,:]", Punctuation),
            default("#pop"),
        ],
    }
