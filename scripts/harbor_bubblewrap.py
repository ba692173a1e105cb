"""A Harbor environment on bubblewrap, for machines that have no container engine.

The host's system folders and Python stand in for the Dockerfile's FROM line, and its COPY, RUN and
WORKDIR lines are replayed on an empty root. That tries a task's own files, but not its base image.
RUN lines have no network: pip finds its wheels in the folder that PIP_FIND_LINKS names, and
`apt-get install` only uncovers a program that the host has.
"""

import asyncio
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from harbor.environments.base import BaseEnvironment, ExecResult
from harbor.environments.capabilities import EnvironmentCapabilities

# Not all of /etc: Debian links some commands through the first, and the loader reads the second.
HOST_PATHS = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"]
# The base image lacks these, so the host's must not pass for the Dockerfile's.
COVERED = [Path(folder, name) for folder in ("/usr/bin", "/bin") for name in ("tmux", "asciinema")]

INSTALLERS = """
pip() { python3 -m pip "$@"; }
apt-get() {
    [ "$1" = update ] && return
    for word in "${@:2}"; do
        [[ $word = -* ]] || cp "/host/bin/$word" /python/bin/ || return
    done
}
"""


class Bubblewrap(BaseEnvironment):
    """One root folder, and namespaces that last from command to command, as tmux needs."""

    @staticmethod
    def type() -> str:
        return "bubblewrap"

    @property
    def capabilities(self) -> EnvironmentCapabilities:
        return EnvironmentCapabilities(disable_internet=True)

    def _validate_definition(self) -> None:
        self._dockerfile = (self.environment_dir / "Dockerfile").read_text()

    async def start(self, force_build: bool) -> None:
        self._root = tempfile.TemporaryDirectory(prefix="harbor-bubblewrap-")
        self._workdir = "/"
        await self._open_namespaces()
        await self._run("mkdir -p /tmp /logs/agent /logs/verifier /logs/artifacts")
        for line in self._dockerfile.splitlines():
            match line.split(maxsplit=1):
                case ["FROM", _]:
                    await self._run(f"{sys.base_prefix}/bin/python3 -m venv --without-pip /python")
                case ["COPY", folders]:
                    source, target = folders.split()
                    await self.upload_dir(self.environment_dir / source, target)
                case ["RUN", command]:
                    await self._run(INSTALLERS + command, self._pip())
                case ["WORKDIR", folder]:
                    self._workdir = folder
                case [instruction, *_] if not instruction.startswith("#"):
                    raise NotImplementedError(f"cannot replay: {line}")

    async def stop(self, delete: bool) -> None:
        await self._holder.communicate()  # Its input ends, and with it every process inside.
        self._root.cleanup()

    async def upload_file(self, source_path: Path | str, target_path: str) -> None:
        shutil.copy(source_path, self._on_host(target_path))

    async def upload_dir(self, source_dir: Path | str, target_dir: str) -> None:
        shutil.copytree(source_dir, self._on_host(target_dir), symlinks=True, dirs_exist_ok=True)

    async def download_file(self, source_path: str, target_path: Path | str) -> None:
        shutil.copy(self._on_host(source_path), target_path)

    async def download_dir(self, source_dir: str, target_dir: Path | str) -> None:
        shutil.copytree(self._on_host(source_dir), target_dir, symlinks=True, dirs_exist_ok=True)

    async def exec(
        self,
        command: str,
        cwd: str | None = None,
        env: dict[str, str] | None = None,
        timeout_sec: int | None = None,
        user: str | int | None = None,
    ) -> ExecResult:
        words = ["nsenter", f"--target={self._first_pid}", "--preserve-credentials"]
        words += ["--user", "--mount", "--pid", "--net", "--ipc", "--uts"]
        words += ["env", "--ignore-environment", f"--chdir={cwd or self._workdir}"]
        variables = {"HOME": "/tmp", "LANG": "C.UTF-8", "PATH": "/python/bin:/usr/bin:/bin"}
        words += [f"{name}={it}" for name, it in (variables | (self._merge_env(env) or {})).items()]
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(
            *words, "bash", "-c", command, stdout=pipe, stderr=pipe
        )
        try:
            stdout, stderr = await asyncio.wait_for(process.communicate(), timeout_sec)
        finally:
            if process.returncode is None:
                process.kill()
        return ExecResult(
            stdout=stdout.decode(), stderr=stderr.decode(), return_code=await process.wait()
        )

    async def _open_namespaces(self) -> None:
        words = ["bwrap", "--unshare-all", "--die-with-parent", "--bind", self._root.name, "/"]
        for path in [*HOST_PATHS, sys.base_prefix, os.environ["PIP_FIND_LINKS"]]:
            words += ["--ro-bind-try", path, path]
        words += ["--ro-bind", "/usr/bin", "/host/bin", "--dev", "/dev"]
        for program in filter(Path.exists, COVERED):
            words += ["--ro-bind", os.devnull, str(program)]
        # The status names the process to join, and the empty line says that its root is ready.
        words += ["--json-status-fd", "2", "sh", "-c", "echo; exec cat"]
        pipe = asyncio.subprocess.PIPE
        self._holder = await asyncio.create_subprocess_exec(
            *words, stdin=pipe, stdout=pipe, stderr=pipe
        )
        assert self._holder.stdout and self._holder.stderr
        if not await self._holder.stdout.readline():
            raise RuntimeError((await self._holder.stderr.read()).decode())
        self._first_pid = json.loads(await self._holder.stderr.readline())["child-pid"]

    async def _run(self, command: str, env: dict[str, str] | None = None) -> None:
        done = await self.exec(command, env=env)
        if done.return_code != 0:
            raise RuntimeError(f"`{command}` exited with {done.return_code}:\n{done.stderr}")

    @staticmethod
    def _pip() -> dict[str, str]:
        """Runs pip from its own wheel, offline."""
        wheels = Path(os.environ["PIP_FIND_LINKS"])
        return {
            "PYTHONPATH": str(max(wheels.glob("pip-*.whl"))),
            "PIP_FIND_LINKS": str(wheels),
            "PIP_NO_INDEX": "1",
            "PIP_COMPILE": "0",
        }

    def _on_host(self, path: str) -> Path:
        return Path(self._root.name, path.lstrip("/"))
