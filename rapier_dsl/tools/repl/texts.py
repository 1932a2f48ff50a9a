"""The loaded texts, kept as one batch of tokens so that a search starts from columns that are ready."""

import gc
from collections.abc import Collection, Sequence

from attrs import evolve

from rapier_dsl.compiler.loader import standard_module, standard_modules
from rapier_dsl.engine.scopes import Division
from rapier_dsl.engine.view import Views
from rapier_dsl.errors import InputError, did_you_mean
from rapier_dsl.files import printable
from rapier_dsl.rules import Rules
from rapier_dsl.text.arrays import NOWHERE
from rapier_dsl.text.checks import KEYS
from rapier_dsl.text.documents import Document
from rapier_dsl.text.tokens import Tokens
from rapier_dsl.tools.answer_key import AnswerKey
from rapier_dsl.tools.assessment import Assessment, in_names_of
from rapier_dsl.tools.display import counted, name_of
from rapier_dsl.tools.listing import targets

NO_TEXTS = "No text is loaded. Use :load FILES, :text SOME WORDS, or :paste."
# From this many tokens on, the first search to need a column would keep its user waiting.
LARGE = 50_000
_COLUMNS = ("document", "starts", "ends", "present", "line_end", "sentence_end", "joined", "tags")


class Texts:
    """`current` is the text that commands are about when they name none."""

    def __init__(self) -> None:
        self.current: Document | None = None
        self._pasted = 0
        self.replace([])

    def replace(self, documents: Sequence[Document]) -> None:
        tokens = Tokens(documents)
        key, views = AnswerKey(tokens), Views(tokens)
        if tokens.size > LARGE:
            _prepare(views)
        self.is_labelled = bool(key.wanted) or any(document.is_labelled for document in documents)
        self.documents, self.tokens, self.key, self._views = documents, tokens, key, views
        self._has_fields = any(document.fields for document in documents)
        self._assessed: dict[Rules, Assessment] = {}
        if tokens.size > LARGE:
            _hide_from_the_collector()

    def load(self, documents: Sequence[Document]) -> None:
        """A document that is loaded again takes the place of its older self."""
        origins = {(document.origin, document.id) for document in documents}
        self.replace(
            [*(each for each in self.documents if (each.origin, each.id) not in origins), *documents]
        )
        self.current = documents[0] if documents else self.current

    def paste(self, text: str) -> Document:
        """It goes first, so that its matches are the first shown."""
        self._pasted += 1
        self.current = Document(text, f"text{self._pasted}")
        self.replace([self.current, *self.documents])
        return self.current

    def batch(self, zones: Collection[str] = ()) -> Tokens:
        """The tokens, with the table columns that are named as zones joined to their texts."""
        if not self.documents:
            raise InputError(NO_TEXTS)
        if zones and self._has_fields:
            joined = [document.with_fields(zones) for document in self.documents]
            if any(new is not old for new, old in zip(joined, self.documents, strict=True)):
                self.replace(joined)
        return self.tokens

    def views(self) -> Views:
        """Each scope's layout is kept between searches, but not what was found in it, which would pile up."""
        for view in self._views.values():
            view.cache.clear()
        return self._views

    def named(self, name: str) -> Document | None:
        return next((document for document in self.documents if name_of(document) == name), None)

    def opening_name(self, typed: str) -> tuple[Document | None, str]:
        """The text that the first word names, which becomes the current one, and the words after it."""
        first, _, rest = typed.partition(" ")
        document = self.named(first.split(":")[0]) or self.named(first)
        self.current = document or self.current
        return document, rest.strip() if document else typed

    def choose(self, name: str = "") -> Document:
        """Make the text of that name, or in that place from 1, the current one."""
        self.batch()
        if not name:
            return self.current or self.documents[0]
        is_place = name.isdecimal() and 0 < int(name) <= len(self.documents)
        if not (chosen := self.named(name) or (self.documents[int(name) - 1] if is_place else None)):
            hint = did_you_mean(name, map(name_of, self.documents)) or "See :texts."
            raise InputError(f"No text is named '{printable(name)}'. {hint}")
        self.current = chosen
        return chosen

    def assessment(self, rules: Rules) -> Assessment:
        tokens = self.batch(rules.zones)
        if rules not in self._assessed:
            documents = in_names_of(self.documents, targets(rules))
            results = (
                evolve(result, document=each)
                for result, each in zip(rules.run(tokens), documents, strict=True)
            )
            # An edit is compared with the rules before it, so the latest two are kept.
            self._assessed = dict(list(self._assessed.items())[-1:]) | {rules: Assessment.of(results, rules)}
        return self._assessed[rules]

    def summary(self) -> str:
        size = self.tokens.size - len(self.documents) - 1
        names = printable(", ".join(sorted({target.name for target in self.key.wanted})))
        labels = f", labelled for {names}" if names else ""
        return f"{counted(len(self.documents), 'text')}, {counted(size, 'token')}{labels}."


def _prepare(views: Views) -> None:
    """Do now what the first search for a tag, a class or a scope would otherwise have to."""
    for column in _COLUMNS:
        getattr(views.tokens, column)
    for scope in ("line", "sentence"):
        views[Division(scope)].positions(NOWHERE)
    KEYS["class"].build(["entity.n.01"]).mask(views.tokens)
    for module in standard_modules():
        standard_module(module)


def _hide_from_the_collector() -> None:
    """Its passes over so many labels would take longer than a search. Texts that were replaced are freed."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
