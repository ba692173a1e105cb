"""Runs a command where one folder is a disk that soon fills."""

import os
import subprocess

UNSHARE = ["unshare", "--mount", *([] if os.geteuid() == 0 else ["--map-root-user"])]


def on_a_small_disk(disk, pages, words, **options):
    """Runs a command in a mount namespace of its own, where `disk` holds so many pages."""
    script = f'mount -t tmpfs -o nr_blocks={pages} small "$0" && exec "$@"'
    words = [*UNSHARE, "sh", "-c", script, disk, *words]
    return subprocess.run(words, capture_output=True, text=True, **options)
