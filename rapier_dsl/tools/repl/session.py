"""A session's state, and what happens when a pattern or a statement is typed."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from rapier_dsl.compiler.loader import Definition
from rapier_dsl.errors import InputError
from rapier_dsl.evaluate.answers import labelled_kinds
from rapier_dsl.files import printable
from rapier_dsl.results import Result
from rapier_dsl.rules import Rules
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.diagnostics import RuleError
from rapier_dsl.text.documents import Document, Span
from rapier_dsl.tools import scorecards, testing
from rapier_dsl.tools.display import counted, name_of, paint, show
from rapier_dsl.tools.listing import first_line, one_line_source, without_comments
from rapier_dsl.tools.repl.draft import Draft, differences
from rapier_dsl.tools.repl.matches import Matches, Pages, paged
from rapier_dsl.tools.repl.texts import NO_TEXTS, Texts
from rapier_dsl.tools.rule_counts import rule_counts
from rapier_dsl.tools.search import Search, needed_modules, search_by

# How many fixed, broken or changed answers an edit shows unasked.
CHANGES_SHOWN = 5
_KINDS = {nodes.ExpectSlot: "slot", nodes.ExpectRecord: "record", nodes.ExpectCategory: "category"}


class Session:
    """`read` gives the documents of some paths, and `ask_for_text` the lines that someone pastes."""

    def __init__(
        self, read: Callable[[Sequence[str]], list[Document]], ask_for_text: Callable[[], str]
    ) -> None:
        self.read, self.ask_for_text = read, ask_for_text
        self.draft, self.texts = Draft(), Texts()
        self.matches: Matches | None = None
        # What `:add` can add: the last search, or the rules that `:generalize` offered.
        self.offers: list[nodes.Rule] = []
        self.marks: list[tuple[Document, Span]] = []
        self.pages: Pages = iter(())
        self.is_over = False

    @property
    def rules(self) -> Rules:
        return self.draft.rules

    def page(self, pages: Pages | list[str], otherwise: str = "") -> None:
        self.pages = paged(pages) if isinstance(pages, list) else pages
        show(next(self.pages, otherwise))

    def open(self, path: Path) -> None:
        """A file with errors is still watched, so that it can be mended while the session goes on."""
        if self.draft.is_unsaved:
            raise InputError("There are unsaved rules. First :save them, or :undo them.")
        self.draft = Draft(path)
        try:
            self.draft.reload()
        except RuleError as error:
            show([str(error), f"{self.draft.name} will be loaded as soon as you have mended it (:edit)."])
            return
        statements = counted(len(without_comments(self.rules.tree)), "statement")
        show(f"{self.draft.name}: {statements if path.exists() else 'a new file, which :save will write'}.")

    def reload(self) -> None:
        before = self.rules
        self.draft.reload()
        show(f"Reloaded {self.draft.name}{', and kept your unsaved changes' * self.draft.is_unsaved}.")
        self.show_effect(before)

    def paste(self, text: str) -> None:
        if not text.strip():
            raise InputError("No text was given.")
        document = self.texts.paste(text)
        show(f"Added it as {name_of(document)}.")
        if self.rules.tree.statements:
            show(testing.answer_lines([self.rules(document)]))

    def search(self, search: Search) -> None:
        self.offers = [search.rule]
        self.matches = Matches(search, self.texts)
        show(paint(printable(note), "faint") for note in search.notes)
        self.page(self.matches.pages())
        show(self.matches.summary())

    def define(self, statements: Sequence[nodes.Statement]) -> None:
        before = self.rules
        defined = {each.name for each in statements if isinstance(each, Definition)}
        modules = {module for each in statements for module in needed_modules(each, before, defined)}
        uses = [nodes.Use(tuple(map(nodes.Import, sorted(modules))))] if modules else []
        self.draft.change([*uses, *statements])
        if not self.show_difference(before):
            self.draft.undo()
            show("The rules have that already.")
            return
        self._try_out(statements[-1], before)

    def _try_out(self, statement: nodes.Statement, before: Rules) -> None:
        if isinstance(statement, nodes.TestCase):
            outcomes = [each for each in testing.run_tests(self.rules) if each.test.text == statement.text]
            show(testing.report(self.rules, outcomes, self.draft.name))
        elif not self.texts.documents:
            show(paint(NO_TEXTS, "faint"))
        elif isinstance(statement, Definition) and statement.name not in before.compilation.names.local:
            whole = statement.body if isinstance(statement, nodes.ZoneDef) else nodes.Ref(statement.name)
            self._search_if_possible(nodes.Rule("extract", (whole,)))
        elif isinstance(statement, nodes.Rule) and statement.kind == "extract":
            self._search_if_possible(statement)
            if self.matches and self.matches.judged:
                *_, total = scorecards.comparison(
                    self.texts.assessment(before), self.texts.assessment(self.rules), 0
                )
                show(f"All the rules together: {total} (:diff)")
        else:
            self.show_effect(before)
            if isinstance(statement, nodes.Rule) and self.texts.is_labelled:
                last = rule_counts(self.rules, self.texts.documents)[-1]
                if last.right or last.wrong:
                    show(f"The rule matches {last.right:,} right and {last.wrong:,} wrong proposals.")

    def _search_if_possible(self, rule: nodes.Rule) -> None:
        """A sound definition may be no search by itself, such as a pattern that takes no tokens."""
        try:
            search = search_by(rule, self.rules, [])
        except RuleError:
            return
        self.search(search)

    def show_difference(self, before: Rules) -> bool:
        added, removed = differences(before.tree, self.rules.tree)
        show(paint(f"- {one_line_source(each)}", "wrong") for each in removed)
        for each in added:
            show(paint(f"+ {one_line_source(each)}", "right") + paint(f"  line {first_line(each)}", "faint"))
        return bool(added or removed)

    def show_effect(self, before: Rules, most: int | None = CHANGES_SHOWN) -> None:
        """What the step from those rules to these did to the answers."""
        if not self.texts.documents:
            return
        old, new = self.texts.assessment(before), self.texts.assessment(self.rules)
        lines = [
            line for pair in zip(old.results, new.results, strict=True) for line in _changed_answers(*pair)
        ]
        total = f"{counted(len(lines), 'unlabelled answer' if self.texts.is_labelled else 'answer')} changed."
        unjudged = [*lines[:most], total] if lines or not self.texts.is_labelled else []
        judged = scorecards.comparison(old, new, most) if self.texts.is_labelled else ()
        self.page([*unjudged, *judged])


def _unjudged(result: Result) -> list[testing.Expectation]:
    """The answers of the kinds for which their document has no labels."""
    labelled = labelled_kinds(result.document)
    return [each for each in testing.yielded(result) if _KINDS[type(each)] not in labelled]


def _changed_answers(old: Result, new: Result) -> Iterator[str]:
    before, after = _unjudged(old), _unjudged(new)
    where = paint(name_of(new.document), "place")
    yield from (
        f"{where}  {paint('lost', 'wrong')}    {printable(str(each))}" for each in before if each not in after
    )
    yield from (
        f"{where}  {paint('gained', 'right')}  {printable(str(each))}" for each in after if each not in before
    )
