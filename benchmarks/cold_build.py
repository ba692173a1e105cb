"""A new user's first command, with nothing compiled, beside the same under Cargo's own profile.

The crates are downloaded already. The peer's programs stay in target/benchmarks/default-profile,
so that against.py can tell what our profile costs each benchmark.
"""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, SCRATCH, STATED, Comparison, Cost, run

MOST_SECONDS = 300
OUR_PROFILE = re.compile(r"^\[profile\.release.*?(?=^\[|\Z)", re.MULTILINE | re.DOTALL)


def first_demo(checkout: Path, target: Path) -> Cost:
    shutil.rmtree(target, ignore_errors=True)
    cargo = ["cargo", "run", "--locked", "--release", f"--target-dir={target}"]
    cost, printed = run([*cargo, "--", "demo", f"--out={target}/demo"], checkout)
    assert "VERIFIED" in printed
    return cost


def measure(scale: int) -> Iterator[Comparison]:
    if scale != STATED:
        return  # The program has one size.
    with tempfile.TemporaryDirectory(dir=SCRATCH) as name:
        checkout, theirs_at = Path(name).resolve(), SCRATCH.resolve() / "default-profile"
        subprocess.run(
            ["git", "checkout-index", "--all", f"--prefix={checkout}/"], cwd=ROOT, check=True
        )
        ours = first_demo(checkout, checkout / "target")
        manifest = checkout / "Cargo.toml"
        manifest.write_text(OUR_PROFILE.sub("", manifest.read_text()))
        theirs = first_demo(checkout, theirs_at)
        examples = ["cargo", "build", "--release", "--workspace", "--bins", "--examples"]
        run([*examples, f"--target-dir={theirs_at}"], checkout)
    yield Comparison(
        "A cold `cargo run --release -- demo`",
        ours,
        "Cargo's default profile",
        theirs,
        "under 5 minutes",
        ours.seconds < MOST_SECONDS,
    )
