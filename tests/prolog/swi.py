"""Runs programs in SWI-Prolog, many to a process."""

import shutil
import subprocess

import pytest

needs_swipl = pytest.mark.skipif(not shutil.which("swipl"), reason="SWI-Prolog is not installed")


def run(folder, programs, goal):
    """The lines that the goal prints in each program, which is loaded into a module of its own."""
    for number, program in enumerate(programs):
        (folder / f"p{number}.pl").write_text(program, "utf-8")
    each = f"atom_concat(p, N, M), load_files(M:M, []), M:({goal}), writeln('--')"
    main = f"set_stream(user_output, encoding(utf8)), forall(between(0, {len(programs) - 1}, N), ({each}))"
    command = ["swipl", "-q", "-f", "none", "-g", main, "-t", "halt"]
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=300)
    # A warning, such as one of a singleton variable, counts as a failure.
    assert (done.returncode, done.stderr.decode()) == (0, "")
    return [output.splitlines() for output in done.stdout.decode().split("--\n")[:-1]]


def answers(rules, document):
    """The engine's answers, written as answer/2 writes them."""
    tokens = rules.tokenize([document])
    (result,) = rules.run(tokens, all=True)
    real = range(1, tokens.size - 1)
    firsts, lasts = ({int(column[at]): at for at in real} for column in (tokens.starts, tokens.ends))

    def edges(span):
        return firsts[span.start], lasts[span.end]

    def place(span):
        return "-".join(map(str, dict.fromkeys(edges(span))))

    def fields(record):
        return ",".join(sorted(f"{span.label}={place(span)}" for span in record.spans))

    return {
        *(f"category({name})" for name in result.categories),
        *(f"slot({span.label},{place(span)})" for span in result.spans),
        *(f"record({record.type},[{fields(record)}])" for record in result.records),
    }


def numbered_answers(rules, documents):
    return {f"{number}-{each}" for number, doc in enumerate(documents, 1) for each in answers(rules, doc)}
