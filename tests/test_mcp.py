"""`pit-harness mcp` through the official Python client."""

import asyncio
import json

import pytest
from mcp import Client, StdioServerParameters
from portfolio_runs import Outputs, market_of, play, random_bars, small_market, write_config
from reverting_agent import reverter


def talk(program, flags, conversation):
    async def session():
        server = StdioServerParameters(command=str(program), args=["mcp", *map(str, flags)])
        async with Client(server) as client:
            return await conversation(client)

    return asyncio.run(session())


def test_a_client_lists_and_calls_the_tools_and_is_refused_the_future(program, example_release):
    flags = ["--bundle", example_release, "--at", "2023-03-10"]

    async def newest_key(client):
        listing = await client.call_tool("pit_list", {"limit": 1})
        return listing.structured_content["rows"][0]["row_key"]

    future_key = talk(program, ["--bundle", example_release, "--at", "2023-03-14"], newest_key)

    async def conversation(client):
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == [
            "pit_list",
            "pit_search",
            "pit_read",
            "pit_coverage",
        ]

        coverage = await client.call_tool("pit_coverage")
        assert json.loads(coverage.content[0].text)["knowable_rows"] == 2308
        hits = await client.call_tool("pit_search", {"query": "413"})
        assert [row["company"] for row in hits.structured_content["rows"]] == ["COMPANY 413"]
        past = await client.call_tool("pit_read", {"row_key": await newest_key(client)})
        assert past.structured_content["row"]["acceptance_at"] == "2023-03-10T13:00:00Z"

        future = await client.call_tool("pit_read", {"row_key": future_key})
        assert (future.structured_content["error"], future.is_error) == ("not_yet_knowable", False)
        assert (await client.call_tool("pit_list", {"limit": "many"})).is_error

    talk(program, flags, conversation)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--at", "2023-03-10T09:30:00"], "an instant needs its zone"),
        (["--at", "2023-03-10", "--clock", "pitt"], "did you mean `pit`?"),
        (["--at", "2023-03-10", "--arm", "man"], "did you mean `main`?"),
    ],
)
def test_bad_flags(cli, example_release, flags, message):
    assert message in cli("mcp", "--bundle", example_release, *flags, code=2).stderr


def session_flags(folder, config):
    return ["--config", write_config(folder, config), "--out", folder / "mcp"]


def test_a_client_that_does_as_an_env_did_leaves_the_same_files(program, tmp_path):
    config = market_of(tmp_path, random_bars(4, 8))
    stepped = play(config, agent=reverter)

    async def conversation(client):
        answers = []
        for line in stepped.lines():
            payload = line["payload"]
            if line["kind"] == "tool_call":
                await client.call_tool(payload["tool"], payload["arguments"])
            elif line["kind"] == "decision":
                answer = await client.call_tool("submit_decision", {"weights": payload["weights"]})
                answers.append(answer.structured_content)
        assert (tmp_path / "mcp/receipt.json").exists(), "a client may kill its server"
        assert (await client.call_tool("submit_decision", {"weights": {}})).is_error
        return answers

    answers = talk(program, session_flags(tmp_path, config), conversation)
    assert [it["prompt"] for it in answers[:-1]] == list(stepped.prompts[1:])
    assert [it["reward"] for it in answers] == pytest.approx(stepped.rewards, abs=1e-6)
    assert [it["terminated"] for it in answers] == [False] * 6 + [True]
    served = Outputs(tmp_path / "mcp")
    assert (served.curve, served.body) == (stepped.curve, stepped.body)
    assert served.body["network"]["isolation"] == "external"
    assert served.verify(config)


def test_a_client_that_errs_loses_nothing_and_one_that_leaves_fails_the_rest(program, tmp_path):
    config = small_market(tmp_path, {"A": [10, 11, 12, 13]})

    async def conversation(client):
        for arguments, message in [
            ({"weights": {"A": 1.5}}, "the long weights sum to 1.5"),
            ({"picks": []}, "the config's `decision` is `weights`"),
        ]:
            answer = await client.call_tool("submit_decision", arguments)
            assert answer.is_error
            assert message in answer.content[0].text
        await client.call_tool("submit_decision", {"weights": {"A": 1}})
        await client.call_tool("submit_decision", {"weights": None})

    talk(program, session_flags(tmp_path, config), conversation)
    served = Outputs(tmp_path / "mcp")
    assert served.curve == [1000, 1100, 1200, 1300]
    assert (served.cell["failed_decisions"], served.body["run_valid"]) == ({"exited": 2}, False)
    assert served.verify(config)


def test_a_client_that_only_lists_the_tools_leaves_no_receipt(program, tmp_path):
    flags = session_flags(tmp_path, small_market(tmp_path, {"A": [10, 11]}))
    *_, submit = talk(program, flags, lambda client: client.list_tools()).tools
    assert submit.name == "submit_decision"
    assert "Monday 2024-03-04" in submit.description
    assert not (tmp_path / "mcp/receipt.json").exists()
