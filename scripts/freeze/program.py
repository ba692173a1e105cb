"""The pit-harness whose work is frozen."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Program:
    path: Path

    def __call__(self, folder: Path, *words: str, code: int = 0) -> str:
        """Runs it in `folder` and gives its stdout. Any other exit code stops the script."""
        done = subprocess.run([self.path, *words], cwd=folder, capture_output=True, text=True)
        if done.returncode != code:
            sys.exit(f"{folder.name}: exit code {done.returncode}\n{done.stdout}{done.stderr}")
        return done.stdout
