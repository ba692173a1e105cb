"""The most memory that a command holds."""

import subprocess
import sys

# A child of the tests' own process would start its peak at that process's size.
PEAK_KB = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def peak_mb(command, folder):
    done = subprocess.run(
        [sys.executable, "-S", "-c", PEAK_KB, *command], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return int(done.stdout.split()[-1]) / 1024
