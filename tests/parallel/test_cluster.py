"""`--scheduler` against a real Dask scheduler and two workers, all on the loopback address."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from rapier_dsl.parallel import Parallel, WorkerError

distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, and the workers' processes."""
    contact = tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def start(role, *arguments):
            command = [sys.executable, "-m", "dask", role, *LOOPBACK, "--scheduler-file", contact, *arguments]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = [
            start("worker", "--no-nanny", "--nthreads", "1", "--local-directory", tmp_path) for _ in range(2)
        ]
        deadline = time.monotonic() + 60
        while not (contact.exists() and contact.read_text().endswith("}")):
            assert time.monotonic() < deadline, "the scheduler did not start"
            time.sleep(0.05)
        address = json.loads(contact.read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, workers


def test_a_run_outlives_a_killed_worker(cluster, tmp_path):
    address, workers = cluster
    (tmp_path / "tools.txt").write_text("saw\n")
    (tmp_path / "a.rule").write_text(
        'class tool = file "tools.txt"\nextract: <tool: tool> <size: [is: number]>'
    )
    lines = (json.dumps({"id": n, "text": f"a saw {n} " + "filler" * 400}) + "\n" for n in range(2000))
    (tmp_path / "a.jsonl").write_text("".join(lines))
    command = [sys.executable, "-m", "rapier_dsl", "run", "a.rule", "a.jsonl"]
    alone = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout

    with subprocess.Popen([*command, "--scheduler", address], cwd=tmp_path, stdout=subprocess.PIPE) as run:
        # The pipe holds less than the results, so the run cannot get far until they are read.
        first = run.stdout.readline()
        workers[0].kill()
        assert run.poll() is None
        assert first + run.stdout.read() == alone
    assert run.returncode == 0
    assert json.loads(first)["slots"] == {"tool": ["saw"], "size": ["0"]}


def test_no_scheduler_at_the_address(monkeypatch):
    monkeypatch.setattr("rapier_dsl.parallel.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as unanswering:
        unanswering.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unanswering.getsockname()[1]}"
        with pytest.raises(WorkerError, match=f"No Dask scheduler answers at {address}"):
            list(Parallel(scheduler=address).map(abs, [1]))


def test_an_address_without_a_port():
    with pytest.raises(WorkerError, match="missing port"):
        list(Parallel(scheduler="127.0.0.1").map(abs, [1]))
