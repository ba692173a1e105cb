"""Reads the runs in tests/frozen, and holds what a later version writes against them."""

import json
import re
import tarfile
from dataclasses import dataclass
from pathlib import Path

from run_files import ROOT

FROZEN = ROOT / "tests" / "frozen"
VERSIONS = sorted(it.name.removesuffix("-cases.tar.xz") for it in FROZEN.glob("*-cases.tar.xz"))

# What the agent wrote, to which no version may add.
VERBATIM = {"arguments", "answer"}
OF_THE_VERSION = {"schema_version", "harness_version", "run_id"}
# It depends on the kernel of whichever machine runs the agent.
OF_THE_MACHINE = {"isolation"}
# A rescore names the run that it was made from, and not that run's own source.
OF_THE_RESCORE = {"rescored_from"}


def unpack(version, folder):
    """The cases refer to the samples of the formats, so both go into one folder."""
    for name in (f"{version}.tar.xz", f"{version}-cases.tar.xz"):
        with tarfile.open(FROZEN / name) as archive:
            archive.extractall(folder, filter="data")
    return folder


def cases(version):
    """Each run's case.json, which scripts/freeze/runs.py describes, by the run's name."""
    with tarfile.open(FROZEN / f"{version}-cases.tar.xz") as archive:
        return {
            Path(entry.name).parent.name: json.load(archive.extractfile(entry))
            for entry in archive
            if entry.name.endswith("/case.json")
        }


def read_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


@dataclass
class FrozenRun:
    folder: Path
    case: dict

    @property
    def files(self):
        """The words with which `verify` and `report` are given all of the run."""
        flags = [f"--{it}={self.case[it]}" for it in ("trajectory", "recording") if self.case[it]]
        return [self.case["receipt"], *flags, *self.case["data"]]

    @property
    def body(self):
        return json.loads((self.folder / self.case["receipt"]).read_text())["body"]

    @property
    def lines(self):
        return read_lines(self.folder / self.case["trajectory"])

    def payloads(self, kind):
        return [line["payload"] for line in self.lines if line["kind"] == kind]

    def printed(self, command):
        return (self.folder / f"{command}.stdout").read_text()


def assert_holds(new, old, where):
    """Every key of `old` is in `new` with the same value. Objects may have gained keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            assert key in new, f"{where} lacks `{key}`"
            if key in VERBATIM:
                assert new[key] == value, f"{where}.{key} was {value!r} and is {new[key]!r}"
            else:
                assert_holds(new[key], value, f"{where}.{key}")
    elif isinstance(old, list) and isinstance(new, list):
        for index, pair in enumerate(zip(new, old, strict=False)):
            assert_holds(*pair, f"{where}[{index}]")
        assert len(new) == len(old), f"{where} had {len(old)} items and has {len(new)}"
    else:
        assert new == old, f"{where} was {old!r} and is {new!r}"


def substance(line):
    """A line without what a later version may change: its own name, and a failure's wording."""
    payload = line["payload"]
    if line["kind"] == "run_start":
        kept = payload.keys() - OF_THE_VERSION - OF_THE_MACHINE - OF_THE_RESCORE
        payload = {key: payload[key] for key in kept}
    if isinstance(payload.get("error"), dict):
        payload = payload | {"error": {"cause": payload["error"]["cause"]}}
    return line | {"payload": payload}


def findings(body):
    keys = ["run_valid", "cells", "metrics", "model_use", "protocol_gaps", "warnings"]
    return {key: body[key] for key in keys} | {"metrics": without_gap_intervals(body["metrics"])}


def without_gap_intervals(metrics):
    """Those of version 1 covered too seldom, so a new run has others around the same means."""

    def kept(value):
        if not isinstance(value, dict):
            return value
        return {key: kept(it) for key, it in value.items() if key not in ("interval", "note")}

    return metrics | {"gaps": [kept(gap) for gap in metrics["gaps"]]}


def without_digests(printed):
    """The lines of a summary, less its digests and the intervals of its gaps."""
    printed = re.sub(r"(?<= rows)(, 95% interval [^;\n]*| \([^;\n]*)", "", printed)
    return re.sub(r"(?<=^run )\w{16}|sha256:\w{64}", "", printed).splitlines()
