"""TradingAgents' technical indicators, left missing where there is too little data for them.

stockstats takes a 200-day average from however few days it has, and gives a number for an
indicator of volume even with no volume.
"""

import importlib
from typing import Any

from pit_harness.adapters._sources import Bar

# For each indicator: the bars that it takes, and what it needs of each besides the close.
NEEDS = {
    "close_10_ema": (10, []),
    "close_50_sma": (50, []),
    "close_200_sma": (200, []),
    "macd": (26, []),
    "macds": (34, []),
    "macdh": (34, []),
    "rsi": (15, []),
    "boll": (20, []),
    "boll_ub": (20, []),
    "boll_lb": (20, []),
    "atr": (15, ["High", "Low"]),
    "vwma": (14, ["High", "Low", "Volume"]),
    "mfi": (15, ["High", "Low", "Volume"]),
}


def frame_of(bars: list[Bar]) -> Any:
    """Bars in the layout of the framework's `load_ohlcv`."""
    pandas = importlib.import_module("pandas")
    rows = [(it.open, it.high, it.low, it.close, it.volume) for it in bars]
    frame = pandas.DataFrame(rows, columns=["Open", "High", "Low", "Close", "Volume"], dtype=float)
    frame.insert(0, "Date", pandas.to_datetime([bar.day for bar in bars]))
    return frame


def indicators_of(frame: Any) -> Any:
    """A frame with a column for each indicator, which is NaN until it has its bars."""
    computed = importlib.import_module("stockstats").wrap(frame.drop(columns="Date"))
    columns = {}
    for name, (bars, fields) in NEEDS.items():
        is_whole = frame[["Close", *fields]].notna().all(axis="columns")
        columns[name] = computed[name].where(is_whole.rolling(bars).sum() == bars)
    return frame[["Date"]].assign(**columns)
