"""Times whole processes, and takes their peak memory."""

import json
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from peer import THREADS

HERE = Path(__file__).resolve().parent
WORK = HERE / ".work"
UNCNET = HERE.parent / "target" / "release" / "uncnet"


@dataclass
class Measure:
    seconds: float
    megabytes: float
    scores: dict[str, float] = field(default_factory=dict)


def process(command: list[str]) -> tuple[Measure, str]:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise RuntimeError(f"{' '.join(command)} failed")
    return Measure(time.perf_counter() - start, usage.ru_maxrss / 1024), output


def uncnet(*arguments: str | Path, threads: int = THREADS) -> Measure:
    return process([str(UNCNET), "--quiet", f"--threads={threads}", *map(str, arguments)])[0]


def answer(*arguments: str | Path) -> dict[str, Any]:
    """What a command prints as JSON."""
    words = [str(UNCNET), "--quiet", *map(str, arguments), "--format=json"]
    return dict(json.loads(subprocess.check_output(words, stderr=subprocess.DEVNULL)))


def timing_itself(*command: object) -> Measure:
    """Runs a program whose last line is JSON with its own seconds, and any scores."""
    measure, output = process(list(map(str, command)))
    scores = json.loads(output.splitlines()[-1])
    return Measure(scores.pop("seconds"), measure.megabytes, scores)


def peer(tool: str, job: str, argument: object) -> Measure:
    return timing_itself(sys.executable, HERE / "peer.py", tool, job, argument)


def median(runs: list[Measure]) -> Measure:
    seconds = statistics.median(run.seconds for run in runs)
    return Measure(seconds, max(run.megabytes for run in runs), runs[0].scores)
