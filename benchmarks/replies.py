"""A model's reply of 100 MB, and the longest that are not refused, beside Python parsing each."""

import json
import random
import shutil
import sys
from collections.abc import Iterator

from harness import PROGRAM, ROOT, SCRATCH, STATED, Comparison, run

sys.path.append(str(ROOT / "tests"))
import model_server
from model_server import ModelServer, Said

STATED_BYTES = {"text": 100_000_000, "events": 65_000_000, "embeddings": 65_000_000}
DIMENSIONS, BYTES_A_NUMBER, BYTES_AN_EVENT = 3072, 13.4, 249
MOST_MB, MOST_SECONDS = 1000, 10
LIMIT = 64 << 20

# As an agent it asks the gateway, and as a program the server that its arguments name.
CLIENT = """
import json, os, sys, urllib.request

def ask(endpoint, kind):
    body = {"model": "test-model"}
    body |= {"input": "a"} if kind == "embeddings" else {"messages": [], "stream": kind == "events"}
    path = "embeddings" if kind == "embeddings" else "chat/completions"
    request = urllib.request.Request(f"{endpoint}/{path}", json.dumps(body).encode())
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        if kind == "events":
            assert sum(len(json.loads(line[6:])) for line in reply if b"{" in line)
        else:
            assert json.load(reply)["usage"]
    return []

def agent(prompt, tools):
    return ask(os.environ["OPENAI_BASE_URL"], os.environ["KIND"])

if __name__ == "__main__":
    ask(*sys.argv[1:])
"""


def lengthen_replies(sizes: dict[str, int]) -> None:
    """Has the tests' stand-in for a model answer with about so many bytes."""
    chance = random.Random(1)
    vector = [round(chance.uniform(-0.1, 0.1), 9) for _ in range(DIMENSIONS)]
    count = round(sizes["embeddings"] / (DIMENSIONS * BYTES_A_NUMBER))
    data = [{"object": "embedding", "index": at, "embedding": vector} for at in range(count)]
    usage = {"prompt_tokens": count, "total_tokens": count}
    model_server.embeddings = lambda body: {"data": data, "usage": usage}
    words = {False: sizes["text"] // 4, True: sizes["events"] // BYTES_AN_EVENT}
    model_server.think = lambda body: Said("and " * words[body["stream"]])
    model_server.pieces = lambda text: [f"{word} " for word in text.split()]


def measure(scale: int) -> Iterator[Comparison]:
    folder = SCRATCH / "replies"
    sizes = {kind: size * scale // STATED for kind, size in STATED_BYTES.items()}
    shutil.rmtree(folder, ignore_errors=True)
    run([PROGRAM, "demo", "--out", folder / "demo"])
    (folder / "client.py").write_text(CLIENT)
    lengthen_replies(sizes)
    with ModelServer() as server:
        config = {"bundle_path": "demo/release", "end": "2023-01-03", "clocks": ["pit"]}
        for kind, size in sizes.items():
            keys = config | {"model": server.settings(), "env": {"KIND": kind}}
            (folder / "run.json").write_text(json.dumps(keys))
            is_refused = size > LIMIT
            words = ["run", "--config", "run.json", "--agent", "client:agent", "--out", kind]
            ours, _ = run([PROGRAM, *words], folder, code=int(is_refused))
            assert (folder / kind / "receipt.json").exists() != is_refused
            theirs, _ = run([sys.executable, "client.py", server.endpoint, kind], folder)
            fate = "refused" if is_refused else "passed on, recorded and checked"
            met = ours.is_under(MOST_MB) and (not is_refused or ours.seconds < MOST_SECONDS)
            yield Comparison(
                f"A model's reply of {size // 10**6} MB of {kind}, {fate}",
                ours,
                "Python's `json`, only parsing it",
                theirs,
                "under 1 GB, or refused within seconds",
                met,
            ).with_target_if(scale == STATED)
