"""Runs `harbor` with a scripted model on loopback, which has Terminus-2 type a task's solution.

python -m harbor_terminus SOLUTION run --agent terminus-2 ...
"""

import base64
import io
import json
import os
import subprocess
import sys
import tarfile

from freeze.model import ScriptedModel, Turn
from model_server import MODEL, Json

FINISHED = "exit status 0"


class Typist(ScriptedModel):
    def __init__(self, solution: str) -> None:
        super().__init__([[]], [])
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w:gz") as archive:
            archive.add(solution, "solution")
        encoded = base64.encodebytes(packed.getvalue()).decode()
        self.keystrokes = (
            f"base64 -d <<END | tar xz -C /tmp\n{encoded}END\n"
            "sh /tmp/solution/solve.sh; echo exit status $?\n"
        )

    def next_turn(self, request: Json) -> Turn:
        """It types, and then waits until the terminal shows that the solution has run."""
        is_first = len(request["messages"]) == 1
        reply = {
            "analysis": "The solution is known.",
            "plan": "Run it.",
            "commands": [{"keystrokes": self.keystrokes if is_first else "", "duration": 2}],
            "task_complete": FINISHED in json.dumps(request["messages"]),
        }
        return Turn(json.dumps(reply))


if __name__ == "__main__":
    solution, *words = sys.argv[1:]
    with Typist(solution) as model:
        words += ["--model", f"openai/{MODEL}"]
        words += ["--agent-kwarg", f"api_base={model.endpoint}", "--agent-kwarg", "max_turns=30"]
        done = subprocess.run(["harbor", *words], env=os.environ | {"OPENAI_API_KEY": "none"})
    sys.exit(done.returncode)
