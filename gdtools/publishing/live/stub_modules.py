"""Stubs for `gd.plots`, `gd.read_table`, `gd.hint` and `gd.solution` in the browser.

The real ones need matplotlib, pandas or IPython, which are not available there.
"""

import sys
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

import gdcourse as gd

Tables = dict[str, list[Any]]  # a call of `read_table` -> its x, y and names


class PlotsStub:
    """A stub for `gd.plots`. Every attribute and every call returns the stub itself."""

    was_called = False

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self.was_called = True
        return self

    def __iter__(self) -> Iterator[Any]:
        return iter(())

    def panels(self, count: int = 1, **_: Any) -> list[Any]:
        return [self] * count


def recording_read_table(tables: Tables) -> Callable[..., Any]:
    """Return a `read_table` that records its results in `tables`, for the course's data only."""

    def read_table(path: Any, *args: Any, **kwargs: Any) -> Any:
        table = import_module("gdcourse.tables").read_table(path, *args, **kwargs)
        if key := _call_key(path, args, kwargs):
            x, y = table.x.tolist(), table.y.tolist()
            tables[key] = [x, y, table.feature_names, table.target_name]
        return table

    return read_table


def install(tables: Tables) -> PlotsStub:
    """Replace the `gd` names with stubs, and return the stub for `gd.plots`."""

    def read_table(path: Any, *args: Any, **kwargs: Any) -> gd.datasets.Dataset:
        if (key := _call_key(path, args, kwargs)) not in tables:
            raise ModuleNotFoundError("No module named 'pandas'")
        x, y, features, target = tables[key]
        return gd.datasets.Dataset(np.array(x), np.array(y), tuple(features), target)

    def print_help_location(*_: Any) -> None:
        print("In the book, the hints and any solution are folded under this box.")

    plots_stub: Any = PlotsStub()
    sys.modules["gdcourse.plots"] = plots_stub
    vars(gd).update(
        plots=plots_stub,
        read_table=read_table,
        hint=print_help_location,
        solution=print_help_location,
    )
    return plots_stub


def _call_key(path: Any, args: Any, kwargs: Any) -> str:
    """Return the key of a `read_table` call in `Tables`, or "" if the file is not the course's."""
    is_course_data = isinstance(path, Path) and path.parent == gd.datasets.path("penguins").parent
    return repr((path.name, args, kwargs)) if is_course_data else ""
