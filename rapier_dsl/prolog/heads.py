"""What a clause in the paper's notation declares: a category, a slot, a record or a class of words."""

from collections.abc import Iterator

from attrs import evolve

from rapier_dsl.prolog.bodies import bodies
from rapier_dsl.prolog.goals import Vocabulary
from rapier_dsl.prolog.places import unused_name
from rapier_dsl.prolog.terms import Clause, Compound, Items, Number, Term, Variable, atom_of, subterms
from rapier_dsl.syntax import nodes


class Predicates:
    def __init__(self, clauses: list[Clause]) -> None:
        self._classes: dict[str, list[Clause]] = {}
        for clause in filter(_lists_a_word, clauses):
            self._classes.setdefault(clause.head.name, []).append(clause)
        categories = {_name(c.head) for c in clauses if len(c.head.arguments) == 1 and not _lists_a_word(c)}
        self._vocabulary = Vocabulary(frozenset(self._classes), frozenset(categories))
        # All the clauses of a predicate name its arguments as the first one does.
        self._first_heads = {clause.head.signature: clause.head for clause in reversed(clauses)}
        self._previous = ""

    def statements(self, clause: Clause) -> Iterator[nodes.Statement]:
        opens_group = clause.head.name != self._previous or bool(clause.comments)
        self._previous = clause.head.name
        for index, statement in enumerate(
            self._class(clause) if _lists_a_word(clause) else self._rules(clause)
        ):
            yield (
                statement if index else evolve(statement, comments=clause.comments, blank_before=opens_group)
            )

    def _class(self, clause: Clause) -> Iterator[nodes.Statement]:
        facts = self._classes[clause.head.name]
        if clause is facts[0]:
            members = [nodes.Member(atom_of(fact.head.arguments[0]), place=fact.place) for fact in facts]
            yield nodes.ClassDef(clause.head.name, tuple(members))

    def _rules(self, clause: Clause) -> Iterator[nodes.Statement]:
        head = clause.head
        document, *outputs = _variables(clause)
        if not outputs and head.name in self._classes:
            raise head.error(f"'{head.name}' is both a list of words and a category", "Rename one of them.")
        fields = self._fields(head)
        for body in bodies(clause, document, self._vocabulary):
            captured = body.captured(outputs)
            if len(captured) > 1:
                # A record whose fields nothing links must say that it means the whole document.
                scope = None if body.links(captured) else "document"
                conditions = body.conditions({output: fields[outputs.index(output)] for output in captured})
                yield nodes.Rule("record", conditions, _name(head), scope=scope)
            elif captured:
                yield nodes.Rule("extract", body.conditions({captured[0]: _name(head)}))
            elif conditions := body.conditions({}):
                yield nodes.Rule("classify", conditions, _name(head))
            else:
                raise head.error("this clause holds of every document", "Test for a word: offer@Doc:P.")

    def _fields(self, head: Compound) -> list[str]:
        taken: set[str] = set()
        _, *first = self._first_heads[head.signature].arguments
        return [
            unused_name(each if isinstance(each, Variable) else Variable("Field"), taken) for each in first
        ]


def _name(head: Compound) -> str:
    return head.name.removesuffix("+")


def _lists_a_word(clause: Clause) -> bool:
    match clause.head.arguments:
        case (Compound(_, ()) | Number(),):
            return not clause.goals
    return False


def _variables(clause: Clause) -> list[Variable]:
    head = clause.head
    if head.name.endswith("-") or any(isinstance(term, Items) for term in subterms(head)):
        remedy = "Remove it. To learn from examples, give 'rapier learn' labelled documents."
        raise head.error("this is a training example, not a rule", remedy)
    variables: list[Variable] = []
    arguments: tuple[Term, ...] = head.arguments or (head,)
    for argument in arguments:
        if not isinstance(argument, Variable) or argument in variables or argument.name == "_":
            remedy = "Write the document, then what the rule yields: payment(Doc, Days)."
            raise argument.error("the arguments of a head must be distinct, named variables", remedy)
        variables.append(argument)
    return variables
