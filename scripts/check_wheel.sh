#!/usr/bin/env bash
# Installs the package outside the checkout, from a wheel and from a local git URL, and runs the
# demo and a user's agent with each. The git install builds HEAD, so commit first.
#
# Needs maturin and uv on PATH. Both builds use the dev profile and share CARGO_TARGET_DIR, so that
# dependencies are compiled once; PROFILE=release checks the wheel that users get.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}
profile=${PROFILE:-dev}
unset PYTHONPATH PIT_HARNESS_PYTHON

# check NAME PIP_ARGUMENTS...: installs into a new virtualenv, and uses it from an empty folder.
check() (
    folder=$work/$1
    shift
    mkdir "$folder"
    cd "$folder"
    uv venv --quiet --python "$(command -v python3)" env
    uv pip install --quiet --system-certs --no-cache --python env "$@"
    cp "$root/examples/keyword_agent.py" my_agent.py
    echo '{"bundle_path": "pit-demo/release", "start": "2023-03-01", "end": "2023-03-07"}' > run.json

    env/bin/pit-harness demo > /dev/null
    env/bin/pit-harness run --config run.json --agent my_agent:trader
    env/bin/pit-harness verify receipt.json --trajectory trajectory.jsonl \
        --bundle pit-demo/release --recompute
    env/bin/python - <<'PYTHON'
import json
from importlib import metadata, resources
from pathlib import Path

import my_agent
import pit_harness

by_command = json.loads(Path("receipt.json").read_text())
assert pit_harness.run("run.json", my_agent.trader, out="again")["body"] == by_command["body"]
assert all((resources.files(pit_harness) / name).is_file() for name in ("py.typed", "_native.pyi"))
assert all("extra ==" in needed for needed in metadata.requires("pit-harness"))
PYTHON
)

(cd "$root" && maturin build --quiet --profile "$profile" --out "$work/dist")
check wheel "$work"/dist/*.whl
MATURIN_PEP517_ARGS="--profile $profile" check git "git+file://$root"
echo "the wheel and the git install both work"
