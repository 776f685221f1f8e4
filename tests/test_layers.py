"""Imports run one way and form no cycle, and every library that is used is declared."""

import ast
import re
import sys
import tomllib
from graphlib import CycleError, TopologicalSorter
from importlib.metadata import packages_distributions
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
OUR_PACKAGES = {"gdcourse", "gdtools"}
# The lowest layer comes first. A module may import from its own part and from any lower layer.
LAYERS = [
    {"gdcourse.core"},
    {"gdcourse.datasets", "gdcourse.showing"},
    {"gdcourse.plots", "gdcourse.tables"},
    {"gdcourse.explorers", "gdcourse.checking"},
    {"gdcourse.exercises"},
    {"gdcourse", "gdcourse.__main__"},
    {"gdtools.course_files"},
    {"gdtools.running"},
    {"gdtools.homework"},
    {"gdtools.starting", "gdtools.grading", "gdtools.publishing"},
    {"gdtools", "gdtools.cli"},
]
LEVELS = {part: level for level, parts in enumerate(LAYERS) for part in parts}
# Each of these belongs to the part that contains it.
NESTED_PACKAGES = {
    "gdcourse.core.shortcuts",
    "gdcourse.explorers.scenes",
    "gdtools.publishing.live",
}
# All that a notebook's own environment must offer to the helper.
HELPER_LIBRARIES = {
    *["numpy", "matplotlib", "mpl_toolkits", "PIL", "IPython", "ipywidgets"],
    *["pandas", "openpyxl", "chardet"],
}
MODULES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for package in sorted(OUR_PACKAGES)
    for file in sorted(ROOT.glob(f"{package}/**/*.py"))
}


def modules_in(package):
    return [module for module in MODULES if f"{module}.".startswith(f"{package}.")]


def package_of(module):
    return ".".join(MODULES[module].relative_to(ROOT).parts[:-1])


def part_of(module):
    return ".".join(module.split(".")[:2])


def imports(module):
    """Yield each module that is imported, even inside a function or under TYPE_CHECKING."""
    for node in ast.walk(ast.parse(MODULES[module].read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package_of(module))
            for alias in node.names:
                submodule = f"{source}.{alias.name}"
                yield submodule if submodule in MODULES else source


def our_imports(module):
    return {name for name in imports(module) if name.partition(".")[0] in OUR_PACKAGES}


def libraries(modules):
    tops = {name.partition(".")[0] for module in modules for name in imports(module)}
    return tops - OUR_PACKAGES - sys.stdlib_module_names


def test_the_layers_list_exactly_the_parts_and_packages_that_exist():
    assert set(map(part_of, MODULES)) == LEVELS.keys()
    assert set(map(package_of, MODULES)) - LEVELS.keys() == NESTED_PACKAGES


@pytest.mark.parametrize("module", MODULES)
def test_a_module_imports_only_from_its_own_part_or_a_lower_layer(module):
    own = part_of(module)
    for name in our_imports(module):
        assert part_of(name) == own or LEVELS[part_of(name)] < LEVELS[own], name


def test_no_modules_import_each_other_in_a_cycle():
    try:
        TopologicalSorter({module: our_imports(module) for module in MODULES}).prepare()
    except CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))


def test_the_core_needs_numpy_alone_and_the_helper_only_its_listed_libraries():
    assert libraries(modules_in("gdcourse.core")) == {"numpy"}
    assert libraries(modules_in("gdcourse")) <= HELPER_LIBRARIES


def test_every_library_that_is_imported_is_declared():
    def canonical(name):
        return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", name)[0]).lower()

    pytest.importorskip("pylatexenc", reason="the teach extra is not installed")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needed = set(map(canonical, project["dependencies"]))
    teach = set(map(canonical, project["optional-dependencies"]["teach"]))
    providers = packages_distributions()
    for module in MODULES:
        declared = needed | teach if module in modules_in("gdtools.publishing") else needed
        for library in libraries([module]):
            assert declared & set(map(canonical, providers[library])), f"{library} in {module}"
