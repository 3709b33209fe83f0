"""What every part of the benchmark shares: targets, rows of a table, and where the graphs are."""

import gzip
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measure import HERE, WORK, Measure, median, uncnet

DATA = HERE.parent.parent / "shared" / "data"


@dataclass
class Target:
    """How many times as fast as the peer uncnet must be, and within what memory and scores."""

    speed: float = 0
    megabytes: float = float("inf")
    nmi: float = 0
    onmi: float = 0
    modularity: float = 0
    modularity_gap: float = float("inf")

    def verdict(self, ours: Measure, theirs: Measure) -> str:
        if self == Target():
            return ""
        floors = {"nmi": self.nmi, "onmi": self.onmi, "modularity": self.modularity}
        gap = theirs.scores.get("modularity", 0) - ours.scores.get("modularity", 0)
        checks = {
            "time": theirs.seconds >= self.speed * ours.seconds,
            "memory": ours.megabytes <= self.megabytes,
            "quality": gap <= self.modularity_gap
            and all((ours.scores.get(name) or 0) >= floor for name, floor in floors.items()),
        }
        missed = [name for name, met in checks.items() if not met]
        return f"{self.speed:.3g}x: " + (f"MISSED {', '.join(missed)}" if missed else "met")


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    print("|" + "---|" * len(names))


def folder(name: str) -> Path | None:
    """The graph's folder in the work folder. Graphs that are not generated come from the data."""
    if not (WORK / name / "edges.txt").exists():
        for packed in (DATA / name).glob("*.txt.gz"):
            (WORK / name).mkdir(parents=True, exist_ok=True)
            (WORK / name / packed.stem).write_bytes(gzip.decompress(packed.read_bytes()))
    return WORK / name if (WORK / name / "edges.txt").exists() else None


Rivals = dict[str, Callable[[], Measure]]
COMPARISON = ["Seconds", "MB", "Against", "Its seconds", "Times as fast", "Target"]


def compare(
    job: str,
    command: list[str | Path] | Callable[[], Measure],
    rivals: Rivals,
    speed: float,
    repeats: int,
) -> None:
    """Prints a row for one job of uncnet beside the fastest of its rivals."""
    ours: list[Measure] = []
    theirs: dict[str, list[Measure]] = {name: [] for name in rivals}
    for _ in range(repeats):
        ours += [command()] if callable(command) else [uncnet(*command) for _ in range(3)]
        for name, run in rivals.items():
            # One run is enough of a rival that takes this long.
            if not any(earlier.seconds > 10 for earlier in theirs[name]):
                theirs[name].append(run())
    name = min(theirs, key=lambda name: median(theirs[name]).seconds)
    own, best = median(ours), median(theirs[name])
    cost = [f"{own.seconds:.3f}", f"{own.megabytes:.0f}", name, f"{best.seconds:.2f}"]
    row(job, *cost, f"{best.seconds / own.seconds:.2f}", Target(speed).verdict(own, best))
