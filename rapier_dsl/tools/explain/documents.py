"""Puts one question to many documents, and passes over those that it is not about."""

from collections.abc import Collection, Iterable, Iterator

from rapier_dsl.errors import did_you_mean
from rapier_dsl.files import printable
from rapier_dsl.rules import Rules
from rapier_dsl.text.documents import Document
from rapier_dsl.text.tokenizer import tokenize, words
from rapier_dsl.tools.display import indented, name_of, paint, quoted
from rapier_dsl.tools.explain.answers import answer
from rapier_dsl.tools.explain.inquiry import Inquiry
from rapier_dsl.tools.explain.questions import Question, askable


class Explanations:
    def __init__(self, rules: Rules, question: Question, names: Collection[str] = ()) -> None:
        self.rules, self.question, self.names = rules, question, names
        self.count = 0
        self._first: Document | None = None

    def of(self, documents: Iterable[Document]) -> Iterator[list[str]]:
        squeezed = "".join(words(self.question.value or "")).rstrip(".,")
        for document in documents:
            if self.names and name_of(document) not in self.names:
                continue
            self._first = self._first or document
            if squeezed not in "".join(words(document.with_fields(self.rules.zones).text)):
                continue
            if paragraphs := answer(Inquiry(self.rules, document), self.question):
                self.count += 1
                lines = [line for paragraph in paragraphs for line in [*indented(paragraph), ""]]
                yield [paint(name_of(document), "place"), *lines]
            else:
                self._first = document

    def why_none(self) -> str:
        if self._first is None:
            return printable(
                f"No document is named {', '.join(self.names)}." if self.names else "No documents."
            )
        if (value := self.question.value) is None:
            return "The file has no rules to explain."
        return printable(self._why_absent(value, self._first.text))

    def _why_absent(self, value: str, text: str) -> str:
        tokens = [text[start:end] for start, end in tokenize(text)]
        if holder := next((token for token in tokens if value.casefold() in token.casefold()), None):
            return (
                f"{quoted(value)} is only part of the token {quoted(holder)}, and rules capture whole tokens."
            )
        size = len(words(value))
        runs = (
            {" ".join(tokens[at : at + size]) for at in range(len(tokens))} if size < len(tokens) else set()
        )
        hint = self._misspelt_name(value) or did_you_mean(value, runs)
        return f"{quoted(value)} is not in the text as whole tokens. {hint}".rstrip()

    def _misspelt_name(self, value: str) -> str:
        """With no known name before it, the value's first word may have been meant as one."""
        first, _, _ = value.partition(" ")
        hint = "" if self.question.name else did_you_mean(first, askable(self.rules))
        return hint and f"Nor do the rules have a slot '{first}'. {hint}"
