"""Refuses the network before the system call, where the agent's call site is still known.

Under the kernel's guard these hooks add only the call site, since the kernel refuses and counts
whatever gets past them. At the `interpreter` level they are the whole guard.
"""

import errno
import functools
import json
import os
import socket
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, NoReturn

from pit_harness._agent import Json

# The file descriptor on which blocked attempts are reported to the harness.
REPORTS = 5
INTERNET = (socket.AF_INET, socket.AF_INET6)
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC


def is_address(host: str) -> bool:
    for family in INTERNET:
        try:
            socket.inet_pton(family, host.partition("%")[0])
        except (OSError, ValueError):
            continue
        return True
    return False


def as_text(host: Any) -> str:
    return host.decode(errors="replace") if isinstance(host, bytes) else str(host or "")


def lies_in(path: str, places: frozenset[str]) -> bool:
    while path not in places and path != os.path.dirname(path):
        path = os.path.dirname(path)
    return path in places


class Hooks:
    def __init__(self, settings: Json) -> None:
        self.local_names = frozenset(settings["local_names"]) | {""}
        self.sources = frozenset(settings["sources"])
        self.libraries = frozenset(map(os.path.realpath, settings["libraries"]))
        self.source_folders = sorted(settings["source_folders"], key=len, reverse=True)
        self.gateway = os.environ.get("ANTHROPIC_BASE_URL", "").removeprefix("http://")
        self.events: dict[str, Callable[..., None]] = {
            "socket.connect": self.check_connect,
            "socket.sendto": self.check_send,
            "socket.sendmsg": self.check_send,
            "socket.getaddrinfo": self.check_name,
            "socket.gethostbyname": self.check_name,
            "socket.gethostbyaddr": self.check_reverse,
            "socket.getnameinfo": lambda address: self.check_reverse(address[0]),
        }
        if files := settings["files"]:
            self.withheld = frozenset(files["withheld"])
            self.writable = frozenset([os.getcwd(), "/dev"])
            self.readable = frozenset(files["readable"]) | self.writable
            self.events["open"] = self.check_open

    def check_name(self, host: Any, *_: Any) -> None:
        name = as_text(host).lower().removesuffix(".")
        if not (name in self.local_names or name.endswith(".localhost") or is_address(name)):
            self.refuse("name_lookup", name)

    def check_reverse(self, host: Any) -> None:
        name = as_text(host).lower()
        is_loopback = is_address(name) and (name.startswith("127.") or name == "::1")
        if not (name in self.local_names or is_loopback):
            self.refuse("name_lookup", name)

    def check_connect(self, sock: socket.socket, address: Any) -> None:
        if sock.family not in INTERNET or not isinstance(address, tuple):
            return
        self.check_name(address[0])
        # Connecting a UDP socket sends nothing, and is how programs ask for a route.
        if sock.type != socket.SOCK_DGRAM and label(address) != self.gateway:
            self.refuse("connect", label(address))

    def check_send(self, sock: socket.socket, address: Any) -> None:
        if sock.family in INTERNET and isinstance(address, tuple):
            self.refuse("sendto", label(address))

    def check_connected_send(self, sock: socket.socket) -> None:
        if sock.type == socket.SOCK_DGRAM and sock.family in INTERNET:
            self.check_send(sock, sock.getpeername())

    def check_open(self, file: Any, _mode: Any, flags: int) -> None:
        if isinstance(file, int):
            return
        path = os.path.realpath(os.fsdecode(file))
        if flags & WRITING:
            allowed = lies_in(path, self.writable)
        else:
            allowed = lies_in(path, self.readable) or not lies_in(path, self.withheld)
        if not allowed:
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), os.fsdecode(file))

    def refuse(self, operation: str, target: str) -> NoReturn:
        target = target[:255].encode(errors="replace").decode()
        attempt = {"operation": operation, "target": target, "call_site": self.call_site()}
        os.write(REPORTS, f"\n{json.dumps(attempt)}\n".encode())
        raise PermissionError(f"pit-harness allows no network: {operation} {target}")

    def call_site(self) -> str | None:
        """The innermost frame that is the agent's own code and not a library's."""
        frame: FrameType | None = sys._getframe()
        while frame:
            code = frame.f_code
            path = os.path.realpath(code.co_filename)
            is_library = lies_in(path, self.libraries) and path not in self.sources
            if not is_library and not code.co_filename.startswith(("<frozen", "<string")):
                folders = (f for f in self.source_folders if path.startswith(f + os.sep))
                name = os.path.relpath(path, next(folders, os.path.dirname(path)))
                return f"{name}:{frame.f_lineno} in {code.co_name}"
            frame = frame.f_back
        return None


def label(address: tuple[Any, ...]) -> str:
    host = as_text(address[0])
    return f"[{host}]:{address[1]}" if ":" in host else f"{host}:{address[1]}"


def check_before(owner: type, name: str, check: Callable[..., None]) -> None:
    """Patches a method so that `check` sees its arguments first."""
    method = getattr(owner, name)

    @functools.wraps(method)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        check(*arguments, **keywords)
        return method(*arguments, **keywords)

    setattr(owner, name, checked)


installed: Hooks
asyncio_is_covered = False


def install(settings: Json) -> None:
    global installed
    installed = hooks = Hooks(settings)
    events = hooks.events

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in events:
            events[event](*arguments)

    sys.addaudithook(audit)
    # These resolve a name before they raise their audit event, and `send` raises none.
    check_before(socket.socket, "connect", hooks.check_connect)
    check_before(socket.socket, "connect_ex", hooks.check_connect)
    check_before(socket.socket, "sendto", lambda sock, *rest: hooks.check_send(sock, rest[-1]))
    for name in ("send", "sendall"):
        check_before(socket.socket, name, lambda sock, *_: hooks.check_connected_send(sock))
    resolve = socket.getaddrinfo

    # Clients try each address in turn, so one request to localhost would count once or twice by
    # what this machine's /etc/hosts says.
    @functools.wraps(resolve)
    def resolve_to_one_address(*arguments: Any, **keywords: Any) -> Any:
        found = sorted(dict.fromkeys(resolve(*arguments, **keywords)), key=lambda entry: entry[0])
        return [entry for entry in found if entry[4] == found[0][4]]

    socket.getaddrinfo = resolve_to_one_address


def cover_asyncio() -> None:
    """asyncio looks names up on another thread, where no frame of the agent is on the stack."""
    global asyncio_is_covered
    if not asyncio_is_covered and (asyncio := sys.modules.get("asyncio")):
        asyncio_is_covered = True
        check = installed.check_name
        check_before(asyncio.BaseEventLoop, "getaddrinfo", lambda _, host, *__, **___: check(host))
