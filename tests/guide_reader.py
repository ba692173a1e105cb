"""Follows a page of the manual as its reader would, one fenced block at a time.

- A block whose paragraph says "save this as `NAME`" is written to that file.
- Any other `sh` or `python` block is run. It must succeed, unless it says `# exits with N`.
- A `text` block has lines that the last such block printed, in order. `…` stands for any text.
"""

import os
import re
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from run_files import ROOT

GUIDES = ROOT / "docs" / "guides"
MODEL_ENDPOINT = "http://127.0.0.1:8000/v1"

# `fetch` goes to the test's replay, or nowhere, and never to SEC. A demo that is at hand is copied.
SHELL = """
pit-harness() {
    if [ "$1" = fetch ]; then "$PROGRAM" "$@" --base-url "$REPLAY"
    elif [ "$*" = demo ] && [ "$DEMO" ]; then cp -r "$DEMO" pit-demo
    else "$PROGRAM" "$@"; fi
}
"""


@dataclass(frozen=True)
class Block:
    heading: str
    language: str
    saved_as: str | None
    text: str


def blocks(page):
    """The page's fenced blocks, in order."""
    found, heading = [], ""
    for prose, language, text in re.findall(r"(.*?)```(\w*)\n(.*?)```", page.read_text(), re.S):
        heading = [heading, *re.findall(r"^#+ (.*)", prose, re.M)][-1]
        paragraph = " ".join(prose.strip().split("\n\n")[-1].split())
        name = re.search(r"[Ss]ave [\w' ]+ as `([^`]+)`", paragraph)
        found.append(Block(heading, language, name and name[1], text))
    return found


def readme_example():
    """The README's blocks, with the built program for `cargo run`, and without the tests."""
    example = []
    for block in blocks(ROOT / "README.md"):
        text = block.text.replace("cargo run --release --", "pit-harness")
        example.append(replace(block, text=re.sub(r"(?m)^scripts/test.*", "", text)))
    return example


def missing_line(shown, printed):
    """The first line of `shown` that was not printed in its turn, if there is one."""
    lines = iter(printed.splitlines())
    for line in shown.splitlines():
        pattern = ".*".join(map(re.escape, line.rstrip().split("…")))
        if not any(re.fullmatch(pattern, it.rstrip()) for it in lines):
            return line
    return None


@dataclass
class Reader:
    """Works in `folder`. The two servers stand in for the reader's model and for SEC."""

    program: Path
    folder: Path
    model_endpoint: str | None = None
    edgar_url: str | None = None
    demo: Path | None = None

    def follow(self, steps):
        printed = ""
        for block in steps:
            if block.saved_as:
                self.save(block)
            elif block.language == "text":
                line = missing_line(block.text, printed)
                assert line is None, f"{block.heading}: no line is\n{line}\nin\n{printed}"
            else:
                printed = self.run(block)

    def save(self, block):
        text = block.text
        if "endpoint" in text:
            assert MODEL_ENDPOINT in text, "a guide's model must be one that the tests can replace"
            text = text.replace(MODEL_ENDPOINT, self.model_endpoint)
        (self.folder / block.saved_as).write_text(text)

    def run(self, block):
        words = {
            "sh": ["bash", "-euo", "pipefail", "-c", SHELL + block.text],
            "python": [sys.executable, "-c", block.text],
        }[block.language]
        environment = {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "PROGRAM": str(self.program.resolve()),
            "DEMO": str(self.demo or ""),
        }
        if self.edgar_url:
            environment |= {"REPLAY": self.edgar_url, "NO_PROXY": "127.0.0.1"}
        done = subprocess.run(
            words,
            cwd=self.folder,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        status = re.search(r"# exits with (\d+)", block.text)
        assert done.returncode == (int(status[1]) if status else 0), block.text + done.stdout
        return done.stdout
