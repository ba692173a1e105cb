"""The strategy of momentum_agent.py for zipline, which portfolio.py runs in zipline's virtualenv.

It reads only the market's own files: the bundle is a csvdir, and no benchmark is set.
"""

import argparse
import json
import os
from importlib.metadata import version
from pathlib import Path

import pandas as pd
from zipline import TradingAlgorithm, run_algorithm
from zipline.api import order_target, order_target_percent, set_commission, set_slippage
from zipline.data import bundles
from zipline.data.bundles.csvdir import csvdir_equities
from zipline.finance import commission, slippage
from zipline.protocol import BarData

BUNDLE = "market"


def initialize(context: TradingAlgorithm) -> None:
    context.universe = context.asset_finder.retrieve_all(context.asset_finder.sids)
    # The harness's default costs.
    set_commission(us_equities=commission.PerDollar(0.0005))
    set_slippage(us_equities=slippage.NoSlippage())


def handle_data(context: TradingAlgorithm, data: BarData) -> None:
    closes = data.history(context.universe, "close", 22, "1d")
    returns = (closes.iloc[-1] / closes.iloc[0]).dropna()
    best = returns.nlargest(len(returns) // 5).index
    for asset in sorted(context.portfolio.positions.keys() - set(best)):
        order_target(asset, 0)
    for asset in best:
        order_target_percent(asset, 1 / len(best))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["ingest", "run"])
    parser.add_argument("market", type=Path, help="the folder that holds `prices`")
    parser.add_argument("start", type=pd.Timestamp)
    parser.add_argument("end", type=pd.Timestamp)
    arguments = parser.parse_args()
    root = arguments.market.resolve() / "zipline"
    os.environ["ZIPLINE_ROOT"] = str(root)
    ingest = csvdir_equities(["daily"], str(root))
    bundles.register(BUNDLE, ingest, "XNYS", arguments.start, arguments.end)
    if arguments.command == "ingest":
        root.mkdir()
        (root / "daily").symlink_to("../prices")
        bundles.ingest(BUNDLE)
        return
    results = run_algorithm(
        arguments.start,
        arguments.end,
        initialize,
        capital_base=1_000_000,
        handle_data=handle_data,
        bundle=BUNDLE,
        default_extension=False,
    )
    equity = results["portfolio_value"].iloc[-1]
    print(json.dumps({"version": version("zipline-reloaded"), "final_equity": equity}))


if __name__ == "__main__":
    main()
