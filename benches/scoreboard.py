"""The default method on real networks with known groups, beside the peers' recorded scores."""

import csv
from collections import defaultdict
from statistics import mean

from measure import WORK, answer
from table import DATA, header, row

SEEDS = [1, 2, 3]
# By kind: its score, and the targets of the default answer and of the best level.
KINDS = {
    "labels": ("ami", 0.62, 0.645),
    "complexes": ("onmi", 0.51, 0.55),
    "circles": ("onmi", 0.335, 0.36),
}
PEERS = ["igraph_leiden", "infomap", "ecg", "mcl", "infomap_best_level"]


def networks() -> list[dict[str, str]]:
    with (DATA.parent / "real.tsv").open() as table:
        return list(csv.DictReader(table, delimiter="\t"))


def scores(name: str, score: str, seed: int) -> tuple[float, float]:
    """Of the default answer, and of the best level."""
    edges, result = DATA / name / "edges.txt", WORK / "levels.json"
    answer("detect", edges, "--all-levels", "--no-significance", f"--seed={seed}", "-o", result)
    scored = answer("score", edges, result, "--truth", DATA / name / "truth.txt")
    return scored["scores"][score], max(
        each[score] for each in [scored["scores"], *scored["levels"]]
    )


def scoreboard(_repeats: int) -> None:
    by_kind = defaultdict(list)
    header("Network", "Kind", "Default", "Best level")
    for network in networks():
        runs = [scores(network["name"], KINDS[network["kind"]][0], seed) for seed in SEEDS]
        default, best = map(mean, zip(*runs, strict=True))
        by_kind[network["kind"]].append((default, best, network))
        row(network["name"], network["kind"], f"{default:.3f}", f"{best:.3f}")

    header("Kind", "Default", "Best level", *PEERS)
    for kind, (_, *targets) in KINDS.items():
        *ours, theirs = zip(*by_kind[kind], strict=True)
        cells = [
            f"{mean(each):.4f}, {'met' if mean(each) >= target else 'MISSED'} {target}"
            for each, target in zip(ours, targets, strict=True)
        ]
        for peer in PEERS:
            recorded = [network[peer] for network in theirs]
            cells.append(f"{mean(map(float, recorded)):.3f}" if all(recorded) else "")
        row(f"{len(theirs)} with {kind}", *cells)
