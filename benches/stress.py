"""Every method and command on graphs that nothing was tuned on, and the largest graph."""

import json
import os
import subprocess
import time
from pathlib import Path

from measure import UNCNET, WORK, median, uncnet
from table import DATA, header, row

AWKWARD = ["star", "path", "dense", "tiny components", "heavy tail"]
REAL = ["email-enron", "ca-astroph-lcc", "power"]
PATIENCE = 20
RESULT = WORK / "stress.csv"
# Each has the graph's path after its first word.
COMMANDS = [
    "info",
    "info --fractal",
    f"score {RESULT}",
    f"score {RESULT} --rough",
    "similarity --format csv",
    "similarity --nearest 3",
    "predict",
    "influence -k 20",
    *(f"view {RESULT} -o {WORK}/stress.{kind}" for kind in ["html", "svg", "gexf", "graphml"]),
]


def seconds(command: str, graph: Path) -> str:
    name, *rest = command.split()
    if str(RESULT) in rest:
        uncnet("detect", graph, "--algo=leiden", "-o", RESULT)
    words = ["timeout", str(PATIENCE), str(UNCNET), "--quiet", name, str(graph), *rest]
    start = time.perf_counter()
    code = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).returncode
    taken = f"{time.perf_counter() - start:.2f}"
    return {0: taken, 2: "refused", 124: f"over {PATIENCE}"}.get(code, f"FAILED with {code}")


def everything(_repeats: int) -> None:
    """Seconds of one run. An awkward graph has those of 100,000 edges, then of a million."""
    real = [name for name in REAL if (DATA / name).exists()]
    header("Job", *real, *AWKWARD)
    methods = json.loads(subprocess.check_output([UNCNET, "algos", "--format=json"]))
    for command in [*(f"detect --algo {method['name']}" for method in methods), *COMMANDS]:
        cells = [seconds(command, DATA / name / "edges.txt") for name in real]
        for name in AWKWARD:
            sizes = [seconds(command, WORK / f"{name} {size}.txt") for size in [10**5, 10**6]]
            cells.append(", ".join(sizes))
        shown = command.replace(f" {RESULT}", "").replace(f"{WORK}/stress", "")
        row(shown.removeprefix("detect --algo "), *cells)


def scale(repeats: int) -> None:
    """100 million edges beside 10 million from the same generator, and two threads beside one."""
    shape = "--max-degree 200 --min-community 20 --max-community 500".split()
    small, large = WORK / "made", WORK / "made100m"
    for graph, nodes in [(small, 10**6), (large, 10**7)]:
        if not (graph / "edges.txt").exists():
            uncnet("generate", "lfr", f"--nodes={nodes}", *shape, "-o", graph)
    # Or the disk's writes take a core from the first runs.
    os.sync()
    names = ["10M edges, s", "100M edges, s", "MB (target 8000)", "Cost per edge (target 2)"]
    header("Method", *names, "Two threads over one (target 1.7)")
    for method in ["leiden", "bayes"]:
        rest: list[str | Path] = ["--algo", method, "-o", RESULT]
        # In turns, so that a drift in the machine's speed hits both alike.
        turns = [
            [uncnet("detect", small / "edges.txt", *rest, threads=n) for n in [1, 2]]
            for _ in range(repeats)
        ]
        one, two = (median(list(runs)) for runs in zip(*turns, strict=True))
        huge = uncnet("detect", large / "edges.txt", *rest)
        cost = [f"{two.seconds:.2f}", f"{huge.seconds:.1f}", f"{huge.megabytes:.0f}"]
        ratios = [huge.seconds / two.seconds / 10, one.seconds / two.seconds]
        row(method, *cost, *(f"{ratio:.2f}" for ratio in ratios))
