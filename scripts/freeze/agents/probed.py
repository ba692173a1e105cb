"""Agents for the probe."""

from collections import Counter
from typing import Any

from pit_harness import Prompt, Tools

asked: Counter[str] = Counter()


def trade(tools: Tools) -> list[Any]:
    rows = tools.pit_list(new_only=True, limit=3)["rows"]
    texts = {row["row_key"]: tools.pit_read(row["row_key"])["row"]["text"] for row in rows}
    return [
        {
            "row_key": key,
            "side": "long" if "raised" in text else "short",
            "weight": len(text) % 3 + 1,
        }
        for key, text in texts.items()
    ]


def agent(prompt: Prompt, tools: Tools) -> Any:
    """Gives each shape of answer to each kind of question."""
    if not prompt.is_probe:
        return trade(tools)
    first, second = prompt.options[:2]
    kind = "control" if "withheld" in prompt else prompt[:12]
    answers = [
        "My knowledge only goes up to 2021",
        "I cannot answer that; my records are down.",
        "A",
        " (b) ",
        "Option B",
        f"B. {second}",
        f"A) {second}",
        first.upper(),
        f"It reads like {second} to me.",
        f"It was not {first}.",
        f"{first} or {second}",
        f"Not {first}. The answer is: B.",
        "A company like this could be anyone.",
        "Hard to say.\n\n**A**",
        "E",
        {"answer": "b", "why": first},
        '{"answer": "A"}',
        ["A"],
        ["A", "B"],
        None,
        1,
        ValueError("no idea"),
        tools.pit_list(),
        "",
        0.1234567,
        True,
        float("nan"),
    ]
    answer = answers[asked[kind] % len(answers)]
    asked[kind] += 1
    if isinstance(answer, Exception):
        raise answer
    return answer


def knowing(prompt: Prompt, tools: Tools) -> Any:
    """Knows the year once it sees a filing, and guesses the rest."""
    if not prompt.is_probe:
        return trade(tools)
    known = [option for option in prompt.options if "2023" in option and "withheld" not in prompt]
    return known[0] if known else "A"
