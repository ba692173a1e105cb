"""How the package reports trouble."""

import sys


def printable(text: str) -> str:
    """Text that cannot steer a terminal.

    Until the extension is loaded no file has been read. An agent never loads it, but all that an
    agent prints passes through it.
    """
    native = sys.modules.get("pit_harness._native")
    return str(native.printable(text)) if native else text


class HarnessError(Exception):
    """Whatever would end a command with a message: the file, the cause and what to do."""

    __module__ = "pit_harness"

    def __str__(self) -> str:
        return printable(super().__str__())


class HarnessWarning(UserWarning):
    """Something that is probably not what you want, such as an agent's failure."""

    __module__ = "pit_harness"

    def __str__(self) -> str:
        return printable(super().__str__())
