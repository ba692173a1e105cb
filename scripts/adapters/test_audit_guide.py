"""The whole guide to an audit, with the steps that install and run the framework."""

import json

from guide_reader import GUIDES, Reader, blocks
from model_server import Said
from scripted_model import ScriptedModel, text_of


def likes_growing_margins(request):
    table = [line.split(" | ") for line in text_of(request).splitlines() if " | " in line]
    header, newest, before, *_ = (row for row in table if len(row) == len(table[-1]))
    column = header.index("net_m")
    signal = "bullish" if float(newest[column]) > float(before[column]) else "bearish"
    return [Said(json.dumps({"signal": signal, "confidence": 60}))]


def test_the_guide(program, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    with ScriptedModel(likes_growing_margins) as model:
        Reader(program, tmp_path, model.endpoint).follow(blocks(GUIDES / "audit-an-agent.md"))
