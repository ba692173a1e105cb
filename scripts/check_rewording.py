"""Builds the program with its messages and serde's reworded, and runs the frozen tests on it.

The tests must pass, which shows that no stored receipt or recording depends on those words. It
works on a copy of the checkout, and takes about as long as a first build. Run it inside .venv.
"""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
MARK = "REWORDED "
# In these files every literal of several words is a message for the user.
OWN_WORDS = ["pit-run/src/words.rs", "pit-base/src/error.rs", "pit-input/src/settings.rs"]
SEVERAL_WORDS = re.compile(r'(?<![\w\\])"(?=[A-Za-z`{][^"\n]* [^"\n]*[a-z]{3})')
# The other frozen tests hold that new runs print the words of 0.1.0, which here they do not.
TESTS = "recomputes or makes_a_page or recording_answers"


def reword(file: Path) -> None:
    before = file.read_text()
    lines = before.splitlines(keepends=True)
    lines = [it if "//" in it else SEVERAL_WORDS.sub('"' + MARK, it, count=1) for it in lines]
    if "".join(lines) == before:
        raise SystemExit(f"nothing was reworded in {file}")
    file.write_text("".join(lines))


def with_reworded_serde(copy: Path) -> None:
    """Patches in a copy of the crate that words serde's errors."""
    metadata = subprocess.check_output(["cargo", "metadata", "--format-version=1"], cwd=copy)
    (source,) = set(re.findall(r'"([^"]*/serde_core-[^/"]*)/Cargo.toml"', metadata.decode()))
    errors = shutil.copytree(source, copy.parent / "serde_core") / "src" / "de" / "mod.rs"
    errors.write_text(re.sub(r'"(?=(invalid|unknown|missing) )', '"' + MARK, errors.read_text()))
    with (copy / "Cargo.toml").open("a") as manifest:
        manifest.write('\n[patch.crates-io]\nserde_core = { path = "../serde_core" }\n')


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "checkout"
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns("target", ".git", ".venv*"))
        for name in OWN_WORDS:
            reword(copy / "crates" / name)
        with_reworded_serde(copy)
        environment = os.environ | {"CARGO_TARGET_DIR": str(ROOT / "target" / "reworded")}
        for command in (["cargo", "build"], ["pytest", "-q", "tests/test_frozen.py", "-k", TESTS]):
            subprocess.run(command, cwd=copy, env=environment, check=True)


if __name__ == "__main__":
    main()
