"""Point-in-time runs of finance agents, and backtests under declared assumptions."""

from pit_harness._agent import Agent, Prompt, Tools, from_callable
from pit_harness._build import build
from pit_harness._commands import Verification, backtest, compare, diagnose, run, sweep, verify
from pit_harness._env import Env
from pit_harness._errors import HarnessError, HarnessWarning
from pit_harness._frames import frame
from pit_harness._load import Run, load
from pit_harness._world import Bundle, Rows, WindowWorld

__all__ = [
    "Agent",
    "Bundle",
    "Env",
    "HarnessError",
    "HarnessWarning",
    "Prompt",
    "Rows",
    "Run",
    "Tools",
    "Verification",
    "WindowWorld",
    "backtest",
    "build",
    "compare",
    "diagnose",
    "frame",
    "from_callable",
    "load",
    "run",
    "sweep",
    "verify",
]
