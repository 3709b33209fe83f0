"""How well every method does on the networks of the shared data."""

import json
import statistics
import subprocess

from measure import UNCNET, answer
from table import DATA, header, row

BEST_MODULARITY = {
    "karate": 0.4198,
    "dolphins": 0.5285,
    "polbooks": 0.5272,
    "football": 0.6046,
    "jazz": 0.4451,
    "email-urv": 0.5828,
    "pgp": 0.8867,
}
LABELLED = ["karate", "dolphins", "polbooks", "football", "polblogs-lcc", "email-eu-core", "cora"]


def score(method: str, graph: str, name: str, *flags: str) -> float:
    truth = ["--truth", str(DATA / graph / "truth.txt")] if name != "eq" else []
    result = answer("detect", DATA / graph / "edges.txt", "--algo", method, *truth, *flags)
    return float(result["scores"][name])


def every_method(_repeats: int) -> None:
    header("Method", "Real labels", "Overlap", "Mixing 0.3", "Modularity", "Own work")
    overlapping = sorted(path.name for path in DATA.glob("olfr5k-*"))
    for method in json.loads(subprocess.check_output([UNCNET, "algos", "--format=json"])):
        name = method["name"]
        figures = [
            statistics.mean(score(name, graph, "nmi") for graph in LABELLED),
            statistics.mean(score(name, graph, "onmi") for graph in overlapping),
            score(name, "lfr5k-mu03", "nmi"),
            min(score(name, graph, "eq", "-r=1") / best for graph, best in BEST_MODULARITY.items()),
        ]
        planted = ["lfr5k-mu03", "lfr5k-mu05"] if method["finishes"] else []
        own = ", ".join(f"{score(name, graph, 'ari', '--no-finish'):.3f}" for graph in planted)
        row(name, *(f"{figure:.3f}" for figure in figures), own)
