"""`rapier eval`: score rules against labelled documents, or a learner by cross-validation."""

import functools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click
from attrs import frozen
from click.core import ParameterSource

import rapier_dsl
from rapier_dsl.cli.inputs import Inputs, input_options, parallel_options, progress, protect_inputs, tell
from rapier_dsl.cli.learn import LEARNER_OPTIONS, learner_options
from rapier_dsl.cli.outputs import output_format, output_option
from rapier_dsl.cli.rulefiles import names_documents, rules_first
from rapier_dsl.errors import InputError
from rapier_dsl.evaluate import folds as folding
from rapier_dsl.evaluate.plots import image_format, save_plot
from rapier_dsl.evaluate.scoring import PROTOCOLS
from rapier_dsl.files import STANDARD_OUTPUT, printable, replacing
from rapier_dsl.parallel import Parallel
from rapier_dsl.text.documents import Document
from rapier_dsl.tools.assessment import NO_LABELS, Assessment, in_names_of, narrowed, unshared_names
from rapier_dsl.tools.display import show
from rapier_dsl.tools.evaluation import FORMATS, Evaluation, curve_json, curve_text
from rapier_dsl.tools.listing import is_rule_file, targets
from rapier_dsl.tools.rule_counts import rule_counts

FOLDS = 5
_OF_RULES = ("by_rule", "against", "everything")
_OF_A_LEARNER = ("folds", "curve", "sizes", "plot", *LEARNER_OPTIONS)
_FILE = click.Path(dir_okay=False, path_type=Path)


@frozen
class Request:
    """The command's own options."""

    errors: bool
    by_rule: bool
    against: Path | None
    only: tuple[str, ...]
    protocol: str
    everything: bool
    folds: int | None
    curve: bool
    sizes: list[int] | None
    plot: Path | None
    form: str
    output: Path


def _sizes(typed: str) -> list[int]:
    try:
        return [int(size) for size in typed.split(",")]
    except ValueError:
        raise click.BadParameter("give numbers of documents, such as 10,50,200.") from None


@click.command(short_help="Score rules, or a learner, against labelled documents.")
@click.argument("paths", metavar="[RULES] DATA...", nargs=-1, required=True)
@click.option("--errors", is_flag=True, help="List the wrong and missed answers in context.")
@click.option("--by-rule", is_flag=True, help="Count how often each rule is right and wrong.")
@click.option("--against", type=_FILE, help="An earlier rule file: list what RULES fixed and broke.")
@click.option(
    "--slot", "only", metavar="NAME", multiple=True, help="Only this slot, record type or category."
)
@click.option(
    "--protocol",
    type=click.Choice(list(PROTOCOLS)),
    default="fillers",
    help="; ".join(f"{name}: {caption}" for name, caption in PROTOCOLS.items()) + ".  [default: fillers]",
)
@click.option("--all", "everything", is_flag=True, help="Score every match, also those that overlap or lose.")
@click.option(
    "-f", "--format", "form", type=click.Choice(FORMATS), help="By default, as the output is named."
)
@output_option
@click.option(
    "--folds", type=click.IntRange(2), metavar="N", help="With no RULES: learn and score in N folds."
)
@click.option("--curve", is_flag=True, help="With no RULES: a learning curve.")
@click.option("--sizes", type=_sizes, metavar="N,N,...", help="The curve's numbers of training documents.")
@click.option("--plot", type=_FILE, help="Draw the curve in this .png, .svg or .pdf file.")
@learner_options
@parallel_options
@input_options
def command(
    paths: tuple[str, ...],
    learner: functools.partial[Any],
    parallel: Parallel,
    inputs: Inputs,
    **options: Any,
) -> None:
    """Give precision, recall and F1 for each slot, record type and category.

    \b
        rapier eval jobs.rule postings/ --errors
        rapier eval jobs.rule postings/ --against old.rule
        rapier eval jobs.rule postings/ -o report.html
        rapier eval postings/ --folds 5 --method rapier
        rapier eval postings/ --curve --plot curve.png
    """
    if options["curve"] and Path(paths[-1]).suffix.lower() in (".png", ".svg"):
        paths, options["plot"] = paths[:-1], Path(paths[-1])
    if options["output"].suffix.lower() in (".png", ".svg", ".pdf"):
        options["plot"], options["output"] = options["output"], Path("-")
    implied = "json" if options["output"].suffix.lower() == ".json" else "table"
    options["form"] = options["form"] or output_format(options["output"], FORMATS, implied)
    request = Request(**options)
    paths = tuple(rules_first(paths))
    learning = _given(_OF_A_LEARNER) or ["A plot"] * bool(request.plot)
    if not learning and (is_rule_file(paths[0]) or (len(paths) > 1 and not names_documents(paths[0]))):
        _write(_of_rules(Path(paths[0]), paths[1:], inputs, request), request)
    elif not learning:
        raise click.UsageError(
            "Name the RULES to score before the DATA, or add --folds 5 to score a learner."
        )
    elif is_rule_file(paths[0]):
        raise click.UsageError(
            f"{learning[0]} is for scoring a learner. Leave out RULES, or give them as --from."
        )
    elif wrong := _given(_OF_RULES):
        raise click.UsageError(f"{wrong[0]} is for scoring RULES, and {learning[0]} for scoring a learner.")
    else:
        for output in filter(None, (request.output, request.plot)):
            protect_inputs(output, [*paths, *filter(None, [learner.keywords["start"].path])])
        _of_a_learner(
            learner, [each for each in _labelled(paths, inputs) if each.is_labelled], parallel, request
        )


