"""A run with several models, and the variables that a config gives its agent."""

import hashlib
import json
import sys
from contextlib import ExitStack

import pytest
from model_server import INPUT_TOKENS, OUTPUT_TOKENS, ModelServer

KEYS = {"deep": "sk-deep-0b1c2d3e", "quick": "sk-quick-4f5a6b7c", "embedder": "sk-embed-8d9e0f1a"}
SECRET = "vendor-token-91b7c3"
ENV = {"PIT_HARNESS_PYTHON": sys.executable, "PYTHONPATH": "."}
WITH_KEYS = ENV | {f"{name.upper()}_KEY": key for name, key in KEYS.items()}
ONE_DAY = {"clocks": ["pit"], "start": "2023-03-02", "end": "2023-03-02"}

THREE_MODELS = """
import anthropic, openai

def decide(prompt, tools):
    client, said = openai.OpenAI(), [{"role": "user", "content": prompt}]
    assert [model.id for model in client.models.list()] == ["deep", "quick", "embedder"]
    vectors = client.embeddings.create(model="embedder", input=["ab", "abcde"]).data
    assert [it.embedding for it in vectors] == [[2, 1], [5, 1]]
    client.chat.completions.create(model="quick", messages=said)
    anthropic.Anthropic().messages.create(model="deep", messages=said, max_tokens=9)
    try:
        client.chat.completions.create(model="gpt-unknown", messages=said)
    except openai.BadRequestError:
        return []
    raise AssertionError("an undeclared model answered")
"""

READS_VARIABLES = """
import os

def decide(prompt, tools):
    assert len(os.environ["VENDOR_TOKEN"]) == 19
    assert [os.environ[name] for name in ("ROUNDS", "DEBATE", "EMPTY")] == ["2", "true", ""]
    return []
"""


@pytest.fixture
def servers():
    with ExitStack() as stack:
        yield {name: stack.enter_context(ModelServer(key=key)) for name, key in KEYS.items()}


def declare(servers):
    return [
        server.settings(name=name, version="1", api_key_env=f"{name.upper()}_KEY")
        for name, server in servers.items()
    ]


def files_with(folder, secrets):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return [
        it.name for it in files if any(secret.encode() in it.read_bytes() for secret in secrets)
    ]


def recompute(cli, folder, release, *more):
    evidence = ["--trajectory", "trajectory.jsonl", "--bundle", release, *more]
    cli("verify", "receipt.json", *evidence, "--recompute", cwd=folder)


def test_each_key_reaches_only_its_own_server(cli, run_grid, example_release, servers, tmp_path):
    (tmp_path / "three.py").write_text(THREE_MODELS)
    flags = ["--agent", "three:decide", "--recording", "calls.jsonl", "--out", "out"]
    config = ONE_DAY | {"models": declare(servers)}
    run = run_grid(*flags, env=WITH_KEYS, **config)

    paths = {name: [it.path for it in server.requests] for name, server in servers.items()}
    expected = ["/v1/messages"], ["/v1/chat/completions"], ["/v1/embeddings"]
    assert paths == dict(zip(KEYS, expected, strict=True))
    for name, server in servers.items():
        assert [it for it, key in KEYS.items() if key in repr(server.requests)] == [name]
    assert files_with(tmp_path, KEYS.values()) == []
    assert "asks for the model `gpt-unknown`" in run.stderr

    body = run.body
    assert body["run_valid"] and body["cells"][0]["failed_decisions"] == {}
    assert [model["name"] for model in body["config"]["models"]] == list(KEYS)
    use = body["model_use"]
    assert (use["input_tokens"], use["output_tokens"]) == (3 * INPUT_TOKENS, 2 * OUTPUT_TOKENS)
    assert "deep, quick, embedder" in (tmp_path / "out" / "report.html").read_text()
    recompute(cli, tmp_path, example_release, "--recording", "calls.jsonl")
    assert run_grid(*flags, "--replay", env=ENV, **config).body == body
    assert sum(len(server.requests) for server in servers.values()) == 3


def test_the_built_in_agent_uses_the_first(run_grid, servers, tmp_path):
    def body(name, **config):
        folder = tmp_path / name
        return run_grid("--agent", "llm", folder=folder, env=WITH_KEYS, **ONE_DAY, **config).body

    first, *_ = models = declare(servers)
    assert body("all", models=models)["run_valid"]
    assert [bool(server.requests) for server in servers.values()] == [True, False, False]
    assert body("list", models=[first]) == body("one", model=first)


@pytest.mark.parametrize(
    ("cutoffs", "latest", "verdict"),
    [
        (["2022-12", "March 2024", "2023-01-31"], "March 2024", "window_ends_before_cutoff"),
        (["2023-01", "2022-12"], "2023-01", "window_starts_after_cutoff"),
        (["2022-12", None], None, None),
    ],
)
def test_the_cutoff_is_the_latest_if_all_are_declared(run_grid, cutoffs, latest, verdict):
    models = [
        {"name": f"m{n}", "version": it, "training_cutoff": it} for n, it in enumerate(cutoffs)
    ]
    body = run_grid(models=models, **ONE_DAY).body
    slot = body["protocol"]["P2_training_cutoffs"]
    assert (slot["training_cutoff"], slot["verdict"]) == (latest, verdict)
    assert len(body["protocol_gaps"]) == (0 if latest else 2)


