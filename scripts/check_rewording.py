"""Builds the program with its messages and serde's reworded, and runs the frozen tests on it.

The tests must pass, which shows that no stored receipt or recording depends on those words. It
works on a copy of the checkout, and takes about as long as a first build. Run it inside .venv,
after `scripts/test`.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
MARK = "REWORDED "
# In these files every literal of several words is a message for the user.
OWN_WORDS = [
    "pit-run/src/words.rs",
    "pit-run/src/skill_words.rs",
    "pit-base/src/error.rs",
    "pit-input/src/settings.rs",
]
SEVERAL_WORDS = re.compile(r'(?<![\w\\])"(?=[A-Za-z`{][^"\n]* [^"\n]*[a-z]{3})')
# serde_json words its syntax errors itself, and overrides two of serde_core's messages.
LIBRARY_WORDS = {"serde_core": "src/de/mod.rs", "serde_json": "src/error.rs"}
LIBRARY_ERROR = re.compile(r'"(?=(invalid|unknown|missing|duplicate) )|(?<=f\.write_str\()"')
# The other frozen tests hold that new runs print the words of 0.1.0, which here they do not.
TESTS = "recomputes or makes_a_page or recording_answers"


def reword(file: Path, opening_quote: re.Pattern[str]) -> None:
    before = file.read_text()
    lines = before.splitlines(keepends=True)
    lines = [it if "//" in it else opening_quote.sub('"' + MARK, it, count=1) for it in lines]
    if "".join(lines) == before:
        raise SystemExit(f"nothing was reworded in {file}")
    file.write_text("".join(lines))


def with_reworded_serde(copy: Path) -> None:
    """Patches in copies of the crates that word serde's errors."""
    metadata = subprocess.check_output(["cargo", "metadata", "--format-version=1"], cwd=copy)
    manifests = {it["name"]: Path(it["manifest_path"]) for it in json.loads(metadata)["packages"]}
    with (copy / "Cargo.toml").open("a") as manifest:
        manifest.write("\n[patch.crates-io]\n")
        for crate, errors in LIBRARY_WORDS.items():
            shutil.copytree(manifests[crate].parent, copy.parent / crate)
            reword(copy.parent / crate / errors, LIBRARY_ERROR)
            manifest.write(f'{crate} = {{ path = "../{crate}" }}\n')


def require_marks(program: Path, folder: Path) -> None:
    """Stops unless the program prints the new words, since the tests pass on the old ones too."""

    def refusal(text: str, *words: str) -> str:
        (folder / "bad.json").write_text(text)
        done = subprocess.run([program, *words, "bad.json"], cwd=folder, capture_output=True)
        return done.stderr.decode().partition("\n")[0]

    subprocess.run([program, "demo"], cwd=folder, stdout=subprocess.DEVNULL, check=True)
    body = json.loads((folder / "pit-demo" / "receipt.json").read_text())["body"]
    for source, printed, words in [
        ("serde_core", refusal("{}", "verify"), "missing field"),
        ("serde_json", refusal("{", "verify"), "EOF while parsing"),
        ("serde_json", refusal('{"repeats": "a"}', "run", "--config"), "invalid type"),
        ("the receipt", body["protocol"]["P2_training_cutoffs"]["note"], ""),
    ]:
        if MARK + words not in printed:
            raise SystemExit(f"the words of {source} did not change: {printed}")
        print(f"{source}: {printed}", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "checkout"
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns("target", ".git", ".venv*"))
        for name in OWN_WORDS:
            reword(copy / "crates" / name, SEVERAL_WORDS)
        with_reworded_serde(copy)
        target = ROOT / "target" / "reworded"
        # The tests import the Python package, but these run only the program.
        package = str(ROOT / "python")
        environment = os.environ | {"CARGO_TARGET_DIR": str(target), "PYTHONPATH": package}
        subprocess.run(["cargo", "build"], cwd=copy, env=environment, check=True)
        require_marks(target / "debug" / "pit-harness", Path(folder))
        tests = ["pytest", "-q", "tests/test_frozen.py", "-k", TESTS]
        subprocess.run(tests, cwd=copy, env=environment, check=True)


if __name__ == "__main__":
    main()