def _given(names: Iterable[str]) -> list[str]:
    context = click.get_current_context()
    return [
        option.opts[-1]
        for option in context.command.params
        if option.name in names
        and context.get_parameter_source(option.name or "") is ParameterSource.COMMANDLINE
    ]


def _labelled(paths: Sequence[str], inputs: Inputs) -> list[Document]:
    if stray := next(filter(is_rule_file, paths), None):
        raise click.UsageError(
            printable(f"{stray} is no DATA. To compare two rule files, name one with --against.")
        )
    documents = inputs.labelled(paths)
    if not any(document.is_labelled for document in documents):
        raise InputError(NO_LABELS)
    return documents


def _of_rules(path: Path, paths: Sequence[str], inputs: Inputs, request: Request) -> Evaluation:
    labelled = _labelled(paths, inputs)
    rules = rapier_dsl.load(path)
    earlier = rapier_dsl.load(request.against) if request.against else None
    protect_inputs(request.output, [*(paths or ["-"]), *rules.files, *(earlier.files if earlier else ())])
    documents = in_names_of(labelled, targets(rules))

    def assessed(some: rapier_dsl.Rules) -> Assessment:
        return Assessment.of(
            some.pipe(documents, all=request.everything), some, request.protocol, request.only
        )

    now, before = assessed(rules), assessed(earlier) if earlier else None
    wants_counts = request.by_rule or request.form == "html"
    counts = rule_counts(rules, documents, request.only, request.everything) if wants_counts else []
    return Evaluation(path.name, now, unshared_names(now.scores, targets(rules)), before, counts)


def _of_a_learner(
    learner: functools.partial[Any], documents: list[Document], parallel: Parallel, request: Request
) -> None:
    folds, seed = request.folds or FOLDS, learner.keywords["seed"]
    title = f"{folds}-fold cross-validation of the {learner.keywords['method']} learner"
    note = f"{title}, seed {seed}."
    if request.curve or request.sizes or request.plot:
        _draw_curve(learner, documents, parallel, request, note)
        return
    with progress("Learning") as update:
        rounds = folding.held_out_results(
            documents, learner, folding.splits(documents, folds, seed), parallel, update
        )
    results = {index: result for part in rounds for index, result in part.items()}
    now = Assessment.of((results[index] for index in sorted(results)), None, request.protocol, request.only)
    _write(Evaluation(title, now, [note]), request)


def _draw_curve(
    learner: functools.partial[Any],
    documents: list[Document],
    parallel: Parallel,
    request: Request,
    note: str,
) -> None:
    if request.form == "html" or request.errors:
        raise click.UsageError(
            "A curve is a table, JSON or a --plot. For errors or a report, use --folds alone."
        )
    if request.plot:
        image_format(request.plot)
    with progress("Learning") as update:
        whole = folding.learning_curve(
            documents,
            learner,
            request.folds or FOLDS,
            sizes=request.sizes,
            seed=learner.keywords["seed"],
            protocol=request.protocol,
            parallel=parallel,
            progress=update,
        )
    curve = [point._replace(scores=narrowed(point.scores, request.only)) for point in whole]
    # First, since a reader that closes the pipe ends the command.
    if request.plot:
        save_plot(curve, request.plot)
        tell(printable(f"Drew the curve in {request.plot}."))
    _print([curve_json(curve)] if request.form == "json" else curve_text(curve, note), request.output)


def _write(evaluation: Evaluation, request: Request) -> None:
    if request.form == "html":
        with replacing(request.output) as out:
            out.writelines(evaluation.html())
    elif request.form == "json":
        _print([evaluation.json(request.errors)], request.output)
    else:
        _print(evaluation.text(request.errors), request.output)


def _print(lines: Iterable[str], output: Path) -> None:
    if str(output) in STANDARD_OUTPUT:
        show(lines)
    else:
        with replacing(output) as out:
            out.writelines(f"{click.unstyle(line)}\n" for line in lines)
