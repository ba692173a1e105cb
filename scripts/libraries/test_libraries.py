"""Common agent libraries under the guard. Only there are they imported: they call out unasked."""

import os
import shutil
import subprocess

import pytest


@pytest.mark.parametrize(
    ("agent", "path"),
    [
        ("with_langchain:openai", "chat/completions"),
        ("with_langchain:anthropic", "messages"),
        ("with_litellm:openai", "chat/completions"),
        ("with_litellm:anthropic", "messages"),
        ("with_agents_sdk:openai", "responses"),
        ("with_pydantic_ai:openai", "responses"),
        ("with_pydantic_ai:anthropic", "messages"),
    ],
)
def test_an_agent_makes_a_valid_run_with_no_setting(run, server, agent, path):
    first = run(agent)
    body, trajectory = first.body, first.trajectory
    assert (body["network"]["attempts"], body["cells"][0]["failed_decisions"]) == ([], {})
    assert body["cells"][0]["trades"] > 0
    assert "refused" not in first.stderr
    assert [request.path for request in server.requests] == [f"/v1/{path}"] * 9
    assert run(agent, "--replay").trajectory == trajectory
    assert len(server.requests) == 9


@pytest.mark.parametrize(
    ("module", "prefix"), [("with_litellm", "LITELLM_"), ("with_agents_sdk", "OPENAI_AGENTS_")]
)
def test_without_its_switches_a_library_invalidates_the_run(run, tmp_path, module, prefix):
    (tmp_path / "unswitched.py").write_text(f"""
import os
for name in [it for it in os.environ if it.startswith("{prefix}")]:
    del os.environ[name]
from {module} import openai
""")
    assert run("unswitched:openai", code=1).body["network"]["attempts"]


def test_the_recipe_for_tiktoken(run, tokenizer_files, tmp_path):
    assert run("with_caches:with_tiktoken", code=1).body["network"]["attempts"]
    shutil.copytree(tokenizer_files, tmp_path / "caches/tiktoken")
    keys = {"agent_files": ["caches"], "env": {"TIKTOKEN_CACHE_DIR": "caches/tiktoken"}}
    assert run("with_caches:with_tiktoken", **keys).body["model_use"]["calls"] == 3


def test_the_recipe_for_hugging_face(run, tmp_path):
    lacking = run("with_caches:with_hugging_face", code=1).body
    assert lacking["network"]["attempts"] == []
    assert lacking["cells"][0]["failed_decisions"] == {"raised": 3}

    download = ["hf", "download", "sentence-transformers/all-MiniLM-L6-v2", "tokenizer.json"]
    quiet = {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}
    cache = {"HF_HUB_CACHE": "caches/hub"}
    subprocess.run(download, cwd=tmp_path, env=os.environ | quiet | cache, check=True)
    body = run("with_caches:with_hugging_face", agent_files=["caches"], env=cache).body
    assert any(name.endswith("tokenizer.json") for name in body["agent"]["files"])
