"""Makes the large benchmark graphs, once, in the work folder."""

import sys
from itertools import chain
from pathlib import Path

import networkit as nk
import numpy as np
from numpy.typing import NDArray

Pairs = NDArray[np.int64]


def write_lines(path: Path, template: str, rows: Pairs, head: str = "", tail: str = "") -> None:
    """Writes a line for each row. The file appears only when it is whole."""
    partial = path.with_name(path.name + ".partial")
    with partial.open("w") as out:
        out.write(head)
        for start in range(0, len(rows), 100_000):
            block = rows[start : start + 100_000]
            out.write(template * len(block) % tuple(block.ravel().tolist()))
        out.write(tail)
    partial.rename(path)


def lfr_generator(nodes: int) -> nk.generators.LFRGenerator:
    generator = nk.generators.LFRGenerator(nodes)
    generator.generatePowerlawDegreeSequence(20, 200, -2)
    generator.generatePowerlawCommunitySizeSequence(20, 500, -1)
    generator.setMu(0.3)
    return generator


def lfr(work: Path, name: str, nodes: int) -> Path:
    """NetworKit's LFR graph of mean degree 20 and mixing 0.3, with ids, lines and ends shuffled."""
    folder = work / name
    if not (folder / "edges.txt").exists():
        folder.mkdir(parents=True, exist_ok=True)
        nk.setNumberOfThreads(1)
        nk.setSeed(1, False)
        generator = lfr_generator(nodes)
        generator.run()
        random = np.random.default_rng(1)
        ids = random.permutation(nodes)
        ends = chain.from_iterable(generator.getGraph().iterEdges())
        edges = np.fromiter(ends, dtype=np.int64).reshape(-1, 2)
        edges = random.permuted(ids[edges][random.permutation(len(edges))], axis=1)
        truth = np.column_stack([ids, generator.getPartition().getVector()])
        write_lines(folder / "truth.txt", "%d %d\n", truth[np.argsort(ids)])
        write_lines(folder / "edges.txt", "%d %d\n", edges)
    return folder


def read_pairs(path: Path) -> Pairs:
    return np.fromfile(path, dtype=np.int64, sep=" ").reshape(-1, 2)


def with_text_names(folder: Path) -> None:
    if not (folder / "names.txt").exists():
        write_lines(folder / "names.txt", "user_%d user_%d\n", read_pairs(folder / "edges.txt"))


def other_formats(folder: Path) -> None:
    """The folder's graph as edges.gml and so on, laid out so that the peers can read it."""
    if (folder / "edges.graph").exists():
        return
    edges = read_pairs(folder / "edges.txt")
    count = int(edges.max()) + 1

    def nodes(template: str) -> str:
        return "".join(template % node for node in range(count))

    xml = '<?xml version="1.0" encoding="UTF-8"?>\n'
    write_lines(folder / "edges.csv", "%d,%d\n", edges, "source,target\n")
    write_lines(folder / "edges.net", "%d %d\n", edges + 1, f"*Vertices {count}\n*Edges\n")
    write_lines(
        folder / "edges.mtx",
        "%d %d\n",
        np.sort(edges + 1)[:, ::-1],
        f"%%MatrixMarket matrix coordinate pattern symmetric\n{count} {count} {len(edges)}\n",
    )
    write_lines(
        folder / "edges.gml",
        "  edge [\n    source %d\n    target %d\n  ]\n",
        edges,
        "graph [\n" + nodes("  node [\n    id %d\n  ]\n"),
        "]\n",
    )
    write_lines(
        folder / "edges.graphml",
        '<edge source="n%d" target="n%d"/>\n',
        edges,
        f'{xml}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        '<graph id="G" edgedefault="undirected">\n' + nodes('<node id="n%d"/>\n'),
        "</graph>\n</graphml>\n",
    )
    write_lines(
        folder / "edges.gexf",
        '<edge id="%d" source="%d" target="%d"/>\n',
        np.column_stack([np.arange(len(edges)), edges]),
        f'{xml}<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
        '<graph mode="static" defaultedgetype="undirected">\n<nodes>\n'
        + nodes('<node id="%d"/>\n')
        + "</nodes>\n<edges>\n",
        "</edges>\n</graph>\n</gexf>\n",
    )
    graph = nk.graphio.EdgeListReader(" ", 0).read(str(folder / "edges.txt"))
    nk.graphio.METISGraphWriter().write(graph, str(folder / "edges.graph"))


def kernel_inputs(work: Path) -> None:
    """Points and memberships for c-means, and a walk of 30 nodes from each of lfr100k's."""
    if (work / "walks.txt").exists():
        return
    random = np.random.default_rng(1)
    centres = random.normal(size=(50, 32)) * 3
    points = centres[random.integers(50, size=100_000)] + random.normal(size=(100_000, 32))
    np.savetxt(work / "points.txt", points, "%.4f")
    np.savetxt(work / "start.txt", random.integers(1, 100, size=(100_000, 50)), "%d")
    edges = read_pairs(work / "lfr100k" / "edges.txt")
    arcs = np.unique(np.vstack([edges, edges[:, ::-1]]), axis=0)
    nodes, firsts, degrees = np.unique(arcs[:, 0], return_index=True, return_counts=True)
    steps = [random.permutation(nodes)]
    for _ in range(29):
        at = np.searchsorted(nodes, steps[-1])
        steps.append(arcs[firsts[at] + random.integers(degrees[at]), 1])
    write_lines(work / "walks.txt", " ".join(["%d"] * 30) + "\n", np.column_stack(steps))


def with_text(folder: Path) -> None:
    """30 words for each node: a third from its community's own 40, and the rest common ones."""
    if not (folder / "words.txt").exists():
        truth, random = read_pairs(folder / "truth.txt"), np.random.default_rng(1)
        shape = (len(truth), 30)
        own = 40 * truth[:, 1:] + random.integers(40, size=shape)
        words = np.where(random.random(shape) < 1 / 3, own, random.zipf(1.2, shape) % 20_000)
        rows = np.column_stack([truth[:, 0], words])
        write_lines(folder / "words.txt", "%d" + " w%d" * 30 + "\n", rows)


def awkward(work: Path, size: int) -> None:
    """Graphs of about `size` edges that nothing was tuned on."""
    nodes, random = np.arange(size), np.random.default_rng(1)
    pairs = np.column_stack(np.triu_indices(int((4 * size) ** 0.5), 1))
    graphs = {
        "star": np.column_stack([0 * nodes, nodes + 1]),
        "path": np.column_stack([nodes, nodes + 1]),
        "dense": pairs[random.random(len(pairs)) < 0.5],
        "tiny components": np.column_stack([2 * nodes, 2 * nodes + 1]),
        "heavy tail": (size / 4 * random.random((size, 2)) ** 3).astype(np.int64),
    }
    for name, edges in graphs.items():
        template = "user_%d user_%d\n" if name == "heavy tail" else "%d %d\n"
        if not (work / f"{name} {size}.txt").exists():
            write_lines(work / f"{name} {size}.txt", template, edges)


if __name__ == "__main__":
    other_formats(lfr(Path(sys.argv[1]), "lfr100k", 100_000))
    with_text_names(lfr(Path(sys.argv[1]), "lfr1m", 1_000_000))
    kernel_inputs(Path(sys.argv[1]))
    with_text(Path(sys.argv[1], "lfr100k"))
    for edge_count in [100_000, 1_000_000]:
        awkward(Path(sys.argv[1]), edge_count)
