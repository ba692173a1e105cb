"""Crates depend one way, in the order of docs/design.md, and no files import each other."""

import re
import tomllib
from graphlib import CycleError, TopologicalSorter

import pytest
from run_files import ROOT

CRATES = sorted((ROOT / "crates").iterdir())


def test_each_crate_uses_only_those_above_it():
    order = re.findall(r"^\| `(pit-[a-z-]+)`", (ROOT / "docs" / "design.md").read_text(), re.M)
    assert sorted(order) == [crate.name for crate in CRATES]
    for place, name in enumerate(order):
        needs = tomllib.loads((ROOT / "crates" / name / "Cargo.toml").read_text())["dependencies"]
        assert {it for it in needs if it.startswith("pit-")} <= set(order[:place]), name


def paths_in(tree):
    """`a::{b, c::{d}}` as a::b and a::c::d."""
    while group := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        items = [group[1] + item.strip() for item in group[2].split(",") if item.strip()]
        tree = tree[: group.start()] + ",".join(items) + tree[group.end() :]
    return [path.split(" as ")[0].strip().split("::") for path in tree.split(",")]


class Modules:
    """A crate's files, by module path."""

    def __init__(self, source):
        self.code = {}
        for file in source.rglob("*.rs"):
            parts = file.relative_to(source).with_suffix("").parts
            module = parts[:-1] if parts[-1] in ("lib", "mod") else parts
            if not {"tests", "fuzz", "main"} & set(parts):
                code = re.split(r"#\[cfg\(test\)\]\nmod \w+ \{", file.read_text())[0]
                self.code[module] = re.sub(r"//.*", "", code)

    def used_by(self, module, statement=r"\buse"):
        trees = re.findall(statement + r" ([^;]+);", self.code[module])
        return [path for tree in trees for path in paths_in(tree)]

    def home_of(self, module, path):
        """The module that defines what `path` names, or None for another crate's."""
        if path[0] not in ("crate", "super", "self") and (*module, path[0]) not in self.code:
            return None
        for name in path:
            if name in ("crate", "super", "self"):
                module = {"crate": (), "super": module[:-1], "self": module}[name]
            elif (*module, name) in self.code:
                module = (*module, name)
            else:
                passed_on = [it for it in self.used_by(module) if it[-1] == name]
                return self.home_of(module, passed_on[0]) if passed_on else module
        return module

    def imports(self, module):
        """What a file passes on with `pub use` counts only if its own code names it too."""
        body = re.sub(r"\b(use|mod) [^;]+;", "", self.code[module])
        in_scope = {path[-1]: path for path in self.used_by(module)}
        named = [it.split("::") for it in re.findall(r"\w+(?:::\w+)*", body)]
        paths = [in_scope.get(first, [first]) + rest for first, *rest in named]
        paths = [it for it in paths if len(it) > 1] + self.used_by(module, r"(?m)^ *use")
        return {self.home_of(module, path) for path in paths} - {None, module}


@pytest.mark.parametrize("crate", CRATES, ids=lambda crate: crate.name)
def test_no_files_import_each_other(crate):
    modules = Modules(crate / "src")
    try:
        TopologicalSorter({it: modules.imports(it) for it in modules.code}).prepare()
    except CycleError as error:
        pytest.fail(" is used by ".join("/".join(it) or "lib" for it in error.args[1]))


def test_every_path_on_the_design_page_exists():
    paths = re.findall(r"`(pit-[a-z-]+/[\w/.]+)`", (ROOT / "docs" / "design.md").read_text())
    assert len(paths) > 20
    assert [path for path in paths if not (ROOT / "crates" / path).exists()] == []


def test_no_function_or_constant_is_public_that_only_its_crate_names():
    """The compiler cannot tell. A crate's tests, examples and doctests count as other crates."""
    texts = {file: file.read_text() for file in (ROOT / "crates").rglob("*.rs")}
    words = {file: set(re.findall(r"\w+", text)) for file, text in texts.items()}
    needless = []
    for crate in CRATES:
        own = {it for it in texts if it.is_relative_to(crate / "src") and it.name != "main.rs"}
        source = "\n".join(texts[file] for file in own)
        doctests = " ".join(re.findall(r"/// ```\n(.*?)/// ```", source, re.DOTALL))
        used = set(re.findall(r"\w+", doctests)).union(*(words[it] for it in texts.keys() - own))
        public = re.findall(r"(?m)^\s*pub (?:const fn|fn|const|static) (\w+)", source)
        needless += [f"{crate.name}: {name}" for name in public if name not in used]
    assert needless == []
