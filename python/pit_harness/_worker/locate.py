"""Tells the harness where this Python and the agent's source lie.

This runs outside the guard, so it imports none of the agent's code, and never puts the agent's
folders on `sys.path`.
"""

import ast
import compileall
import hashlib
import importlib.util
import json
import os
import pickletools
import site
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from urllib.parse import unquote, urlparse

INSTALLATION = ("bin", "lib", "lib64", "pyvenv.cfg", "share/zoneinfo", "ssl")
SITE_FOLDERS = ("site-packages", "dist-packages")
IMPORT_FUNCTIONS = ("import_module", "__import__")


class Locator:
    """Sorts folders into libraries, which the agent may read whole, and its own source."""

    def __init__(self, given: list[Path]) -> None:
        prefixes = {sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix}
        parts = [Path(prefix, part).resolve() for prefix in prefixes for part in INSTALLATION]
        self.libraries = [*sorted(parts), Path(sys.executable).resolve()]
        self.source_folders: list[Path] = []
        self.own_path = [Path(entry).resolve() for entry in sys.path[1:]]
        self.search_path: list[Path] = []
        self.sources: dict[str, Path] = {}
        self.seen: set[str] = set()
        for entry in given:
            self.add_to_path(entry.resolve())
        for entry in self.own_path:
            self.classify(entry)
            for project in editable_projects(entry):
                self.classify(project)

    def add_to_path(self, entry: Path) -> None:
        if entry not in self.search_path and not (
            entry in self.own_path and self.is_library(entry)
        ):
            self.search_path.append(entry)
            self.classify(entry)

    def is_library(self, path: Path) -> bool:
        """Whether a path lies among installed packages."""
        if any(part in SITE_FOLDERS for part in path.parts):
            return True
        return path.is_relative_to(Path(os.__file__).resolve().parent)

    def classify(self, entry: Path) -> None:
        if self.is_library(entry) or (entry.is_file() and entry.suffix in (".zip", ".egg", ".whl")):
            self.libraries.append(entry)
        elif entry.is_dir() and entry not in self.source_folders:
            self.source_folders.append(entry)

    def find(self, dotted: str) -> tuple[str, ModuleSpec] | None:
        """The outermost module or regular package in a dotted name."""
        parts = dotted.split(".")
        folders = [str(entry) for entry in self.search_path + self.own_path]
        for depth, part in enumerate(parts, 1):
            spec = PathFinder.find_spec(part, folders)
            if not (spec and spec.origin) and depth == 1 and part not in sys.modules and part:
                # An editable install may be known only to a finder of its own.
                other = importlib.util.find_spec(part)
                spec = other if other and (other.has_location or not spec) else spec
            if spec is None or spec.has_location:
                return (".".join(parts[:depth]), spec) if spec else None
            folders = list(spec.submodule_search_locations or ())
        return None

    def add_module(self, dotted: str, *, is_agent: bool = False) -> None:
        """Counts a module as source, with its whole package and all that they import."""
        found = self.find(dotted)
        if not found or found[0] in self.seen or (found[0] == "pit_harness" and not is_agent):
            return
        name, origin = found[0], Path(found[1].origin or "")
        if not is_agent and (self.is_library(origin) or not origin.is_file()):
            return
        self.seen.add(name)
        if not origin.is_file():
            archive = next(parent for parent in origin.parents if parent.exists())
            self.sources[archive.name] = archive
            return
        is_package = found[1].submodule_search_locations is not None
        root = origin.parents[name.count(".") + is_package]
        for file in package_files(origin.parent) if is_package else [origin]:
            relative = file.relative_to(root)
            self.sources[relative.as_posix()] = file.resolve()
            if file.suffix == ".py":
                for imported in imports(file, relative.parts[:-1]):
                    self.add_module(imported)

    def add_agent(self, module: str) -> None:
        if not self.find(module):
            self.add_to_path(Path.cwd())
        if not self.find(module):
            searched = ", ".join(map(str, self.search_path))
            sys.exit(f"there is no module `{module}` in {searched} or among its packages")
        self.add_module(module, is_agent=True)

    def add_pickle(self, pickle: bytes) -> str:
        """Counts the modules that a pickle names, and gives a digest that ignores its folder."""
        digest = hashlib.sha256()
        for opcode, argument, _ in pickletools.genops(pickle):
            name = opcode.name
            if isinstance(argument, str):
                name = "TEXT"
                if argument.endswith(".py") and os.path.isabs(argument):
                    argument = os.path.basename(argument)
                elif all(part.isidentifier() for part in argument.split(".")):
                    self.add_module(argument)
            if name != "FRAME":
                digest.update(ascii((name, argument)).encode())
        return f"sha256:{digest.hexdigest()}"


def editable_projects(site_folder: Path) -> Iterator[Path]:
    for record in sorted(site_folder.glob("*.dist-info/direct_url.json")):
        origin = json.loads(record.read_bytes())
        if origin.get("dir_info", {}).get("editable"):
            yield Path(unquote(urlparse(origin["url"]).path)).resolve()


def package_files(folder: Path) -> Iterator[Path]:
    for parent, children, names in os.walk(folder, followlinks=True):
        children[:] = sorted(child for child in children if child.isidentifier())
        files = (Path(parent, name) for name in sorted(names) if name.endswith((".py", ".so")))
        yield from filter(Path.is_file, files)


def imports(file: Path, package: tuple[str, ...]) -> Iterator[str]:
    """Every module that a file may import, on any branch."""
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):
        # Importing it will say what is wrong, with a traceback.
        return
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module, names, level):
                base = package[: len(package) - level + 1] if level else ()
                yield from (".".join(filter(None, (*base, module, alias.name))) for alias in names)
            case ast.Call(
                ast.Name(id=called) | ast.Attribute(attr=called), [ast.Constant(name), *_]
            ):
                if called in IMPORT_FUNCTIONS and isinstance(name, str):
                    yield name


def main() -> None:
    runtime, load = Path(sys.argv[1]), json.loads(sys.argv[2])
    locator = Locator([Path(entry) for entry in sys.argv[3:]])
    pickle_digest = None
    if "module" in load:
        locator.add_agent(load["module"])
    if "pickle" in load:
        pickle_digest = locator.add_pickle((runtime / load["pickle"]).read_bytes())
    # Bytecode lets each cell start sooner, and a guarded cell cannot write it.
    compileall.compile_dir(runtime, quiet=2)
    located = {
        "executable": sys.executable,
        "libraries": locator.libraries,
        "source_folders": locator.source_folders,
        "search_path": locator.search_path,
        "user_base": site.getuserbase() if site.ENABLE_USER_SITE else None,
        "sources": locator.sources,
        "pickle_digest": pickle_digest,
    }
    (runtime / "located.json").write_text(json.dumps(located, default=str))
