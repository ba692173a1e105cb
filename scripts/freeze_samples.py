"""Freezes what one version of pit-harness writes and offers, in tests/frozen.

    VERSION.tar.xz              a sample of each stored format, made from the demo
    VERSION-cases.tar.xz        a run for each refusal, failure, fate, warning and API
    VERSION-folders.tar.xz      whole folders of runs, and a release of Parquet alone
    VERSION-misreadings.tar.xz  scored runs on market data that is easy to misread
    VERSION-surface.json        its commands, flags, config keys and Python names

Run it once for each release, with that release's `pit_harness` importable. It writes those of the
five that are missing, and never replaces one.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FROZEN = ROOT / "tests" / "frozen"
NAMELESS = Path("/tmp/pit-harness-samples")
sys.path.insert(0, str(ROOT / "tests"))

import surface  # noqa: E402
from freeze import cases, folders, formats, misreadings  # noqa: E402
from freeze.program import Program  # noqa: E402


def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
    if "__pycache__" in entry.name:
        return None
    return entry.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def pack(folder: Path, names: list[str], path: Path) -> None:
    own = {folder, ROOT, Path(sys.prefix) / "bin"} - {NAMELESS}
    places = [str(place).encode() for place in own]
    for file in (file for name in names for file in (folder / name).rglob("*")):
        is_packed = file.is_file() and "__pycache__" not in file.parts
        if is_packed and any(place in file.read_bytes() for place in places):
            sys.exit(f"{file.relative_to(folder)} holds a path of this machine")
    with tarfile.open(path, "x:xz") as archive:
        for name in names:
            archive.add(folder / name, name, filter=anonymous)
    print(f"wrote {path.name}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("program", type=Path, help="the pit-harness whose work is frozen")
    program = Program(parser.parse_args().program.resolve())
    named = program(ROOT, "--version")
    package = [sys.executable, "-m", "pit_harness", "--version"]
    if subprocess.check_output(package, text=True) != named:
        sys.exit(f"the importable pit_harness is not {named}")
    version = named.split()[-1]

    if not (samples := FROZEN / f"{version}.tar.xz").exists():
        with tempfile.TemporaryDirectory() as name:
            formats.make(program, Path(name))
            pack(Path(name), ["."], samples)

    if not (path := FROZEN / f"{version}-misreadings.tar.xz").exists():
        with tempfile.TemporaryDirectory() as name:
            misreadings.make(program, Path(name))
            pack(Path(name), ["."], path)

    if not (path := FROZEN / f"{version}-folders.tar.xz").exists():
        NAMELESS.mkdir()
        try:
            folders.make(program, NAMELESS)
            pack(NAMELESS, ["."], path)
        finally:
            shutil.rmtree(NAMELESS)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with tarfile.open(samples) as archive:
            archive.extractall(folder, filter="data")
        if not (path := FROZEN / f"{version}-cases.tar.xz").exists():
            cases.make(program, folder)
            pack(folder, ["data", "runs"], path)
        if not (path := FROZEN / f"{version}-surface.json").exists():
            listing = surface.describe(program.path, folder)
            path.write_text(json.dumps(listing, indent=1, sort_keys=True) + "\n")
            print(f"wrote {path.name}")


if __name__ == "__main__":
    main()
