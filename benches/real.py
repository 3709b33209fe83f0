"""From file to result on real networks, beside PLM, igraph's Leiden and Infomap."""

from collections.abc import Callable
from functools import partial
from statistics import geometric_mean

from measure import WORK, Measure, answer, peer, uncnet
from table import DATA, folder, header, row

# Each with the least modularity that leiden must reach.
NETWORKS = {
    "com-dblp": 0.8309,
    "blogcatalog": 0.2371,
    "github": 0.4562,
    "ca-astroph-lcc": 0.6332,
    "email-enron": 0.6258,
    "facebook-pages": 0.8159,
    "twitch-de": 0.2972,
}
PEERS = {"PLM": ("networkit", "plm"), "igraph": ("igraph", "leiden"), "Infomap": ("infomap", "run")}
# Each with its rival, and how many times as fast it must be in the geometric mean.
OURS = {
    "--algo=bayes": ("Infomap", 4),
    "--all-levels": ("Infomap", 4),
    "--algo=leiden": ("PLM", 2),
    **{f"--algo={name}": ("Infomap", 8) for name in ["osfcm", "spa", "rough", "fuzzy"]},
}


def real_networks(repeats: int) -> None:
    """The least seconds of the runs. Tools take turns, so that a drift hits all alike."""
    header("Network", *PEERS, *OURS, "Q of leiden")
    table = []
    for name, least in NETWORKS.items():
        edges = (folder(name) or DATA / name) / "edges.txt"
        tools: dict[str, Callable[[], Measure]] = {
            **{tool: partial(peer, *job, edges) for tool, job in PEERS.items()},
            **{flag: partial(uncnet, "detect", edges, flag, "-o", WORK / "r.csv") for flag in OURS},
        }
        seconds: dict[str, float] = {}
        for _ in range(repeats):
            for tool, run in tools.items():
                # One run is enough of a peer that takes this long.
                if seconds.get(tool, 0) < 5:
                    seconds[tool] = min(run().seconds, seconds.get(tool, float("inf")))
        table.append(seconds)
        modularity = answer("detect", edges, "--algo=leiden")["scores"]["modularity"]
        quality = f"{modularity:.4f}" + ("" if modularity >= least else " MISSED")
        row(name, *(f"{each:.3f}" for each in seconds.values()), quality)

    header("uncnet", "Against", "Times as fast", "On its worst network", "Target")
    for flag, (rival, target) in OURS.items():
        ratios = [seconds[rival] / seconds[flag] for seconds in table]
        verdict = "met" if geometric_mean(ratios) >= target else "MISSED"
        figures = [f"{geometric_mean(ratios):.2f}", f"{min(ratios):.2f}"]
        row(flag, rival, *figures, f"{target}: {verdict}")
