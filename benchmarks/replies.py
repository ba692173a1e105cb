"""A model's reply of 100 MB, as text and as embeddings, beside Python reading the same reply.

The longest stream that is not refused has a row too.
"""

import json
import random
import shutil
import sys
from collections.abc import Iterator

from harness import PROGRAM, ROOT, SCRATCH, STATED, Comparison, run

sys.path.append(str(ROOT / "tests"))
import model_server
from model_server import ModelServer, Said

STATED_BYTES, STREAM_BYTES = 100_000_000, 65_000_000
DIMENSIONS, BYTES_A_NUMBER, BYTES_AN_EVENT = 3072, 13.4, 249
MOST_MB, MOST_SECONDS = 1000, 10
TEXT_LIMIT = 64 << 20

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


def lengthen_replies(size: int) -> None:
    """Has the tests' stand-in for a model answer with about so many bytes."""
    chance = random.Random(1)
    vector = [round(chance.uniform(-0.1, 0.1), 9) for _ in range(DIMENSIONS)]
    count = round(size / (DIMENSIONS * BYTES_A_NUMBER))
    data = [{"object": "embedding", "index": at, "embedding": vector} for at in range(count)]
    usage = {"prompt_tokens": count, "total_tokens": count}
    model_server.embeddings = lambda body: {"data": data, "usage": usage}
    words = {False: size // 4, True: size * STREAM_BYTES // STATED_BYTES // BYTES_AN_EVENT}
    model_server.think = lambda body: Said("and " * words[body["stream"]])
    model_server.pieces = lambda text: [f"{word} " for word in text.split()]


def measure(scale: int) -> Iterator[Comparison]:
    folder, size = SCRATCH / "replies", STATED_BYTES * scale // STATED
    shutil.rmtree(folder, ignore_errors=True)
    run([PROGRAM, "demo", "--out", folder / "demo"])
    (folder / "client.py").write_text(CLIENT)
    lengthen_replies(size)
    with ModelServer() as server:
        config = {"bundle_path": "demo/release", "end": "2023-01-03", "clocks": ["pit"]}
        for kind in ["text", "events", "embeddings"]:
            keys = config | {"model": server.settings(), "env": {"KIND": kind}}
            (folder / "run.json").write_text(json.dumps(keys))
            is_refused = kind == "text" and size > TEXT_LIMIT
            megabytes = (size * STREAM_BYTES // STATED_BYTES if kind == "events" else size) // 10**6
            words = ["run", "--config", "run.json", "--agent", "client:agent", "--out", kind]
            ours, _ = run([PROGRAM, *words], folder, code=int(is_refused))
            assert (folder / kind / "receipt.json").exists() != is_refused
            theirs, _ = run([sys.executable, "client.py", server.endpoint, kind], folder)
            fate = "refused" if is_refused else "passed on, recorded and checked"
            met = ours.is_under(MOST_MB) and (not is_refused or ours.seconds < MOST_SECONDS)
            yield Comparison(
                f"A model's reply of {megabytes} MB of {kind}, {fate}",
                ours,
                "Python's `json`, only parsing it",
                theirs,
                "under 1 GB, or refused within seconds",
                met,
            ).with_target_if(scale == STATED)
