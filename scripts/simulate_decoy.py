"""How often the `decoy` arm flags honest momentum, and an agent that recalls one sign in twenty.

    PYTHONPATH=python python scripts/simulate_decoy.py [WORLDS]

Needs the tests' requirements, and the package with its extension.
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from decoy_worlds import verdicts

MOST_FALSE_FLAGS = 0.05


def simulate(seed: int) -> dict[str, bool]:
    with tempfile.TemporaryDirectory() as folder:
        return verdicts(Path(folder), seed)


def main() -> int:
    worlds = int(sys.argv[1]) if sys.argv[1:] else 1000
    with ProcessPoolExecutor() as pool:
        found = list(pool.map(simulate, range(worlds)))
    shares = {name: sum(it[name] for it in found) / worlds for name in found[0]}
    for name, share in shares.items():
        print(f"{name}: evidence in {share:.1%} of {worlds} worlds")
    return int(shares["momentum in decoy"] > MOST_FALSE_FLAGS)


if __name__ == "__main__":
    sys.exit(main())
