"""Whether confidence holds when edges are hidden, and significance tells complexes from noise."""

import random
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean
from typing import Any

from measure import WORK, answer
from scoreboard import SEEDS, networks
from table import DATA, header, row

FEWEST_NODES = 350
BANDS = [(0.5, 0.7), (0.7, 0.9), (0.9, 0.99), (0.99, 1.01)]
PROTEINS = ["ppi-krogan-core", "ppi-krogan-extended", "ppi-collins"]
REWIRED = [*PROTEINS, "karate", "football", "cora", "polblogs-lcc", "thrones-book2", "twitch-de"]
SCALES = [
    "--resolution=auto",
    "--resolution=32",
    "--resolution=4",
    "--resolution=1",
    "-k=2",
    "-k=8",
]
Strongest = dict[str, dict[str, Any]]


def fields(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text().splitlines()]


def written(edges: list[list[str]]) -> Path:
    path = WORK / "changed.txt"
    path.write_text("".join(" ".join(edge) + "\n" for edge in edges))
    return path


def strongest(result: dict[str, Any]) -> Strongest:
    return {each["node"]: each for each in reversed(result["memberships"])}


def stays(old: Strongest, new: Strongest) -> dict[str, bool]:
    """By node, whether its new community holds most of its old one, or the other way round."""
    pairs = {node: (old[node]["community"], new[node]["community"]) for node in new}
    rising = Counter(pairs.values()).most_common()[::-1]
    forward, backward = {a: b for (a, b), _ in rising}, {b: a for (a, b), _ in rising}
    return {node: forward[a] == b or backward[b] == a for node, (a, b) in pairs.items()}


def label_auc(found: Strongest, truth: Path) -> float:
    """How well confidence tells the nodes that have their community's usual label."""
    from sklearn.metrics import roc_auc_score

    labelled = [(found[node], label) for node, label, *_ in fields(truth) if node in found]
    counts = Counter((each["community"], label) for each, label in labelled)
    usual = dict(pair for pair, _ in counts.most_common()[::-1])
    is_usual = [usual[each["community"]] == label for each, label in labelled]
    return float(roc_auc_score(is_usual, [each["confidence"] for each, _ in labelled]))


def confidence() -> None:
    # A weight, the confidence and the share of stays of each node. Each network weighs 1.
    nodes: list[tuple[float, float, float]] = []
    aucs = []
    for name in (network["name"] for network in networks() if network["kind"] == "labels"):
        result = answer("detect", DATA / name / "edges.txt")
        old, stayed = strongest(result), defaultdict(list)
        if len(old) < FEWEST_NODES:
            continue
        for seed in SEEDS:
            chance = random.Random(seed)
            kept = [edge for edge in fields(DATA / name / "edges.txt") if chance.random() > 0.1]
            scale = f"--resolution={result['method']['resolution']}"
            again = answer("detect", written(kept), scale, f"--seed={seed + 10}")
            for node, stay in stays(old, strongest(again)).items():
                stayed[node].append(stay)
        for node, each in stayed.items():
            nodes.append((1 / len(stayed), old[node]["confidence"], sum(each) / len(each)))
        aucs.append(label_auc(old, DATA / name / "truth.txt"))

    header("Confidence", "Share of nodes", "Stated", "Stay")
    for low, high in BANDS:
        band = [node for node in nodes if low <= node[1] < high]
        weight = sum(node[0] for node in band)
        means = [sum(node[0] * node[at] for node in band) / weight for at in (1, 2)]
        row(f"from {low}", *(f"{figure:.3f}" for figure in [weight / len(aucs), *means]))
    error = sum(weight * (stated - share) ** 2 for weight, stated, share in nodes) / len(aucs)
    header("Networks", "Squared error (target .03)", "AUC for the usual label (target .70)")
    row(len(aucs), f"{error:.4f}", f"{mean(aucs):.3f}")


def significant(result: dict[str, Any]) -> set[int]:
    return {each["community"] for each in result["communities"] if each["significant"]}


def complexes() -> None:
    names = ["Of those, matches (target .6)", "Of matches, significant (target .7)"]
    header("At resolution 32", "Communities", "Significant", *names)
    for name in PROTEINS:
        result = answer("detect", DATA / name / "edges.txt", "--resolution=32")
        found, known = defaultdict(set), defaultdict(set)
        for each in result["memberships"]:
            found[each["community"]].add(each["node"])
        for node, *labels in fields(DATA / name / "truth.txt"):
            for label in labels:
                known[label].add(node)
        matches = {
            community
            for community, ours in found.items()
            if any(4 * len(ours & one) ** 2 >= len(ours) * len(one) for one in known.values())
        }
        chosen = significant(result)
        shares = [len(chosen & matches) / len(each) for each in (chosen, matches)]
        row(name, len(found), len(chosen), *(f"{share:.2f}" for share in shares))


def rewired(name: str, seed: int) -> Path:
    """By igraph's swaps, with the weights shuffled."""
    import igraph

    edges = fields(DATA / name / "edges.txt")
    random.seed(seed)
    graph = igraph.Graph.TupleList(edge[:2] for edge in edges)
    graph.rewire(10 * len(edges))
    weights = random.sample([edge[2:] for edge in edges], len(edges))
    pairs = zip(graph.get_edgelist(), weights, strict=True)
    return written([[str(u), str(v), *weight] for (u, v), weight in pairs])


def false_alarms() -> None:
    alarms: Counter[str] = Counter()
    seeds = range(1, 6)
    for name in REWIRED:
        for seed in seeds:
            path = rewired(name, seed)
            for scale in SCALES:
                alarms[scale] += bool(significant(answer("detect", path, scale, f"--seed={seed}")))
    header(f"Of {len(REWIRED) * len(seeds)} rewired networks (target 1 in 20)", *SCALES)
    row("With a significant community", *(alarms[scale] for scale in SCALES))


def certainty(_repeats: int) -> None:
    confidence()
    complexes()
    header("Network", "Communities", "Significant")
    for name in ["lfr5k-mu06", "football"]:
        result = answer("detect", DATA / name / "edges.txt")
        row(name, len(result["communities"]), len(significant(result)))
    false_alarms()
