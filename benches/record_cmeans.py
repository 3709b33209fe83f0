"""Records scikit-fuzzy's c-means from a given start, as a test fixture."""

import json
from pathlib import Path

import numpy as np
from skfuzzy.cluster import cmeans

FIXTURE = Path(__file__).resolve().parent.parent / "tests" / "fixtures" / "peer-cmeans.json"


def case(points: int, centres: int, fuzzifier: float, iterations: int) -> dict[str, object]:
    random = np.random.default_rng(centres)
    groups = random.normal(size=(centres, 3)) * 4
    data = (groups[np.arange(points) % centres] + random.normal(size=(points, 3))).round(2)
    start = random.integers(1, 10, size=(points, centres))
    found = cmeans(
        data.T, centres, fuzzifier, 0, iterations, init=(start / start.sum(1)[:, None]).T
    )
    return {
        "points": data.tolist(),
        "start": start.tolist(),
        "fuzzifier": fuzzifier,
        "iterations": iterations,
        "centres": found[0].round(5).tolist(),
        "memberships": found[1].T.round(5).tolist(),
    }


if __name__ == "__main__":
    cases = [case(40, 3, 2.0, 20), case(40, 4, 1.6, 8), case(50, 35, 2.0, 4)]
    lines = ",\n".join(json.dumps(one, separators=(",", ":")) for one in cases)
    FIXTURE.write_text(f"[\n{lines}\n]\n")