def test_variables_reach_the_agent_and_only_their_digests_a_file(
    cli, run_grid, example_release, tmp_path
):
    (tmp_path / "reads.py").write_text(READS_VARIABLES)
    env = {"VENDOR_TOKEN": SECRET, "ROUNDS": 2, "DEBATE": True, "EMPTY": ""}
    flags = ["--agent", "reads:decide", "--out", "out"]
    body = run_grid(*flags, env=ENV, ENV=env, **ONE_DAY).body  # A key may be in capitals.
    assert body["cells"][0]["failed_decisions"] == {}
    digest = hashlib.sha256(SECRET.encode()).hexdigest()
    assert list(body["config"]["env"]) == sorted(env)
    assert body["config"]["env"]["VENDOR_TOKEN"] == {"sha256": f"sha256:{digest}"}
    assert files_with(tmp_path, [SECRET]) == ["run.json"]
    recompute(cli, tmp_path, example_release)
    cli("run", "--config", "run.json", "--rescore", "trajectory.jsonl", "--out", "2", cwd=tmp_path)

    kept = ["--config", "out/pit-config.json", "--agent", "reads:decide", "--out", "3"]
    assert "write the value" in cli("run", *kept, cwd=tmp_path, env=ENV, code=2).stderr


def test_a_failure_that_quotes_a_value_is_recorded_with_its_name(run_grid, tmp_path):
    (tmp_path / "fails.py").write_text("import os\ndecide = lambda *_: int(os.environ['TOKEN'])")
    flags = ["--agent", "fails:decide", "--out", "out"]
    run = run_grid(*flags, code=1, env=ENV, ENV={"TOKEN": SECRET}, **ONE_DAY)
    assert "'$TOKEN'" in run.lines("decision")[0]["payload"]["error"]["message"]
    assert files_with(tmp_path, [SECRET]) == ["run.json"]


def test_env_can_set_none_of_the_guards_own_variables(cli, run_grid, servers, tmp_path):
    (tmp_path / "shows.py").write_text(
        "import os\nprint('NAMES', *os.environ)\ndecide = lambda prompt, tools: []"
    )
    done = run_grid("--agent", "shows:decide", env=WITH_KEYS, models=declare(servers), **ONE_DAY)
    (line,) = [line for line in done.stderr.splitlines() if "NAMES" in line]
    names = line.split("NAMES")[1].split()
    assert {"OPENAI_BASE_URL", "OPENAI_AGENTS_DISABLE_TRACING", "HOME", "PATH"} < set(names)
    for name in names:
        stderr = run_grid(code=2, ENV={name: "1"}).stderr
        assert f"`env` cannot set `{name}`, which the guard sets" in stderr


A, B = {"name": "a"}, {"name": "b"}


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"models": [A, B, A]}, "`models` has `a` twice"),
        ({"models": [A, {"version": "1"}]}, "`models[1]` has no `name`"),
        ({"models": [A], "model": B}, "both `model` and `models`"),
        ({"models": A}, "`models` is not a list of objects"),
        ({"models": ["a", "b"]}, "`models` is not a list of objects"),
        ({"models": [A, B | {"budget": [1]}]}, "`models[1].budget` is a list"),
        ({"models": [A, B | {"llm": {"max_steps": 1}}]}, "`models[1].llm` would have no effect"),
        ({"models": [A, B | {"endpoint": SECRET}]}, "`models[1].endpoint`: this is not an http"),
        ({"models": [A, B | {"training_cutoff": "soon"}]}, "`models[1].training_cutoff`"),
        ({"models": [A, B | {"api_key": SECRET}]}, "did you mean `api_key_env`?"),
        ({"env": f"TOKEN={SECRET}"}, "write names and values"),
        ({"env": [f"TOKEN={SECRET}"]}, "`env` is a list"),
        ({"env": {f"TOKEN={SECRET}": ""}}, "a name may have only"),
        ({"env": {"TOKEN": [SECRET]}}, "the value of `TOKEN` must be text"),
        ({"env": {"TOKEN": None}}, "the value of `TOKEN` must be text"),
        ({"env": {"PYTHON": 3.10}}, "put it in quotes"),
    ],
)
def test_mistakes_are_named_and_no_secret_is_repeated(cli, tmp_path, config, words):
    (tmp_path / "run.json").write_text(json.dumps({"bundle_path": "release"} | config))
    stderr = cli("run", "--config", "run.json", code=2, cwd=tmp_path).stderr
    assert words in stderr
    assert SECRET not in stderr
