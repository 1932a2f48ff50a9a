"""What learning starts from: the part of a `--from` file that is kept, and the rules that it forbids."""

import re
from collections.abc import Collection
from os import PathLike
from pathlib import Path

from rapier_dsl.compiler.compilation import Compilation
from rapier_dsl.files import read_text
from rapier_dsl.learners import names
from rapier_dsl.learners.edition import Edition
from rapier_dsl.learners.fingerprints import HALF, subject
from rapier_dsl.syntax.diagnostics import RuleError
from rapier_dsl.syntax.nodes import Module, Rule, Select, Statement, Template, Use

# The one fault that learning can mend: a `weigh` or `reject` written for proposals yet to be learned.
AWAITS_PROPOSALS = "has nothing to act on:"


class Start:
    """`imported` holds the statements of the rule files that it uses. With no source, it is a fresh start."""

    def __init__(self, source: str = "", path: Path | None = None, base: Path = Path()) -> None:
        self.path = path
        self.edition = Edition.of(source, str(path or "<rules>"), base)
        self.imported = self._checked()
        self.lost_subjects = {fingerprint[:HALF] for fingerprint in self.edition.lost}
        everything = self.edition.own + self.edition.learned
        self._defined = names.defined(everything)
        self._pinned = self._users_of_edited_lists()
        kept = self.edition.own + self.imported + self._pinned
        self._kept_subjects = {about for statement in kept for about in self._subjects(statement)}
        self._targets = {target for statement in everything for target in names.targets(statement)}

    @classmethod
    def read(cls, path: str | PathLike[str]) -> Start:
        return cls(read_text(Path(path)), Path(path), Path(path).parent)

    def forbids(self, statement: Statement) -> bool:
        """Whether the person has this statement already, or has changed or removed it.

        Removing every rule of a slot forbids nothing: it asks for that slot to be learned afresh.
        """
        subjects = self._subjects(statement)
        if subjects & self._kept_subjects:
            return True
        return bool(subjects & self.lost_subjects) and self._targets.issuperset(names.targets(statement))

    def is_changed_by(self, select: Select) -> bool:
        """Whether it would alter the answers of `extract` rules that were written without a `select`."""
        if any(isinstance(statement, Select) for statement in self.edition.learned):
            return False
        rules = [each for each in self.edition.own + self.imported if isinstance(each, Rule)]
        slots = {slot for rule in rules if rule.kind == "extract" for slot in names.targets(rule)}
        return len(slots) > (select.mode == "exclusive")

    def carried(self, relearned: Collection[str]) -> list[Statement]:
        """The untouched learned statements that must stay.

        These are the rules for targets that are not being relearned, the rules through which an edited
        word list has its effect, and the definitions and imports that any kept statement needs.
        """
        own, learned = self.edition.own, self.edition.inlined
        rules: list[Statement] = [
            rule
            for rule in learned
            if isinstance(rule, Rule)
            and (set(names.targets(rule)).isdisjoint(relearned) or rule in self._pinned)
        ]
        kept = [*rules, *names.needed(learned, own + rules)]
        if names.mentioned(own + kept) - names.defined(own + kept + self.imported):
            return [*(statement for statement in learned if isinstance(statement, Use)), *kept]
        return kept

    def _users_of_edited_lists(self) -> list[Statement]:
        learned = self.edition.inlined
        edited = names.defined(each for each in self.edition.own if subject(each) in self.lost_subjects)
        rules = (each for each in learned if edited and isinstance(each, Rule))
        return [rule for rule in rules if edited & names.mentioned([rule, *names.needed(learned, [rule])])]

    def _subjects(self, statement: Statement) -> set[str]:
        """A rule is the same rule on `names_2`, which is how `names` is relearned while the old one stays."""
        stems = {name: re.sub(r"_\d+$", "", name) for name in names.mentioned([statement])}
        originals = {name: stem for name, stem in stems.items() if stem != name and stem in self._defined}
        return {subject(statement), subject(names.renamed(statement, originals) if originals else statement)}

    def _checked(self) -> list[Statement]:
        """Report the file's errors now, at their own places, and not after the long work of learning."""
        # A learned template is left out, since the next one will declare the person's slots too.
        module = Module(
            (*self.edition.own, *(each for each in self.edition.inlined if not isinstance(each, Template)))
        )
        compilation = Compilation(module, "<rules>", self.edition.base, self.path)
        try:
            compilation.program()
        except RuleError as error:
            if faults := [each for each in error.diagnostics if AWAITS_PROPOSALS not in each.message]:
                raise RuleError(faults) from None
        return [each for each, file in compilation.statements if not (file.is_main or file.is_standard)]
