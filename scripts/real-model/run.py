"""Has Granite 4.0 350M, served by llama.cpp, run a portfolio on the demo's prices with tools.

    micromamba create -p target/llama -c conda-forge llama.cpp
    pip install -r scripts/real-model/requirements.txt
    python scripts/real-model/run.py --llama-server target/llama/bin/llama-server

A second invocation resumes the first. The run is then replayed with the server stopped.
"""

import argparse
import contextlib
import csv
import http.client
import json
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from convert import convert
from huggingface_hub import snapshot_download

MODEL = "ibm-granite/granite-4.0-350m"
FILES = ["config.json", "tokenizer.json", "chat_template.jinja", "model.safetensors"]
STOCKS = 5
ROOT = Path(__file__).resolve().parents[2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--llama-server", default="llama-server")
    parser.add_argument("--program", type=Path, default=ROOT / "target/release/pit-harness")
    parser.add_argument("--out", type=Path, default=ROOT / "target/real-model")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    out, program = options.out.resolve(), options.program.resolve()
    out.mkdir(parents=True, exist_ok=True)

    def harness(words: str) -> None:
        # A poor model makes an invalid run, which exits with 1 and is a result too.
        if subprocess.run([program, *words.split()], cwd=out).returncode > 1:
            sys.exit(f"`{words}` failed")

    checkpoint = Path(snapshot_download(MODEL, allow_patterns=FILES))
    convert(checkpoint, out / "model.gguf")
    if not (out / "demo").exists():
        harness("demo --out demo")
    with (out / "demo/bars.csv").open(newline="") as bars:
        stocks = sorted({row["symbol"] for row in csv.DictReader(bars)} - {"ZMARKET"})
    (out / "universe.csv").write_text("\n".join(["symbol", *stocks[:STOCKS], ""]))

    run = "run --config run.json --agent llm --recording calls.jsonl --jobs 1"
    with serving(options.llama_server, out, options.threads) as port:
        (out / "run.json").write_text(json.dumps(config(port, checkpoint.name), indent=2))
        harness(f"{run} --resume --trajectory trajectory.jsonl --receipt receipt.json")
    harness(f"{run} --replay --trajectory replayed.jsonl --receipt replayed.json")
    if (out / "replayed.jsonl").read_bytes() != (out / "trajectory.jsonl").read_bytes():
        sys.exit("the replay differs from the run")


def config(port: int, revision: str) -> dict[str, object]:
    return {
        "decision": "weights",
        "bars_path": "demo/bars.csv",
        "universe_path": "universe.csv",
        "benchmark_symbol": "ZMARKET",
        "start": "2023-02-01",
        "end": "2023-04-28",
        "decide_every": "week",
        "model": {
            "name": MODEL,
            "version": revision,
            "endpoint": f"http://127.0.0.1:{port}/v1",
            "llm": {"max_steps": 6, "context_chars": 6000, "max_tokens": 256, "temperature": 0},
        },
    }


@contextlib.contextmanager
def serving(llama_server: str, out: Path, threads: int) -> Iterator[int]:
    """Serves the model on a free loopback port, which it yields."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    words = f"--alias {MODEL} --host 127.0.0.1 --port {port} --threads {threads}"
    words += " --parallel 1 --ctx-size 16384 --jinja"
    command = [llama_server, "--model", str(out / "model.gguf"), *words.split()]
    log = out / "server.log"
    with log.open("w") as sink, subprocess.Popen(command, stdout=sink, stderr=sink) as server:
        try:
            while not is_ready(port):
                if server.poll() is not None:
                    sys.exit(f"llama-server ended; see {log}")
                time.sleep(0.5)
            yield port
        finally:
            server.terminate()


def is_ready(port: int) -> bool:
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=5)) as connection:
        try:
            connection.request("GET", "/health")
            return connection.getresponse().status == 200
        except OSError:
            return False


if __name__ == "__main__":
    main()
