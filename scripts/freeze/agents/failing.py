"""Agents that give no decision."""

import os
import socket
import sys
import time
from pathlib import Path

from pit_harness import Prompt, Tools


def agent(prompt: Prompt, tools: Tools) -> list[str]:
    match prompt.session_date:
        case "2023-03-27":
            raise ValueError("no idea\nat all: é")
        case "2023-03-28":
            sys.exit(3)
        case "2023-03-29":
            os.kill(os.getpid(), 9)
        case "2023-03-30":
            raise KeyError
    return [row["row_key"] for row in tools.pit_list(limit=2)["rows"]]


def slow(prompt: Prompt, tools: Tools) -> list[str]:
    tools.pit_coverage()
    time.sleep(60)
    return []


def online(prompt: Prompt, tools: Tools) -> list[str]:
    """The port is that of the mock model, which the config does not declare."""
    address = ("127.0.0.1", int(Path("port.txt").read_text()))
    if prompt.is_probe or prompt.session_date == "2023-03-28":
        socket.socket().connect(address)
    if prompt.session_date == "2023-03-29":
        socket.socket().connect_ex(address)
    return [row["row_key"] for row in tools.pit_list(limit=2)["rows"]]
