"""Builds releases of news and facts from a few lines, and asks their tools."""

import warnings
from datetime import datetime
from zoneinfo import ZoneInfo

import pit_harness

FACT_COLUMNS = "symbol,concept,period_start,period_end,unit,value,filed_date"
NAMES = "cik,symbol,company\n1,QW,Quillworks Inc\n2,WL,Withy Looms Corp\n3,ZV,Zorvane Holdings\n"


def build(folder, *, flags=None, **files):
    """Writes each text as `NAME.csv`, builds them all, and gives the release's path."""
    folder.mkdir(exist_ok=True)
    paths = {name: folder / f"{name}.csv" for name in files}
    for name, text in files.items():
        paths[name].write_text(text)
    flags = {"kind": "news", "tickers": paths.pop("tickers", None)} | (flags or {})
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pit_harness.HarnessWarning)
        pit_harness.build(list(paths.values()), folder / "release", **flags)
    return folder / "release"


def tools_at(release, when, clock="pit", arm="main"):
    """The tools at a time in New York, or at the open of a day."""
    at = datetime.fromisoformat(when if " " in when else f"{when} 09:30")
    world = pit_harness.WindowWorld(pit_harness.Bundle.load(release, arm).rows(arm), clock)
    return world.toolbox(at.replace(tzinfo=ZoneInfo("America/New_York")))


def titles(answer):
    return [row["title"] for row in answer["rows"]]


def values(answer):
    return [fact["value"] for fact in answer["facts"]]
