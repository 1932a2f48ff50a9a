import itertools
import multiprocessing
import os
import signal
import subprocess
import sys
import time

import pytest

from rapier_dsl.errors import InputError
from rapier_dsl.parallel import Parallel, WorkerError


def slow_at_first(number):
    time.sleep(0.02 * (number < 2))
    return number, os.getpid()


def refuse_three(number):
    if number == 3:
        raise InputError("three")
    return number


def die_at_three(number):
    if number == 3:
        os.kill(os.getpid(), signal.SIGKILL)
    return number


def nested(number):
    return {pid for _, pid in Parallel(2).map(slow_at_first, range(3))} == {os.getpid()}


def test_answers_keep_their_order_and_both_workers_work():
    numbers, pids = zip(*Parallel(2).map(slow_at_first, range(20)), strict=True)
    assert list(numbers) == list(range(20))
    assert len(set(pids) - {os.getpid()}) == 2


def test_items_are_taken_as_needed_and_closing_ends_the_workers():
    endless = itertools.count()
    answers = Parallel(2).map(abs, endless)
    assert next(answers) == 0
    answers.close()
    assert next(endless) <= 6
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_error_comes_in_its_turn(jobs):
    answers = Parallel(jobs).map(refuse_three, range(9))
    assert list(itertools.islice(answers, 3)) == [0, 1, 2]
    with pytest.raises(InputError, match="three"):
        next(answers)


def test_a_killed_worker_ends_it_clearly():
    with pytest.raises(WorkerError, match=r"Worker process \d+ was killed"):
        list(Parallel(2).map(die_at_three, range(9)))
    assert not multiprocessing.active_children()


def test_a_script_without_a_main_guard_is_told_so(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import rapier_dsl\nlist(rapier_dsl.Parallel(2).map(abs, range(9)))")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60)
    assert 'do its work under `if __name__ == "__main__":`' in done.stderr.splitlines()[-1]


def test_a_map_inside_a_worker_stays_there():
    assert list(Parallel(2).map(nested, [0])) == [True]
