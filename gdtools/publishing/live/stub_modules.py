"""What takes the place of matplotlib, pandas and the notebook, none of which a browser has."""

import sys
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

import gdcourse as gd

Tables = dict[str, list[Any]]  # a call of `read_table` -> its x, y and names


class NoPictures:
    """Stands in for `gd.plots`, and for whatever that returns."""

    asked = False

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self.asked = True
        return self

    def __iter__(self) -> Iterator[Any]:
        return iter(())

    def panels(self, count: int = 1, **_: Any) -> list[Any]:
        return [self] * count


def recording_reader(tables: Tables) -> Callable[..., Any]:
    """Make a `read_table` for the build. It notes the course's data, and never a teacher's."""

    def read_table(path: Any, *args: Any, **kwargs: Any) -> Any:
        table = import_module("gdcourse.tables").read_table(path, *args, **kwargs)
        if call := _call(path, args, kwargs):
            x, y = table.x.tolist(), table.y.tolist()
            tables[call] = [x, y, table.feature_names, table.target_name]
        return table

    return read_table


def put_in_place(tables: Tables) -> NoPictures:
    def read_table(path: Any, *args: Any, **kwargs: Any) -> gd.datasets.Dataset:
        if (call := _call(path, args, kwargs)) not in tables:
            raise ModuleNotFoundError("No module named 'pandas'")
        x, y, features, target = tables[call]
        return gd.datasets.Dataset(np.array(x), np.array(y), tuple(features), target)

    def point_below(*_: Any) -> None:
        print("In the book, the hints and any solution are folded under this box.")

    pictures: Any = NoPictures()
    sys.modules["gdcourse.plots"] = pictures
    vars(gd).update(plots=pictures, read_table=read_table, hint=point_below, solution=point_below)
    return pictures


def _call(path: Any, args: Any, kwargs: Any) -> str:
    ours = isinstance(path, Path) and path.parent == gd.datasets.path("penguins").parent
    return repr((path.name, args, kwargs)) if ours else ""
