"""`rapier learn`, and the options that choose and tune a learner, which `rapier eval` shares."""

import functools
import math
from pathlib import Path
from typing import Any

import click

from rapier_dsl.cli.inputs import (
    Command,
    Inputs,
    input_options,
    parallel_options,
    progress,
    protect_inputs,
)
from rapier_dsl.cli.outputs import output_option
from rapier_dsl.evaluate.estimate import estimate
from rapier_dsl.files import STANDARD_OUTPUT, printable
from rapier_dsl.learners.learning import check_labels, learn, train
from rapier_dsl.learners.options import FEATURES, METHODS, PRESETS, Options
from rapier_dsl.learners.saving import check_start, save
from rapier_dsl.learners.start import Start
from rapier_dsl.learners.summary import summary
from rapier_dsl.parallel import Parallel
from rapier_dsl.tools.display import counted

RAPIER_OPTIONS = ("preset", "features")
LEARNER_OPTIONS = ("method", "start", "seed", "max_rules", "beta", *RAPIER_OPTIONS)

_OPTIONS = (
    click.option(
        "--method", type=click.Choice(METHODS), default=METHODS[0], show_default=True, help="The learner."
    ),
    click.option(
        "--from",
        "start",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Keep this file's rules and your edits to it, and learn what they miss or get wrong.",
    ),
    click.option(
        "--seed",
        type=click.IntRange(0, 2**32 - 1),
        default=0,
        metavar="N",
        help="The same data and seed give the same file.",
    ),
    click.option(
        "--max-rules",
        type=click.IntRange(1),
        metavar="N",
        help="Learn at most this many rules for each slot, record type or category.",
    ),
    click.option(
        "--beta",
        type=click.FloatRange(0.01, 100),
        default=1.0,
        metavar="X",
        help="How much recall matters against precision: 2 finds more, 0.5 errs less.  [default: 1]",
    ),
    click.option(
        "--preset", type=click.Choice(PRESETS), help=f"RAPIER's settings.  [default: {Options().preset}]"
    ),
    click.option(
        "--features",
        type=click.Choice(FEATURES),
        help=f"What RAPIER's items may test.  [default: {Options().features}]",
    ),
)


def learner_options(command: Command) -> Command:
    """Gives a command the argument `learner`: `rapier_dsl.learn` with the options bound."""

    @functools.wraps(command)
    def with_learner(*args: Any, **kwargs: Any) -> None:
        given = {name: value for name in LEARNER_OPTIONS if (value := kwargs.pop(name)) is not None}
        for name in RAPIER_OPTIONS:
            if name in given and given["method"] != "rapier":
                raise click.UsageError(f"--{name} is a setting of --method rapier.")
        if math.isnan(given["beta"]):
            raise click.UsageError("--beta takes a number from 0.01 to 100.")
        given["start"] = Start.read(given["start"]) if "start" in given else Start()
        command(*args, learner=functools.partial(learn, **given), **kwargs)

    return functools.reduce(lambda wrapped, option: option(wrapped), reversed(_OPTIONS), with_learner)


@click.command("learn")
@click.argument("data", nargs=-1)
@output_option
@learner_options
@click.option("--force", is_flag=True, help="Replace the output even if it holds edits.")
@click.option("--no-estimate", is_flag=True, help="Skip the trial that estimates accuracy.")
@parallel_options
@input_options
def command(
    data: tuple[str, ...],
    output: Path,
    learner: functools.partial[Any],
    force: bool,
    no_estimate: bool,
    parallel: Parallel,
    inputs: Inputs,
) -> None:
    """Learn a rule file from labelled documents.

    Edit the file as you like, then learn again with --from FILE: your changes stay, and only the
    learned rules that you left alone are replaced.
    """
    settings = dict(learner.keywords)
    method, start = settings.pop("method"), settings.pop("start")
    protect_inputs(output, data)
    check_start(output, start, force)
    documents = inputs.labelled(data)
    notices: list[str] = []
    with progress("Learning") as update:
        options = Options(
            progress=lambda _, done, total: update(done, total),
            notice=notices.append,
            map=parallel.map,
            **settings,
        )
        training = train(documents, method, start, options)
    check_labels(training.examples, method)
    files = save(training.rules, output, start=start.path, force=force)
    say = functools.partial(click.echo, err=str(output) in STANDARD_OUTPUT)
    lists = (
        f", with {counted(len(files) - 1, 'learned word list')} in {files[-1].parent}"
        if len(files) > 1
        else ""
    )
    say(printable(f"Learned {output} from {counted(len(training.examples.documents), 'document')}{lists}."))
    if unlabelled := len(documents) - len(training.examples.documents):
        notices.append(f"Passed over {counted(unlabelled, 'document')} without labels.")
    trial = None
    if not no_estimate:
        with progress("Estimating accuracy") as update:
            trial = estimate(
                documents, functools.partial(learner, parallel=parallel), options.seed, parallel, update
            )
        if trial is None:
            notices.append("There are too few documents to estimate accuracy.")
    for line in [*summary(training, trial), *notices]:
        say(line)
